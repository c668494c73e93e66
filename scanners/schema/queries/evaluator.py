"""What a part of the evaluation may ask of the whole, with no import of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from scanners.lanes.tree import Function, Node
from scanners.resolve.names import Symbol
from scanners.schema.queries.declared import Declared
from scanners.schema.queries.effects import Effect, Entered
from scanners.schema.queries.values import Frame, Values
from scanners.usage.facts import UsageFacts


class Evaluator(Protocol):
    project: UsageFacts
    declared: Declared

    def frame(
        self, function: Function, this: Values, args: Sequence[Values] = (), outer: Frame | None = None
    ) -> Frame: ...

    def root(self, function: Function) -> Frame: ...

    def value(self, node: Node, frame: Frame) -> Values: ...

    def unawaited(self, node: Node, frame: Frame) -> Values: ...

    def of_symbol(self, symbol: Symbol | None, node: Node) -> Values: ...

    def given_by(self, effect: Effect, node: Node) -> Values: ...

    def result(self, entered: Entered, node: Node) -> Values: ...
