"""Ways to reach a definition without writing its name. Each is a reason not to call it unused."""

import re
from collections.abc import Iterator, Sequence

from scanners.lanes.tables import spelled
from scanners.lanes.tree import Assign, Call, Class, Field, Function, Name, Node, Pair
from scanners.report.wording import count
from scanners.triage.answer import Claim, quoted
from scanners.triage.census import find_uses, module_word
from scanners.triage.code import Code
from scanners.triage.evidence import Evidence, first_cites
from scanners.triage.rubric import Cite
from scanners.triage.symbols import Symbol, file_symbol

INERT_DECORATOR = re.compile(
    r"@?(?:\w+\.)*(?:staticmethod|classmethod|property|cached_property|cache|lru_cache|wraps)\b"
)
INERT_BASES = frozenset({"object", "ABC", "Generic"})
RUNTIME_NAME = re.compile(r"__\w+|(?i:main|init|constructor|finalize|to_?json|to_?string|value_?of|method_missing)")
_SETTINGS_FILE = re.compile(r"(?i)settings|conf")
_COMPUTED_GLOBAL = re.compile(rb"\b(?:globals|locals|vars|eval)\(|\bsys\.modules\b|\b(?:window|globalThis|exports)\[")
_COMPUTED_MEMBER = re.compile(rb"\b(?:getattr|getmembers|send|public_send|[gG]et\w*Methods?)\(|\bthis(?:\[|->[{$])")
# By the extension of a source file: the manifests of its package, each with the text that shows it to be published.
_PUBLISHED = spelled(
    {
        "py": {"pyproject.toml": rb"(?m)^\[(?:build-system|tool\.poetry)\]", "setup.py": rb"setup\("},
        "js jsx mjs cjs ts tsx mts cts vue svelte": {
            "package.json": rb'(?s)\A(?!.*"private":\s*true).*"(?:main|exports|module|types)"'
        },
        "rs": {"Cargo.toml": rb"\[package\]"},
        "go": {"go.mod": rb"module \w+\.\w+"},
        "php": {"composer.json": rb'"autoload"'},
        "java kt": {
            "pom.xml": rb"<artifactId>",
            "build.gradle": rb"publish|library",
            "build.gradle.kts": rb"publish|library",
        },
    }
)
_IMPORTER_BYTES = 300_000


def hidden_uses(evidence: Evidence) -> list[Claim]:
    """How this repository's own code, or a framework that it runs on, may reach the subject."""
    symbol, code = evidence.symbol, evidence.code
    node = code.node(symbol)
    if node is None:
        return [Claim("A file can be loaded by its path, by a pattern or by convention.", (symbol.cite,))]
    reasons = [*_by_registration(symbol, node), *_by_class(code, symbol, node)]
    if not symbol.owner:
        reasons += _by_module(code, symbol, node)
    return [*reasons, *by_built_name(code, symbol)]


def outside_uses(evidence: Evidence) -> Iterator[Claim]:
    """What may need the subject from beyond the code that was searched."""
    symbol, code = evidence.symbol, evidence.code
    if docs := evidence.uses_in("docs"):
        yield Claim("The docs name it, so users may rely on it.", first_cites(docs))
    node = code.node(symbol)
    if node and is_public(symbol, node):
        if manifest := publishing_manifest(code, symbol.path):
            yield Claim("It is public in a package that others can install.", (Cite(manifest),))
        elif not code.project.index.first_match(node.module.lane.frameworks.application, node.module.lane):
            yield Claim("It is public, and no route or job shows that this is an application.", (symbol.cite,))
    if not symbol.is_path and (built := code.files.containing(symbol.name, "generated")):
        yield Claim(
            "A generated or vendored file names it.",
            (Cite(built[0], next(code.files.occurrences(symbol.name, built[0]))[1]),),
        )
    if unread := sorted(code.files.unread):
        yield Claim(f"{count(len(unread), 'file')} could not be read.", (Cite(unread[0]),))


def _by_registration(symbol: Symbol, node: Node) -> Iterator[Claim]:
    here = (symbol.cite,)
    for decorator in getattr(node, "decorators", ()):
        if not INERT_DECORATOR.match(decorator.text):
            yield Claim(
                f"{quoted(decorator.text)} may register it with a framework.", (Cite(symbol.path, decorator.line),)
            )
    if RUNTIME_NAME.fullmatch(symbol.name) or (isinstance(node, Function) and node.role == "constructor"):
        yield Claim("The runtime calls this name by itself.", here)
    if symbol.kind == "field":
        yield Claim("A field can be stored, serialised or read by reflection.", here)
    if isinstance(node, Function) and isinstance(node.parent, Pair | Call):
        yield Claim("It is handed to other code as part of an object or a call.", here)
    if isinstance(node, Assign) and node.value and not isinstance(node.value, Function) and any(node.value.find(Call)):
        yield Claim("Computing its value may have an effect that something needs.", here)


