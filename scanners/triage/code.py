"""The definitions in a repository, in any lane, found by name or by place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from scanners.facts.project import Project
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Assign, Class, Field, Function, Member, Node, Pair, Parameter, This
from scanners.snapshot import Snapshot
from scanners.triage.files import Files, Role
from scanners.triage.symbols import Symbol, SymbolKind

# These only choose which files to parse first. The tree decides what is a definition.
_AFTER_KEYWORD = re.compile(
    rb"\b(?:def|class|function|func|fun|fn|const|let|var|val|type|interface|struct|enum|module|trait|object|record)"
    rb"[ *]+(?:\([^)]*\) *|\w+\.|\$)?$"
)
_AFTER_MODIFIERS = re.compile(
    rb"[ \t]*(?!(?:import|from|return|await|if|for|raise|throw|new|and|or|not|use|using|assert)\b)"
    rb"(?:@\w+(?:\([^)]*\))? +)*(?P<words>(?:[\w<>\[\]?*&.,:]+ +){0,8})"
    rb"(?:[$#*@:]|(?:self|this|exports|\w+\.prototype)\.)?"
)
_DECLARING = re.compile(rb"[?!]? *(?:[=:(<]|$)| +[\w*\[]")
_LONGEST_LINE = 200
_SEARCH_BYTES = 900_000  # The source that is parsed in search of one name.


@dataclass
class Outline:
    """The definitions of one file."""

    nodes: dict[Symbol, Node] = field(default_factory=dict)
    symbols: dict[Node | Variable, Symbol] = field(default_factory=dict)  # Overloads and setters share a symbol.
    name_offsets: set[int] = field(default_factory=set)
    by_name: dict[tuple[Node | None, str], Symbol] = field(default_factory=dict)

    def add(
        self,
        kind: SymbolKind,
        name: str,
        node: Node,
        owner: Class | Function | None = None,
        key: Variable | None = None,
    ) -> None:
        module, whole = node.module, _with_binding(node) if kind == "function" else node
        decorators = getattr(node, "decorators", ())
        offsets = word_offsets(module.source, name.encode(), module.offset_of(whole.line), whole.end)
        offset = next((at for at in offsets if not any(each.start <= at < each.end for each in decorators)), node.start)
        self.name_offsets.add(offset)
        first = min(each.line for each in (whole, *decorators))
        symbol = Symbol(
            kind, name, module.path, module.line_at(offset), first, whole.end_line, owner.name if owner else ""
        )
        # Methods of two object literals are not one function, whatever their names.
        if not isinstance(node.parent, Pair):
            symbol = self.by_name.setdefault((owner, name), symbol)
        self.nodes.setdefault(symbol, node)
        self.symbols[key or node] = symbol


class Code:
    def __init__(self, snapshot: Snapshot) -> None:
        self.files = Files(snapshot)
        self.project = Project(self.files)
        self._outlines: dict[str, Outline] = {}
        self._definitions: dict[str, list[Symbol]] = {}

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            module = self.project.module(path)
            self._outlines[path] = _outline(module) if module else Outline()
        return self._outlines[path]

    def symbols_in(self, path: str) -> list[Symbol]:
        return list(self.outline(path).nodes)

    def node(self, symbol: Symbol) -> Node | None:
        return None if symbol.is_path else self.outline(symbol.path).nodes.get(symbol)

    def symbol_of(self, meaning: object) -> Symbol | None:
        if isinstance(meaning, Variable):
            return self.outline(meaning.function.home.path).symbols.get(meaning)
        return self.outline(meaning.module.path).symbols.get(meaning) if isinstance(meaning, Node) else None

    def symbol_at(self, path: str, line: int) -> Symbol | None:
        around = (each for each in self.outline(path).nodes if each.spans(path, line))
        return min(around, key=lambda each: (each.end_line - each.first_line, -each.first_line), default=None)

    def definitions(self, name: str) -> list[Symbol]:
        """Those in production code; failing that, those in tests and migrations."""
        if name not in self._definitions:
            self._definitions[name] = self._search(name, "code") or self._search(name, "test", "migration")
        return self._definitions[name]

    def _search(self, name: str, *roles: Role) -> list[Symbol]:
        ranks = {path: self._likelihood(name, path) for path in self.files.containing(name, *roles)}
        paths, budget = [], _SEARCH_BYTES
        for path in sorted(filter(ranks.get, ranks), key=lambda path: -ranks[path]):
            if budget > 0:
                paths.append(path)
                budget -= len(self.files.content(path))
        found = [each for path in sorted(paths) for each in self.symbols_in(path) if each.name == name]
        return found or [each for path in sorted(paths) if ranks[path] == 2 for each in self._nested(name, path)]

    def _likelihood(self, name: str, path: str) -> int:
        content, best = self.files.content(path), 0
        for offset, _ in self.files.occurrences(name, path):
            before = content[max(0, offset - _LONGEST_LINE) : offset].rpartition(b"\n")[2]
            if _AFTER_KEYWORD.search(before):
                return 2
            if not best and (start := _AFTER_MODIFIERS.fullmatch(before)):
                after = content[offset + len(name) : offset + len(name) + 8].partition(b"\n")[0].rstrip()
                best = int(bool(start["words"] or name.isupper() or _DECLARING.match(after)))
        return best

    def _nested(self, name: str, path: str) -> Iterator[Symbol]:
        """Functions inside functions, which join the outline only when they are asked for."""
        module, outline = self.project.module(path), self.outline(path)
        offsets = word_offsets(module.source, name.encode()) if module else ()
        for unit in dict.fromkeys(module.unit_at(offset) for offset in offsets if module):
            for node in unit.find(Function) if unit else ():
                if node.name == name:
                    outline.add("function", name, node, node.scope.unit)
                    yield outline.symbols[node]

    def members_named(self, owner: str, name: str) -> list[Symbol]:
        """The member of each class of that name, be it declared there or inherited."""
        found = []
        for symbol in self.definitions(owner):
            if isinstance(node := self.node(symbol), Class):
                found += self._in_classes(list(self.project.names.lineage(node)), name)[:1]
        return list(dict.fromkeys(found))

    def _in_classes(self, classes: list[Class], name: str) -> list[Symbol]:
        found = (self.outline(each.home.path).by_name.get((each, name)) for each in classes)
        return list(dict.fromkeys(filter(None, found)))

    def owner(self, symbol: Symbol) -> Class | None:
        node = self.node(symbol)
        return next((each for each in node.ancestors() if isinstance(each, Class)), None) if node else None

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        """The ancestors' members that this one replaces."""
        owner = self.owner(symbol)
        inherited = self._in_classes(list(self.project.names.lineage(owner)), symbol.name) if owner else []
        return [each for each in inherited if each != symbol]

    def overriders(self, symbol: Symbol) -> list[Symbol]:
        return (
            [each for each in self.definitions(symbol.name) if symbol in self.overridden(each)] if symbol.owner else []
        )

    def has_distinctive_name(self, symbol: Symbol) -> bool:
        """Whether the bare name is distinctive: a compound that no member of an unrelated class bears."""
        if symbol.is_path or not re.search(r"[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]", symbol.name):
            return False
        return not symbol.owner or set(self.definitions(symbol.name)) <= {symbol, *self.overriders(symbol)}


