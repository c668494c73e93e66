"""The Go lane."""

from scanners.lanes.framework import discover
from scanners.lanes.go import imports, library, lowering
from scanners.lanes.go.quirks import QUIRKS
from scanners.lanes.tables import Kind, Lane, Primitives

LANE = Lane(
    name="go",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"for |goto |CrossJoin|combin\.",
    primitives=Primitives(
        set="a `map[K]struct{}`",
        map="a `map`",
        queue="`append` and reslicing, with one `slices.Reverse` if the order matters",
        append="`append` onto the one slice",
        text_builder="a `strings.Builder`",
        memo="a `map` of results",
        lazy="an `iter.Seq`",
    ),
    overflow="ends the process with a fatal stack overflow",
    overflow_is_fatal=True,
    stack_grows=True,
    returns_errors=True,
    channel_closer="close",
    closing_signal="Done",
    parsers_cap_depth=True,  # encoding/json and encoding/xml stop at 10,000 levels, far within the stack.
    sharing="folder",
    callables=r"func (?:\([^()\n]*\) *)?([\w\x80-\xff]+)",
    getter_field=lambda name: name[3:] if name.startswith("Get") else "",
    map_elements="values",
    in_tests_keys=True,
    slices_copy=False,
    copied_by_append=(Kind.STRING,),
    local_functions=r"\n[ \t]+(\w+) = func\(",
    kinds=library.KINDS,
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    lends_variables=True,
    iterations=library.ITERATIONS,
    canonical=imports.canonical,
    manifest=r"go\.mod",
    imported=(r'"(\w+\.[\w.]+/[\w./-]+)"', r'"(database/sql)"'),
    catalog=discover(f"{__name__}.frameworks"),
    exports=imports.is_importable,
    analyzers={"staticcheck": r"honnef\.co/go/tools\s+v([\w.]+)"},
)
