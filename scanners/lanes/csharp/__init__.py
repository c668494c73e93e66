"""The C# lane."""

from scanners.lanes.csharp import library, lowering
from scanners.lanes.csharp.quirks import QUIRKS
from scanners.lanes.framework import discover
from scanners.lanes.tables import Kind, Lane, Primitives, words

LANE = Lane(
    name="csharp",
    lower=lowering.lower,
    locate=lambda layout, importer, source: (),  # `using` names no file; types are found by their names.
    loop_words=r"for(each)? ?\(|while ?\(|from \w+ in |goto ",
    primitives=Primitives(
        set="a `HashSet<T>`",
        map="`ToDictionary` or `ToLookup`",
        queue="a `Queue<T>`",
        append="`Add` or `AddRange` on one `List<T>`",
        text_builder="a `StringBuilder`",
        memo="a `Dictionary` of results",
        lazy="an iterator with `Take`",
    ),
    overflow="ends the process with a StackOverflowException",
    overflow_is_fatal=True,
    parsers_cap_depth=True,
    sharing="project",
    declarations=r"(?:class|interface|enum|struct|record(?: class| struct)?)\s+(\w+)",
    implicit_this=True,
    overloads=True,
    copied_by_append=(Kind.STRING,),
    copied_by_add=frozenset({"ImmutableArray"}),
    extension_methods=r"\(\s*(\[\w+\] )?this \w",
    local_functions=r" (?<=[\w>\]?] )(?<!new )(\w+)\([^;{}()]*\)\s*(?:\{|=>)| (\w+) = \(?[\w, ]*\)? =>",
    iterator_method="GetEnumerator",
    in_place=words("RemoveAll RemoveWhere"),
    value_tests={"ContainsValue": ("Values", "Contains")},
    kinds=library.KINDS,
    wrappers=words("Task ValueTask Nullable ActionResult Lazy"),
    length_fields=words("Count Length"),
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    lends_variables=True,
    iterations=library.ITERATIONS,
    manifest=r"[^/]*\.csproj",
    imported=(r"using ([A-Z][\w.]*);",),
    catalog=discover(f"{__name__}.frameworks"),
)