def _outline(module: Module) -> Outline:
    outline = Outline()
    for each in module.classes:
        if each.name and each.form != "extension":
            outline.add("class", each.name, each, each.parent if isinstance(each.parent, Class) else None)
        for member in each.members:
            outline.add("field", member.name, member, each)
    for unit in module.units:
        if unit.name:
            outline.add("function", unit.name, unit, unit.owner)
        if unit.role == "constructor" and unit.owner:
            for name, node in _fields_set_by(unit):
                if (unit.owner, name) not in outline.by_name:
                    outline.add("field", name, node, unit.owner)
    for name, variable in module.variables.items():
        if variable.definitions and isinstance(assign := variable.definitions[0].node, Assign):
            outline.add("variable", name, assign, key=variable)
    return outline


def _fields_set_by(constructor: Function) -> Iterator[tuple[str, Member | Parameter | Assign]]:
    yield from ((each.name, each) for each in constructor.parameters if each.is_field)
    for assign in constructor.find(Assign):
        if isinstance(assign.target, Field) and isinstance(assign.target.owner, This):
            yield assign.target.name, assign


def _with_binding(function: Node) -> Node:
    """For `const f = memo(() => …)`, the whole statement."""
    outer = list(function.ancestors())[:3]
    is_declared = isinstance(function, Function) and (function.declares or function.owner)
    return function if is_declared else next((each for each in outer if isinstance(each, Assign | Pair)), function)
