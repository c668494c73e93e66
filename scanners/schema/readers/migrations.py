"""Reads the tables of a project with no models from the SQL that creates them, in files of its own or in strings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scanners.index.patterns import all_found
from scanners.index.scope import is_migration
from scanners.lanes import SQL, lane_name
from scanners.schema.tables import Column, Loading, Reader, Relation, Table

_NAME = r"""(?:["`\[]?\w+["`\]]?\.)?["`\[]?(\w+)["`\]]?"""
_CREATE = rf"(?i:create\s+table\s+(?:if\s+not\s+exists\s+)?){_NAME}\s*\("
_KEY = re.compile(r"(?i)(?:constraint\s+\S+\s+)?(primary\s+key|unique|foreign\s+key|key|index|check)\b[^(]*\(([^)]*)")
_REFERENCE = re.compile(rf"(?i)\breferences\s+{_NAME}")


class Declaration(NamedTuple):
    """A column, or a constraint on some."""

    columns: tuple[str, ...]
    is_column: bool = True
    is_primary: bool = False
    is_unique: bool = False
    refers_to: str = ""


class MigrationReader(Reader):
    creations = _CREATE  # Source text that creates a table; group 1 is its name.

    @cached_property
    def _homes(self) -> dict[str, str]:
        """The last file that creates each table."""
        index = self.project.index
        listed = (each for each in index.snapshot.paths() if lane_name(each) == self.lane.name and is_migration(each))
        paths = sorted({*listed, *index.files.get(SQL, ()), *index.files.get(self.lane.name, ())})
        found = index.survey.ask(f"creates {self.creations}", paths, self._created_in)
        return {name: path for path, names in found.items() for name in names}

    def _created_in(self, source: bytes) -> list[str]:
        return [name for pattern in dict.fromkeys([_CREATE, self.creations]) for name in all_found(pattern, source)]

    def named(self, name: str, near: str = "") -> Table:
        name = name.rpartition(".")[2]
        if name not in self._by_name:
            path = self._homes.get(name, "")
            text, start = self._creation(name, path)
            self._by_name[name] = Table(self, name, None, path, text.count("\n", 0, start) + 1 if path else 0)
        return self._by_name[name]

    def _creation(self, name: str, path: str) -> tuple[str, int]:
        """The file's text, and where the table's declarations start."""
        text = (self.project.index.source(path) or b"").decode(errors="replace") if path else ""
        found = (each for pattern in (_CREATE, self.creations) for each in re.finditer(pattern, text))
        return text, next((each.end() for each in found if each[1] == name), 0)

    def all_tables(self) -> Iterator[Table]:
        return map(self.named, self._homes)

    def tables_near(self, table: Table) -> tuple[Table, ...]:
        return ()

    def declarations(self, table: Table) -> Iterator[Declaration]:
        text, start = self._creation(table.name, table.path)
        for item in _items(text, start) if text[start - 1 : start] == "(" else ():
            key, target, lower = _KEY.match(item), _REFERENCE.search(item), item.lower()
            names = re.findall(r"\w+", key[2]) if key else re.findall(r"\w+", item)[:1]
            is_primary = re.search(r"\bprimary\s+key", lower) is not None
            is_unique = re.search(r"\bunique\b", lower) is not None
            yield Declaration(tuple(names), key is None, is_primary, is_unique, target[1] if target else "")

    def columns(self, table: Table) -> Iterator[Column]:
        found = list(self.declarations(table))
        primary = {name for each in found if each.is_primary for name in each.columns}
        names = (name for each in found if each.is_column for name in each.columns)
        return (Column(name, name, is_primary=name in primary) for name in names)

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        return (frozenset(each.columns) for each in self.declarations(table) if each.is_unique and each.columns)

    def relations(self, table: Table) -> Iterator[Relation]:
        for each in self.declarations(table):
            if each.refers_to and len(each.columns) == 1:
                name = each.columns[0]
                yield Relation(name, table, self.named(each.refers_to), False, Loading.NEVER, table.columns.get(name))


def _items(text: str, start: int) -> Iterator[str]:
    """The parts between the commas of the bracket that opens before `start`."""
    depth, item = 0, ""
    for token in re.compile(r"--[^\n]*|'[^'\n]*'|[(),]|[^(),'-]+|.").finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth < 0 or (depth == 0 and token[0] == ","):
            yield item.strip()
            item = ""
        elif not token[0].startswith(("--", "'")):
            item += token[0]
        if depth < 0:
            return


READER = MigrationReader
