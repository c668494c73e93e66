"""Keeps one shown row for each cause."""

from collections.abc import Iterable
from dataclasses import replace

from scanners.model import CLASSES, SHOWN
from scanners.verdict.rows import Assessed
from scanners.verdict.status import STRENGTH


def one_row_each(results: Iterable[tuple[object, Assessed]]) -> list[Assessed]:
    """One result per candidate, but only one shown row for those that share a key."""
    groups: dict[object, list[Assessed]] = {}
    for cause, result in results:
        groups.setdefault(cause, []).append(result)
    return _without_echoes([each for group in groups.values() for each in _one_shown(group)])


def _without_echoes(results: list[Assessed]) -> list[Assessed]:
    """`a.indexOf(x) - a.indexOf(y)` is two scans, but a reader needs to hear of it once."""
    first: dict[object, Assessed] = {}
    for each in results:
        row = each.row
        first.setdefault((row.path, row.line, row.defect, row.status, row.sizes or row.message), each)
    return list(first.values())


def _one_shown(group: list[Assessed]) -> list[Assessed]:
    first, *rest = sorted(group, key=lambda each: (-STRENGTH[each.row.status], CLASSES[each.row.defect].precedence))
    reason = f"the same cause as the {first.row.defect} row at line {first.row.line}"
    covered = (
        replace(each, row=replace(each.row, status="hardening", reason=reason, target=None))
        if first.row.status in SHOWN and each.row.status in (*SHOWN, "unreviewed")
        else each
        for each in rest
    )
    return [first, *covered]
