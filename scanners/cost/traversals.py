"""Describes each recursion and each iterative walk: what it follows, and what guards it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from scanners.cost.cycles import Cycle, Route, is_deferred, passed
from scanners.cost.descent import Descent
from scanners.cost.finders import ID_FIELD
from scanners.cost.guards import Guard, decides_the_end, loop_guards
from scanners.cost.links import Links
from scanners.cost.recursion_guards import RecursionGuards
from scanners.cost.trails import OWN_KEYS, Move, Trail, distinct, key_name, moved
from scanners.index.patterns import matches
from scanners.lanes.binding import Variable, bound_names
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Assign, Call, Collection, Constant, Field, Function, Index, Loop, Name, Node, Parameter
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import is_endless, loops_around, runner
from scanners.resolve.variables import OWN, Write

if TYPE_CHECKING:
    from scanners.cost.facts import Project

# Field names that usually mean an edge of a graph. A name alone never makes a finding.
_LINK_NAME = (
    r"(?i)^_*((get|iter|direct|all|visit)_?)?(\w*(dependenc(y|ies)|depend[ae]nts|deps|modules)|requires|requirements"
    r"|import(s|ers|ed\w*)|includes|bases|ancestors|super(class|type)e?s|predecessors|successors|neighbou?rs"
    r"|(in|out|incoming|outgoing)?_?edges|(incoming|outgoing|adjacent|prev|next)(?!ious$)\w+s|links|references|referenced\w+"
    r"|referrers|related\w*|(__)?cause(__)?|extends|inherits|interfaces|mixins|parents|prerequisites"
    r"|(up|down)streams?|callees|callers|\$?refs?)(_?for|_?of)?$"
)

_PAGE_TOKEN = r"(?i)cursor|token|page|next|marker"

Edge = Literal["reference", "link", "count", "owned", "halving", "none"]
"""By a key, which can form a cycle; by what is only named like one; by a step; into a part; by halves; or unseen."""
_BY_GRAVITY: tuple[Edge, ...] = ("reference", "link", "owned", "halving", "count", "none")


@dataclass(frozen=True)
class Traversal:
    form: Literal["recursion", "chain", "worklist"]
    site: Node  # The recursive call, or the loop.
    function: Function
    edge: Edge
    moves: tuple[Move, ...]
    subject: Node | None  # The parameter or variable that is walked.
    guards: tuple[Guard, ...]
    branches: bool  # One node can lead to several.
    cycle: Cycle | None = None
    route: Route = ()  # The way round the cycle that is described.
    counters: tuple[Parameter, ...] = ()
    unread: Node | None = None  # A call on the way that was not looked into.

    @property
    def key(self) -> str:
        return key_name(self.moves)

    @property
    def step(self) -> Node:
        """The expression that shows best what is followed."""
        keyed = (at for at, each in enumerate(self.moves) if each.kind in ("lookup", "query", "fetch", "ask"))
        # A lookup inside a helper is shown by the walk's own call to that helper.
        before = [each.node for each in self.moves[: next(keyed, -1) + 1]][::-1]
        units = {each.unit for each in (self.cycle.functions if self.cycle else [self.function])}
        found = iter([each for each in before if each.scope.unit in units] or before)
        fields = (each.node for each in self.moves if each.kind == "field" and each.name == self.key)
        step = next(found, None) or next(fields, None) or (self.moves[-1].node if self.moves else self.site)
        return step.source if isinstance(step, Loop) and step.iteration is None and step.source else step

    @property
    def follows_links(self) -> bool:
        return self.edge in ("reference", "link")

    @property
    def lists_its_links(self) -> bool:
        """Whether a node lists the keys of the next ones, so that several can share one, unlike a tree's children."""
        named = [each for each in self.moves if each.kind in ("field", "element") and not isinstance(each.node, Call)]
        fields = [each.name.lower() for each in named if each.kind == "field"]
        is_by_own_id = bool(fields) and fields[-1] in OWN_KEYS
        is_by_key = any(each.kind in ("lookup", "query") for each in self.moves)
        return is_by_key and not is_by_own_id and any(each.kind == "element" for each in named)

    @property
    def is_by_key_or_edge(self) -> bool:
        """Whether nodes name each other, by key or in a list of edges, so that their author can close a cycle."""
        is_asked = any(each.kind in ("ask", "fetch") for each in self.moves)
        lists = (one for one, after in pairwise(self.moves) if after.kind == "element")
        is_listed = self.form == "worklist" or any(matches(_LINK_NAME, each.name) for each in lists)
        return self.edge == "reference" or (self.edge == "link" and is_listed and not is_asked)

    @property
    def is_queried(self) -> bool:
        return any(each.kind == "query" for each in self.moves)

    @property
    def is_awaited(self) -> bool:
        """Whether the recursion waits on the way, after which the next call starts on an empty stack."""
        calls = [hop.call for hop in self.route]
        nodes = (each for hop in self.route for each in own_nodes(hop.function))
        waits = any(map(is_deferred, calls)) or any(each.is_awaited for each in nodes)
        return self.function.home.lane.await_frees_stack and waits

    @property
    def is_generic(self) -> bool:
        """Whether the nodes are bare keys, as in a graph algorithm, rather than things with named relations."""
        return not any(each.kind == "field" and len(each.name) > 2 for each in self.moves)

    def guard(self, *kinds: str) -> Guard | None:
        return next((each for each in self.guards if each.kind in kinds), None)


