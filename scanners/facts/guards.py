"""Finds what keeps a walk from going round for ever, and whether it works."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from scanners.facts.calls import argument_for, own_nodes, results_of
from scanners.facts.cycles import Cycle
from scanners.facts.flow import is_tested, runner
from scanners.facts.patterns import chain, matches
from scanners.facts.storage import Write
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Constant,
    Emit,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
)

if TYPE_CHECKING:
    from scanners.facts.project import Project

_GUARD_NAME = r"(?i)visit|seen|processed|walked"


@dataclass(frozen=True)
class Guard:
    """ "path" holds only the current ancestors; "memo" is filled after the descent, so it stops repeats, not cycles."""

    kind: Literal["visited", "path", "depth", "memo", "broken"]
    place: Node
    flaw: str = ""
    is_sure: bool = True  # False where only its use, and not its name, says that it is meant as a guard.

    resets_cap: bool = False  # A depth cap exists, but one call starts it again.

    @property
    def expects_cycles(self) -> bool:
        """Whether its author meant it to notice a node met again, though it does not."""
        return (
            self.kind == "broken" and not isinstance(self.place, Parameter) and not self.resets_cap and bool(self.flaw)
        )


class Guards:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._descents: Sequence[Node] = ()  # The calls or writes by which the walk at hand goes on.

    def of_recursion(self, cycle: Cycle, counters: Sequence[Parameter]) -> list[Guard]:
        """`counters` are the parameters that go up or down by a step on the way round."""
        nodes = self._with_helpers([node for function in cycle.functions for node in own_nodes(function)])
        self._descents = [hop.call for route in cycle.routes for hop in route]
        memoisers = cycle.function.home.lane.frameworks.memoisers
        marks = [each for function in cycle.functions for each in (*function.decorators, *_wrappers(function))]
        guards = [Guard("memo", each) for each in marks if matches(memoisers, chain(each))]
        guards += [
            Guard("visited", each) for each in marks if matches(r"(?i)recurs|cycl|visit|guard|path", chain(each))
        ]
        guards += [self._judged(cycle, collection, writes) for collection, writes in self._marked_and_read(nodes)]
        filling = (use.call for each in nodes if (use := self._project.library.does(each, Op.GET_OR_PUT)))
        calls = [hop.call for route in cycle.routes for hop in route]
        guards += [
            Guard("memo", each) for each in filling if any(f.holds(c) for f in each.find(Function) for c in calls)
        ]
        guards += self._path_arguments(cycle, nodes)
        guards += [guard for counter in counters if (guard := self._depth_parameter(cycle, counter, nodes))]
        return [*guards, *self._counted(nodes), *self._flags(nodes), *self._unread_marks(nodes)]

    def of_loop(self, loop: Loop, walked: Node) -> list[Guard]:
        nodes = self._with_helpers(list(loop.walk()))
        self._descents = [each.node for each in self._project.storage.writes_to(walked) if loop.holds(each.node)]
        guards = [*self._counted(nodes), *self._flags(nodes), *self._unread_marks(nodes)]
        for collection, _ in self._marked_and_read(nodes):
            variable = collection.variable if isinstance(collection, Name) else None
            is_fresh = variable is not None and all(loop.holds(each.node) for each in variable.definitions)
            flaw = f"`{collection.text}` is made anew each round"
            guards.append(Guard("broken", collection, flaw) if is_fresh else Guard("visited", collection))
        removals = loop.module.lane.frameworks.removals
        shrinking = (
            write for node in nodes for write in self._project.storage.changes(node) if write.effect == "shrink"
        )
        guards += [
            Guard("visited", each.node) for each in shrinking if not self._project.storage.same(each.target, walked)
        ]
        return [
            *guards,
            *(
                Guard("visited", each)
                for each in nodes
                if isinstance(each, Call) and matches(removals, chain(each)) and "delete" in each.name
            ),
        ]

    def _with_helpers(self, nodes: list[Node]) -> list[Node]:
        """The nodes, and those of the functions that they call, where a guard may be kept."""
        callees = (self._project.calls.callee(each) for each in nodes if isinstance(each, Call))
        running = {runner(each) for each in nodes[:1]}
        helpers = [
            each for each in dict.fromkeys(callees) if each and each not in running and each.end - each.start < 600
        ]
        return list(dict.fromkeys([*nodes, *(node for each in helpers for node in own_nodes(each))]))

    def _reads(self, nodes: Sequence[Node]) -> Iterator[Node]:
        """The collections that are asked for a key, where the answer decides something."""
        library = self._project.library
        for node in nodes:
            if not _may_stop(node, self._descents):
                continue
            if membership := library.membership(node):
                yield membership[0]
            elif isinstance(node, Loop) and node.source and node.iteration and is_tested(node):
                yield node.source
            else:
                use = library.does(node, Op.GET, Op.GET_OR_PUT, Op.ADD, Op.PUT, Op.REMOVE)
                owner = use.subject if use else node.owner if isinstance(node, Index) else None
                if owner is not None and self._decides(node):
                    yield owner

    def _decides(self, node: Node) -> bool:
        parent = node.parent
        if not isinstance(parent, Assign):
            return is_tested(node) or (isinstance(parent, Exit) and parent.parent is not parent.scope.body)
        if parent.target is node:
            return parent.op in ("or", "??")
        names = [each for each in parent.target.walk() if isinstance(each, Name) and each.variable]
        return any(is_tested(use) for name in names if name.variable for use in name.variable.uses)

    def _marks(self, nodes: Sequence[Node]) -> list[Write]:
        writes = (write for node in nodes for write in self._project.storage.changes(node))
        return [
            each
            for each in writes
            if each.effect in ("add", "extend", "shrink") or self._project.storage.copy_of_target(each)
        ]

    def _marked_and_read(self, nodes: Sequence[Node]) -> Iterator[tuple[Node, list[Write]]]:
        """Collections go by name here, since a guard keeps its name from one function to the next."""
        marks: dict[str, list[Write]] = {}
        for mark in self._marks(nodes):
            marks.setdefault(_short_name(mark.target), []).append(mark)
        read = {_short_name(each): each for each in self._reads(nodes)}
        yield from ((collection, marks[name]) for name, collection in read.items() if name in marks)

    def _unread_marks(self, nodes: Sequence[Node]) -> Iterator[Guard]:
        read = {_short_name(each) for each in self._reads(nodes)}
        for mark in self._marks(nodes):
            if matches(_GUARD_NAME, mark.target.text) and _short_name(mark.target) not in read:
                yield Guard("broken", mark.node, f"`{mark.target.text}` is filled but never consulted")

    def _judged(self, cycle: Cycle, collection: Node, marks: Sequence[Write]) -> Guard:
        name = collection.text
        if isinstance(collection, Name) and collection.variable and not self._is_shared(collection.variable, cycle):
            is_meant = matches(_GUARD_NAME, name)
            return Guard("broken", collection, f"`{name}` is made anew on each call" if is_meant else "")
        if self._is_walked(collection, cycle):
            return Guard("broken", collection)
        adds = [each for each in marks if each.effect != "shrink"] or list(marks)
        if any(self._precedes_descent(each.node, cycle) for each in adds):
            is_undone = len(adds) < len(marks)
            return Guard("path" if is_undone else "visited", collection)
        is_returned = any(name in result.text for function in cycle.functions for result in results_of(function))
        is_answer = any(
            each.value and each.value.text in [one.text for one in results_of(runner(each.node))] for each in adds
        )
        if matches(_GUARD_NAME, name) or not (is_returned or is_answer):
            return Guard(
                "broken", adds[0].node, f"`{name}` is marked only after descending", matches(_GUARD_NAME, name)
            )
        return Guard("memo", collection)

    def _is_walked(self, collection: Node, cycle: Cycle) -> bool:
        """Whether the collection is the node at hand, which differs from call to call, rather than a shared one."""
        parameters = [each for each in self._project.variance.inputs(collection) if isinstance(each, Parameter)]
        calls = [hop.call for route in cycle.routes for hop in route if isinstance(hop.call, Call)]
        given = (
            (each, argument_for(call, each))
            for each in parameters
            for call in calls
            if self._project.calls.callee(call) is each.scope
        )
        return any(
            isinstance(argument, Index | Field | Call) or (isinstance(argument, Name) and self._is_element(argument))
            for _, argument in given
        )

    def _is_element(self, name: Name) -> bool:
        return any(each.source == "element" for each in self._project.flow.reaching(name))

    def _precedes_descent(self, mark: Node, cycle: Cycle) -> bool:
        function = runner(mark)
        calls = [hop.call for route in cycle.routes for hop in route]
        if function not in cycle.functions:
            callers = (each for owner in cycle.functions for each in own_nodes(owner) if isinstance(each, Call))
            uses = [each for each in callers if self._project.calls.callee(each) is function]
            return any(self._precedes_descent(each, cycle) for each in uses)
        return any(mark.end <= call.start for call in calls if function.holds(call))

    def _is_shared(self, variable: Variable, cycle: Cycle) -> bool:
        """Whether every call on the cycle sees the same collection."""
        function = runner(variable.holder, inside=True)
        if function not in cycle.functions:
            return True
        parameter = next((each.node for each in variable.definitions if isinstance(each.node, Parameter)), None)
        if not isinstance(parameter, Parameter):
            return any(
                each.source == "value"
                and next(self._project.variance.inputs(each.node.value), None) is not None
                and not self._is_new(each.node)
                for each in variable.definitions
                if isinstance(each.node, Assign) and each.node.value
            )
        entering = (hop.call for route in cycle.routes for hop in route if hop.function is function)
        return all(isinstance(call, Call) and argument_for(call, parameter) is not None for call in entering)

    def _is_new(self, assign: Node) -> bool:
        return self._project.types.stated(getattr(assign, "value", assign)).kind is not None

    def _path_arguments(self, cycle: Cycle, nodes: Sequence[Node]) -> Iterator[Guard]:
        """A collection that is consulted, and handed down as a longer copy: `seen | {node}`."""
        calls = (hop.call for route in cycle.routes for hop in route if isinstance(hop.call, Call))
        given = [each for call in calls for each in (*call.args, *(pair.value for pair in call.named))]
        values = [value for each in given for value in self._project.sizes.origins.literals(each)]
        copied = {part.text for value in values for part in self._project.storage.copied(value)}
        return (Guard("path", each) for each in self._reads(nodes) if each.text in copied)

    def _depth_parameter(self, cycle: Cycle, counter: Parameter, nodes: Sequence[Node]) -> Guard | None:
        tests = (
            node
            for node in nodes
            if (sides := self._project.library.comparison(node)) and self._limits(sides, counter.name)
        )
        test = next(tests, None)
        if test is None:
            is_meant = matches(r"(?i)depth|level", counter.name)
            return Guard("broken", counter, f"`{counter.name}` is passed down but never tested") if is_meant else None
        for call in (route[-1].call for route in cycle.routes):
            if isinstance(call, Call) and (call.form == "reference" or argument_for(call, counter) is None):
                return Guard(
                    "broken", call, f"one call does not pass `{counter.name}` on, which resets the cap", resets_cap=True
                )
        return Guard("depth", test)

    def _limits(self, sides: tuple[Node, str, Node], counter: str) -> bool:
        left, op, right = sides
        other = right if left.text == counter else left if right.text == counter else None
        is_first_level_test = isinstance(other, Constant) and other.value == 0 and op in (">", "!=", "==")
        return other is not None and not (is_first_level_test and matches(r"(?i)^(depth|level|indent)$", counter))

    def _counted(self, nodes: Sequence[Node]) -> Iterator[Guard]:
        """A counter or a growing list whose size is compared with a limit."""
        library, storage = self._project.library, self._project.storage
        writes = (write for node in nodes for write in storage.changes(node))
        growing = {
            each.target.text
            for each in writes
            if each.effect in ("add", "extend") or bool(getattr(each.node, "op", ""))
        }
        for node in nodes:
            left, op, right = library.comparison(node) or (node, "!=", node)
            for side, limit in ((left, right), (right, left)) if op != "!=" else ():
                measured = library.measured(side)
                counted = side.target if isinstance(side, Assign) else measured or side
                is_emptiness = measured is not None and limit.text in ("0", "1")
                # A position is compared with the length of what is being read, which caps nothing.
                whole = library.measured(limit)
                is_index = whole is not None and (whole.text in growing or self._is_read_at(whole, counted, nodes))
                if counted.text in growing and not (is_emptiness or is_index) and _may_stop(node, self._descents):
                    yield Guard("depth", node)

    def _is_read_at(self, whole: Node, position: Node, nodes: Sequence[Node]) -> bool:
        reads = (each for each in nodes if isinstance(each, Index) and each.owner.text == whole.text)
        return any(position.text in each.key.text for each in reads)

    def _flags(self, nodes: Sequence[Node]) -> Iterator[Guard]:
        """A field that is tested, and set, on the node itself: `node.visited`."""
        tested = {
            each.name
            for each in nodes
            if isinstance(each, Field) and is_tested(each) and _may_stop(each, self._descents)
        }
        for node in nodes:
            if isinstance(node, Assign) and isinstance(node.target, Field) and node.target.name in tested:
                yield Guard("visited", node)
            elif isinstance(node, Assign) and isinstance(node.target, Index) and node.op == "-":
                yield Guard("visited", node)  # Counting a node's edges down admits it once.


def _short_name(collection: Node) -> str:
    return collection.name if isinstance(collection, Field) else collection.text


def _wrappers(function: Function) -> list[Node]:
    return [function.parent] if isinstance(function.parent, Call) else []


def _may_stop(read: Node, descents: Sequence[Node]) -> bool:
    """Whether a test that the node is part of can keep the walk from going on."""
    child = read
    for above in read.ancestors():
        if isinstance(above, If) and child is above.test:
            leaves = any(each.scope is above.scope for each in above.find(Exit))
            return (
                leaves or (above.otherwise is None and isinstance(above.then, Emit)) or any(map(above.holds, descents))
            )
        if isinstance(above, Loop) and child is above.test:
            return any(map(above.holds, descents))
        if isinstance(above, Block):
            break
        child = above
    return True
