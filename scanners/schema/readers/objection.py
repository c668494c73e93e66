"""Reads Objection's models."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from scanners.lanes.tree import Call, Class
from scanners.schema.readers.declarations import text_of
from scanners.schema.readers.defined import DefinedReader
from scanners.schema.readers.scripts import exported_name, given_by
from scanners.schema.tables import Column, Table


class ObjectionReader(DefinedReader):
    model_files = r"\btableName\b"

    def is_model(self, cls: Class) -> bool:
        bases = self.project.names.ancestor_names(cls) if cls.form == "class" else ()
        return "objection.Model" in bases

    def defines(self, call: Call) -> bool:
        return False

    def sql_name(self, table: Table) -> str:
        declared = self.project.names.member(table.model, "tableName") if table.model else None
        return text_of(given_by(getattr(declared, "value", declared))) or table.name

    def columns(self, table: Table) -> Iterator[Column]:
        yield Column("id", "id", is_primary=True)

    def receiver_of(self, call: Call) -> Table | None:
        """Models are often handed around in a registry, under their own names or those of their tables."""
        return self._by_either_name.get(exported_name(call.receiver))

    @cached_property
    def _by_either_name(self) -> dict[str, Table]:
        return {name: each for each in self.tables for name in (each.sql_name, each.name)}


READER = ObjectionReader