def _by_class(code: Code, symbol: Symbol, node: Node) -> Iterator[Claim]:
    parents = node.bases if isinstance(node, Class) and node.form == "class" else ()
    if bases := [each.name for each in parents if each.name not in INERT_BASES]:
        yield Claim(f"It extends `{bases[0]}`, and a framework may collect such classes.", (symbol.cite,))
    owner = code.owner(symbol)
    if owner is None:
        return
    if inherited := code.overridden(symbol):
        yield Claim(f"It overrides `{inherited[0]}`, so uses of that one reach it.", (inherited[0].cite,))
    elif others := [each for each in code.definitions(symbol.name) if each.owner and each != symbol]:
        yield Claim(f"`{others[0]}` has the same name, so one may stand in for the other.", (others[0].cite,))
    names = code.project.names
    foreign = (
        (base.name, each)
        for each in names.lineage(owner)
        for base in each.bases
        if base.name not in INERT_BASES and not isinstance(names.global_name(each.home, base.name), Class)
    )
    if found := next(foreign, None):
        text = f"Its class descends from `{found[0]}`, which is outside this repository and may call it by name."
        yield Claim(text, (Cite(found[1].home.path, found[1].line),))
    elif is_public(symbol, node):
        yield Claim("It is a public member, so a library that is handed the object may call it.", (symbol.cite,))
    elif heir := _heir(code, owner):
        yield Claim("Its class is mixed into or extended by another, whose other parents may call it.", (heir,))


def _heir(code: Code, owner: Class) -> Cite | None:
    symbol = code.symbol_of(owner)
    uses = find_uses(code, symbol, ("code",), _IMPORTER_BYTES).uses if symbol else ()
    return next((use.cite for use in uses if use.is_inheritance), None)


def _by_module(code: Code, symbol: Symbol, node: Node) -> Iterator[Claim]:
    if not is_public(symbol, node):
        return
    module, here = node.module, (symbol.cite,)
    namesakes = [each for each in code.definitions(symbol.name) if each != symbol and not each.owner]
    if namesakes:
        yield Claim("Another file defines the same name, as for a framework's convention.", (namesakes[0].cite,))
    if symbol.kind == "variable" and (not module.exports or _SETTINGS_FILE.search(symbol.path)):
        yield Claim("A framework may read a module's public variables, as it does settings.", here)
    if (default := module.exports.get("default")) and symbol.name in default.text[:300]:
        yield Claim("It is its file's default export, which a loader can take without naming it.", here)
    if module.lane.sharing != "none":
        return
    importers = [
        use for use in find_uses(code, file_symbol(symbol.path), ("code",), _IMPORTER_BYTES).uses if use.resolved
    ]
    if not importers:
        yield Claim("No production code imports its file, so the file may be loaded by path or by convention.", here)
    for use in importers:
        importer = code.project.index.module(use.path)
        wholes = [
            each
            for each in (importer.imports if importer else ())
            if each.line == use.line and each.member in (None, module_word(symbol.path))
        ]
        if importer and any(each.local == "*" or _is_passed_on(importer.mentions(each.local)) for each in wholes):
            yield Claim("Its file is imported whole and passed on.", (use.cite,))
            return


def _is_passed_on(mentions: Sequence[Name | Field]) -> bool:
    return any(isinstance(each, Name) and not isinstance(each.parent, Field) for each in mentions)


def by_built_name(code: Code, symbol: Symbol) -> Iterator[Claim]:
    """Looks for the name's first or last words beside a hole in a string: `f"clean_{field}"`, `kind + "Handler"`."""
    name = symbol.name
    cuts = [match.start() for match in re.finditer(r"(?<=[a-z\d])[A-Z_]|(?<=[a-z\d]_)", name)]
    starts = "|".join(re.escape(name[:cut]) for cut in cuts) or "(?!)"
    ends = "|".join(re.escape(name[cut:]) for cut in cuts) or "(?!)"
    patterns = (
        re.compile(rf"""["'`:](?:{starts})(?:[$#]?\{{|%[s(]|["'] ?[+.] ?[\w$])""".encode()),
        re.compile(rf"""(?:\}}|%s|\+ ?["'])(?:{ends})["'`]""".encode()),
    )
    extension = symbol.path.rpartition(".")[2][:2]
    for path in code.files.with_role("code") if cuts else ():
        content = code.files.content(path) if path.rpartition(".")[2].startswith(extension) else b""
        if match := next(filter(None, (pattern.search(content) for pattern in patterns)), None):
            cite = Cite(path, content.count(b"\n", 0, match.start()) + 1)
            yield Claim(
                f"Its name may be put together at run time: {quoted(code.files.line(path, cite.line))}", (cite,)
            )
            return
    content = code.files.content(symbol.path)
    if match := (_COMPUTED_MEMBER if symbol.owner else _COMPUTED_GLOBAL).search(content):
        yield Claim(
            "Its file looks things up by a computed name.",
            (Cite(symbol.path, content.count(b"\n", 0, match.start()) + 1),),
        )


def is_public(symbol: Symbol, node: Node) -> bool:
    module = node.module
    if module.exports and not symbol.owner:
        return symbol.name in module.exports or any(each.holds(node) for each in module.exports.values())
    return node.is_public if isinstance(node, Function | Class) else not symbol.name.startswith("_")


def publishing_manifest(code: Code, path: str) -> str | None:
    for name, published in _PUBLISHED.get(path.rpartition(".")[2], {}).items():
        manifest = code.project.index.layout.nearest(name, path)
        if manifest and re.search(published, code.files.content(manifest)):
            return manifest
    return None
