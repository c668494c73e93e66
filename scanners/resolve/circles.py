"""The strongly connected parts of a graph that is explored only as far as the questions lead."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Point = TypeVar("Point", bound=Hashable)


class Circles(Generic[Point]):
    def __init__(self, onward: Callable[[Point], Iterable[Point]]) -> None:
        self._onward = onward
        self._circles: dict[Point, Sequence[Point]] = {}

    def through(self, start: Point) -> Sequence[Point]:
        """All that `start` leads to and that leads back to it; nothing if it lies on no circle."""
        if start not in self._circles:
            self._explore(start)
        return self._circles[start]

    def _explore(self, start: Point) -> None:
        """Gabow's path-based search, with no recursion."""
        unsettled = {start: 0}  # By the order of meeting.
        firsts = [0]  # Where each part begins that may still merge with an earlier one.
        returned_to = set()
        path = [(start, iter(self._onward(start)))]
        while path:
            point, rest = path[-1]
            following = next((each for each in rest if each not in self._circles), None)
            if following is None:
                path.pop()
                if firsts[-1] == unsettled[point]:
                    members = [unsettled.popitem()[0] for _ in range(len(unsettled) - firsts.pop())]
                    self._circles.update(dict.fromkeys(members, members if point in returned_to else ()))
            elif following in unsettled:
                returned_to.add(following)
                while firsts[-1] > unsettled[following]:
                    firsts.pop()
            else:
                firsts.append(unsettled.setdefault(following, len(unsettled)))
                path.append((following, iter(self._onward(following))))
