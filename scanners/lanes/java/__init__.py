"""The Java lane."""

from scanners.lanes.framework import discover
from scanners.lanes.java import imports, library, lowering
from scanners.lanes.java.quirks import QUIRKS
from scanners.lanes.tables import Kind, Lane, Primitives, words

LANE = Lane(
    name="java",
    lower=lowering.lower,
    locate=imports.locate,
    loop_words=r"for ?\(|while ?\(|collect\(|cartesianProduct|powerSet|ermutations\(|combinations\(",
    primitives=Primitives(
        set="a `HashSet`",
        map="a `HashMap`",
        queue="an `ArrayDeque`",
        append="`add` or `addAll` on the one collection",
        text_builder="a `StringBuilder`",
        memo="a `HashMap` of results",
        lazy="a `Stream` with `limit`",
    ),
    overflow="throws a StackOverflowError",
    sharing="project",
    declarations=r"(?:class|interface|enum|record)\s+(\w+)",
    implicit_this=True,
    overloads=True,
    getter_field=library.getter_field,
    copied_by_append=(Kind.STRING,),
    copied_by_add=frozenset({"CopyOnWriteArrayList"}),
    iterator_method="iterator",
    in_place=words("removeIf"),
    value_tests={"containsValue": ("values", "contains")},
    kinds=library.KINDS,
    wrappers=words("Optional Mono CompletableFuture CompletionStage Future Uni ResponseEntity AtomicReference"),
    length_fields=words("length"),
    methods=library.METHODS,
    functions=library.FUNCTIONS,
    quirks=QUIRKS,
    iterations=library.ITERATIONS,
    canonical=imports.canonical,
    manifest=r"pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml",
    imported=(r"\nimport (?:static )?([a-z\d.]+)",),
    catalog=discover(f"{__name__}.frameworks"),
    exports=imports.is_importable,
    analyzers={
        "spotbugs": r"""(?:spotbugs-maven-plugin</artifactId>\s*<version>"""
        r"""|com\.github\.spotbugs['")]* version ['"])([\w.]+)""",
        "pmd": r"""(?:maven-pmd-plugin</artifactId>\s*<version>|\bpmd \{[^}]*toolVersion *= *['"])([\w.]+)""",
    },
)
