"""The Kotlin lane. It knows Java's libraries and frameworks, and adds Ktor and Exposed."""

from dataclasses import replace

from scanners.lanes import java
from scanners.lanes.kotlin import imports, library, lowering
from scanners.lanes.tables import EntryRule, Primitives, words

_JVM = java.LANE.frameworks

_FRAMEWORKS = replace(
    _JVM,
    entries=(
        *_JVM.entries,
        EntryRule("request", "route", registrar=r"^(get|post|put|patch|delete|webSocket|handle)$", text=r"\bcall\b"),
        EntryRule("request", "route", registrar=r"^(GET|POST|PUT|PATCH|DELETE)$"),
        EntryRule("job", "worker", registrar=r"(^|\.)launch$", text=r"\bwhile ?\((true|isActive)\)"),
        EntryRule("job", "scheduled job", registrar=r"(^|\.)(fixedRateTimer|timer)$"),
    ),
    application=rf"{_JVM.application}|\bembeddedServer\(|\brouting \{{|\bEngineMain\b",
    authenticated=rf"{_JVM.authenticated}|\bauthenticate ?[({{]|\bprincipal<",
    body_limit=r"(?:maxRequestSize *=|setBodyLimit\(|maxInMemorySize\(|bodyLimit \{) *(\d[\d *_]*)",
    queries=rf"{_JVM.queries}|(^|\.)[A-Z]\w*(\.\w*[jJ]oin\(\))*\.(selectAll|select|all|find)\(\)$|\.executeAsList\(\)$",
    lookups=rf"{_JVM.lookups}|\.(findByIdOrNull|executeAsOne\w*)\(\)$",
    query_steps=_JVM.query_steps | words("andWhere selectAll withDistinct"),
    inputs=rf"{_JVM.inputs}|(^|\.)call\.(receive\w*\(\)|(request\.)?(queryP|p)arameters(\[\]|\.\w+\(\))?)$"
    r"|\.awaitBody\w*\(\)$",
    records=rf"{_JVM.records}|\.(readLines|bodyAsText)\(\)$|(?i:client)\.\w+\(\)\.body\(\)$",
    code_sized=rf"{_JVM.code_sized}|(^|\.)[A-Z]\w*[a-z]\w*\.entries$|^enum(Values|Entries)\(\)|\.environment\.config\b",
    model=rf"{_JVM.model}|\b(Int|Long|UUID)Entity$",
    to_many=rf"{_JVM.to_many}|\b(referrersOn|optionalReferrersOn|via)\b",
    to_one=rf"{_JVM.to_one}|\b(referencedOn|optionalReferencedOn)\b",
)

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
    frameworks=_FRAMEWORKS,
)
