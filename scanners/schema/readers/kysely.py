"""Reads the tables that Kysely's migrations create."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.tree import Call
from scanners.schema.readers.declarations import text_of, texts_of
from scanners.schema.readers.knex import KnexReader
from scanners.schema.readers.migrations import Declaration
from scanners.schema.readers.scripts import later_steps, name_in
from scanners.schema.tables import Table

_OPENINGS = ("selectFrom", "insertInto", "replaceInto", "mergeInto", "updateTable", "deleteFrom")


class KyselyReader(KnexReader):
    def built(self, creation: Call) -> Iterator[Declaration]:
        for call in (each for each in later_steps(creation) if len(each.args) > 1):
            if call.name == "addColumn":
                steps = {each.name: each for each in call.args[-1].find(Call)}
                target = text_of(steps["references"].args[0]).partition(".")[0] if "references" in steps else ""
                yield Declaration((text_of(call.args[0]),), True, "primaryKey" in steps, "unique" in steps, target)
            else:
                target = text_of(next(iter(call.args[2:]), None))
                is_primary, is_unique = ("Primary" in call.name), ("Unique" in call.name)
                yield Declaration(tuple(texts_of(call.args[1])), False, is_primary, is_unique, target)

    def receiver_of(self, call: Call) -> Table | None:
        name = name_in(call.args[0], self.project) if call.name in _OPENINGS and call.args else ""
        return self.named(name) if name else None


READER = KyselyReader
