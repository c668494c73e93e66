"""The statements that the loops of one unit repeat, given what its callers hand it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.lanes.tree import Call, Function, Loop, Node
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import loops_around, runner
from scanners.schema.presenters import presenters_for
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.promises import Promises
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import Frame, Given, Stored, Values, essential, within
from scanners.usage.facts import UsageFacts

_MOST_CALLERS = 16  # With more, its rows count as not traced: each caller would lead to as many others.


class Repeated:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._evaluation = project.shared(Evaluation)
        self._statements = project.shared(Statements)
        self._callers: dict[Function, list[tuple[Frame, Call]]] = {}

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        if not self._evaluation.catalogue.readers(unit.home.lane):
            return
        inner = () if unit is unit.home.main else unit.home.nodes_of(unit)
        for function in dict.fromkeys([unit, *(each for each in inner if type(each) is Function and not each.loop)]):
            yield from (each for each in self._in_function(function) if each.repetitions)
        for presenter in presenters_for(self._project, unit.home.lane):
            yield from (each for each in presenter.in_unit(unit) if each.repetitions)

    def in_frame(self, frame: Frame) -> Iterator[Statement]:
        """What the function's own loops repeat, as an object of one heir of its class runs it."""
        return (each for each in self._statements.among(self._repeating(frame.function)[0], frame) if each.repetitions)

    def _repeating(self, function: Function) -> tuple[list[Node], list[Node]]:
        """The nodes that a loop repeats or that hand rows to a framework, and the lists that they go through."""
        presenters = presenters_for(self._project, function.home.lane)
        nodes: list[Node] = []
        lists: list[Node] = []
        has_loop = function.loop is not None or any(type(each) is Loop for each in own_nodes(function))
        for node in own_nodes(function):
            handed = [given for each in presenters for given in each.inputs(node)] if type(node) is Call else []
            lists += [node.source] if type(node) is Loop and node.source else handed
            if handed or (has_loop and any(loops_around(node))):
                nodes.append(node)
        return nodes, lists

    def _in_function(self, function: Function) -> Iterator[Statement]:
        nodes, lists = self._repeating(function)
        if not nodes or not self._project.shared(Promises).may_query(function, nodes):
            return
        root = self._evaluation.root(function)
        is_asking = any(_depends_on_callers(self._evaluation.value(each, root)) for each in lists)
        contexts = self._contexts(function, {function}) if is_asking else []
        for frame, call in contexts:
            yield from (replace(each, caller=call) for each in self._statements.among(nodes, frame))
        # What the callers load is known from their own frames.
        yield from (
            each
            for each in self._statements.among(nodes, root)
            if each.query.is_traced or each.kind != "load" or not contexts
        )

    def _contexts(self, function: Function, open_: set[Function]) -> Sequence[tuple[Frame, Call]]:
        """The frames in which callers give the function rows, each with the call nearest to where those come from."""
        if function in self._callers:
            return self._callers[function]
        found: dict[Frame, Call] = {}
        if function.is_unit or function.name:
            callers = self._project.calls.callers(function) if function is not function.home.main else ()
            for call in callers if len(callers) <= _MOST_CALLERS else ():
                caller = runner(call)
                frames = self._entered(function, call, self._evaluation.root(caller))
                if caller not in open_ and any(_depends_on_callers(_given_to(each)) for each in frames):
                    open_.add(caller)
                    for outer, source in self._contexts(caller, open_):
                        found.update(
                            (self._reduced(each), source)
                            for each in self._entered(function, call, outer)
                            if _has_rows(each)
                        )
                found.update((self._reduced(each), call) for each in frames if _has_rows(each))
        constructor = self._project.names.constructor(function.owner) if function.owner and not found else None
        if constructor and function.owner and constructor not in open_:
            for made, call in self._contexts(constructor, open_ | {constructor}):
                found[self._evaluation.frame(function, made.this)] = call
        self._callers[function] = list(found.items())
        return self._callers[function]

    def _entered(self, function: Function, call: Call, frame: Frame) -> list[Frame]:
        return [each.frame for each in self._evaluation.effect(call, frame).entered if each.function is function]

    def _reduced(self, frame: Frame) -> Frame:
        return self._evaluation.frame(
            frame.function, essential(frame.this), [essential(each) for each in frame.args], frame.outer
        )


def _given_to(frame: Frame) -> Values:
    return tuple(value for each in frame.args for value in each) + tuple(
        each for each in frame.this if isinstance(each, Stored)
    )


def _depends_on_callers(values: Values) -> bool:
    return any(isinstance(each, Given) or (isinstance(each, Stored) and not each.is_traced) for each in within(values))


def _has_rows(frame: Frame) -> bool:
    made = (value for each in frame.this for given in getattr(each, "args", None) or () for value in given)
    values = within((*_given_to(frame), *made))
    return any(isinstance(each, Stored) and each.is_traced and each.table and not each.is_class for each in values)
