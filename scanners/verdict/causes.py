"""Keeps one row for each cause."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scanners.model import CLASSES, Place
from scanners.verdict.rows import Assessed
from scanners.verdict.status import STRENGTH

_OPEN = ("finding", "unconfirmed", "unreviewed")


def one_row_each(results: Iterable[tuple[object, Assessed]]) -> list[Assessed]:
    """Of the results that share a key, the strongest stands for all that are still open."""
    groups: dict[object, list[Assessed]] = {}
    for cause, result in results:
        groups.setdefault(cause, []).append(result)
    return _without_echoes([each for group in groups.values() for each in _folded(group)])


def _without_echoes(results: list[Assessed]) -> list[Assessed]:
    """`a.indexOf(x) - a.indexOf(y)` is two scans, but a reader needs to hear of it once."""
    first: dict[object, Assessed] = {}
    for each in results:
        row = each.row
        first.setdefault((row.path, row.line, row.defect, row.status, row.sizes or row.message), each)
    return list(first.values())


def _folded(group: list[Assessed]) -> list[Assessed]:
    first, *rest = sorted(group, key=lambda each: (-STRENGTH[each.row.status], CLASSES[each.row.defect].precedence))
    covered = [each for each in rest if each.row.status in _OPEN]
    return [_with_places_of(covered, first), *(each for each in rest if each.row.status not in _OPEN)]


def _with_places_of(covered: Sequence[Assessed], first: Assessed) -> Assessed:
    row = first.row
    cited = [each for each in row.related if each.role in ("loop", "operation")]
    known = {(each.path, each.line) for each in cited}
    lines = dict.fromkeys((each.row.path, each.row.line) for each in covered)
    others = (Place("operation", *each, "the same cause") for each in lines if each not in known)
    related = tuple(dict.fromkeys((*cited, *others, *row.related)))
    own = tuple(dict.fromkeys(lines for each in (first, *covered) for lines in each.own))
    return replace(first, row=replace(row, related=related), own=own)
