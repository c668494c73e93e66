"""A part of a value, and the calls through which it is being looked at."""

from __future__ import annotations

from typing import NamedTuple

from scanners.lanes.tree import ELEMENT, Function, Node, Step


class Frame(NamedTuple):
    """The call through which a function is being looked at."""

    call: Node  # A `Call`, or the `Field` that runs a getter.
    function: Function
    outer: Frame | None

    @classmethod
    def for_any_call(cls, function: Function) -> Frame:
        """Under this frame, whatever a caller supplies leads upstream to the function itself."""
        return cls(function, function, None)

    @classmethod
    def entering(cls, call: Node, function: Function, outer: Frame | None) -> Frame:
        """A call met again within itself has the frame that it had before, so recursion makes only so many."""
        earlier = outer
        while earlier and not (earlier.call is call and earlier.function is function):
            earlier = earlier.outer
        return earlier or cls(call, function, outer)


class Value(NamedTuple):
    """The part of a node's value that the steps lead to."""

    node: Node
    steps: tuple[Step, ...] = ()
    frame: Frame | None = None

    def at(self, node: Node, *first: Step) -> Value:
        return Value(node, (*first, *self.steps), self.frame)

    def inside(self, node: Node, skipped: int = 1) -> Value:
        return Value(node, self.steps[skipped:], self.frame)

    @property
    def is_element(self) -> bool:
        return bool(self.steps) and (self.steps[0] == ELEMENT or isinstance(self.steps[0], int))


def frame_of(function: Function, frame: Frame | None) -> Frame | None:
    while frame and frame.function is not function:
        frame = frame.outer
    return frame
