"""Pairs each loop with the costly operations that it repeats, in its own body or in what it calls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from scanners.cost.operation import Operation
from scanners.cost.summaries import Hop, Nested, Summaries, is_local, parameter_named
from scanners.cost.view_loops import view_loops
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Op, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Field,
    Function,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    Spread,
)
from scanners.resolve.bodies import argument_for
from scanners.resolve.calls import is_own_call
from scanners.resolve.flow import enclosing_conditions, loops_around, runner
from scanners.resolve.frames import Frame
from scanners.resolve.library import number_in
from scanners.resolve.selection import walk_of
from scanners.resolve.variables import Write
from scanners.resolve.variance import Relation
from scanners.size.facts import SizeFacts


@dataclass(frozen=True, slots=True)
class Repeat:
    operation: Operation
    loops: tuple[Loop, ...]  # The loops that repeat it on the same subject, innermost first.
    relation: Relation
    key_varies: bool
    hops: tuple[Hop, ...] = ()
    over: Node | None = None  # With no loop of its own: the collection whose every element repeats it.
    given: Node | None = None  # What the loop hands to the helpers, where that is the subject itself.
    view_call: Call | None = None  # The call in a view's loop that repeats it. Then `over` lies in the action.

    @property
    def site(self) -> Node:
        """The operation, or the call in the loop that leads to it."""
        return self.hops[0].call if self.hops else self.operation.node

    @property
    def function(self) -> Function:
        """The one whose single run does all the work."""
        return runner(self.over if self.view_call and self.over else self.site)

    def frame(self, outer: Frame | None = None) -> Frame | None:
        for hop in self.hops:
            outer = Frame(hop.call, hop.function, outer)
        return outer


class Costs:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._summaries = Summaries(project)
        self._repeats: dict[Function, Sequence[Repeat]] = {}
        self._waits: dict[Loop, Sequence[Call]] = {}

    def repeats(self, unit: Function) -> Sequence[Repeat]:
        if unit not in self._repeats:
            loops = (each for each in unit.home.nodes_of(unit) if type(each) is Loop)
            outermost = (each for each in loops if next(loops_around(each), None) is None)
            inside = dict.fromkeys(node for loop in outermost for node in loop.walk() if next(loops_around(node), None))
            nested = (each for node in inside for each in self._summaries.at(node))
            own = filter(None, (self._total_so_far(each) or self._repeated(each) for each in nested))
            self._repeats[unit] = [*own, *self.by_views(unit)]
        return self._repeats[unit]

    def waits(self, loop: Loop) -> Sequence[Call]:
        """The queries and awaited calls that a round of the loop itself waits for."""
        if loop not in self._waits:
            calls = (each for each in loop.body.find(Call) if next(loops_around(each), None) is loop)
            is_in_turn = loop.iteration is None  # The waits of callbacks overlap.
            stored = self._project.library.stored
            self._waits[loop] = [each for each in calls if (is_in_turn and each.is_awaited) or stored(each)]
        return self._waits[loop]

    def by_views(self, method: Function) -> Iterator[Repeat]:
        """The searches in an object's own collections that a view's loop repeats through the method."""

        def is_given(nodes: Iterable[Node]) -> bool:
            return any(isinstance(each, Parameter) for node in nodes for each in self._project.variance.inputs(node))

        for call, rows in islice(view_loops(method, self._project), 1):
            for each in self._summaries.of(method):
                is_search = each.operation.cost in ("scan", "join") and is_given(each.key_inputs)
                if is_search and not is_given(each.subject_inputs):
                    yield Repeat(each.operation, (), "fixed", True, each.hops, over=rows, view_call=call)

    def is_costly(self, function: Function) -> bool:
        """Whether a loop that calls the function would repeat a costly operation."""
        return bool(self._summaries.of(function))

    def is_costly_through(self, function: Function, calls: Iterable[Node]) -> bool:
        """As `is_costly`, for its own operations and for those behind some of its calls."""
        behind = (each for call in calls for each in self._summaries.at(call))
        return any(self._summaries.own(function)) or any(behind)

    def per_call(self, recursive: Function, walked: Node | None) -> Iterator[Repeat]:
        """The scans that a recursion repeats on a list which its calls share and fill, such as a visited list."""
        over = walked.target if isinstance(walked, Parameter) else walked
        for operation in (each.operation for each in self._summaries.own(recursive)):
            grows = (each for each in self._project.variables.writes_to(operation.subject) if each.effect == "add")
            if operation.cost == "scan" and any(runner(each.node) is recursive for each in grows):
                yield Repeat(operation, (), "grown", True, over=over or operation.subject)

    def group(self, repeat: Repeat) -> object:
        """The same for operations that one fix would cure: those of one loop on one collection."""
        subject, loop = self.viewed(repeat.given or repeat.operation.subject), next(iter(repeat.loops), None)
        passed: set[Node] = set()
        while subject not in passed and repeat.operation.cost != "copy":
            passed.add(subject)
            definitions = self._project.flow.reaching(subject) if isinstance(subject, Name) else ()
            assign = definitions[0].node if len(definitions) == 1 else None
            if isinstance(subject, Loop) and subject.source:
                subject = self.viewed(subject.source)
            elif isinstance(assign, Assign) and assign.value and not assign.op and loop and loop.holds(assign):
                subject = self.viewed(assign.value)
        is_in_helper = repeat.hops and repeat.given is None
        holder = runner(repeat.operation.node) if is_in_helper else next(reversed(repeat.loops), None)
        return holder, self._project.variables.access(subject) or form_of(subject)

    def viewed(self, node: Node) -> Node:
        """The collection behind a view or copy, such as `seen.values()`, `seen[:at]` or `[...seen]`."""
        while (use := self._project.library.use(node)) and use.subject and use.api.returns:
            node = use.subject
        match node:
            case Slice(lower=None) | Slice(upper=None):
                return node.owner
            case Collection(items=[Spread(value=copied)]):
                return copied
        return node

    def _repeated(self, nested: Nested) -> Repeat | None:
        variance, operation, site = self._project.variance, nested.operation, nested.site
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
        return Repeat(operation, tuple(loops), relation, key_varies, nested.hops, given=_handed_over(nested))

    def _total_so_far(self, nested: Nested) -> Repeat | None:
        """`sum(row.n for row in rows[:at])`, or the same over a list that the loop fills."""
        operation, variance, loop = nested.operation, self._project.variance, next(loops_around(nested.site), None)
        if nested.hops or loop is None or operation.cost != "rebuild" or not _is_total(operation.node, self._project):
            return None
        if next(enclosing_conditions(nested.site, loop), None) or not self._project.flow.repeats(nested.site, loop):
            return None
        steps = [operation.node] if isinstance(operation.node, Loop) else []
        whole = operation.subject
        while isinstance(whole, Loop) and whole.source:
            steps.append(whole)
            whole = whole.source
        end = self._end_of_prefix(whole)
        names = (
            name
            for step in steps
            for name in step.body.find(Name)
            if not step.holds(getattr(name.variable, "holder", step))
        )
        if (not steps and end is None) or any(variance.varies(name, loop) for name in names):
            return None
        is_prefix = (
            end is not None and variance.varies(end, loop) and variance.relation(self.viewed(whole), loop) == "fixed"
        )
        is_whole = self._project.variables.access(whole) or self._project.library.does(whole, Op.VIEW, Op.KEYS)
        if is_prefix or (is_whole and variance.relation(self.viewed(whole), loop) == "grown"):
            return Repeat(replace(operation, shape="total", subject=self.viewed(whole)), (loop,), "grown", False)
        return None

    def _end_of_prefix(self, node: Node) -> Node | None:
        if isinstance(node, Slice):
            return node.upper if not number_in(node.lower) and not isinstance(node.lower, Name | Binary) else None
        use = self._project.library.does(node, Op.SLICE)
        return use.operands[1] if use and len(use.operands) == 2 and number_in(use.operand) == 0 else None

    def _relation(self, nested: Nested, loop: Loop) -> Relation:
        relations = {self._project.variance.relation(self.viewed(each), loop) for each in nested.subject_inputs}
        if nested.hops and "own" not in relations:
            relations.add(self._changed_by_helpers(nested, loop))
        by_weight: tuple[Relation, ...] = ("own", "grown", "shrunk")
        return next((each for each in by_weight if each in relations), "fixed")

    def _changed_by_helpers(self, nested: Nested, loop: Loop) -> Relation:
        """What the helpers themselves do to the subject, as long as they all run on one object."""
        if not all(is_own_call(hop.call) for hop in nested.hops[1:]):
            return "fixed"
        if self._project.library.does(nested.operation.node, Op.SORT) and is_local(nested.operation.subject):
            return "fixed"  # The helper builds it afresh from its inputs, which are judged on their own.
        helpers = {hop.function for hop in nested.hops}
        writes = self._project.variables.writes_to(self.viewed(nested.operation.subject))
        during = (write for write in writes if runner(write.node) in helpers or loop.holds(write.node))
        during = (write for write in during if not _only_names(write, helpers))
        effects = {"add" if self._project.variance.grows(write) else write.effect for write in during}
        return (
            "own" if "set" in effects else "grown" if "add" in effects else "shrunk" if "shrink" in effects else "fixed"
        )


def _handed_over(nested: Nested) -> Node | None:
    subject: Node | None = nested.operation.subject
    for hop in reversed(nested.hops):
        parameter = parameter_named(subject)
        subject = argument_for(hop.call, parameter) if parameter and isinstance(hop.call, Call) else None
    return subject if nested.hops else None


def _is_total(node: Node, project: SizeFacts) -> bool:
    is_sum = walk_of(node) is Walk.FOLD and number_in(getattr(node, "seed", None)) is not None
    return is_sum or walk_of(node) is Walk.BEST or project.library.does(node, Op.SUM, Op.MIN, Op.MAX) is not None


def _only_names(write: Write, helpers: set[Function]) -> bool:
    """Whether a helper just gives its own name to what it was handed, as `{ rows }` or `rows = self.rows` does."""
    variable = write.target.variable if isinstance(write.target, Name) and write.effect == "set" else None
    if variable is None or len(variable.definitions) > 1 or runner(variable.holder, inside=True) not in helpers:
        return False
    return not isinstance(write.node, Assign) or isinstance(write.value, Name | Field)
