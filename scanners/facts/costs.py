"""Pairs each loop with the costly operations that it repeats, in its own body or in what it calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scanners.facts.calls import argument_for, is_own_call, own_nodes
from scanners.facts.flow import earlier_statements, enclosing_conditions, loops_around, runner
from scanners.facts.operation import SCANNED_KINDS, Operation
from scanners.facts.operations import operations_at
from scanners.facts.patterns import chain, matches
from scanners.facts.provenance import Frame
from scanners.facts.variance import Relation
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Call,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    This,
)

if TYPE_CHECKING:
    from scanners.facts.project import Project

_DEEPEST_HELPER = 3
_MOST_OPERATIONS = 12


@dataclass(frozen=True, slots=True)
class Hop:
    call: Node  # A `Call`, or the `Field` that runs a getter.
    function: Function
    guessed: bool = False


@dataclass(frozen=True, slots=True)
class Nested:
    """An operation as a function's caller meets it."""

    operation: Operation
    hops: tuple[Hop, ...]
    subject_inputs: tuple[Node, ...]  # The expressions in the function that decide the subject.
    key_inputs: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    operation: Operation
    loops: tuple[Loop, ...]  # The loops that repeat it on the same subject, innermost first.
    relation: Relation
    key_varies: bool
    hops: tuple[Hop, ...] = ()
    over: Node | None = None  # With no loop of its own: the collection whose every element repeats it.

    @property
    def site(self) -> Node:
        """The operation, or the call in the loop that leads to it."""
        return self.hops[0].call if self.hops else self.operation.node

    def frame(self, outer: Frame | None = None) -> Frame | None:
        for hop in self.hops:
            outer = Frame(hop.call, hop.function, outer)
        return outer


