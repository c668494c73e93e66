"""Looks a handler up in the tables of routes and guards that frameworks keep apart from the code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from scanners.index.patterns import matches
from scanners.lanes.serving import Listed, Table
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Function
from scanners.resolve.facts import CodeFacts


class Tables:
    def __init__(self, project: CodeFacts) -> None:
        self._index = project.index
        self._lines: dict[tuple[str, Table], Sequence[Listed]] = {}

    def routing(self, handler: Function) -> Iterator[Listed]:
        for table in handler.home.lane.frameworks.route_tables:
            keys = set(table.keys(handler) if table.keys else ())
            yield from (each for each in (self._read(table, handler.home.lane) if keys else ()) if each.key in keys)

    def guarding(self, handler: Function, path: str | None, verbs: Sequence[str]) -> Iterator[Listed]:
        for table in handler.home.lane.frameworks.guard_tables:
            keys = list(table.keys(handler)) if table.keys else [] if path is None else [path, f"{path}/"]
            lines = (each for each in self._read(table, handler.home.lane) if set(each.verbs or verbs) >= set(verbs))
            fitting = (each for each in lines if any(fnmatchcase(key, each.key) for key in keys))
            yield from filter(None, [next(fitting, None)])

    def _read(self, table: Table, lane: Lane) -> Sequence[Listed]:
        if (lane.name, table) not in self._lines:
            paths = [each for each in self._index.files.get(lane.name, ()) if matches(table.path, each)]
            paths += [each for word in table.words for each in self._index.files_with(word, lane)]
            modules = filter(None, map(self._index.module, dict.fromkeys(paths)))
            self._lines[lane.name, table] = [each for module in modules for each in table.read(module)]
        return self._lines[lane.name, table]