class Traversals:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._links = Links(project)
        self._known: dict[Function, Sequence[Traversal]] = {}

    def of(self, unit: Function) -> Sequence[Traversal]:
        if unit not in self._known:
            loops = (each for each in unit.home.nodes_of(unit) if isinstance(each, Loop))
            walks = (walk for loop in loops for walk in self._walks(loop))
            self._known[unit] = [*map(self._recursion, self._project.cycles.in_unit(unit)), *walks]
        return self._known[unit]

    def _recursion(self, cycle: Cycle) -> Traversal:
        function, descent = cycle.function, Descent(self._project)
        found = [(route, trail) for route in cycle.routes for trail in self._round_trips(function, route, descent)]
        counted = [(route, trail) for route, trail in found if self._edge(trail.moves) == "count"]
        counters = {trail.root: _goes_up(trail) for _, trail in counted if isinstance(trail.root, Parameter)}
        positions = [(route, trail) for route, trail in counted if self._is_position(trail.root)]
        if {route for route, _ in positions} == set(cycle.routes):
            found = counted  # It ends with the sequence, whatever else it builds or looks up on the way.
        ranked = sorted(found, key=lambda each: (_BY_GRAVITY.index(self._edge(each[1].moves)), each[1].root != OWN))
        ranked = ranked or [(route, Trail(None)) for route in cycle.routes]
        edge = self._edge(ranked[0][1].moves)
        walked = {trail.root for _, trail in (*found, *counted)}
        gravest = (each for each in ranked if self._edge(each[1].moves) == edge)
        route, trail, guards = _least_guarded(gravest, RecursionGuards(cycle, walked, counters, self._project))
        calls, repeats = [hop.call for hop in cycle.hops], self._project.flow.repeats
        branches = len(cycle.routes) > 1 or any(repeats(call, loop) for call in calls for loop in loops_around(call))
        subject = trail.root if isinstance(trail.root, Parameter) else None
        given = (passed(route, each) for each in function.parameters)
        goes_on = (
            edge == "owned" or not function.parameters or any(each and not isinstance(each, Constant) for each in given)
        )
        if edge in ("owned", "none") and goes_on and any(each.expects_cycles and each.is_sure for each in guards):
            edge = "link"
        walk = Traversal("recursion", route[0].call, function, edge, trail.moves, subject, guards, branches)
        return replace(walk, cycle=cycle, route=route, counters=tuple(counters), unread=descent.unread)

    def _is_position(self, counter: object) -> bool:
        """Whether a counter is compared with the length of something."""
        library = self._project.library
        variable = getattr(getattr(counter, "target", None), "variable", None)
        compared = filter(None, (library.comparison(use.parent) for use in (variable.uses if variable else ())))
        return any(library.measured(left) or library.measured(right) for left, _, right in compared)

    def _round_trips(self, function: Function, route: Route, descent: Descent) -> list[Trail]:
        """How each parameter, and the own object, is made from its own earlier value on the way round."""
        starts = [Trail(each, (), steps) for each in function.parameters for _, steps in bound_names(each.target)]
        found: list[Trail] = []
        for start in (*starts, Trail(OWN)):
            trails = [start]
            for hop in reversed(route):
                onward = (
                    each for each in trails if each.root == OWN or getattr(each.root, "scope", None) is hop.function
                )
                trails = distinct(each for one in onward for each in moved(descent.given(hop.call, one), *one.moves))
            own = (each for each in trails if (each.root, each.part) == (start.root, start.part) and each.moves)
            found += (each for each in own if not self._leaves_out_its_key(each, route))
        # Whatever else is looked up on the way, a walk that also steps into the children of a tree ends with that tree.
        following = {each.root for each in found if self._edge(each.moves) in ("reference", "link")}
        owned = [
            each
            for each in found
            if each.root not in following and {"element", "field"} <= {move.kind for move in each.moves}
        ]
        others = (each for each in found if each not in owned)
        kept = ("count", "owned") if owned else _BY_GRAVITY
        return [*owned, *(each for each in others if self._edge(each.moves) in kept)]

    def _leaves_out_its_key(self, trail: Trail, route: Route) -> bool:
        """Whether the next call is given a new record without the field that this step started from."""
        given = passed(route, trail.root) if isinstance(trail.root, Parameter) and not trail.part else None
        records, first = list(self._project.flow.values(given)) if given else [], trail.moves[0]
        names = [getattr(item, "name", None) for each in records for item in each.children()]
        is_record = bool(names) and all(isinstance(each, Collection) for each in records) and all(names)
        return is_record and first.kind == "field" and first.name not in names

    def _edge(self, moves: Sequence[Move]) -> Edge:
        kinds = {each.kind for each in moves}
        fields = [each for each in moves if each.kind == "field"]
        if moves and moves[-1].kind == "step" and "lookup" in kinds:
            return "owned"  # A position, moved on by what was read there.
        if _stays_in_place(moves):
            return "none"
        if _turns_a_page(moves) and not kinds & {"lookup", "query", "element"}:
            return "owned"
        if kinds & {"lookup", "query"}:
            return "reference"
        if any(self._links.is_link(each.node, each.name) for each in fields):
            return "reference"
        named = (each.name for each in moves if each.kind in ("field", "call"))
        asked = (each.node.name for each in moves if each.kind in ("ask", "fetch") and isinstance(each.node, Call))
        is_by_id = "element" in kinds and any(
            each.name.lower() in OWN_KEYS or matches(ID_FIELD, each.name) for each in fields
        )
        if any(is_by_id or matches(_LINK_NAME, name) for name in asked):
            return "reference"
        if kinds & {"ask", "fetch"} or any(matches(_LINK_NAME, name) for name in named):
            return "link"
        if "halve" in kinds:
            return "halving"
        if kinds & {"field", "element", "call"}:
            return "owned"
        return "count" if kinds else "none"

    def _walks(self, loop: Loop) -> Iterator[Traversal]:
        if loop.iteration is None:
            walk = self._worklist(loop) or (self._chain(loop) if loop.source is None else None)
            yield from [walk] if walk else ()

    def _chain(self, loop: Loop) -> Traversal | None:
        """`while node.parent: node = node.parent`"""
        own = (each for each in loop.find(Assign) if next(loops_around(each), None) is loop and not each.op)
        searches: dict[Variable, tuple[Name, Descent]] = {}  # One for each variable, however often it is set.
        for assign, target, part in ((each, *bound) for each in own for bound in bound_names(each.target)):
            if target.variable is None or all(loop.body.holds(each.node) for each in target.variable.definitions):
                continue
            walked, descent = searches.setdefault(target.variable, (target, Descent(self._project, target)))
            trails = [each for each in descent.of_part(assign.value, part) if each.root is walked]
            is_paging = any(_turns_a_page(each.moves) or _picks_from_a_page(each.moves) for each in trails)
            is_counted = not is_endless(loop) and loop.step is not None and not loop.step.holds(assign)
            if not is_paging and not is_counted and (walk := self._described("chain", loop, target, trails)):
                return walk
        return None

    def _worklist(self, loop: Loop) -> Traversal | None:
        """`while pending: pending.extend(pending.pop().children)`, or a loop over the list that it appends to."""
        library, variables = self._project.library, self._project.variables
        takes = (use for each in loop.walk() if (use := library.does(each, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT)))
        own = [use.subject for use in takes if use.subject and next(loops_around(use.call), None) is loop]
        read = (each for each in loop.test.find(Name)) if loop.test else ()
        for queue in [loop.source] if loop.source else [*own, *read]:
            pushes = [
                each
                for each in variables.writes_to(queue)
                if loop.body.holds(each.node)
                and each.effect != "shrink"
                and not isinstance(getattr(each.node, "target", None), Index)
            ]
            refills = (each for each in pushes if self._project.variance.grows(each) or self._is_next_level(each, loop))
            if not any(refills) or isinstance(queue, Index):
                continue
            descent = Descent(self._project, queue)
            trails = [trail for each in pushes for trail in descent.trails(each.value) if trail.root is queue]
            if walk := self._described("worklist", loop, queue, trails):
                return walk
        return None

    def _is_next_level(self, write: Write, loop: Loop) -> bool:
        """`level = [child for node in level for child in children[node]]`, or the same gathered under another name."""
        if write.effect != "set" or write.value is None:
            return False
        variables = self._project.variables
        gathered = [write.value, *(each.node for each in variables.writes_to(write.value) if each.effect != "set")]
        passes = (each for each in loop.body.find(Loop) if each.source and variables.same(each.source, write.target))
        queries = (each for each in loop.body.find(Call) if self._project.library.stored(each) == "rows")
        keys = (name for each in queries for name in each.find(Name) if not isinstance(name.parent, Field | Index))
        is_queried_by = any(variables.same(each, write.target) for each in keys) and self._project.types.kind(
            write.target
        ) in (Kind.LIST, Kind.SET)
        return is_queried_by or any(each.holds(node) or node.holds(each) for each in passes for node in gathered)

    def _described(
        self, form: Literal["chain", "worklist"], loop: Loop, subject: Node, trails: Iterable[Trail]
    ) -> Traversal | None:
        trail = min(trails, key=lambda each: _BY_GRAVITY.index(self._edge(each.moves)), default=None)
        edge = self._edge(trail.moves) if trail else "none"
        if trail is None or edge not in ("reference", "link"):
            return None
        if form == "chain" and not decides_the_end(loop, subject, self._project):
            return None
        guards = tuple(loop_guards(loop, subject, _links(trail), self._project))
        return Traversal(form, loop, runner(loop), edge, trail.moves, subject, guards, form == "worklist")


