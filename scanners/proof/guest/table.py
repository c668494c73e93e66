"""The table behind the stubs: which rows a query gives, from a cursor on or until they have been dealt with."""

import re
from collections.abc import Callable
from typing import Any

from scanners.proof.guest.world import Index, world

_SELECT = re.compile(r"\s*(?:select|with)\s", re.IGNORECASE)
_LIMIT = re.compile(r"\blimit\s+(?:(\d+)|[$?%:])", re.IGNORECASE)
_INCLUSIVE = re.compile(r"[<>]=|\bbetween\b", re.IGNORECASE)
_READ_ONLY = re.compile(r"\b(?:log|logger|logging|sleep|commit|flush)\b", re.IGNORECASE)


def is_statement(value: object) -> bool:
    return type(value) is str and bool(_SELECT.match(value))


class Table:
    def begin(self) -> None:
        self._is_strict = world.paging == "strict"
        self._is_prepared = False
        self._cursor: Index = None
        self._query: set[tuple[str, str]] = set()  # The calls made before the first rows came.
        self._page: list[int] | None = None
        self._done: set[int] = set()

    def prepare(self, text: str, given: list[Any], index_of: Callable[[object], Index]) -> None:
        """Takes the limit, the cursor and the kind of bound from a query that is written in SQL."""
        groups = (list(each.values()) if type(each) is dict else each for each in given)
        values: list[Any] = [value for each in groups for value in (each if type(each) in (list, tuple) else [each])]
        numbers = [place for place, each in enumerate(values) if type(each) is int]
        if (limit := _LIMIT.search(text)) and (limit[1] or numbers):
            world.limit = int(limit[1]) if limit[1] else values.pop(numbers[-1])
        self._is_prepared, self._cursor = True, index_of(values)
        self._is_strict = world.paging == "strict" or not _INCLUSIVE.search(text)

    def called(self, name: str, arguments: str, rows: set[int]) -> None:
        """Any call but the query itself may deal with the rows that it names, or with all if it names none."""
        if self._page is None:
            self._query.add((name, arguments))
        elif (name, arguments) not in self._query and not _READ_ONLY.search(name):
            self._done.update(rows.intersection(self._page) or self._page)

    def written(self, row: Index) -> None:
        if row is not None:
            self._done.add(row)

    def read(self, members: list[int], cursor: Index) -> list[int]:
        """The rows of a query, and no more than its limit."""
        if world.paging == "pending":
            members = [row for row in range(world.n) if row not in self._done]
        elif world.paging:
            cursor = self._cursor if self._is_prepared else cursor
            first = -1 if cursor is None else cursor + self._is_strict
            members = [row for row in range(world.n) if world.keyed("", row) >= first]
        if world.limit is not None:
            members, world.page_size, world.limit = members[: world.limit], world.limit, None
        world.rows_read += len(members)
        self._page = members
        return members


table = Table()
