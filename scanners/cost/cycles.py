"""Finds recursion of any length: direct, through other functions, and through callbacks and closures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scanners.cost.recursive_names import RecursiveNames, calls_a_local_function
from scanners.cost.summaries import Hop
from scanners.index.patterns import matches
from scanners.lanes.tree import Block, Call, Exit, Field, Function, Name, Node, Parameter, This
from scanners.resolve.bodies import argument_for, own_nodes, parameter_named
from scanners.resolve.circles import Circles
from scanners.size.facts import SizeFacts

_CONTINUATIONS = ("then", "catch")
_MOST_CITED_ROUTES = 8

Route = tuple[Hop, ...]
"""The calls that lead from a function back to itself."""


@dataclass(frozen=True)
class Cycle:
    function: Function
    routes: tuple[Route, ...]  # For each call on the cycle, the shortest way round that makes it.
    leader: Function  # The first of all the functions that it is mutually recursive with.

    @cached_property
    def hops(self) -> list[Hop]:
        return list(dict.fromkeys(hop for route in self.routes for hop in route))

    @cached_property
    def functions(self) -> list[Function]:
        return list(dict.fromkeys([self.function, *(hop.function for hop in self.hops)]))

    @property
    def cited_calls(self) -> list[Node]:
        return [hop.call for route in sorted(self.routes, key=len)[:_MOST_CITED_ROUTES] for hop in route]


def passed(route: Route, parameter: Parameter) -> Node | None:
    """What the route gives for a parameter of its function, looking through the functions that only hand it on."""
    for at, hop in reversed(list(enumerate(route))):
        given = argument_for(hop.call, parameter) if isinstance(hop.call, Call) else None
        handed = parameter_named(given)
        if handed is None or at == 0 or handed.scope is not route[at - 1].function:
            break
        parameter = handed
    return given


def forwarded_call(function: Function) -> Call | None:
    """The call that is all of a function, if it hands on exactly what the function was given."""
    body = function.body
    only = body.statements[0] if isinstance(body, Block) and len(body.statements) == 1 else body
    call = only.value if isinstance(only, Exit) and only.kind == "return" else only
    if not isinstance(call, Call) or call.named or function.decorators or function.role == "getter":
        return None
    is_same_object = call.receiver is None or (isinstance(call.receiver, This) and not call.receiver.inherited)
    return call if is_same_object and list(map(parameter_named, call.args)) == list(function.parameters) else None


def is_deferred(call: Node) -> bool:
    """Whether the call is made once a promise has settled, and so on an empty stack."""
    around = (each.parent for each in call.ancestors() if isinstance(each, Function))
    return any(isinstance(each, Call) and each.name in _CONTINUATIONS and _defers(each) for each in around)


class Cycles:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._names = RecursiveNames(project)
        self._circles = Circles[Function](lambda each: (hop.function for hop in self._hops_of(each)))
        self._hops: dict[Function, Sequence[Hop]] = {}
        self._groups: dict[Function, Sequence[Function]] = {}

    def may_recurse(self, unit: Function) -> bool:
        return bool(self._names.around(unit)) or calls_a_local_function(unit)

    def in_unit(self, unit: Function) -> Iterator[Cycle]:
        """Each cycle once, under the function on it that comes first in the file."""
        for function in self._functions_in(unit):
            group = self._group(function)
            if group and (routes := self._routes(function, set(group[group.index(function) :]))):
                yield Cycle(function, routes, group[0])

    def recursing_with(self, unit: Function) -> list[Function]:
        """The units under which the cycles through this one are listed."""
        return [each.unit for function in self._functions_in(unit) for each in self._group(function)]

    def entering(self, cycle: Cycle, function: Function) -> list[Call]:
        """The calls from outside to one of its functions, or to one that only forwards to it."""
        names, calls = [function], []
        for name in names:
            for call in self._project.calls.callers(name):
                if forwarded_call(call.scope) is call and self._project.calls.callers(call.scope):
                    names += [call.scope] * (call.scope not in names)
                elif not any(each.holds(call) for each in cycle.functions):
                    calls.append(call)
        return calls

    def _functions_in(self, unit: Function) -> list[Function]:
        if unit is unit.home.main or not self.may_recurse(unit):
            return []
        inner = (each for each in unit.home.nodes_of(unit) if isinstance(each, Function))
        return [each for each in dict.fromkeys((unit, *inner)) if each.name and each.role != "constructor"]

    def _group(self, function: Function) -> Sequence[Function]:
        """The functions that are mutually recursive with it, in the order of the source."""
        if function not in self._groups:
            members = sorted(self._circles.through(function), key=lambda each: (each.home.path, each.start))
            self._groups.update(dict.fromkeys([function, *members], members))
        return self._groups[function]

    def _routes(self, start: Function, members: set[Function]) -> tuple[Route, ...]:
        outward: dict[Function, Route] = {start: ()}
        arriving: dict[Function, list[tuple[Function, Hop]]] = defaultdict(list)
        reached = [start]
        for caller in reached:
            for hop in (each for each in self._hops_of(caller) if each.function in members):
                arriving[hop.function].append((caller, hop))
                if hop.function not in outward:
                    outward[hop.function] = (*outward[caller], hop)
                    reached.append(hop.function)
        back: dict[Function, Route] = {start: ()}
        routes: dict[Route, None] = {}
        returning = [start]
        for callee in returning:
            for caller, hop in arriving[callee]:
                routes[*outward[caller], hop, *back[callee]] = None
                if caller not in back:
                    back[caller] = (hop, *back[callee])
                    returning.append(caller)
        simple = (each for each in routes if len({hop.function for hop in each}) == len(each))
        return tuple(sorted(simple, key=lambda route: [hop.call.start for hop in route]))

    def _hops_of(self, function: Function) -> Sequence[Hop]:
        """Only calls whose names may lie on a circle are resolved."""
        if function not in self._hops:
            unit = function.unit
            inner = (each.name for each in unit.home.nodes_of(unit) if isinstance(each, Function))
            names = self._names.around(unit).union(inner, [unit.name])
            hops = (self._hop(each, function) for each in _calls_in(function) if each.name in names)
            self._hops[function] = [self._past_forwarders(each, function) for each in hops if each]
        return self._hops[function]

    def _past_forwarders(self, hop: Hop, caller: Function) -> Hop:
        met = {caller}
        while hop.function not in met and isinstance(hop.call, Call) and not hop.call.named:
            met.add(hop.function)
            call = forwarded_call(hop.function)
            if call is None or (callee := self._project.calls.callee(call)) is None:
                break
            hop = replace(hop, function=callee)
        return hop

    def _hop(self, call: Node, caller: Function) -> Hop | None:
        calls = self._project.calls
        receiver = call.receiver if isinstance(call, Call) else getattr(call, "owner", None)
        name = call.name if isinstance(call, Call | Field) else ""
        if isinstance(receiver, This) and receiver.inherited:
            return None
        if isinstance(call, Field) and caller.owner and any(each.name == name for each in caller.owner.members):
            return None  # A getter reads the field of its own name: `this.#size`.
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
        if isinstance(receiver, Field) and isinstance(receiver.owner, This):
            return receiver.name == "parent" or self._is_own_key(receiver, method)
        if isinstance(receiver, Field) and self._project.calls.methods_named(method.name, method.home) == [method]:
            receiver = receiver.owner  # An element may only hold the link: `edge.target.visit()`.
        definitions = self._project.flow.reaching(receiver) if isinstance(receiver, Name) else ()
        sources = (getattr(each.node, "source", None) for each in definitions if each.source == "element")
        return any(
            isinstance(root, This) for source in sources if source for root in self._project.variance.inputs(source)
        )

    def _is_own_key(self, field: Field, method: Function) -> bool:
        key = self._project.relations.self_key(field.name, method.home.lane)
        family = self._project.names.lineage(method.owner) if method.owner else ()
        return key is not None and any(each.home.path == key.path for each in family)


def _calls_in(function: Function) -> list[Call | Field]:
    nodes = list(own_nodes(function))
    for each in nodes:
        # A callback given to an unknown function runs during the call, for all we know; a stored one does not.
        call = each.parent if type(each) is Function and each.loop is None else None
        if isinstance(each, Function) and isinstance(call, Call) and (call.name in _CONTINUATIONS or not _defers(call)):
            nodes += own_nodes(each)
    getter = function.name if function.role == "getter" else None
    reads = (each for each in nodes if isinstance(each, Field) and each.name == getter)
    return [
        *(each for each in nodes if isinstance(each, Call)),
        *(each for each in reads if getattr(each.parent, "callee", None) is not each),
    ]


def _defers(call: Call) -> bool:
    return matches(call.module.lane.frameworks.deferring, call.name)
