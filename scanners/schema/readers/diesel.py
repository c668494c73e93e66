"""Tells which of Diesel's tables a query starts from. Their columns are those of the SQL migrations."""

from __future__ import annotations

from inflection import tableize

from scanners.lanes.tree import Call, Field, Name, Node
from scanners.schema.readers.migrations import MigrationReader
from scanners.schema.tables import Table


class DieselReader(MigrationReader):
    def receiver_of(self, call: Call) -> Table | None:
        if call.name == "belonging_to" and isinstance(call.receiver, Name):
            return self.named(tableize(call.receiver.id))
        return self._spelled(call.receiver) if call.name in self.orm.methods else None

    def shown_by(self, call: Call) -> Table | None:
        given = next(iter(call.args), None)
        while isinstance(given, Call):
            given = given.receiver
        return self._spelled(given)

    def _spelled(self, node: Node | None) -> Table | None:
        """`orders::table`, or `orders` from a `dsl` module."""
        if isinstance(node, Field) and node.name == "table":
            name = getattr(node.owner, "id", "") or getattr(node.owner, "name", "")
            is_local = isinstance(node.owner, Name) and node.owner.variable and not node.owner.variable.is_top_level
            return self.named(name) if name and not is_local else None
        if isinstance(node, Name) and f"{node.id}::dsl".encode() in node.module.source:
            definitions = node.variable.definitions if node.variable else ()
            return self.named(node.id) if all(each.source == "import" for each in definitions) else None
        return None


READER = DieselReader
