"""Tells from the text alone which functions may be recursive, so that most need no lowering."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from scanners.index.files import Index
from scanners.index.patterns import in_bytes, words_in
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Function
from scanners.resolve.names import submodule

Point = TypeVar("Point", bound=Hashable)


def circle_through(start: Point, onward: Callable[[Point], Iterable[Point]]) -> list[Point]:
    """All that `start` leads to and that leads back to it; nothing if it lies on no circle."""
    sources: dict[Point, list[Point]] = defaultdict(list)
    reached = [start]
    for point in reached:
        for each in onward(point):
            if each not in sources and each != start:
                reached.append(each)
            sources[each].append(point)
    found = dict.fromkeys(sources[start])
    pending = list(found)
    while pending:
        fresh = [each for each in sources[pending.pop()] if each not in found]
        found.update(dict.fromkeys(fresh))
        pending += fresh
    return list(found)


class RecursiveNames:
    """A circle is seen within a file, a package that shares its names, and files that import each other."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._circles: dict[Function, frozenset[str]] = {}
        self._named: dict[Function, Sequence[Function]] = {}
        self._visible: dict[Module, dict[bytes, list[Function]]] = {}

    def around(self, unit: Function) -> frozenset[str]:
        """The names of the units that a circle through this one could pass."""
        if unit not in self._circles:
            members = circle_through(unit, self._named_by) if unit.name else []
            self._circles.update(dict.fromkeys([unit, *members], frozenset(each.name for each in members)))
        return self._circles[unit]

    def _named_by(self, unit: Function) -> Sequence[Function]:
        if unit not in self._named:
            visible, own = self._visible_in(unit.home), unit.name.encode()
            text = unit.home.source[unit.start : unit.end]
            counts = Counter(filter(visible.__contains__, words_in(text)))
            counts[own] -= own in text.partition(b"(")[0]  # Its own declaration is no call.
            named = (each for name, count in counts.items() if count > 0 for each in visible.get(name, ()))
            self._named[unit] = [each for each in named if each.home is unit.home or _is_in_reach(each, unit)]
        return self._named[unit]

    def _visible_in(self, home: Module) -> dict[bytes, list[Function]]:
        if home not in self._visible:
            visible = self._visible[home] = {}
            for module in (home, *filter(None, map(self._index.module, self._partners(home)))):
                for unit in (each for each in module.units if each.name):
                    visible.setdefault(unit.name.encode(), []).append(unit)
        return self._visible[home]

    def _partners(self, home: Module) -> Iterator[str]:
        """The files that this one can call into, and that may call back."""
        index, lane = self._index, home.lane
        if lane.sharing == "folder":
            folder, names = posixpath.dirname(home.path), {each.name.encode() for each in home.units}
            beside = (path for path in index.written(lane.name) if posixpath.dirname(path) == folder)
            others = (path for path in beside if path != home.path and index.scope.is_production(path))
            yield from (path for path in others if not names.isdisjoint(words_in(index.source(path) or b"")))
            return
        stem = posixpath.basename(home.path).partition(".")[0].encode(errors="surrogateescape")
        sources = {each.source for each in home.imports}
        if lane.scoping == "function":
            sources |= {submodule(each.source, each.member) for each in home.imports if each.member}
        paths = {path for source in sources for path in lane.locate(index.layout, home.path, source)} - {home.path}
        names = {each.name.encode() for each in home.units if each.owner is None}
        for path in sorted(paths) if names else ():
            source = index.source(path) or b""
            if stem in source and not names.isdisjoint(words_in(source)):
                yield path


def _is_in_reach(other: Function, unit: Function) -> bool:
    """Of another file's methods, only the own type's: any other name is too often a namesake."""
    return other.owner is None or (unit.owner is not None and unit.owner.name == other.owner.name)


def calls_a_local_function(unit: Function) -> bool:
    home = unit.home
    for local in in_bytes(home.lane.local_functions).finditer(home.source, unit.start + 1, unit.end):
        name = local[local.lastindex or 0]
        for at in word_offsets(home.source, name, local.end(), unit.end):
            if home.source.startswith((b"(", b")", b",", b".call", b".("), at + len(name)):
                return True
    return False
