"""Counts the small tables, and takes the large ones from the database's statistics."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.sizes import mysql, postgresql, sqlite
from bot.sizes.catalog import Catalog, Listed
from scanners.measurements import Group, MeasuredTable, Measurements, rounded_up

SMALL_TABLE = 50_000  # Unless asked, no statement reads more rows than this.
_CATALOGS: dict[str, Catalog] = {
    "postgresql": postgresql,
    "postgres": postgresql,
    "postgis": postgresql,
    "mysql": mysql,
    "mysql2": mysql,
    "mariadb": mysql,
    "sqlite": sqlite,
    "sqlite3": sqlite,
}
_FORMS = "postgresql://USER@HOST/NAME, mysql://USER@HOST/NAME or sqlite:///FILE"
_NO_STATISTICS = f"over {SMALL_TABLE:,} rows and no fresh statistics: run ANALYZE, or pass --scan"
_NOT_READ = "no statistics, and this role could not read it"
_TOO_SLOW = "no statistics, and counting it ran out of time"


class CannotMeasure(Exception):
    """Its message never holds the URL."""


class _Unmeasured(Exception):
    """Its message is stored, so it is ours and never the server's."""


def measure(
    address: str, seconds: float, may_scan: bool = False, clock: Callable[[], float] = time.monotonic
) -> Measurements:
    deadline = clock() + seconds
    try:
        url = sa.make_url(address)
        catalog = _CATALOGS[url.get_backend_name()]
    except (ArgumentError, ValueError, KeyError):
        raise CannotMeasure(f"--database must be like {_FORMS}") from None
    engine = catalog.engine(url, math.ceil(seconds))
    try:
        with engine.connect() as connection:
            catalog.limit(connection, seconds)
            listed = list(catalog.tables(connection))
            connection.rollback()
            reader = _Reader(connection, catalog, lambda: deadline - clock(), may_scan)
            measured, unmeasured = reader.read(listed)
    except (DBAPIError, TypeError) as error:  # A driver refuses an unknown option of the URL with a TypeError.
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        raise CannotMeasure(f"the database cannot be read: {_without_password(cause, url)}") from None
    finally:
        engine.dispose()
    if not listed:
        raise CannotMeasure("the database shows this role no tables")
    known = [each for each in measured if each.name not in unmeasured]
    return Measurements(
        datetime.now(UTC).date(), catalog.NAME, tuple(_merged(known)), tuple(sorted(unmeasured.items()))
    )


def _without_password(text: str, url: sa.URL) -> str:
    # An unescaped `@` in a password makes its end look like the start of the host.
    for secret in filter(None, (url.password, (url.host or "").rpartition("@")[0])):
        text = text.replace(secret, "***")
    return text


class _Reader:
    def __init__(
        self, connection: sa.Connection, catalog: Catalog, time_left: Callable[[], float], may_scan: bool
    ) -> None:
        self._connection = connection
        self._catalog = catalog
        self._time_left = time_left
        self._may_scan = may_scan

    def read(self, tables: Sequence[Listed]) -> tuple[list[MeasuredTable], dict[str, str]]:
        measured, unmeasured = [], {}
        for table in sorted(tables, key=lambda each: each.rows or 0):  # If time runs out, the rest have estimates.
            try:
                rows, is_counted = self._rows(table)
            except _Unmeasured as reason:
                unmeasured[table.name] = str(reason)
            else:
                groups = (self._group(table, column, is_counted) for column in sorted(table.keys))
                measured.append(MeasuredTable(table.name, rows, tuple(filter(None, groups))))
        return measured, unmeasured

    def _rows(self, table: Listed) -> tuple[int, bool]:
        """The number of rows, and whether they were all read."""
        estimate = table.rows or 0
        if estimate > SMALL_TABLE and not self._may_scan:
            return estimate, False
        try:
            rows = self._ask(sa.select(sa.func.count()).select_from(_column(table, None, self._may_scan)))
        except _Unmeasured:
            if not estimate:
                raise
            return estimate, False
        if rows > SMALL_TABLE and not self._may_scan:
            raise _Unmeasured(_NO_STATISTICS)
        return rows, True

    def _group(self, table: Listed, column: str, may_read_all: bool) -> Group | None:
        group = table.groups.get(column)
        if may_read_all or group is None or group.bound == "at_least":
            key = _column(table, column, may_read_all).c[column]
            counts = sa.select(sa.func.count().label("members")).where(key.is_not(None)).group_by(key).subquery()
            try:
                largest = self._ask(sa.select(sa.func.max(counts.c.members)))
            except _Unmeasured:
                pass  # What the statistics say stands.
            else:
                floor = Group(column, max(largest, group.rows if group else 0), "at_least")
                group = Group(column, largest) if may_read_all else floor
        return group and replace(group, parent=table.keys[column])

    def _ask(self, query: sa.Select[Any]) -> int:
        """A statement gets its own transaction, and half of the time left, so that one table cannot use it up."""
        left = self._time_left()
        if left <= 0 or self._connection.invalidated:
            raise _Unmeasured(_TOO_SLOW)
        try:
            with self._connection.begin():
                self._catalog.limit(self._connection, left / 2)
                return int(self._connection.scalar(query) or 0)
        except DBAPIError:
            raise _Unmeasured(_TOO_SLOW if self._time_left() <= left / 2 else _NOT_READ) from None


def _column(table: Listed, name: str | None, is_whole: bool) -> sa.Subquery:
    """One column, or none, of all the table's rows or of its first ones."""
    source = sa.table(sa.quoted_name(table.name, True), schema=table.schema and sa.quoted_name(table.schema, True))
    selected: sa.ColumnElement[object] = (
        sa.column(sa.quoted_name(name, True)) if name else sa.literal_column("1").label("one")
    )
    return sa.select(selected).select_from(source).limit(None if is_whole else SMALL_TABLE + 1).subquery()


def _merged(tables: Sequence[MeasuredTable]) -> Iterator[MeasuredTable]:
    """Rounded, and one for each name. With a schema for each tenant, the largest tenant counts."""
    for name, alike in groupby(sorted(tables, key=lambda each: each.name), key=lambda each: each.name):
        copies = list(alike)
        groups = sorted((each for copy in copies for each in copy.groups), key=lambda each: (each.column, each.rows))
        largest = {each.column: replace(each, rows=rounded_up(each.rows)) for each in groups}
        yield MeasuredTable(name, rounded_up(max(each.rows for each in copies)), tuple(largest.values()))