class Costs:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._summaries: dict[tuple[Function, int], Sequence[Nested]] = {}
        self._repeats: dict[Function, Sequence[Repeat]] = {}

    def repeats(self, unit: Function) -> Sequence[Repeat]:
        if unit not in self._repeats:
            outermost = (
                each
                for each in unit.home.nodes_of(unit)
                if type(each) is Loop and next(loops_around(each), None) is None
            )
            inside = dict.fromkeys(node for loop in outermost for node in loop.walk())
            nested = (each for node in inside for each in self._at(node, _DEEPEST_HELPER, in_loop=True))
            self._repeats[unit] = [repeat for each in nested if (repeat := self._repeated(each))]
        return self._repeats[unit]

    def is_costly(self, function: Function) -> bool:
        """Whether a loop that calls the function would repeat a costly operation."""
        return bool(self._summary(function, _DEEPEST_HELPER - 1))

    def per_call(self, recursive: Function, walked: Node | None) -> Iterator[Repeat]:
        """The scans that a recursion repeats on a list which its calls share and fill, such as a visited list."""
        for nested in self._summary(recursive, 0):
            operation = nested.operation
            grows = (each for each in self._project.storage.writes_to(operation.subject) if each.effect == "add")
            if operation.cost == "scan" and any(runner(each.node) is recursive for each in grows):
                yield Repeat(operation, (), "grown", True, over=getattr(walked, "target", walked) or operation.subject)

    def group(self, repeat: Repeat) -> object:
        """The same for operations that one fix would cure: those of one loop on one collection."""
        subject, loop = self.viewed(repeat.operation.subject), next(iter(repeat.loops), None)
        for _ in range(_DEEPEST_HELPER):
            definitions = self._project.flow.reaching(subject) if isinstance(subject, Name) else ()
            value = getattr(definitions[0].node, "value", None) if len(definitions) == 1 else None
            source = (
                subject.source if isinstance(subject, Loop) else value if loop and value and loop.holds(value) else None
            )
            subject = self.viewed(source) if source else subject
        holder = repeat.operation.node if repeat.hops else loop
        return holder, self._project.storage.access(subject) or subject.text

    def _at(self, node: Node, depth: int, in_loop: bool = False) -> Iterator[Nested]:
        """The operations that one node is, or leads to."""
        if isinstance(node, Name | Constant) or (in_loop and next(loops_around(node), None) is None):
            return
        for operation in operations_at(node, self._project):
            if self._may_cost(operation):
                yield Nested(operation, (), (operation.subject,), (operation.key,) if operation.key else ())
        hop = self._hop(node) if depth else None
        for inner in self._summary(hop.function, depth - 1) if hop else ():
            assert hop is not None
            subject, key = self._given(hop, inner.subject_inputs), self._given(hop, inner.key_inputs)
            yield Nested(inner.operation, (hop, *inner.hops), subject, key)

    def _may_cost(self, operation: Operation) -> bool:
        subject = operation.subject
        if operation.shape == "compile" or operation.cost == "copy":
            return True
        if isinstance(subject, Constant) or (
            isinstance(subject, Collection) and not list(self._project.storage.copied(subject))
        ):
            return False
        kind = self._project.types.declared(subject).kind
        if isinstance(operation.node, Loop) or operation.cost == "rebuild":
            return kind not in (Kind.STRING, Kind.NUMBER, Kind.PERSISTENT)
        if kind is None and self._is_used_as_map(subject):
            return False
        return kind in SCANNED_KINDS or (kind is Kind.STRING and self._is_appended_to(subject))

    def _is_used_as_map(self, subject: Node) -> bool:
        """Whether its function also reads it by key, as no list is read."""
        name = subject.name if isinstance(subject, Field) else subject.text
        for use in subject.module.named_in(subject.scope.unit).get(name, ()):
            parent = use.parent
            is_keyed = (
                isinstance(parent, Index)
                and parent.owner is use
                and self._project.types.declared(parent.key).kind is not Kind.NUMBER
            )
            if is_keyed or (
                isinstance(parent, Field) and self._project.library.does(parent.parent, Op.GET, Op.KEYS, Op.ENTRIES)
            ):
                return not subject.module.lane.in_tests_keys
        return False

    def _is_appended_to(self, subject: Node) -> bool:
        return any(each.effect == "extend" for each in self._project.storage.writes_to(subject))

    def _hop(self, node: Node) -> Hop | None:
        calls = self._project.calls
        if isinstance(node, Call) and node.form != "tag" and not self._project.library.use(node):
            if callee := calls.callee(node):
                return Hop(node, callee)
            return Hop(node, guess, guessed=True) if (guess := calls.guess(node)) else None
        if isinstance(node, Field) and not (isinstance(node.parent, Call) and node.parent.callee is node):
            getter = calls.meaning(node)
            return Hop(node, getter) if isinstance(getter, Function) and getter.role == "getter" else None
        return None

    def _summary(self, function: Function, depth: int) -> Sequence[Nested]:
        """What each call of the function costs, on collections that come from outside it."""
        key = (function, depth)
        if key not in self._summaries:
            self._summaries[key] = ()
            memoisers = function.home.lane.frameworks.memoisers
            if not any(matches(memoisers, chain(each)) for each in function.decorators):
                found = (each for node in own_nodes(function) for each in self._at(node, depth))
                self._summaries[key] = [each for each in found if self._is_per_call(each, function)][:_MOST_OPERATIONS]
        return self._summaries[key]

    def _is_per_call(self, nested: Nested, function: Function) -> bool:
        variance, operation = self._project.variance, nested.operation
        site = nested.hops[0].call if nested.hops else operation.node
        if any(hop.function is function for hop in nested.hops) or variance.is_lazy(site, function):
            return False
        if operation.cost == "rebuild" and (operation.shape == "pass" or not _always_runs(site, function)):
            return False
        is_own_variable = isinstance(operation.subject, Name) and runner(operation.subject) is runner(
            getattr(operation.subject.variable, "holder", site), inside=True
        )
        if (operation.cost == "copy" or operation.shape == "reslice") and is_own_variable:
            return False
        is_per_element = any(
            variance.varies(each, loop) for loop in loops_around(site) for each in nested.subject_inputs
        )
        return operation.shape == "compile" or (
            not is_per_element and any(True for each in nested.subject_inputs for _ in variance.inputs(each))
        )

    def _given(self, hop: Hop, inputs: Sequence[Node]) -> tuple[Node, ...]:
        """The caller's expressions for what a callee's expressions are computed from."""
        given: dict[Node | None, None] = {}
        for each in (each for node in inputs for each in self._project.variance.inputs(node)):
            if isinstance(each, Parameter):
                given[
                    argument_for(hop.call, each) if isinstance(hop.call, Call) and each.scope is hop.function else None
                ] = None
            elif isinstance(each, This) or (each.variable is None and each.module.lane.implicit_this):
                is_built = hop.function.role == "constructor"
                given[
                    hop.call
                    if is_built
                    else hop.call.receiver
                    if isinstance(hop.call, Call)
                    else getattr(hop.call, "owner", None)
                ] = None
            elif each.variable and not each.variable.is_top_level:
                given[each] = None
        return tuple(filter(None, given))

    def _repeated(self, nested: Nested) -> Repeat | None:
        variance, operation = self._project.variance, nested.operation
        site = nested.hops[0].call if nested.hops else operation.node
        loops: list[Loop] = []
        relation: Relation = "fixed"
        for loop in loops_around(site):
            found = self._relation(nested, loop)
            if found == "own" or variance.is_lazy(site, loop):
                break
            if self._project.flow.repeats(site, loop):
                loops.append(loop)
                relation = found if relation == "fixed" else relation
        if not loops or (nested.hops and operation.cost == "copy" and relation != "grown"):
            return None
        key_varies = any(variance.varies(key, loop) for key in nested.key_inputs for loop in loops)
        return Repeat(operation, tuple(loops), relation, key_varies, nested.hops)

    def _relation(self, nested: Nested, loop: Loop) -> Relation:
        variance, subject = self._project.variance, nested.operation.subject
        relations = [variance.relation(self.viewed(each), loop) for each in nested.subject_inputs]
        if "own" in relations:
            return "own"
        if nested.hops:
            is_own_object = all(is_own_call(hop.call) or hop is nested.hops[0] for hop in nested.hops)
            writes = self._project.storage.writes_to(self.viewed(subject)) if is_own_object else ()
            helpers = {hop.function for hop in nested.hops}
            during = (write for write in writes if runner(write.node) in helpers or loop.holds(write.node))
            effects = {"extend" if variance.grows(write) else write.effect for write in during}
            if "set" in effects:
                return "own"
            relations.append("grown" if effects & {"add", "extend"} else "shrunk" if "shrink" in effects else "fixed")
        return "grown" if "grown" in relations else "shrunk" if "shrunk" in relations else "fixed"

    def viewed(self, node: Node) -> Node:
        """The collection behind a view or copy, such as `seen.values()` or `[...seen]`."""
        while (use := self._project.library.use(node)) and use.subject and use.api.returns:
            node = use.subject
        if isinstance(node, Slice) and (node.lower is None or node.upper is None):
            return node.owner
        return (
            next(self._project.storage.copied(node), node)
            if isinstance(node, Collection) and len(node.items) == 1
            else node
        )


def _always_runs(node: Node, function: Function) -> bool:
    """Whether no branch or early result, such as a cached one, can skip the node."""
    if next(enclosing_conditions(node, function), None) is not None:
        return False
    guards = (each for each in earlier_statements(node) if isinstance(each, If) and function.holds(each))
    return not any(each.kind == "return" for guard in guards for each in guard.find(Exit))
