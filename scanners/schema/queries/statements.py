"""The statements that a function issues, with the loops that repeat each. Summarised once for what it is given."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from scanners.index.patterns import chain, matches
from scanners.lanes.orm import Form
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    Binary,
    Call,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Slice,
    Spread,
    Template,
    Unary,
)
from scanners.resolve.bodies import own_nodes
from scanners.resolve.fixpoint import Fixpoint
from scanners.resolve.flow import loops_around, runner
from scanners.schema.presenters import presenters_for
from scanners.schema.queries.awaiting import run_at
from scanners.schema.queries.effects import Effect, Entered, Repetition, Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.guards import guarded
from scanners.schema.queries.rows import running
from scanners.schema.queries.sameness import varying_with
from scanners.schema.queries.switches import switches
from scanners.schema.queries.values import Closure, Frame, Instance, Stored, Values, beyond_type, essential, only
from scanners.usage.facts import UsageFacts

_GOES_THROUGH = (
    Op.COPY,
    Op.SORT,
    Op.LENGTH,
    Op.SUM,
    Op.AGGREGATE,
    Op.MIN,
    Op.MAX,
    Op.ENTRIES,
    Op.ZIP,
    Op.FIRST,
    Op.VIEW,
)
_NEAR = 5  # Calls. Statements further down make one row anyway, so the nearest stands for them.


class Statements:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._evaluation = project.shared(Evaluation)
        self._summaries = Fixpoint[Frame, tuple[Statement, ...]](self._summarise, ())

    def of(self, frame: Frame) -> tuple[Statement, ...]:
        parameters = zip_longest(frame.args, frame.function.parameters[: len(frame.args)])
        args = [(*essential(each), *(switches(each, named) if named else ())) for each, named in parameters]
        if frame.function.home.lane.overloads:  # What a parameter's type says anyway would only multiply the frames.
            typed = [each.type is not None for each in frame.function.parameters]
            args = [beyond_type(each) if is_typed else each for each, is_typed in zip(args, typed, strict=False)]
        return self._summaries.of(self._evaluation.frame(frame.function, essential(frame.this), args, frame.outer))

    def _summarise(self, frame: Frame) -> tuple[Statement, ...]:
        function = frame.function
        found = [
            replace(each, once_for=None) if each.once_for and function.holds(each.once_for) else each
            for each in self.among(own_nodes(function), frame)
        ]
        # What an earlier round found stays in its place, or two equally near statements could take turns for ever.
        return distinct((*self._summaries.so_far(frame), *found))

    def among(self, nodes: Iterable[Node], frame: Frame) -> Iterator[Statement]:
        """What some nodes of the frame's function issue."""
        for node in nodes:
            issued = list(self._issued(node, frame))
            if not issued or not self._evaluation.branches.may_run(node, frame):
                continue
            loops = [each for each in loops_around(node) if self._project.flow.repeats(node, each)]
            repetitions = [
                Repetition(each, self._evaluation.value(each.source, frame) if each.source else (), frame.function)
                for each in loops
            ]
            for statement in filter(None, (guarded(each, node, frame, self._evaluation) for each in issued)):
                statement = self._cached(statement, node, frame)
                for repetition in repetitions:
                    statement = statement.repeated(repetition)
                yield statement

    def _cached(self, statement: Statement, call: Node, frame: Frame) -> Statement:
        """What a call reads is read again only once the call is given something else."""
        is_cached = statement.query.orm.caches_queries and statement.kind != "write" and statement.trail
        if not is_cached or (statement.once_for and not call.holds(statement.once_for)):
            return statement
        maker = varying_with(call, [call], frame, self._evaluation)
        return statement if maker is call else replace(statement, once_for=maker)

    def of_effect(self, effect: Effect, node: Node) -> Iterator[Statement]:
        yield from effect.statements
        for entered in effect.entered:
            yield from (each.through(node) for each in self.of_entered(entered))

    def of_entered(self, entered: Entered) -> Iterator[Statement]:
        frame, function = entered.frame, entered.function
        memoisers = function.home.lane.frameworks.memoisers
        memo = next((each for each in function.decorators if matches(memoisers, chain(each))), None)
        owner = next((each.made for each in frame.this if isinstance(each, Stored | Instance)), None)
        for statement in self.of(frame):
            if memo and owner and not function.parameters:
                statement = replace(statement, once_for=statement.once_for or owner)
            elif memo:
                statement = replace(statement, memo=memo)
            yield replace(statement, is_guessed=True) if entered.is_guessed else statement

    def as_text(self, values: Values, node: Node) -> Iterator[Statement]:
        """What it takes to print a row."""
        for row in only(Stored, values):
            model = row.table.model if row.table and row.form is Form.ROW else None
            method = self._project.names.member(model, row.orm.text_method) if model else None
            if isinstance(method, Function):
                yield from (each.through(node) for each in self.of(self._evaluation.frame(method, (row,))))

    def going_through(self, values: Values, node: Node) -> Iterator[Statement]:
        for query in only(Stored, values):
            if not (query.orm.runs_when_awaited or query.orm.builds_in_place):
                yield from running(query, node, query.made)

    def _issued(self, node: Node, frame: Frame) -> Iterator[Statement]:
        value, parent = self._evaluation.value, node.parent
        if isinstance(node, Call):
            yield from self._of_call(node, frame)
        elif isinstance(node, Field):
            if not (getattr(parent, "callee", None) is node or getattr(parent, "target", None) is node):
                yield from self.of_effect(self._evaluation.effect(node, frame), node)
        elif isinstance(node, Function) and _is_task(node):
            yield from self.of(self._evaluation.frame(node, frame.this, (), frame))
        elif isinstance(node, Template):
            for part in (each for each in node.parts if isinstance(each, Name | Field | Call)):
                yield from self.as_text(value(part, frame), part)
        elif isinstance(node, Name) and node.variable is None and node.module.lane.implicit_this:
            yield from self.of_effect(self._evaluation.messages.own_field(node, frame), node)
        if isinstance(node, Name | Field | Call) and self._has_promises(node):
            yield from run_at(node, frame, self._evaluation)
        if isinstance(node, Name | Field | Call | Slice) and _is_gone_through(node):
            yield from self.going_through(value(node, frame), node)

    def _has_promises(self, node: Node) -> bool:
        return any(each.orm.runs_when_awaited for each in self._evaluation.catalogue.readers(node.module.lane))

    def _of_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        evaluation = self._evaluation
        effect = evaluation.effect(call, frame)
        yield from self.of_effect(effect, call)
        presenters = [each for each in presenters_for(self._project, call.module.lane) if each.inputs(call)]
        for presenter in presenters:
            yield from presenter.at_call(call, frame)
        is_part = any(each.form is Form.QUERY for each in only(Stored, effect.values))  # Its callbacks only build it.
        if effect.entered or effect.statements or presenters or is_part:
            return
        use = self._project.library.use(call)
        if use and use.op in _GOES_THROUGH and use.subject and use.subject is not call.receiver:
            yield from self.going_through(evaluation.value(use.subject, frame), use.subject)
        elif use and use.op is Op.TEXT:
            for shown in (*use.inputs, *(each.value for each in call.named)):
                yield from self.as_text(evaluation.value(shown, frame), call)
        elif (use and use.op is Op.THEN) or not matches(call.module.lane.frameworks.deferring, call.name):
            yield from self._of_callbacks(call, frame)

    def _of_callbacks(self, call: Call, frame: Frame) -> Iterator[Statement]:
        """A callback is taken to run once, as those of a transaction or a promise do."""
        evaluation = self._evaluation
        given = (each for each in call.args if isinstance(each, Function) or _is_local(each))
        for callback in (value for each in given for value in only(Closure, evaluation.value(each, frame))):
            handles = only(Stored, evaluation.value(call.receiver, frame)) if call.receiver else []
            args = filter(None, [tuple(each for each in handles if each.form is Form.HANDLE)])
            outer = callback.outer or evaluation.root(runner(callback.function))
            is_cache = matches(call.module.lane.frameworks.memoisers, chain(call.callee))
            for statement in self.of(evaluation.frame(callback.function, outer.this, list(args), outer)):
                yield replace(statement, memo=call) if is_cache else statement


