"""The Python lane."""

from scanners.lanes.framework import discover
from scanners.lanes.python import imports, library, lowering
from scanners.lanes.python.quirks import QUIRKS
from scanners.lanes.tables import Kind, Lane, Primitives, words

LANE = Lane(
    name="python",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"for [^\n]*\bin\b|while\b|key=lambda|sum\(|product\(|permutations\(|combinations\w*\(|powerset\(",
    before_method=r"def\s+",
    getters=r"def +([\w\x80-\xff]+)",
    primitives=Primitives(
        set="a `set`",
        map="a `dict`",
        queue="`collections.deque`",
        append="`append`, `extend` or `update`",
        text_builder="a list of parts and one `join`",
        memo="`functools.cache`",
        lazy="`itertools.islice`",
    ),
    overflow="raises RecursionError",
    stack_is_short=True,
    local_imports=r"import ",
    local_functions=r" def (\w+)",
    scoping="function",
    map_elements="keys",
    copied_by_append=(Kind.TUPLE, Kind.STRING, Kind.BYTES),
    cheap_local_append=(Kind.STRING,),
    truthy_containers=True,
    contains_method="__contains__",
    index_method="__getitem__",
    raisers=words("abort exit"),
    iterator_method="__iter__",
    kinds=library.KINDS,
    wrappers=words("Mapped Final ClassVar Awaitable Required NotRequired Type type"),
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    iterations=library.ITERATIONS,
    manifest=r"pyproject\.toml|requirements[\w-]*\.(txt|in)|Pipfile|setup\.(py|cfg)",
    imported=(r"from (\w[\w.]*) import", r"import (\w[\w.]*)(?:\r?\n| as )"),
    catalog=discover(f"{__name__}.frameworks"),
    exports=imports.is_importable,
    analyzers={"ruff": r"(?m)^[ \t\"']*ruff\b[^\n\d]{0,12}(\d[\w.]*)"},
)
