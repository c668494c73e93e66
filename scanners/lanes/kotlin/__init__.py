"""The Kotlin lane. It knows Java's libraries and frameworks, and adds Ktor and Exposed."""

from dataclasses import replace

from scanners.lanes import java
from scanners.lanes.framework import discover
from scanners.lanes.kotlin import imports, library, lowering
from scanners.lanes.tables import Primitives, words

LANE = replace(
    java.LANE,
    name="kotlin",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"for ?\(|while ?\(|forEachIndexed|repeat\(|cartesianProduct|powerSet|ermutations\(|combinations\(",
    primitives=Primitives(
        set="a `Set` (`toSet()`)",
        map="a `Map` (`associateBy` or `groupBy`)",
        queue="an `ArrayDeque`",
        append="one mutable collection (`buildList`, `buildMap`)",
        text_builder="`buildString` or `joinToString`",
        memo="a `MutableMap` of results",
        lazy="a `Sequence` with `take`",
    ),
    extension_methods=r"(fun|val) [^(=\n]*\.",
    local_functions=r"fun (?:<[^>]*> )?(\w+)\(",
    declarations=r"(?:class|interface|object|typealias|\n(?:\w+ )*(?:fun|val|var)(?: <[^>]*>)?) (\w+)",
    contains_method="contains",
    index_method="get",
    lazy_chains=r"(\.as|^generate)Sequence\(\)(?!.*\.(to\w*(List|Set)|sorted\w*)\(\))",
    in_place=words("removeIf removeAll retainAll"),
    kinds=library.KINDS,
    wrappers=java.LANE.wrappers | words("Deferred Lazy Result"),
    length_fields=words("size length"),
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    iterations=library.ITERATIONS,
    canonical=imports.canonical,
    catalog=(*java.LANE.catalog, *discover(f"{__name__}.frameworks")),
)
