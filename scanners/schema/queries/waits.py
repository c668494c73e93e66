"""Finds where code waits for something other than its database: a mail server, an API, a file."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.index.patterns import matches
from scanners.lanes.tables import Op
from scanners.lanes.tree import Block, Call, Function, Loop, Node
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import earlier_statements, runner
from scanners.schema.queries.awaiting import is_promised
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import Frame, Stored, only
from scanners.usage.facts import UsageFacts

_SLEEP = r"(?i)sleep|delay|timeout"  # Of a library's waits, those that are not for a lock or a message.
_CALLS_IN_A_SLEEP = 3  # A promise, its timer and its end.


class Waits:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._evaluation = project.shared(Evaluation)
        self._known: dict[Function, bool] = {}

    def before(self, node: Node, within: Node) -> Call | None:
        """Such a call, among those inside `within` that come before the node and issue no statement."""
        frame, statements = self._evaluation.root(runner(node)), self._project.shared(Statements)
        earlier = (each for each in earlier_statements(node) if within.holds(each))
        calls = (each for statement in earlier for each in statement.find(Call) if each.is_awaited)
        waiting = (each for each in calls if runner(each) is frame.function and self._waits(each, frame))
        return next((each for each in waiting if not any(statements.among(each.walk(), frame))), None)

    def pause_in(self, loop: Loop) -> Call | None:
        """A call by which every round sleeps, itself or in a helper that does nothing else."""
        body = loop.body.body if isinstance(loop.body, Function) else loop.body
        steps = body.statements if isinstance(body, Block) else [body]
        return next((each for each in steps if isinstance(each, Call) and self._sleeps(each)), None)

    def _sleeps(self, call: Call) -> bool:
        helper = self._project.calls.callee(call) if call.is_awaited else None
        calls = list((helper or call).find(Call)) if helper or call.form == "new" else [call]
        is_brief = len(calls) <= _CALLS_IN_A_SLEEP and (call.is_awaited or not call.module.lane.passes_records)
        return is_brief and any(
            self._project.library.does(each, Op.WAIT) and matches(_SLEEP, each.name) for each in calls
        )

    def _waits(self, call: Call, frame: Frame) -> bool:
        effect = self._evaluation.effect(call, frame)
        if effect.entered:
            return any(self._has_wait(each.function) for each in effect.entered)
        if effect.statements or only(Stored, effect.values) or call.form == "new" or self._project.library.use(call):
            return False
        return call.is_awaited and self._evaluation.messages.namesakes.is_from_outside(call.receiver or call.callee)

    def _has_wait(self, function: Function) -> bool:
        if function not in self._known:
            self._known[function] = False
            frame = self._evaluation.root(function)
            self._known[function] = any(self._waits(each, frame) for each in _promises(function))
        return self._known[function]


def _promises(function: Function) -> Iterator[Call]:
    return (each for each in own_nodes(function) if type(each) is Call and is_promised(each))
