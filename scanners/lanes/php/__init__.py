"""The PHP lane."""

from scanners.lanes.framework import discover
from scanners.lanes.php import imports, library, lowering
from scanners.lanes.php.quirks import QUIRKS
from scanners.lanes.tables import Kind, Lane, Primitives

LANE = Lane(
    name="php",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"\b(for|foreach|while) ?\(|crossJoin",
    primitives=Primitives(
        set="array keys (`array_flip` once, then `isset`)",
        map="an array keyed by that value",
        queue="`SplQueue` or a head index",
        append="`$array[] =` or `array_push`",
        text_builder="`.=`",
        memo="an array of results",
        lazy="a generator",
    ),
    overflow="runs out of memory, a fatal error that no `catch` stops",
    local_functions=r"(\$\w+) *= *(?:static +)?function\b",
    scoping="function",
    sharing="project",
    callables=r"(?:class|trait|enum|\nfunction) +(\w+)",
    map_elements="values",
    in_tests_keys=True,
    cheap_local_append=(Kind.STRING,),
    truthy_containers=True,
    iterator_method="getIterator",
    kinds=library.KINDS,
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    lends_variables=True,
    iterations=library.ITERATIONS,
    manifest=r"composer\.json",
    imported=(r"\nuse (\w+(?:\\\w+){0,2})",),
    catalog=discover(f"{__name__}.frameworks"),
    writes_past_end=True,
)
