"""How a definition may be reached without its name being written. Each way leaves its census incomplete."""

import posixpath
import re
from collections.abc import Iterator

from scanners.intent.census import Census, Definition, Enumerator, Gap, home_of, is_prototype, owner_of
from scanners.intent.dialect import dialect_of
from scanners.intent.wording import cite, ticked
from scanners.intent.written import is_prose
from scanners.lanes import lane_name
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tree import Assign, Block, Call, Class, Field, Function, Import, Name, Node
from scanners.resolve.names import Namespace
from scanners.triage.census import module_word, nodes_at
from scanners.triage.code import Code
from scanners.triage.hidden_uses import INERT_BASES, RUNTIME_NAME, by_built_name, is_public, publishing_manifest
from scanners.triage.rubric import Cite
from scanners.triage.symbols import Symbol

_INERT_DECORATOR = re.compile(r"@?(?:\w+\.)*(?:staticmethod|classmethod|property|dataclass)\b")
_COMPUTED_GLOBAL = re.compile(rb"\b(?:globals|eval)\(|\bsys\.modules\b|\b(?:window|globalThis|exports)\[")
_COMPUTED_MEMBER = re.compile(
    rb"""\b(?:getattr\([^,\n]+, *(?!["'])[^ ]|getmembers\(|methodcaller\(|send\(|Reflect\.|Proxy\()"""
    rb"|\bthis(?: as \w+\))?\[|\]\(|__getattr__"
)
_SCRIPT = r"""\nif __name__ == ["']__main__"""
_IMPORTS_BY_NAME = re.compile(r"""^from \S+ import [^*]*$|^(?:(?:import|export) (?:type )?\{.*)?\} from ["']""")
_QUOTED = re.compile(r"""["'`]([^"'`\s]+)["'`]""")


def exposures(enumerator: Enumerator, definition: Definition, census: Census) -> Iterator[Gap]:
    """The cheap checks come first, since one gap is enough."""
    code, home, owner = enumerator.code, home_of(definition), owner_of(definition)
    node = definition.definitions[0].node if isinstance(definition, Variable) else definition
    symbol = Symbol("function", definition.name, home.path, node.line, owner=owner.name if owner else "")
    if not _is_plain_error(node):
        yield from by_class(code, owner or node)
    yield from _by_framework(code, node)
    is_open = census.is_exported or is_public(symbol, node) or _is_visible_anyway(node)
    if is_open and node.scope is home.main:
        yield from _as_public_api(code, node, census)
    yield from census.gaps
    if unread := sorted(code.files.unread):
        yield Gap("a file could not be read", Cite(unread[0]))
    if node.scope is not home.main:
        return
    if owner:
        yield from _by_computed_member(code, owner, census)
    elif match := _COMPUTED_GLOBAL.search(home.source):
        yield Gap("its file looks things up by a computed name", Cite(home.path, home.line_at(match.start())))
    if not owner and (is_open or not home.exports):
        for module in dict.fromkeys(census.homes):
            yield from _by_whole_module(enumerator, module, frozenset())
    if owner or is_open or not home.exports:
        for claim in by_built_name(code, symbol):
            yield Gap("its name may be put together at run time", claim.cites[0])


def _is_visible_anyway(node: Node) -> bool:
    """To a library's subclasses, or to every script on a page."""
    module = node.module
    if isinstance(node, Function) and node.owner:
        return b"protected " in module.source[module.offset_of(node.line) : node.body.start]
    return dialect_of(node).has_global_scripts and not (module.exports or module.imports)


def foreign_base(code: Code, owner: Class) -> tuple[str, Class] | None:
    """The first ancestor from outside the repository, and the class that names it."""
    names = code.project.names
    bases = ((base.name, each) for each in names.lineage(owner) for base in each.bases)
    foreign = (each for each in bases if each[0].rpartition(".")[2] not in INERT_BASES)
    return next((each for each in foreign if not isinstance(names.global_name(each[1].home, each[0]), Class)), None)


def _by_framework(code: Code, node: Node) -> Iterator[Gap]:
    if isinstance(node, Function):
        if node.damaged:
            yield Gap("it has a syntax error", cite(node))
        if entry := code.project.entries.of(node):
            yield Gap(f"a framework calls it, as {entry.label}", cite(entry.registration or node))
        if RUNTIME_NAME.fullmatch(node.name) or node.role == "setter":
            yield Gap("the runtime calls it", cite(node))
        if not _is_plainly_bound(node):
            yield Gap("it is handed to other code where it is defined", cite(node))
    for decorator in getattr(node, "decorators", ()):
        if not _INERT_DECORATOR.match(decorator.text):
            yield Gap(f"the decorator {ticked(decorator.text.partition('(')[0])} may call it", cite(decorator))


def _is_plainly_bound(function: Function) -> bool:
    parent = function.parent
    if isinstance(parent, Assign):
        return isinstance(parent.target, Name) and parent.type is None
    # A named function that is an operand, or a lambda's result, is a value as well.
    return function.owner is not None or (function.declares and isinstance(parent, Block))


def _is_plain_error(node: Node) -> bool:
    bases = node.bases if isinstance(node, Class) else ()
    return bool(bases) and all(each.name in ("Exception", "Error") for each in bases)


