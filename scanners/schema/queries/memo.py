"""Remembers answers to questions that can lead back to themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
_CLOSED = 1 << 30


class Memo:
    """A question met again adds nothing. What rested on that is kept only until the circle is closed."""

    def __init__(self) -> None:
        self._settled: dict[Hashable, Any] = {}
        self._open: dict[Hashable, int] = {}
        self._provisional: dict[Hashable, tuple[Any, int]] = {}
        self._lowest = _CLOSED  # The outermost open question that the current one has met.

    @property
    def depth(self) -> int:
        return len(self._open)

    def get(self, key: Hashable, compute: Callable[[], T], least: T, circle: Hashable = None) -> T:
        """With a `circle`, any open question that has the same one counts as this question."""
        result: T
        if key in self._settled:
            result = self._settled[key]
            return result
        circle = circle or key
        if circle in self._open or key in self._provisional:
            result, lowest = (least, self._open[circle]) if circle in self._open else self._provisional[key]
            self._lowest = min(self._lowest, lowest)
            return result
        depth, outer, kept = len(self._open), self._lowest, len(self._provisional)
        self._open[circle], self._lowest = depth, _CLOSED
        try:
            result = compute()
        finally:
            del self._open[circle]
            is_closed = self._lowest >= depth
            while is_closed and len(self._provisional) > kept:
                self._provisional.popitem()
            lowest, self._lowest = self._lowest, outer if is_closed else min(outer, self._lowest)
        if is_closed:
            self._settled[key] = result
        else:
            self._provisional[key] = result, lowest
        return result
