"""Keeps one list or one line from giving a crowd of rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scanners.model import SHOWN, Place, Row
from scanners.verdict.reasons import Cause

_MOST_APART = 3


def without_crowds(rows: Sequence[Row]) -> list[Row]:
    """The first of a crowd stands for it. This follows the comparison with the base, so a new row is never hidden."""
    by_list = _folded(rows, [row.crowd for row in rows], _MOST_APART, "The same list repeats more statements at")
    lines = [row.crowd and (row.path, row.line, row.defect) for row in by_list]
    return _folded(by_list, lines, 1, "The same line is repeated for the lists at")


def _folded(rows: Sequence[Row], keys: Sequence[object], most: int, words: str) -> list[Row]:
    crowds: dict[object, list[int]] = defaultdict(list)
    for position, (row, key) in enumerate(zip(rows, keys, strict=True)):
        if key and row.status in SHOWN:
            crowds[key, row.new].append(position)
    result = list(rows)
    for first, *rest in (each for each in crowds.values() if len(each) > most):
        lead, role = rows[first], "operation" if most > 1 else "loop"
        result[first] = _standing_for(lead, [_place(rows[each], role) for each in rest], words)
        reason = f"the row at {lead.path}:{lead.line} stands for it"
        for each in rest:
            result[each] = replace(rows[each], status="hardening", cause=Cause.SAME_CAUSE.value, reason=reason)
    return result


def _place(row: Row, role: str) -> Place:
    return next((each for each in row.related if each.role == role), Place("operation", row.path, row.line))


def _standing_for(lead: Row, places: Sequence[Place], words: str) -> Row:
    cited = [each for each in lead.related if each.role in ("loop", "operation")]
    known = {(each.path, each.line) for each in cited}
    others = list(dict.fromkeys(each for each in places if (each.path, each.line) not in known))
    named = ", ".join(f"{each.path.rpartition('/')[2]}:{each.line}" for each in others[:_MOST_APART])
    more = f" and {len(others) - _MOST_APART} more places" * (len(others) > _MOST_APART)
    message = f"{lead.message} {words} {named}{more}." if others else lead.message
    return replace(lead, message=message, related=tuple(dict.fromkeys((*cited, *others, *lead.related))))
