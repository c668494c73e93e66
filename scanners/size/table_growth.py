"""How a table grows: who adds its rows, and how many at a time."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from scanners.lanes.serving import Access
from scanners.lanes.tree import Node
from scanners.resolve.flow import loops_around, runner
from scanners.schema.inserts import Insert, Inserts
from scanners.schema.tables import Table
from scanners.size.evidence import Origin, Size, Source

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts

_IMPORTED = (Source.RECORDS, Source.PAGES, Source.LISTING, Source.REPLY, Source.SAVED, Source.UPLOAD)


class Pace(IntEnum):
    SEEDED = 0  # Only migrations and seeds add rows, as many as they list.
    BY_STAFF = 1
    MOSTLY_SEEDED = 2  # Seeds add rows, and no other code was seen to, though some may.
    AS_A_SET = 3  # A request adds several, from a list that it was sent.
    ONE_BY_ONE = 4
    SEVERAL = 5  # A loop adds them, whose length is not known.
    UNSEEN = 6  # Nothing was seen to add any.
    IN_BULK = 7  # An import, a sync or a job.


class Growth(NamedTuple):
    pace: Pace
    place: Node | None = None


class TableGrowth:
    """Of one table."""

    def __init__(self, table: Table, project: SizeFacts) -> None:
        self._project = project
        self._inserts = Inserts(table, project)

    @cached_property
    def growth(self) -> Growth:
        seen: list[Growth] = []
        for insert in self._inserts.in_production:
            seen.append(Growth(self._pace(insert), insert.site))
            if seen[-1].pace is Pace.IN_BULK:
                return seen[-1]
        if not all(each.pace is Pace.ONE_BY_ONE and self._is_by_staff(each.place) for each in seen):
            return max(seen, key=lambda each: each.pace)
        return self._without_users(seen)

    def _without_users(self, by_staff: list[Growth]) -> Growth:
        inserts = self._inserts
        seeds = inserts.in_set_up
        is_listed = all(size.origin <= Origin.CAPPED for each in seeds for size in self._counts(each))
        if is_listed and (by_staff or seeds or inserts.is_registered_for_staff) and inserts.is_complete:
            if by_staff or inserts.is_registered_for_staff:
                return Growth(Pace.BY_STAFF, by_staff[0].place if by_staff else None)
            return Growth(Pace.SEEDED, seeds[0].site)
        if by_staff:
            return by_staff[0]
        if seeds and is_listed:
            return Growth(Pace.MOSTLY_SEEDED, seeds[0].site)
        return Growth(Pace.ONE_BY_ONE, inserts.form) if inserts.form else Growth(Pace.UNSEEN)

    def _pace(self, insert: Insert) -> Pace:
        counts = [*self._counts(insert), self._project.unweighed.runs(insert.site)]
        if any(each.source in _IMPORTED for each in counts):
            return Pace.IN_BULK
        own = [each for each in counts[:-1] if each.origin > Origin.CAPPED]
        if not own and not counts[-1].is_open:
            return Pace.ONE_BY_ONE
        reach = self._project.reach.of(runner(insert.site))
        if reach is not None and reach.entry.side == "job":
            return Pace.IN_BULK
        if own and all(each.is_sent or each.origin is Origin.PER_ELEMENT for each in own):
            return Pace.AS_A_SET
        return Pace.SEVERAL if own else Pace.ONE_BY_ONE

    def _counts(self, insert: Insert) -> Iterator[Size]:
        """What multiplies the rows that one run of its function adds."""
        sizes = self._project.unweighed
        yield from map(sizes.rounds, loops_around(insert.site))
        yield from [sizes.of(insert.rows)] if insert.rows else ()

    def _is_by_staff(self, site: Node | None) -> bool:
        reach = self._project.reach.of(runner(site)) if site else None
        return reach is not None and not reach.guessed and reach.entry.access is Access.ADMIN
