"""How a definition may be reached without its name being written. Each way leaves its census incomplete."""

import re
from collections.abc import Iterator
from itertools import chain

from scanners.index import patterns
from scanners.index.symbols import Cite, cite, file_symbol
from scanners.index.written import is_distinctive
from scanners.lanes.binding import Variable
from scanners.lanes.dialect import dialect_of
from scanners.lanes.tables import spelled
from scanners.lanes.tree import Assign, Block, Call, Class, Field, Function, Name, Node, Parameter, This
from scanners.usage.census import Censuses
from scanners.usage.definitions import Definitions
from scanners.usage.facts import UsageFacts
from scanners.usage.symbol_uses import find_uses
from scanners.usage.uses import Census, Definition, Gap, Site, home_of, is_prototype, name_of, owner_of
from scanners.usage.whole_modules import COMPUTED_GLOBAL, by_whole_module

RUNTIME_NAME = re.compile(r"__\w+|(?i:main|init|constructor|finalize|to_?json|to_?string|value_?of|method_missing)")
_INERT_BASES = frozenset({"object", "ABC", "Generic"})
_INERT_DECORATOR = re.compile(r"(?:\w+\.)*(?:staticmethod|classmethod|property|cached_property|dataclass)\b")
_COMPUTED_MEMBER = re.compile(
    rb"""\b(?:getattr\([^,\n]+, *(?!["'])[^ ]|getmembers\(|methodcaller\(|(?:public_)?send\(|Reflect\.|Proxy\()"""
    rb"|\b[gG]et\w*Methods?\(|\bthis(?: as \w+\))?(?:\[|->[{$])|\]\(|__getattr__"
)
_SCRIPT = r"""\nif __name__ == ["']__main__"""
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


def subject_of(definition: Definition) -> Definition:
    """A constructor is reached through its class."""
    is_constructor = isinstance(definition, Function) and definition.role == "constructor"
    return (is_constructor and owner_of(definition)) or definition


def sites_of(censuses: Censuses, definition: Definition) -> list[Site]:
    """Every place in code that may use it."""
    sites = censuses.of(subject_of(definition)).sites
    return sites if subject_of(definition) is definition else [each for each in sites if not _only_names_a_class(each)]


def gaps(censuses: Censuses, definition: Definition) -> Iterator[Gap]:
    """Why `sites_of` may not be all of its uses, or for a function all of its calls. The cheap checks come first."""
    subject = subject_of(definition)
    yield from _exposures(censuses, subject)
    if not isinstance(definition, Function):
        return
    if isinstance(subject, Class):
        if definition.decorators or subject.decorators or any(map(_names_own_class, subject.walk())):
            yield Gap("its class may be constructed without being named", cite(subject))
        for node, place in censuses.of(subject).types:
            if isinstance(node, Class) or _may_be_injected(node):
                yield Gap("its class is extended, or may be constructed by a framework", place)
    elif definition.owner:
        yield from _through_its_class(censuses, definition.owner, definition, set())
    for site in sites_of(censuses, definition) if definition.role != "getter" else ():
        if site.call is None:
            yield Gap("it is passed on as a value, so its callers cannot be listed", site.cite, "listed")


def conventions(code: Definitions, definition: Definition) -> Iterator[Gap]:
    """Why something that nothing names may be needed all the same."""
    node, name, home = _node_of(definition), name_of(definition), home_of(definition)
    if not isinstance(definition, Function | Class | Variable):
        yield Gap("a field can be stored, serialised or read by reflection", cite(node))
    if isinstance(node, Assign) and node.value and not isinstance(node.value, Function) and any(node.value.find(Call)):
        yield Gap("computing its value may have an effect that something needs", cite(node))
    if isinstance(node, Class) and node.form == "class":
        for base in (each.name for each in node.bases if each.name not in _INERT_BASES):
            yield Gap(f"it extends `{base}`, and a framework may collect such classes", cite(node))
    if not _is_public(definition):
        return
    if owner_of(definition):
        yield Gap("it is a public member, so a library that is handed the object may call it", cite(node))
        return
    if namesake := next((each for each in code.definitions(name) if each.path != home.path and not each.owner), None):
        yield Gap("another file defines the same name, as for a framework's convention", namesake.cite)
    if isinstance(definition, Variable) and not home.exports:
        yield Gap("a framework may read a module's public variables, as it does settings", cite(node))
    if (default := home.exports.get("default")) and _gives(default, name):
        yield Gap("it is its file's default export, which a loader can take without naming it", cite(node))
    if home.lane.sharing == "none":
        importers = find_uses(code, file_symbol(home.path), ("code",), _IMPORTER_BYTES).uses
        if not any(each.resolved for each in importers):
            yield Gap("no production code imports its file, which may be loaded by path or by convention", cite(node))
        for use in importers:
            module = code.project.index.module(use.path)
            if module and any(each.line == use.line and each.local == "*" for each in module.imports):
                yield Gap("all the names of its file are imported", use.cite)