def _is_task(function: Function) -> bool:
    """`ids.map((id) => () => load(id))`: each is made to be run, by whatever is given the list."""
    is_mapped = isinstance(function.parent, Exit) and function.scope.loop is not None
    return is_mapped and function.loop is None and not function.parameters


def _is_local(node: Node) -> bool:
    """A parameter, or a function that is declared inside another."""
    variable = node.variable if isinstance(node, Name) else None
    return bool(variable and not variable.is_top_level and variable.sources & {"parameter", "declaration"})


def _is_gone_through(node: Node) -> bool:
    above = node.parent
    if isinstance(above, Loop):
        return above.source is node
    if not node.module.lane.truthy_containers and not isinstance(above, Spread | Index):
        return isinstance(above, Binary) and above.op in ("in", "not in") and above.right is node
    if isinstance(above, Binary):
        return above.right is node if above.op in ("in", "not in") else above.op in ("and", "or") and above.left is node
    is_tested = (isinstance(above, If) and above.test is node) or (isinstance(above, Unary) and above.op == "not")
    return is_tested or isinstance(above, Spread) or (isinstance(above, Index) and above.owner is node)


def distinct(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    """The nearest of each kind, which keeps a summary small, and finite in a recursion."""
    nearest: dict[object, Statement] = {}
    for each in statements:
        query = each.query
        what = (query.origin, query.path, each.column) if each.kind == "load" else (query.table, each.keys is None)
        loop = each.repetitions[0].loop if each.repetitions else None
        doubts = (each.shares_tick, each.is_unsure, each.is_guessed, each.memo is None)
        in_template = [node for node in (*each.trail, each.node) if node.module.is_template and each.kind != "load"]
        body = (each.repetitions[0].trail[0] if loop else None, *in_template[-1:])
        key: object = (each.kind, what, each.once_for, loop, doubts, body)
        if each.kind != "load" and not in_template and len(each.trail) > _NEAR:
            key = (each.kind, each.once_for is None, doubts)
        if key not in nearest or len(each.trail) < len(nearest[key].trail):
            nearest[key] = each
    return tuple(nearest.values())
