"""What a syntax error outside any function cost."""

import re
from collections.abc import Iterator

from scanners.lanes.module import Module
from scanners.model import Unread

_LINES_OF_ONE_FUNCTION = (
    80  # The parser cannot tell how many functions it lost, so more lines than this count as several.
)


def damage_between_units(module: Module, loops: re.Pattern[bytes]) -> list[Unread]:
    """The errors that may have cost a loop: each that cost more than a function, or else the first."""
    found = []
    for start, end in module.damage:
        if lost := [part for part in _outside_units(module, start, end) if loops.search(module.source, *part)]:
            first, last = module.line_at(lost[0][0]), module.line_at(lost[-1][1] - 1)
            fails = sum(module.source.count(b"\n", *part) for part in lost) > _LINES_OF_ONE_FUNCTION
            reason = f"a syntax error cost lines {first} to {last}" if fails else f"syntax error at line {first}"
            found.append(Unread(module.path, reason, fails, first, last))
    return [each for each in found if each.fails] or found[:1]


def _outside_units(module: Module, start: int, end: int) -> Iterator[tuple[int, int]]:
    if around := module.unit_at(start):
        start = around.end
    for unit in module.units_in(start, end):
        yield from [(start, unit.start)] if start < unit.start else ()
        start = max(start, unit.end)
    yield from [(start, end)] if start < end else ()