def _exposures(censuses: Censuses, definition: Definition) -> Iterator[Gap]:
    code, home, owner, node = censuses.code, home_of(definition), owner_of(definition), _node_of(definition)
    if not _is_plain_error(node):
        yield from _by_class(code, owner or node)
    yield from _by_framework(code, node)
    census, is_top_level = censuses.of(definition), node.scope is home.main
    is_open = census.is_exported or _is_public(definition) or _is_visible_anyway(node)
    if is_open and is_top_level:
        yield from _as_public_api(code, node, census)
    yield from census.gaps
    if unread := sorted(code.files.unread):
        yield Gap("a file could not be read", Cite(unread[0]), "outside")
    if not is_top_level:
        return
    if owner:
        yield from _by_computed_member(code, owner, census)
    elif match := COMPUTED_GLOBAL.search(home.source):
        yield Gap("its file looks things up by a computed name", Cite(home.path, home.line_at(match.start())))
    if not owner and (is_open or not home.exports):
        for module in dict.fromkeys(census.homes):
            yield from by_whole_module(censuses, module)
    if owner or is_open or not home.exports:
        yield from _by_built_name(code, name_of(definition), home.path)


def _node_of(definition: Definition) -> Node:
    return definition.definitions[0].node if isinstance(definition, Variable) else definition


def _is_public(definition: Definition) -> bool:
    node, name, exports = _node_of(definition), name_of(definition), home_of(definition).exports
    if exports and not owner_of(definition):
        return name in exports or any(each.holds(node) for each in exports.values())
    return node.is_public if isinstance(node, Function | Class) else not name.startswith("_")


def _is_visible_anyway(node: Node) -> bool:
    """To a library's subclasses, or to every script on a page."""
    module = node.module
    if isinstance(node, Function) and node.owner:
        return b"protected " in module.source[module.offset_of(node.line) : node.body.start]
    return dialect_of(node).has_global_scripts and not (module.exports or module.imports)


def foreign_base(code: Definitions, owner: Class) -> tuple[str, Class] | None:
    """The first ancestor from outside the repository, and the class that names it."""
    names = code.project.names
    bases = ((base.name, each) for each in names.lineage(owner) for base in each.bases)
    foreign = (each for each in bases if each[0].rpartition(".")[2] not in _INERT_BASES)
    return next((each for each in foreign if not isinstance(names.global_name(each[1].home, each[0]), Class)), None)


def _by_framework(code: Definitions, node: Node) -> Iterator[Gap]:
    if isinstance(node, Function):
        if node.damaged:
            yield Gap("it could not be parsed in full", cite(node))
        if entry := code.project.entries.of(node):
            yield Gap(f"a framework may call it, as {entry.label}", cite(entry.registration or node))
        if RUNTIME_NAME.fullmatch(node.name) or node.role == "setter":
            yield Gap("the runtime calls it", cite(node))
        if not _is_plainly_bound(node):
            yield Gap("it is handed to other code where it is defined", cite(node))
    for decorator in getattr(node, "decorators", ()):
        if not _INERT_DECORATOR.match(patterns.chain(decorator)):
            name = re.sub(r"(?s)[(`\n].*", "", decorator.text)
            yield Gap(f"the decorator `{name}` may register or call it", cite(decorator))


def _is_plainly_bound(function: Function) -> bool:
    parent = function.parent
    if isinstance(parent, Assign):
        return isinstance(parent.target, Name) and parent.type is None
    # A named function that is an operand, or a lambda's result, is a value as well.
    return function.owner is not None or (function.declares and isinstance(parent, Block))


def _is_plain_error(node: Node) -> bool:
    bases = node.bases if isinstance(node, Class) else ()
    return bool(bases) and all(each.name in ("Exception", "Error") for each in bases)


def _by_class(code: Definitions, owner: Node) -> Iterator[Gap]:
    if not isinstance(owner, Class):
        return
    if is_prototype(owner):
        yield Gap("it is set on a prototype, whose ancestors and heirs cannot be listed", cite(owner))
    if found := foreign_base(code, owner):
        yield Gap(f"its class descends from `{found[0]}`, which may call it as a hook", cite(found[1]))
    for decorator in owner.decorators:
        if not _INERT_DECORATOR.match(patterns.chain(decorator)):
            yield Gap("its class is decorated, so a framework may call it", cite(decorator))


def _gives(export: Node, name: str) -> bool:
    """Whether an exported value is the definition, or is made from it."""
    parts = [export] if isinstance(export, Function | Class) else export.walk()
    return any(name in (getattr(each, "id", None), getattr(each, "name", None)) for each in parts)


