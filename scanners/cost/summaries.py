"""What one call of a function costs: its operations on collections that come from outside it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from scanners.cost.operation import SCANNED_KINDS, Operation
from scanners.cost.operations import operations_at
from scanners.index.patterns import chain, matches
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Member,
    Name,
    Node,
    Parameter,
    Step,
    This,
)
from scanners.resolve.bodies import argument_for, own_nodes, results_of
from scanners.resolve.fixpoint import Fixpoint
from scanners.resolve.flow import earlier_statements, enclosing_conditions, loops_around, runner
from scanners.size.facts import SizeFacts


@dataclass(frozen=True, slots=True)
class Hop:
    call: Node  # A `Call`, the `Field` or `Name` that runs a getter, or an operator.
    function: Function
    guessed: bool = False


@dataclass(frozen=True, slots=True)
class Nested:
    """An operation as one function meets it, in its own body or behind calls."""

    operation: Operation
    hops: tuple[Hop, ...]
    subject_inputs: tuple[Node, ...]  # The expressions in the function that decide the subject.
    key_inputs: tuple[Node, ...]

    @property
    def site(self) -> Node:
        return self.hops[0].call if self.hops else self.operation.node


class Summaries:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._summaries: Fixpoint[Function, Sequence[Nested]] = Fixpoint(self._summarise, ())
        self._found: dict[Function, dict[Hashable, Nested]] = {}

    def of(self, function: Function) -> Sequence[Nested]:
        return self._summaries.of(function)

    def own(self, function: Function) -> Iterator[Nested]:
        """The part of its summary that lies in its own body."""
        if not _is_memoised(function):
            found = (each for node in own_nodes(function) for each in self._here(node))
            totalled = (_as_total(each, function, self._project) or each for each in found)
            yield from (each for each in totalled if self._is_per_call(each, function))

    def at(self, node: Node) -> Iterator[Nested]:
        """The operations that one node is, or leads to through any number of calls."""
        yield from self._here(node)
        yield from self._behind(node)

    def _summarise(self, function: Function) -> Sequence[Nested]:
        """One entry for each operation and each set of inputs that feeds it, by the shortest way there."""
        if function not in self._found:
            self._found[function] = {self._identity(each): each for each in self.own(function)}
        found = self._found[function]
        for node in () if _is_memoised(function) else own_nodes(function):
            for each in self._behind(node):
                if self._is_per_call(each, function):
                    identity = self._identity(each)
                    found[identity] = min(found.get(identity, each), each, key=_distance)
        return list(found.values())

    def _identity(self, nested: Nested) -> Hashable:
        def sources(inputs: Sequence[Node]) -> frozenset[Hashable]:
            found = (each for node in inputs for each in self._project.variance.inputs(node))
            return frozenset(each if isinstance(each, Parameter) else form_of(each) for each in found)

        return nested.operation, sources(nested.subject_inputs), sources(nested.key_inputs)

    def _here(self, node: Node) -> Iterator[Nested]:
        for operation in filter(self._may_cost, operations_at(node, self._project)):
            yield Nested(operation, (), (operation.subject,), (operation.key,) if operation.key else ())

    def _behind(self, node: Node) -> Iterator[Nested]:
        is_variable = isinstance(node, Name) and (node.variable is not None or not node.module.lane.implicit_this)
        if not is_variable and (hop := self._hop(node)):
            for inner in self.of(hop.function):
                subject, key = self._given(hop, inner.subject_inputs), self._given(hop, inner.key_inputs)
                behind = Nested(inner.operation, (hop, *inner.hops), subject, key)
                yield from self._by_own_lookup(behind, inner) or [behind]

    def _by_own_lookup(self, behind: Nested, inner: Nested) -> list[Nested]:
        """What `x in given` runs, where only the caller shows that `given` is of a class with its own lookup."""
        test = inner.operation.node
        if not (isinstance(test, Binary) and parameter_named(test.right) and len(behind.subject_inputs) == 1):
            return []
        hop = self._lookup_of(behind.subject_inputs[0], test)
        costs = self.of(hop.function) if hop else ()
        return [
            replace(behind, operation=each.operation, hops=(*behind.hops, hop, *each.hops)) for each in costs if hop
        ]

    def _lookup_of(self, container: Node, test: Binary) -> Hop | None:
        name = test.module.lane.contains_method
        owner = self._project.types.declared(container).cls if name else None
        method = self._project.names.member(owner, name) if owner else None
        return Hop(test, method) if isinstance(method, Function) else None

    def _may_cost(self, operation: Operation) -> bool:
        subject, variables = operation.subject, self._project.variables
        if operation.shape == "compile" or operation.cost == "copy":
            return True
        if isinstance(subject, Constant | Collection) and not next(variables.copied(subject), None):
            return False
        kind = self._project.types.declared(subject).kind
        if isinstance(operation.node, Loop) or operation.cost == "rebuild":
            return kind not in (Kind.STRING, Kind.NUMBER, Kind.PERSISTENT)
        if kind is Kind.STRING:
            is_cut = operation.shape == "take-front"
            return is_cut or any(each.effect == "extend" for each in variables.writes_to(subject))
        if kind is Kind.PERSISTENT:
            return operation.cost == "scan"
        return kind in SCANNED_KINDS and (kind is not None or not self._is_used_as_map(subject))

    def _is_used_as_map(self, subject: Node) -> bool:
        """Whether its function also reads it by key, as no list is read."""
        name = subject.name if isinstance(subject, Field) else subject.id if isinstance(subject, Name) else ""
        uses = () if subject.module.lane.in_tests_keys else subject.module.named_in(subject.scope.unit).get(name, ())
        keys = (each.parent.key for each in uses if isinstance(each.parent, Index) and each.parent.owner is each)
        calls = (each.parent.parent for each in uses if isinstance(each.parent, Field))
        is_indexed = any(self._project.types.declared(key).kind is not Kind.NUMBER for key in keys)
        return is_indexed or any(self._project.library.does(call, Op.GET, Op.KEYS, Op.ENTRIES) for call in calls)

    def _hop(self, node: Node) -> Hop | None:
        calls = self._project.calls
        if isinstance(node, Call) and not self._project.library.use(node):
            if callee := calls.callee(node):
                return Hop(node, callee)
            return Hop(node, guess, guessed=True) if (guess := calls.guess(node)) else None
        if isinstance(node, Binary) and node.op in ("in", "not in"):
            return self._lookup_of(node.right, node)
        if isinstance(node, Index) and (name := node.module.lane.index_method):
            owner = (
                self._project.types.declared(node.owner).cls
                if self._project.index.files_with(name, node.module.lane)
                else None
            )
            method = self._project.names.member(owner, name) if owner else None
            return Hop(node, method) if isinstance(method, Function) else None
        if isinstance(node, Field | Name) and not (isinstance(node.parent, Call) and node.parent.callee is node):
            may_run = isinstance(node, Name) or self._project.index.may_have_getter(node.name, node.module.lane)
            getter = calls.meaning(node) if may_run else None
            return Hop(node, getter) if isinstance(getter, Function) and getter.role == "getter" else None
        return None

    def _is_per_call(self, nested: Nested, function: Function) -> bool:
        variance, operation, site = self._project.variance, nested.operation, nested.site
        if any(hop.function is function for hop in nested.hops) or variance.is_lazy(site, function):
            return False
        if operation.cost == "rebuild" and (operation.shape == "pass" or not _always_runs(site, function)):
            return False
        if (operation.cost == "copy" or operation.shape == "reslice") and is_local(operation.subject):
            return False  # Replacing its own variable leaves the caller's collection as it was.
        if operation.shape == "compile":
            return True
        if operation.cost == "shift" and _follows_a_wait(site, function):
            return False  # One move of memory is nothing beside the wait that comes with it.
        is_per_element = any(
            variance.varies(each, loop) for loop in loops_around(site) for each in nested.subject_inputs
        )
        return not is_per_element and any(next(variance.inputs(each), None) for each in nested.subject_inputs)

    def _given(self, hop: Hop, inputs: Sequence[Node]) -> tuple[Node, ...]:
        """The caller's expressions for what a callee's expressions are computed from."""
        sources = (each for node in inputs for each in self._project.variance.input_parts(node))
        given = (_in_caller(source, part, hop) for source, part in sources if not self._is_outer(source, hop))
        return tuple(filter(None, dict.fromkeys(given)))

    def _is_outer(self, source: Node, hop: Hop) -> bool:
        """Whether a bare name is a field of the class around an extension, and so none of its receiver's."""
        owner = hop.function.owner
        member = self._project.names.symbol(source) if isinstance(source, Name) and owner else None
        return owner is not None and isinstance(member, Member) and member.parent is owner.parent


