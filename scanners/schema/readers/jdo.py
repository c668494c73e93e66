"""Reads JDO's persistent classes. Fetch groups decide what is loaded, and those are not read."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.tree import Class
from scanners.schema.readers.declarations import members_of
from scanners.schema.readers.jpa import JpaReader, annotation
from scanners.schema.tables import Column, Loading, Relation, Table


class JdoReader(JpaReader):
    model_files = r"@PersistenceCapable\b"

    def is_model(self, cls: Class) -> bool:
        return annotation(cls, "PersistenceCapable") is not None

    def columns(self, table: Table) -> Iterator[Column]:
        return (each for each in super().columns(table) if each.name not in table.declared)

    def relations(self, table: Table) -> Iterator[Relation]:
        for member in members_of(table.model, self.project):
            stored = annotation(member, "Persistent")
            if stored and member.type and (target := self.target(member, stored)):
                back = self.option(member, stored, "mappedBy")
                yield Relation(
                    member.name, table, target, bool(member.type.args), Loading.EAGER, reverse=back, node=member
                )


READER = JdoReader
