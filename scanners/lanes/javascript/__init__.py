"""The JavaScript and TypeScript lane, with JSX and the scripts of Vue and Svelte components."""

from scanners.lanes.framework import discover
from scanners.lanes.javascript import imports, library, lowering
from scanners.lanes.javascript.quirks import QUIRKS
from scanners.lanes.tables import Kind, Lane, Primitives, words

LANE = Lane(
    name="javascript",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"for ?(await ?)?\(|while ?\(|With\(|(?i:cartesian)|xprod",
    before_method=r"[^.]|prototype\.",
    getters=r"get +#?([$\w\x80-\xff]+) ?\(",
    primitives=Primitives(
        set="a `Set`",
        map="a `Map`",
        queue="a head index",
        append="`push`, or an assignment into the one object",
        text_builder="an array of parts and one `join`",
        memo="a `Map` of results",
        lazy="a generator",
    ),
    overflow="throws a RangeError",
    local_imports=r"(?:require|import)\(",
    local_functions=r"function\*? (\w+)"
    r"|(?:const|let|var) (\w+)[^=\n]*= (?:async )?(?:function|\(|<|\w+ =>|useCallback)",
    attaches=r"\.(\w+) = (?:async\b|function\b|\([^()\n]*\) =>)",
    io_gives_promises=True,
    passes_records=True,
    offers=r"(?:\b(?:function\*?|const|let|var|async|static|public) +NAME\b|\.NAME = |[{,;}\n]\s*NAME *[(<:=])",
    await_frees_stack=True,
    in_tests_keys=True,
    cheap_local_append=(Kind.STRING,),
    raisers=words("throw exit"),
    reads_past_end=True,
    writes_past_end=True,
    kinds=library.KINDS,
    wrappers=words("Promise Readonly Partial Required NonNullable Awaited Ref ComputedRef Pick Omit Loaded"),
    boxes=words("value current"),
    length_fields=words("length size"),
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    iterations=library.ITERATIONS,
    canonical=imports.canonical,
    manifest=r"package\.json|\.meteor/packages",
    imported=(r"""from ['"]([@\w][^'"\n]*)""", r"""require\(['"]([@\w][^'"\n]*)"""),
    catalog=discover(f"{__name__}.frameworks"),
    analyzers={
        name: rf'"{package}"\s*:\s*"[^\d"]*([^"]+)"'
        for name, package in (("eslint", "eslint"), ("biome", "@biomejs/biome"), ("oxlint", "oxlint"))
    },
)