def _least_guarded(
    ways: Iterable[tuple[Route, Trail]], guards: RecursionGuards
) -> tuple[Route, Trail, tuple[Guard, ...]]:
    """The first way round that nothing stops; or the first of all."""
    guarded = []
    for route, trail in ways:
        found = route, trail, tuple(guards.on(route, _links(trail)) + guards.leaves_only(route, key_name(trail.moves)))
        if all(each.kind in ("memo", "broken") for each in found[2]):
            return found
        guarded.append(found)
    return guarded[0]


def _links(trail: Trail) -> set[str]:
    """The fields that hold the next node. One that a node is looked up by holds only its key."""
    keyed = max((at for at, each in enumerate(trail.moves) if each.kind in ("lookup", "query")), default=0)
    return {each.name for each in trail.moves[keyed:] if each.kind == "field"}


def _goes_up(counter: Trail) -> bool:
    return all(getattr(each.node, "op", "") == "+" for each in counter.moves)


def _stays_in_place(moves: Sequence[Move]) -> bool:
    """Whether it asks for one thing by its key, and takes that thing's own key for the next step, as a poll does."""
    kinds = [each.kind for each in moves]
    return kinds[:1] == ["fetch"] and "element" not in kinds and len(moves) < 4 and moves[-1].name in OWN_KEYS


def _picks_from_a_page(moves: Sequence[Move]) -> bool:
    """Whether the next value comes from some row of many. The first row's link to another is a lookup's result."""
    names = [each.name for each in moves]
    is_one_row = matches(ID_FIELD, key_name(moves)) or matches("(?i)parent", key_name(moves))
    return any(each.kind == "element" for each in moves) or "-1" in names or ("0" in names and not is_one_row)


def _turns_a_page(moves: Sequence[Move]) -> bool:
    """Whether a service's answer names its own next page."""
    is_asked = any(each.kind in ("ask", "fetch") for each in moves)
    return is_asked and any(matches(_PAGE_TOKEN, each.name or getattr(each.node, "name", "")) for each in moves)
