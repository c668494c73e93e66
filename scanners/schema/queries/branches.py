"""Leaves out the branches that a function's arguments rule out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from scanners.lanes.binding import Definition
from scanners.lanes.orm import Form
from scanners.lanes.tree import ELEMENT, Binary, Collection, Constant, Field, Name, Node, This, Try, Unary
from scanners.resolve.flow import conditions, enclosing_conditions, loops_around, within
from scanners.schema.queries.switches import option
from scanners.schema.queries.values import OPAQUE, Frame, Holder, Instance, Literal, Stored, Values, only

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation


class Branches:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._conditions = cache(lambda node: list(conditions(node)))

    def may_run(self, node: Node, frame: Frame) -> bool:
        own = ((test, truth) for test, truth in self._conditions(node) if frame.function.holds(test))
        return all(self._truth(test, frame) in (truth, None) for test, truth in own)

    def deciding(self, definitions: Sequence[Definition], use: Node, frame: Frame) -> Sequence[Definition]:
        """Of the definitions that reach a use, those that can run and that no later one surely replaces."""
        if len(definitions) < 2:
            return definitions
        live = [each for each in definitions if self.may_run(each.node, frame)]
        sure = (at for at, each in reversed(list(enumerate(live))) if self._surely_runs(each.node, use, frame))
        return live[next(sure, 0) :]

    def _surely_runs(self, node: Node, use: Node, frame: Frame) -> bool:
        common = next((each for each in node.ancestors() if each.holds(use)), None)
        if common is None or node.end > use.start or node.scope is not use.scope:
            return False
        tests = list(enclosing_conditions(node, common))
        is_plain = not any(common.holds(each) for each in loops_around(node)) and not any(
            isinstance(each, Try) for each in within(node, common)
        )
        return is_plain and bool(tests) and all(self._truth(test, frame) is truth for test, truth in tests)

    def _truth(self, test: Node, frame: Frame) -> bool | None:
        if isinstance(test, Unary) and test.op == "not":
            inner = self._truth(test.value, frame)
            return None if inner is None else not inner
        if isinstance(test, Binary) and test.op in ("and", "or"):
            sides, decisive = {self._truth(test.left, frame), self._truth(test.right, frame)}, test.op == "or"
            return decisive if decisive in sides else None if None in sides else not decisive
        if isinstance(test, Binary) and test.op in ("==", "!=", "in", "not in"):
            holds = self._compared(test, frame)
            return None if holds is None else holds == (test.op in ("==", "in"))
        outcomes = {bool(each.value) if isinstance(each, Literal) else None for each in self._known(test, frame)}
        return outcomes.pop() if len(outcomes) == 1 else None

    def _compared(self, test: Binary, frame: Frame) -> bool | None:
        if not isinstance(test.right, Constant | Collection):
            return None
        left, right = self._known(test.left, frame), self._evaluation.value(test.right, frame)
        if test.op in ("in", "not in"):
            right = tuple(value for each in only(Holder, right) if not each.is_map for value in each.at(ELEMENT))
        if (
            right == (Literal(None),)
            and left
            and all(isinstance(each, Stored) and each.form is not Form.ROW for each in left)
        ):
            return False
        if not right or not all(isinstance(each, Literal) and each.is_whole for each in (*left, *right)):
            return None
        outcomes = {each in right for each in left}
        return outcomes.pop() if len(outcomes) == 1 else None

    def _known(self, node: Node, frame: Frame) -> Values:
        """Only a local, or a field that a framework sets, since nothing else can change those unseen."""
        if isinstance(node, Name) and node.variable and not node.variable.is_top_level:
            return self._evaluation.value(node, frame)
        if isinstance(node, Field) and isinstance(node.owner, Name) and node.module.lane.passes_records:
            return option(self._known(node.owner, frame), node.name) or OPAQUE
        if isinstance(node, Field) and isinstance(node.owner, Field):
            return next((each.at(node.name) for each in only(Holder, self._known(node.owner, frame))), ()) or OPAQUE
        if isinstance(node, Field) and isinstance(node.owner, This):
            return next(
                (values for each in only(Instance, frame.this) for name, values in each.preset if name == node.name),
                OPAQUE,
            )
        return OPAQUE
