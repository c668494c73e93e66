"""The size of what a function returns, worked out once for all its callers."""

from collections import Counter
from collections.abc import Callable

from scanners.lanes.tree import Function, Node, Step
from scanners.resolve.fixpoint import Fixpoint
from scanners.resolve.frames import Frame, Value
from scanners.size.evidence import NOTHING, Origin, Size, Source, unknown

_CHANGES_BEFORE_WIDENING = 6

Key = tuple[Function, Node, tuple[Step, ...]]


class Results:
    """A summary is a size, or None for a result that depends on what the caller gives, which is traced per call."""

    def __init__(self, trace: Callable[[Value], Size | None]) -> None:
        self._trace = trace
        self._summaries = Fixpoint[Key, Size | None](self._summarise, NOTHING)
        self._latest: dict[Key, Size | None] = {}
        self._changes: Counter[Key] = Counter()

    def of(self, returned: Value, function: Function) -> Size | None:
        """A function inside another may read that one's parameters, so it has no summary."""
        return self._summaries.of((function, returned.node, returned.steps)) if function.is_unit else None

    def _summarise(self, key: Key) -> Size | None:
        function, node, steps = key
        before = self._latest.get(key, NOTHING)
        size = before and self._trace(Value(node, steps, Frame.for_any_call(function)))
        self._changes[key] += size != before
        if before and size and self._changes[key] > _CHANGES_BEFORE_WIDENING and size.origin <= before.origin:
            # Each turn of the recursion adds to it.
            is_growing = before.origin < Origin.UNKNOWN and (size.bound or 0) > (before.bound or 0)
            size = unknown(node, Source.UNCOUNTED) if is_growing else before
        self._latest[key] = size
        return size
