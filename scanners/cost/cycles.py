"""Finds recursion: direct, through other functions, and through callbacks and closures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.cost.summaries import Hop
from scanners.index.patterns import in_bytes, matches, words_in
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Call, Field, Function, Name, Node, This
from scanners.resolve.calls import own_nodes
from scanners.resolve.names import submodule
from scanners.size.facts import SizeFacts

_LONGEST_CYCLE = 4
_MOST_ROUTES = 8

Route = tuple[Hop, ...]
"""The calls that lead from a function back to itself."""


@dataclass(frozen=True)
class Cycle:
    function: Function
    routes: tuple[Route, ...]

    @property
    def functions(self) -> list[Function]:
        return list(dict.fromkeys([self.function, *(hop.function for route in self.routes for hop in route)]))


class Cycles:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._suspects: dict[Module, set[Function]] = {}
        self._imported_back: dict[Module, list[str]] = {}
        self._near: dict[Function, set[str]] = {}
        self._calls: dict[Function, list[Node]] = {}

    def may_recurse(self, unit: Function) -> bool:
        """A test on the text alone, so that most functions need no lowering."""
        home = unit.home
        if home not in self._suspects:
            self._suspects[home] = _on_name_cycles(home)
        if unit in self._suspects[home] or self._partners(unit):
            return True
        for local in in_bytes(home.lane.local_functions).finditer(home.source, unit.start + 1, unit.end):
            name = local[local.lastindex or 0]
            for at in word_offsets(home.source, name, local.end(), unit.end):
                if home.source.startswith((b"(", b")", b",", b".call", b".("), at + len(name)):
                    return True
        return False

    def in_unit(self, unit: Function) -> Iterator[Cycle]:
        """Each cycle once, under the function on it that comes first in the file."""
        if unit is unit.home.main or not self.may_recurse(unit):
            return
        inner = (each for each in unit.home.nodes_of(unit) if isinstance(each, Function))
        for function in (each for each in (unit, *inner) if each.name and each.role != "constructor"):
            if routes := tuple(self._routes(function, function, ()))[:_MOST_ROUTES]:
                yield Cycle(function, routes)

    def _routes(self, start: Function, current: Function, hops: Route) -> Iterator[Route]:
        for hop in self._hops(current, start):
            callee = hop.function
            comes_later = (callee.home.path, callee.start) > (start.home.path, start.start)
            is_new = callee not in (each.function for each in hops)
            if callee is start:
                yield (*hops, hop)
            elif comes_later and is_new and len(hops) + 1 < _LONGEST_CYCLE and self._may_lead_back(callee, start):
                yield from self._routes(start, callee, (*hops, hop))

    def _may_lead_back(self, callee: Function, start: Function) -> bool:
        if callee.home is start.home:
            return callee.unit is start.unit or callee.unit in self._suspects[start.home]
        return start.name in callee.text

    def _hops(self, function: Function, start: Function) -> Iterator[Hop]:
        """The function's calls, one per callee but for calls to itself."""
        seen: set[Function] = set()
        names = self._names_near(start)
        for call in self._calls_in(function):
            hop = self._hop(call, function) if getattr(call, "name", "") in names else None
            if hop and (hop.function is function or hop.function not in seen):
                seen.add(hop.function)
                yield hop

    def _names_near(self, start: Function) -> set[str]:
        """The names of the functions that a cycle through `start` could pass, so that no other call is resolved."""
        unit = start.unit
        if unit not in self._near:
            inner = (each for each in unit.home.nodes_of(unit) if isinstance(each, Function))
            self._near[unit] = {each.name for each in (*self._suspects[unit.home], *inner, *self._partners(unit), unit)}
        return self._near[unit]

    def _partners(self, unit: Function) -> list[Function]:
        """The functions of imported files that this one names, and that name it."""
        home, project = unit.home, self._project
        if unit.owner is not None or not unit.name:
            return []
        if home not in self._imported_back:
            stem = home.path.rpartition("/")[2].partition(".")[0].encode(errors="surrogateescape")
            sources = {each.source for each in home.imports}
            sources |= {
                submodule(each.source, each.member)
                for each in home.imports
                if each.member and home.lane.scoping == "function"
            }
            paths = {path for source in sources for path in home.lane.locate(project.index.layout, home.path, source)}
            self._imported_back[home] = [
                path for path in sorted(paths - {home.path}) if stem in (project.index.source(path) or b"")
            ]
        holders = (
            path
            for path in self._imported_back[home]
            if f"{unit.name}(".encode() in (project.index.source(path) or b"")
        )
        others = (each for path in holders if (module := project.index.module(path)) for each in module.units)
        return [each for each in others if each.name and f"{each.name}(" in unit.text and f"{unit.name}(" in each.text]

    def _calls_in(self, function: Function) -> Sequence[Node]:
        if function not in self._calls:
            nodes = list(own_nodes(function))
            # A callback given to an unknown function runs during the call, for all we know; a stored one does not.
            callbacks = (
                each for each in nodes if isinstance(each, Function) and each.loop is None and _runs_at_once(each)
            )
            nodes += [node for each in callbacks for node in own_nodes(each)]
            is_getter = function.role == "getter"
            self._calls[function] = [
                each
                for each in nodes
                if type(each) is Call or (is_getter and type(each) is Field and each.name == function.name)
            ]
        return self._calls[function]

    def _hop(self, call: Node, caller: Function) -> Hop | None:
        calls = self._project.calls
        receiver = call.receiver if isinstance(call, Call) else getattr(call, "owner", None)
        name = call.name if isinstance(call, Call | Field) else ""
        if isinstance(receiver, This) and receiver.inherited:
            return None
        callee = calls.callee(call) if isinstance(call, Call) else calls.meaning(call)
        if isinstance(callee, Function):
            return Hop(call, callee)
        is_namesake = receiver is not None and name == caller.name and caller.owner is not None and callee is None
        if is_namesake and receiver and self._may_be_own_kind(receiver, caller) and not self._project.library.use(call):
            return Hop(call, caller, guessed=True)
        return None

    def _may_be_own_kind(self, receiver: Node, method: Function) -> bool:
        """An untyped element or linked row may be of the method's own class; a wrapped object usually is not."""
        declared = self._project.types.declared(receiver)
        if declared or declared.ref:
            return False
        if isinstance(receiver, Field):
            return isinstance(receiver.owner, This) and (
                receiver.name == "parent" or self._is_own_key(receiver, method)
            )
        definitions = self._project.flow.reaching(receiver) if isinstance(receiver, Name) else ()
        sources = (getattr(each.node, "source", None) for each in definitions if each.source == "element")
        return any(
            isinstance(root, This) for source in sources if source for root in self._project.variance.inputs(source)
        )

    def _is_own_key(self, field: Field, method: Function) -> bool:
        key = self._project.relations.self_key(field.name, method.home.lane)
        family = self._project.names.lineage(method.owner) if method.owner else ()
        return key is not None and any(each.home.path == key.path for each in family)


def _runs_at_once(callback: Function) -> bool:
    call = callback.parent
    return isinstance(call, Call) and not matches(call.module.lane.frameworks.deferring, call.name)


def _on_name_cycles(module: Module) -> set[Function]:
    """The units that name themselves, or name a unit that leads back to them."""
    names = {unit.name.encode() for unit in module.units if unit.name}
    named: dict[bytes, set[bytes]] = {}
    for unit in (unit for unit in module.units if unit.name):
        own, text = unit.name.encode(), module.source[unit.start : unit.end]
        counts = Counter(filter(names.__contains__, words_in(text)))
        counts[own] -= own in text.partition(b"(")[0]  # Its own declaration is no call.
        named.setdefault(own, set()).update(name for name, count in counts.items() if count > 0)
    on_cycles = set()
    for name, first in named.items():
        reached, frontier = set(first), first
        for _ in range(_LONGEST_CYCLE - 1):
            frontier = {further for each in frontier for further in named[each]} - reached
            reached |= frontier
        if name in reached:
            on_cycles.add(name)
    return {unit for unit in module.units if unit.name.encode() in on_cycles}
