"""One source file as a shared tree. Only its top level is lowered until something looks into a function."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from scanners.lanes.binding import Linker, Variable
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Block, Class, Details, Field, Function, Import, Member, Name, Node, Unknown

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") | frozenset(range(128, 256))
_WORD = re.compile(rb"[\w\x80-\xff]+")
_SEARCHES_WORTH_AN_INDEX = 100


def word_offsets(source: bytes, word: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where the word stands whole, not as part of a longer name."""
    at = source.find(word, start, end) if word else -1
    while at >= 0:
        after = at + len(word)
        if (at == 0 or source[at - 1] not in _WORD_BYTES) and (
            after == len(source) or source[after] not in _WORD_BYTES
        ):
            yield at
        at = source.find(word, after, end)


class Repetition(NamedTuple):
    """A call to a helper that runs a callback per element, by offsets, which outlast a second lowering."""

    call_end: int
    source: int
    callback: int
    element: int  # The callback's parameter that takes the element.


FindRepetitions = Callable[[Sequence[Node]], Iterable[Repetition]]


class Module:
    is_template = False
    calls_by_name = False  # Naming a method calls it.

    def __init__(self, path: str, source: bytes, lane: Lane, find_repetitions: FindRepetitions | None = None) -> None:
        self.path = path
        self.source = source
        self.lane = lane
        self.main = Function(0, len(source), "", self, None)
        self.main.scope = self.main
        self.variables: dict[str, Variable] = {}
        self.statements: Sequence[Node] = ()  # Set by the lane.
        self.exports: dict[str, Node] = {}  # Set by a lane whose exported names differ from its top-level ones.
        self.import_names: dict[str, str] = {}  # Local name to full name, set by the lane as it meets imports.
        self.damage: list[tuple[int, int]] = []  # Byte ranges of syntax errors, set by the lane.
        self.awaited: set[Node] = set()  # Set by the lane, which drops the `await` itself.
        self.repetitions: dict[int, Repetition] = {}  # By the end of the call.
        self._find_repetitions = find_repetitions
        self._nodes: dict[Node, list[Node]] = {}
        self._mentions: dict[str, list[Name | Field]] = {}
        self._named: dict[Node, dict[str, list[Name | Field]]] = {}
        self._first_matches: dict[re.Pattern[bytes], re.Match[bytes] | None] = {}
        lane.lower(self)
        body = Block(0, len(source), self.statements)
        body.parent, body.scope = self.main, self.main
        self.main.details = ((), None, body)
        linker = Linker(self.main, self.variables)
        linker.link_top_level(self.statements, body)
        self._nodes[self.main] = linker.nodes
        self.units = sorted(linker.units, key=lambda unit: unit.start)
        self.classes = [node for node in linker.nodes if isinstance(node, Class)]
        self.imports = [node for node in linker.nodes if isinstance(node, Import)]

    def load(self, unit: Function) -> Details:
        lower = unit.lower
        assert lower is not None
        details, unit.lower = self._link(unit, lower), None
        # Whether a call is a loop can depend on another file, which only linked names lead to.
        if found := list(self._find_repetitions(self._nodes[unit]) if self._find_repetitions else ()):
            self.repetitions.update((each.call_end, each) for each in found)
            details = self._link(unit, lower)
        return details

    def _link(self, unit: Function, lower: Callable[[], Details]) -> Details:
        linker = Linker(self.main, self.variables)
        try:
            unit.details = lower()
            linker.link_unit(unit)
            self._nodes[unit] = linker.nodes
        except RecursionError:
            body = Unknown(unit.start, unit.end)
            body.parent, body.scope = unit, unit
            unit.details, unit.damaged, self._nodes[unit] = ((), None, body), True, []
        return unit.details

    def load_members(self, owner: Class) -> Sequence[Member]:
        linker = Linker(self.main, self.variables)
        try:
            owner.lowered = owner.lower() if owner.lower else ()
            linker.link_members(owner.lowered, owner)
        except RecursionError:
            owner.lowered = ()
        self._nodes[owner] = linker.nodes
        return owner.lowered

    def nodes_of(self, region: Function | Class) -> Sequence[Node]:
        """Every node of a unit, of a top-level class's members, or of the top level; parents first."""
        if region not in self._nodes:
            _ = region.body if isinstance(region, Function) else region.members
        return self._nodes.get(region, ())

    def unit_at(self, offset: int) -> Function | None:
        position = bisect_right(self._unit_starts, offset) - 1
        # A decorator's lambda can start after the function that it decorates, so look one further back too.
        near = self.units[max(0, position - 1) : position + 1]
        return next((unit for unit in reversed(near) if unit.start <= offset < unit.end), None)

    def units_named(self, qualified_name: str) -> Sequence[Function]:
        return self._units_by_name.get(qualified_name, ())

    def units_in(self, start: int, end: int) -> Sequence[Function]:
        """The units that start in this range of bytes."""
        return self.units[bisect_left(self._unit_starts, start) : bisect_left(self._unit_starts, end)]

    def mentions(self, name: str) -> Sequence[Name | Field]:
        """Every use of a name or field, lowering only the functions whose text holds it."""
        if name not in self._mentions:
            regions: dict[Function | Class, None] = {self.main: None}
            for offset in self._offsets_of(name.encode()):
                if unit := self.unit_at(offset):
                    regions[unit] = None
                elif owner := self._class_at(offset):
                    regions[owner] = None
            self._mentions[name] = [node for region in regions for node in self.named_in(region).get(name, ())]
        return self._mentions[name]

    def _offsets_of(self, word: bytes) -> Iterable[int]:
        if len(self._mentions) >= _SEARCHES_WORTH_AN_INDEX and _WORD.fullmatch(word):
            return self._offsets_by_word.get(word, ())
        return word_offsets(self.source, word)

    def named_in(self, region: Function | Class) -> dict[str, list[Name | Field]]:
        if region not in self._named:
            named: dict[str, list[Name | Field]] = {}
            for node in self.nodes_of(region):
                if type(node) is Name:
                    named.setdefault(node.id, []).append(node)
                elif type(node) is Field:
                    named.setdefault(node.name, []).append(node)
            self._named[region] = named
        return self._named[region]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def offset_of(self, line: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1]

    @cached_property
    def has_directives(self) -> bool:
        """Whether a comment may speak to the scanner."""
        return b"complexity-bot" in self.source

    def matches(self, pattern: re.Pattern[bytes], node: Node) -> bool:
        """Whether the node's text has a match. The file's first one is kept, as it settles most nodes."""
        if pattern not in self._first_matches:
            self._first_matches[pattern] = pattern.search(self.source)
        first = self._first_matches[pattern]
        if first is None or node.end <= first.start():
            return False
        is_inside = node.start <= first.start() and first.end() <= node.end
        return is_inside or pattern.search(self.source, node.start, node.end) is not None

    def _class_at(self, offset: int) -> Class | None:
        position = bisect_right(self._class_starts, offset)
        owner: Node | None = self._sorted_classes[position - 1] if position else None
        while isinstance(owner, Class) and offset >= owner.end:
            owner = owner.parent
        return owner if isinstance(owner, Class) else None

    @cached_property
    def _offsets_by_word(self) -> dict[bytes, list[int]]:
        offsets: dict[bytes, list[int]] = {}
        for word in _WORD.finditer(self.source):
            offsets.setdefault(word[0], []).append(word.start())
        return offsets

    @cached_property
    def _sorted_classes(self) -> list[Class]:
        return sorted(self.classes, key=lambda each: each.start)

    @cached_property
    def _class_starts(self) -> list[int]:
        return [each.start for each in self._sorted_classes]

    @cached_property
    def _units_by_name(self) -> dict[str, list[Function]]:
        units: dict[str, list[Function]] = {}
        for unit in self.units:
            units.setdefault(unit.qualified_name, []).append(unit)
        return units

    @cached_property
    def _unit_starts(self) -> list[int]:
        return [unit.start for unit in self.units]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]
