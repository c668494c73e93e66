"""Bounds the evaluation by its steps, so that load cannot change where it ends."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

_MOST_HALVINGS = 6
_VALUES_PER_STEP = 4


class OutOfSteps(Exception):
    """The question led through too much code."""


class Allowance:
    """In code where one question runs out, most do. So each time, later ones of that size get half as many steps."""

    def __init__(self) -> None:
        self._taken = 0
        self._end = inf
        self._failures = Counter[int]()

    def take_step(self, carried: int = 0) -> None:
        """A step that carries many values, each of which is copied or compared, counts as several."""
        self._taken += 1 + carried // _VALUES_PER_STEP
        if self._taken > self._end:
            raise OutOfSteps

    @contextmanager
    def of(self, steps: int) -> Iterator[None]:
        outer = self._end
        self._end = self._taken + (steps >> min(self._failures[steps], _MOST_HALVINGS))
        try:
            yield
        except OutOfSteps:
            self._failures[steps] += 1
            raise
        finally:
            self._end = outer