def by_class(code: Code, owner: Node) -> Iterator[Gap]:
    if not isinstance(owner, Class):
        return
    if is_prototype(owner):
        yield Gap("it is set on a prototype, whose ancestors and heirs cannot be listed", cite(owner))
    if found := foreign_base(code, owner):
        yield Gap(f"its class descends from {ticked(found[0])}, which may call it as a hook", cite(found[1]))
    for decorator in owner.decorators:
        if not _INERT_DECORATOR.match(decorator.text):
            yield Gap("its class is decorated, so a framework may call it", cite(decorator))


def _as_public_api(code: Code, node: Node, census: Census) -> Iterator[Gap]:
    module, project = node.module, code.project
    if not dialect_of(node).is_modelled:
        yield Gap("it is public, and this language has calls that are not followed", cite(node))
    if manifest := publishing_manifest(code, module.path):
        yield Gap("it is public API of a package that others can install", Cite(manifest))
    if not (project.entries.is_application or project.index.first_match(_SCRIPT, module.lane)):
        yield Gap("it is public API: no route, job or script shows that this is an application", cite(node))
    if census.docs:
        yield Gap("the docs name it, so it is public API", census.docs[0])


def _by_computed_member(code: Code, owner: Class, census: Census) -> Iterator[Gap]:
    """Looks wherever an instance is likely to be at hand."""
    paths = [each.home.path for each in code.project.names.lineage(owner)]
    paths += [each.cite.path for each in census.sites]
    for path in dict.fromkeys([*paths, *code.files.containing(owner.name, "code")]):
        content = code.files.content(path)
        if match := _COMPUTED_MEMBER.search(content):
            yield Gap("members are looked up by a computed name", Cite(path, content.count(b"\n", 0, match.end()) + 1))


def _by_whole_module(enumerator: Enumerator, home: Module, seen: frozenset[Module]) -> Iterator[Gap]:
    files, word = enumerator.code.files, module_word(home.path)
    folder = posixpath.basename(posixpath.dirname(home.path))
    by_pattern = re.compile(rf"""{re.escape(folder)}(?:/\*|[./]\$?\{{|[./]["'] ?\+|\.%s)""".encode())
    by_path = re.compile(rf"{re.escape(folder)}[./]{re.escape(word)}(?![\w/-])")
    for path in files.containing(folder, "code") if folder else ():
        content = files.content(path)
        if lane_name(path) == home.lane.name and (match := by_pattern.search(content)):
            yield Gap("its file may be loaded by a pattern", Cite(path, content.count(b"\n", 0, match.end()) + 1))
    for path in files.containing(word, "code", "config"):
        lines = files.content(path).split(b"\n")
        for offset, number in files.occurrences(word, path):
            line = lines[number - 1].decode(errors="replace").strip()
            if lane_name(path) != home.lane.name:
                yield from [Gap("configuration names its file", Cite(path, number))] * bool(by_path.search(line))
            elif _may_load(line, word):
                yield from _loaded_at(enumerator, home, path, offset, line, seen | {home})


def _may_load(line: str, word: str) -> bool:
    if _IMPORTS_BY_NAME.search(line):
        return word in re.findall(r"\w+", line.partition(" import ")[2])
    is_listed = re.fullmatch(r"\w+(?: as \w+)?,?", line) is not None  # One line of a longer import.
    is_operand = re.search(rf"\w\.{re.escape(word)}(?:\s*[,)]|$)", line) is not None
    return is_listed or is_operand or "import" in line or any(word in each for each in _QUOTED.findall(line))


def _loaded_at(
    enumerator: Enumerator, home: Module, path: str, offset: int, line: str, seen: frozenset[Module]
) -> Iterator[Gap]:
    def leads_home(source: str) -> bool:
        return home.path in home.lane.locate(enumerator.code.project.index.layout, path, source)

    is_named = any(map(leads_home, _QUOTED.findall(line)))
    if not is_named and _QUOTED.search(line) and f".{module_word(home.path)}" not in _QUOTED.sub("", line):
        return
    module = enumerator.module(path)
    if module is None:
        yield Gap("too many files name its file to read", Cite(path))
        return
    for mention in module.mentions(module_word(home.path)):
        found = enumerator.code.project.names.symbol(mention)
        if isinstance(found, Namespace) and leads_home(found.source) and _is_passed_on(mention):
            yield Gap("its file is imported whole and passed on", cite(mention))
    imports = [each for each in nodes_at(module, offset) if isinstance(each, Import)]
    if is_named and not imports and not is_prose(module, offset):
        yield Gap("its file is loaded by its path", Cite(path, module.line_at(offset)))
    for each in imports:
        inner = f"{each.source}{'' if each.source.endswith('.') else '.'}{each.member}"
        if not (leads_home(each.source) if each.member is None else leads_home(inner)):
            continue
        if each.local == "*":
            yield from _by_star(enumerator, module, seen)
        elif each.local.startswith("<") or any(
            isinstance(use, Name) and _is_passed_on(use) for use in module.mentions(each.local)
        ):
            yield Gap("its file is imported whole and passed on", cite(each))


def _by_star(enumerator: Enumerator, module: Module, seen: frozenset[Module]) -> Iterator[Gap]:
    if match := _COMPUTED_GLOBAL.search(module.source):
        yield Gap("names are looked up by a computed name", Cite(module.path, module.line_at(match.start())))
    if module not in seen:
        yield from _by_whole_module(enumerator, module, seen)


def _is_passed_on(mention: Name | Field) -> bool:
    parent = mention.parent
    is_called = isinstance(parent, Call) and parent.callee is mention
    return not is_called and not (isinstance(parent, Field) and parent.name != "__dict__")
