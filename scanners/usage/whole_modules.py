"""How a file may be taken whole, so that any of its names can be reached without being written."""

import posixpath
import re
from collections.abc import Iterator

from scanners.index.symbols import Cite, cite
from scanners.index.written import is_prose, module_word, nodes_at
from scanners.lanes import lane_name
from scanners.lanes.module import Module
from scanners.lanes.tree import Call, Field, Import, Name
from scanners.resolve.names import Namespace, submodule
from scanners.usage.census import Censuses
from scanners.usage.uses import Gap

COMPUTED_GLOBAL = re.compile(rb"\b(?:globals|eval)\(|\bsys\.modules\b|\b(?:window|globalThis|exports)\[")
_IMPORTS_BY_NAME = re.compile(r"""^from \S+ import [^*]*$|^(?:(?:import|export) (?:type )?\{.*)?\} from ["']""")
_QUOTED = re.compile(r"""["'`]([^"'`\s]+)["'`]""")


def by_whole_module(censuses: Censuses, home: Module, seen: frozenset[Module] = frozenset()) -> Iterator[Gap]:
    files, word = censuses.code.files, module_word(home.path)
    folder = posixpath.basename(posixpath.dirname(home.path))
    by_pattern = re.compile(rf"""{re.escape(folder)}(?:/\*|[./]\$?\{{|[./]["'] ?\+|\.%s)""".encode())
    by_path = re.compile(rf"{re.escape(folder)}[./]{re.escape(word)}(?![\w/-])")
    for path in files.containing(folder, "code") if folder else ():
        content = files.content(path)
        if lane_name(path) == home.lane.name and (match := by_pattern.search(content)):
            yield Gap("its file may be loaded by a pattern", files.cite(path, match.end()))
    for path in files.containing(word, "code", "config"):
        lines = files.content(path).split(b"\n")
        for offset, number in files.occurrences(word, path):
            line = lines[number - 1].decode(errors="replace").strip()
            if lane_name(path) != home.lane.name:
                yield from [Gap("configuration names its file", Cite(path, number))] * bool(by_path.search(line))
            elif _may_load(line, word):
                yield from _loaded_at(censuses, home, path, offset, line, seen | {home})


def _may_load(line: str, word: str) -> bool:
    if _IMPORTS_BY_NAME.search(line):
        return word in re.findall(r"\w+", line.partition(" import ")[2])
    is_listed = re.fullmatch(r"\w+(?: as \w+)?,?", line) is not None  # One line of a longer import.
    is_operand = re.search(rf"\w\.{re.escape(word)}(?:\s*[,)]|$)", line) is not None
    return is_listed or is_operand or "import" in line or any(word in each for each in _QUOTED.findall(line))


def _loaded_at(
    censuses: Censuses, home: Module, path: str, offset: int, line: str, seen: frozenset[Module]
) -> Iterator[Gap]:
    def leads_home(source: str) -> bool:
        return home.path in home.lane.locate(censuses.code.project.index.layout, path, source)

    is_named = any(map(leads_home, _QUOTED.findall(line)))
    if not is_named and _QUOTED.search(line) and f".{module_word(home.path)}" not in _QUOTED.sub("", line):
        return
    module = censuses.module(path)
    if module is None:
        yield Gap("too many files name its file to read", Cite(path))
        return
    for mention in module.mentions(module_word(home.path)):
        found = censuses.code.project.names.symbol(mention)
        if isinstance(found, Namespace) and leads_home(found.source) and _is_passed_on(mention):
            yield Gap("its file is imported whole and passed on", cite(mention))
    imports = [each for each in nodes_at(module, offset) if isinstance(each, Import)]
    if is_named and not imports and not is_prose(module, offset):
        yield Gap("its file is loaded by its path", Cite(path, module.line_at(offset)))
    for each in imports:
        if not leads_home(each.source if each.member is None else submodule(each.source, each.member)):
            continue
        if each.local == "*":
            yield from _by_star(censuses, module, seen)
        elif each.local.startswith("<") or any(
            isinstance(use, Name) and _is_passed_on(use) for use in module.mentions(each.local)
        ):
            yield Gap("its file is imported whole and passed on", cite(each))


def _by_star(censuses: Censuses, module: Module, seen: frozenset[Module]) -> Iterator[Gap]:
    if match := COMPUTED_GLOBAL.search(module.source):
        yield Gap("names are looked up by a computed name", Cite(module.path, module.line_at(match.start())))
    if module not in seen:
        yield from by_whole_module(censuses, module, seen)


def _is_passed_on(mention: Name | Field) -> bool:
    parent = mention.parent
    is_called = isinstance(parent, Call) and parent.callee is mention
    return not is_called and not (isinstance(parent, Field) and parent.name != "__dict__")
