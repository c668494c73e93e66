"""Reads the tables that Knex's migrations create."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.tree import Call, Function, Name
from scanners.schema.readers.declarations import text_of, texts_of
from scanners.schema.readers.migrations import Declaration, MigrationReader
from scanners.schema.readers.scripts import later_steps, name_in
from scanners.schema.tables import Table

_CONSTRAINTS = ("primary", "unique", "foreign", "index")
_OWN_STEPS = ("where", "whereIn", "insert", "into")  # With any other, only a table that is declared is believed.


class KnexReader(MigrationReader):
    creations = r"""\.createTable(?:IfNotExists)?\(\s*['"`](\w+)"""

    def declarations(self, table: Table) -> Iterator[Declaration]:
        yield from super().declarations(table)
        module = self.project.index.module(table.path) if table.path else None
        names = ("createTable", "createTableIfNotExists") if module else ()
        for call in (each.parent for name in names if module for each in module.mentions(name)):
            if isinstance(call, Call) and call.args and text_of(call.args[0]) == table.name:
                yield from self.built(call)

    def built(self, creation: Call) -> Iterator[Declaration]:
        body = creation.args[-1]
        calls = body.find(Call) if isinstance(body, Function) else ()
        for call in (each for each in calls if isinstance(each.receiver, Name)):
            steps = {each.name: each for each in (call, *later_steps(call))}
            is_serial = call.name.lower().endswith("increments")
            names = texts_of(next(iter(call.args), None)) or ["id"] * is_serial
            named = (
                text_of(each.args[0]) for key in ("inTable", "references") if (each := steps.get(key)) and each.args
            )
            target = next(named, "").partition(".")[0]
            is_primary = is_serial or "primary" in steps
            yield Declaration(tuple(names), call.name not in _CONSTRAINTS, is_primary, "unique" in steps, target)

    def receiver_of(self, call: Call) -> Table | None:
        """`db("trips").where(...)` and `db.select().from("trips")`, whatever `db` is."""
        if call.name not in self.orm.methods:
            return None
        steps = [call, *later_steps(call)]
        opening = call.receiver
        is_opening = isinstance(opening, Call) and len(opening.args) == 1 and opening.name not in self.lane.methods
        naming = [opening] if isinstance(opening, Call) and is_opening else []
        naming += [each for each in steps if each.name in ("from", "into", "table") and each.args and len(steps) > 1]
        name = next(filter(None, (name_in(each.args[0], self.project) for each in naming)), "")
        names = {each.name for each in steps}
        if name:
            return self.named(name) if name in self._homes or not names.isdisjoint(_OWN_STEPS) else None
        return self.named("") if naming and not names.isdisjoint(_OWN_STEPS) else None  # A table that the code picks.


READER = KnexReader
