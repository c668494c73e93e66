"""Works out a value per function where each may depend on others, in circles and to any depth."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

_NESTING = 24  # Deeper questions wait in the work list, so that a long chain of calls needs no stack.


class Fixpoint(Generic[Key, Result]):
    """`compute` asks `of` for what it depends on, and is run again when one of those answers has changed.

    It ends as long as results only grow, within a finite range. Since `compute` can see an unfinished answer,
    it must keep nothing that it made from one, apart from what it returns.
    """

    def __init__(self, compute: Callable[[Key], Result], least: Result) -> None:
        self._compute = compute
        self._least = least
        self._settled: dict[Key, Result] = {}
        self._so_far: dict[Key, Result] = {}
        self._readers: dict[Key, dict[Key, None]] = defaultdict(dict)
        self._stale: OrderedDict[Key, None] = OrderedDict()
        self._running: list[Key] = []

    def of(self, key: Key) -> Result:
        if key in self._settled:
            return self._settled[key]
        if not self._running:
            return self._solve(key)
        if key not in self._so_far:
            self._so_far[key] = self._least
            if len(self._running) < _NESTING:
                self._update(key)
            else:
                self._stale[key] = None
                self._stale.move_to_end(key, last=False)
        self._readers[key][self._running[-1]] = None
        return self._so_far[key]

    def so_far(self, key: Key) -> Result:
        """For `compute`: its own last result for the key."""
        return self._so_far[key]

    def _solve(self, key: Key) -> Result:
        self._so_far[key], self._stale[key] = self._least, None
        try:
            while self._stale:
                self._update(self._stale.popitem(last=False)[0])
            self._settled.update(self._so_far)
        finally:
            for unfinished in (self._so_far, self._readers, self._stale, self._running):
                unfinished.clear()
        return self._settled[key]

    def _update(self, key: Key) -> None:
        self._running.append(key)
        result = self._compute(key)
        self._running.pop()
        if result != self._so_far[key]:
            self._so_far[key] = result
            self._stale.update(self._readers[key])
