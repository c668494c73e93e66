"""Reads GORM's models. It never loads a relation unasked, so only their columns matter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from inflection import tableize

from scanners.lanes.tree import Assign, Call, Class, Node
from scanners.schema.readers.declarations import members_of, snake_case
from scanners.schema.tables import Column, Reader, Table


class GormReader(Reader):
    model_files = r'\bgorm(\.Model\b|:")'

    def is_model(self, cls: Class) -> bool:
        has_tags = b'gorm:"' in cls.home.source[cls.start : cls.end]
        return cls.form == "class" and (has_tags or any(each.name == "gorm.Model" for each in cls.bases))

    def tables_near(self, table: Table) -> Iterable[Table]:
        return ()

    def sql_name(self, table: Table) -> str:
        return tableize(table.name)

    def columns(self, table: Table) -> Iterator[Column]:
        yield Column("id", "id", is_primary=True)
        yield from (Column(each.name, snake_case(each.name)) for each in members_of(table.model, self.project))

    def shown_by(self, call: Call) -> Table | None:
        """By the type of what the call fills, or is given."""
        filled = call.parent.target if isinstance(call.parent, Assign) and call.parent.value is call else None
        return next(filter(None, map(self._of_value, filter(None, (filled, *call.args[:1])))), None)

    def _of_value(self, node: Node) -> Table | None:
        found = self.project.types.declared(node)
        if found.cls is None and found.ref and found.ref.args:
            found = self.project.types.resolve(found.ref.args[-1], node.module)
        return (self.of_class(found.cls) or self.named(found.cls.name)) if found.cls else None


READER = GormReader