def _names_own_class(node: Node) -> bool:
    if isinstance(node, Call):
        is_own = isinstance(node.callee, This) and not node.callee.inherited
        is_asked = node.name == "type" and any(isinstance(each, This) for each in node.args)
        return is_own or is_asked or (node.receiver is None and node.name in ("cls", "static"))
    return isinstance(node, Field) and node.name in ("__class__", "constructor")


def _through_its_class(censuses: Censuses, owner: Class, method: Function, seen: set[Class]) -> Iterator[Gap]:
    """A framework may call the method on a subclass, or on an object or a class that it is handed."""
    census = censuses.of(owner)
    if method.is_public:
        if not is_distinctive(method.name):
            yield Gap("its name is a plain word, which a library that is handed the object may call", cite(method))
        yield from (Gap(f"for its class, {each.reason}", each.place) for each in census.gaps)
        handed = (each for each in census.sites if not (each.call or each.is_test or _only_names_a_class(each)))
        yield from (Gap("its class is passed on as a value", each.cite) for each in handed)
    for heir in (node for node, _ in census.types if isinstance(node, Class) and node not in {owner, *seen}):
        seen.add(heir)
        inherited = _by_class(censuses.code, heir)
        yield from (Gap(f"`{heir.name}` may inherit it, and there {each.reason}", each.place) for each in inherited)
        yield from _through_its_class(censuses, heir, method, seen)


def _only_names_a_class(site: Site) -> bool:
    """As in `Order.parse(…)` or a test of an instance's class."""
    parent = site.node.parent
    if isinstance(parent, Field):
        return not parent.name.startswith("_") and parent.name not in ("new", "call", "apply", "bind", "prototype")
    return getattr(parent, "op", "") == "is-a"


def _may_be_injected(declaration: Node) -> bool:
    if not isinstance(declaration, Parameter):
        return False
    return bool(declaration.default or declaration.scope.decorators or (declaration.type and declaration.type.notes))


def _as_public_api(code: Definitions, node: Node, census: Census) -> Iterator[Gap]:
    module, project = node.module, code.project
    if not dialect_of(node).is_modelled:
        yield Gap("it is public, and this language has calls that are not followed", cite(node), "outside")
    for name, published in _PUBLISHED.get(module.path.rpartition(".")[2], {}).items():
        if (manifest := project.index.layout.nearest(name, module.path)) and re.search(
            published, code.files.content(manifest)
        ):
            yield Gap("it is public API of a package that others can install", Cite(manifest), "outside")
    if not (project.entries.is_application or project.index.first_match(_SCRIPT, module.lane)):
        yield Gap("it is public API: no route, job or script shows that this is an application", cite(node), "outside")
    if docs := census.files("docs"):
        yield Gap("the docs have its name, so it may be public API", docs[0], "outside")


def _by_computed_member(code: Definitions, owner: Class, census: Census) -> Iterator[Gap]:
    """Looks wherever an instance is likely to be at hand."""
    paths = [each.home.path for each in code.project.names.lineage(owner)]
    paths += [each.cite.path for each in census.sites]
    for path in dict.fromkeys([*paths, *code.files.containing(owner.name, "code")]):
        if match := _COMPUTED_MEMBER.search(code.files.content(path)):
            yield Gap("members are looked up by a computed name", code.files.cite(path, match.end()))


def _by_built_name(code: Definitions, name: str, home: str) -> Iterator[Gap]:
    """Looks for the name's first or last words beside a hole in a string: `f"clean_{field}"`, `kind + "Handler"`."""
    cuts = [match.start() for match in re.finditer(r"(?<=[a-z\d])[A-Z_]|(?<=[a-z\d]_)", name)]
    starts = "|".join(re.escape(name[:cut]) for cut in cuts)
    ends = "|".join(re.escape(name[cut:]) for cut in cuts)
    patterns = (
        re.compile(rf"""["'`:](?:{starts})(?:[$#]?\{{|%[s(]|["'] ?[+.] ?[\w$])""".encode()),
        re.compile(rf"""(?:\}}|%s|\+ ?["'])(?:{ends})["'`]""".encode()),
    )
    extension = home.rpartition(".")[2][:2]
    for path in code.files.with_role("code") if cuts else ():
        content = code.files.content(path) if path.rpartition(".")[2].startswith(extension) else b""
        if match := next(filter(None, (pattern.search(content) for pattern in patterns)), None):
            yield Gap("its name may be put together at run time", code.files.cite(path, match.start()))


def may_run_unnamed(project: UsageFacts, function: Function) -> bool:
    """Whether a gap or a convention may run it. Nothing outside an application imports that application's code."""
    censuses = project.shared(_censuses)
    found = chain(gaps(censuses, function), conventions(censuses.code, function))
    return any(each.kind != "outside" or not project.entries.is_application for each in found)


def _censuses(project: UsageFacts) -> Censuses:
    return Censuses(Definitions(project))
