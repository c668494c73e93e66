"""The project's ORMs, and the tables that they declare."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from scanners.lanes.tables import Lane
from scanners.lanes.tree import Class
from scanners.resolve.facts import CodeFacts
from scanners.schema.tables import Reader, Table


class Catalogue:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._readers: dict[str, list[Reader]] = {}

    def readers(self, lane: Lane) -> Sequence[Reader]:
        """One for each ORM or driver that the lane's code uses."""
        if lane.name not in self._readers:
            orms = [each.orm for each in lane.active if each.orm]
            kinds = [
                import_module(f"scanners.schema.readers.{orm.reader}").READER if orm.reader else Reader for orm in orms
            ]
            self._readers[lane.name] = [kind(self._project, orm, lane) for kind, orm in zip(kinds, orms, strict=True)]
        return self._readers[lane.name]

    def of_class(self, cls: Class) -> Table | None:
        return next(filter(None, (each.of_class(cls) for each in self.readers(cls.home.lane))), None)

    def tables(self, lane: Lane) -> Sequence[Table]:
        """Every declared table, which takes parsing every file of models."""
        return [table for reader in self.readers(lane) for table in reader.tables]
