"""Tells from the text alone which functions may be recursive, so that most need no lowering."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from scanners.index.patterns import in_bytes, words_in
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Class, Function, Import
from scanners.resolve.circles import Circles
from scanners.resolve.facts import CodeFacts
from scanners.resolve.names import Namespace, Symbol

_PATH = re.compile(rb"(?<![\w\x80-\xff.])[\w\x80-\xff]++(?:(?:\.|::)[\w\x80-\xff]++)*+")


class RecursiveNames:
    """A unit leads to those that its text names. Another file's method counts only where its class is named too."""

    def __init__(self, project: CodeFacts) -> None:
        self._index = project.index
        self._names = project.names
        self._circles = Circles(self._named_by)
        self._around: dict[Function, frozenset[str]] = {}
        self._aliases: dict[Function, set[str]] = {}
        self._units: dict[Module, dict[bytes, list[Function]]] = {}

    def around(self, unit: Function) -> frozenset[str]:
        """The names by which a circle through this unit could call its members."""
        if unit not in self._around:
            members = self._circles.through(unit) if unit.name else ()
            names = frozenset(name for each in members for name in (each.name, *self._aliases.get(each, ())))
            self._around.update(dict.fromkeys([unit, *members], names))
        return self._around[unit]

    def _named_by(self, unit: Function) -> Iterator[Function]:
        own, text = unit.name.encode(), unit.home.source[unit.start : unit.end]
        counts = Counter(words_in(text))
        counts[own] -= own in text.partition(b"(")[0]  # Its own declaration is no call.
        words = +counts
        yield from (each for word in words for each in self._units_in(unit.home).get(word, ()))
        if unit.home.lane.sharing == "folder":  # Such packages cannot import one another in a circle.
            yield from (each for word in words for each in self._in_package(word, unit))
            return
        for name, symbol in self._elsewhere(unit, text):
            if isinstance(symbol, Class):
                methods = (each for each in symbol.definitions if isinstance(each, Function) and each.is_unit)
                yield from (each for each in methods if each.name.encode() in words)
            elif isinstance(symbol, Function) and symbol.is_unit:
                self._aliases.setdefault(unit, set()).add(name)
                yield symbol

    def _units_in(self, home: Module) -> dict[bytes, list[Function]]:
        if home not in self._units:
            units = self._units[home] = {}
            for unit in home.units:
                units.setdefault(unit.name.encode(), []).append(unit)
        return self._units[home]

    def _in_package(self, word: bytes, unit: Function) -> Iterator[Function]:
        home = unit.home
        paths = self._index.files_defining(word.decode(errors="replace"), home.lane)
        beside = (each for each in paths if posixpath.dirname(each) == posixpath.dirname(home.path))
        for module in filter(None, map(self._index.module, beside)):
            for each in self._units_in(module).get(word, ()):
                if each.owner is None or (unit.owner and unit.owner.name == each.owner.name):
                    yield each

    def _elsewhere(self, unit: Function, text: bytes) -> Iterator[tuple[str, Symbol | None]]:
        """What the unit's dotted paths stand for, each with the name that ends it."""
        home, names = unit.home, self._names
        nodes = home.nodes_of(unit) if home.matches(in_bytes(home.lane.local_imports), unit) else ()
        inner = {each.local: each for each in nodes if isinstance(each, Import)}
        for path in dict.fromkeys(_PATH.findall(text)):
            name, *rest = path.decode(errors="replace").replace("::", ".").split(".")
            if name in inner:
                symbol = names.imported(inner[name])
            elif home.lane.sharing == "none" or name in home.variables or self._index.files_defining(name, home.lane):
                symbol = names.global_name(home, name)
            else:
                continue
            while rest and isinstance(symbol, Namespace | Class) and (part := names.inside(symbol, rest[0])):
                if isinstance(symbol, Class) and not isinstance(part, Class | Function):
                    break
                name, symbol = rest.pop(0), part
            yield name, symbol


def calls_a_local_function(unit: Function) -> bool:
    home = unit.home
    for local in in_bytes(home.lane.local_functions).finditer(home.source, unit.start + 1, unit.end):
        name = local[local.lastindex or 0]
        for at in word_offsets(home.source, name, local.end(), unit.end):
            if home.source.startswith((b"(", b")", b",", b".call", b".("), at + len(name)):
                return True
    return False