def _is_memoised(function: Function) -> bool:
    return any(matches(function.home.lane.frameworks.memoisers, chain(each)) for each in function.decorators)


def _distance(nested: Nested) -> tuple[int, int, int]:
    return sum(hop.guessed for hop in nested.hops), len(nested.hops), nested.site.start


def _as_total(nested: Nested, function: Function, project: SizeFacts) -> Nested | None:
    """A pass that is all that a function does, and whose outcome it returns, is a `sum`, a `max` or an index."""
    loop = nested.operation.node
    if nested.hops or nested.operation.shape != "pass" or loop.parent is not function.body:
        return None
    nodes = own_nodes(function)
    writes = [write for each in nodes for write in project.variables.changes(each)]
    is_pure = all(is_local(each.target.owner if isinstance(each.target, Index) else each.target) for each in writes)
    is_pure &= not any(isinstance(each, Parameter) for write in writes for each in _made_by(write.target))
    is_alone = all(
        project.library.use(each) or project.calls.field_read(each) for each in nodes if isinstance(each, Call)
    )
    if not (is_pure and is_alone and results_of(function) and any(loop.holds(each.node) for each in writes)):
        return None
    shape = "index" if any(each.effect == "add" for each in writes) else "total"
    return replace(nested, operation=replace(nested.operation, shape=shape), key_inputs=(loop,))


