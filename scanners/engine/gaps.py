"""What a check could not read, and whether the change may pass without it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse

from scanners.engine.touch import Sides
from scanners.index.files import Index
from scanners.model import SHOWN, Row, Unread
from scanners.snapshot import Missing, Unreadable
from scanners.verdict.rows import Lines


def unread_in_change(unread: Iterable[Unread], sides: Sides, head: Index, base: Index) -> list[Unread]:
    """Only what the change touched can fail it. Unchanged files that a clone lacks may hold callers, so are named."""

    def is_changed(each: Unread) -> bool:
        if each.line:
            return sides.head.first_in(Lines(each.path, each.line, each.end_line)) is not None
        with suppress(Unreadable, KeyError):
            return head.snapshot.digest(each.path) != base.snapshot.digest(sides.old_paths[each.path])
        return True

    own = [replace(each, fails=each.fails and is_changed(each)) for each in unread if each.path in sides.head.ranges]
    others = (Unread(path, reason, fails=False) for path, reason in _missing(head) if path not in sides.head.ranges)
    return [*own, *others]


def without_guesses(rows: Sequence[Row], sides: Sides, base: Index) -> tuple[list[Row], list[Unread]]:
    """Where the base's side of a changed file is missing, a row that seems new may be an old one."""
    missing = [
        Unread(path, f"its base version was not read, so old findings cannot be told from new: {reason}")
        for path, reason in _missing(base)
        if path in sides.base.ranges
    ]
    if not (missing and any(map(_seems_new, rows))):
        return list(rows), []
    reason = "the base may have this too"
    unknown = (
        replace(row, status="unreviewed", new=None, edited=True, reason=reason) for row in filter(_seems_new, rows)
    )
    return [*filterfalse(_seems_new, rows), *unknown], missing


def _seems_new(row: Row) -> bool:
    return bool(row.new) and row.status in SHOWN


def _missing(index: Index) -> Iterator[tuple[str, str]]:
    return ((path, str(error)) for path, error in sorted(index.errors.items()) if isinstance(error, Missing))