def _made_by(target: Node) -> Iterator[Node]:
    variable = target.variable if isinstance(target, Name) else None
    return (each.node for each in (variable.definitions if variable else ()))


def _in_caller(source: Parameter | This | Name, part: Step | None, hop: Hop) -> Node | None:
    call = hop.call
    if isinstance(source, Name) and (source.variable or not source.module.lane.implicit_this):
        is_value = source.variable and any(
            each.source not in ("import", "declaration") for each in source.variable.definitions
        )
        return source if is_value else None
    if isinstance(call, Binary):
        return call.left if isinstance(source, Parameter) else call.right
    if isinstance(call, Index):
        return call.key if isinstance(source, Parameter) else call.owner
    if isinstance(source, Parameter):
        given = argument_for(call, source) if isinstance(call, Call) and source.scope is hop.function else None
        return (given.entry(str(part)) if isinstance(given, Collection) else None) or given
    if hop.function.role == "constructor":
        return call
    return call.receiver if isinstance(call, Call) else call.owner if isinstance(call, Field) else None


def parameter_named(node: Node | None) -> Parameter | None:
    """The parameter that the node is, whole and never reassigned."""
    made = node.variable.definitions if isinstance(node, Name) and node.variable else ()
    return made[0].node if len(made) == 1 and isinstance(made[0].node, Parameter) and not made[0].steps else None


def is_local(node: Node) -> bool:
    return (
        isinstance(node, Name)
        and node.variable is not None
        and runner(node.variable.holder, inside=True) is runner(node)
    )


def _follows_a_wait(node: Node, function: Function) -> bool:
    earlier = (each for each in earlier_statements(node) if function.holds(each))
    return any((each.value or each if isinstance(each, Assign) else each).is_awaited for each in earlier)


def _always_runs(node: Node, function: Function) -> bool:
    """Whether no branch or early result, such as a cached one, can skip the node."""
    if next(enclosing_conditions(node, function), None) is not None:
        return False
    guards = (each for each in earlier_statements(node) if isinstance(each, If) and function.holds(each))
    return not any(each.kind == "return" for guard in guards for each in guard.find(Exit))
