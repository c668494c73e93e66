"""Reads Drizzle's tables and their relations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from scanners.index.patterns import steps_of
from scanners.lanes.tree import Assign, Call, Field, Name, Node
from scanners.schema.readers.declarations import text_of
from scanners.schema.readers.scripts import entries, exported_name, given_by, later_steps, option, settled
from scanners.schema.tables import Column, Loading, Reader, Relation, Table


class DrizzleReader(Reader):
    model_files = r"drizzle-orm/\w+-core"

    @cached_property
    def _by_call(self) -> dict[Call, Table]:
        return {}

    def made_by(self, node: Node) -> Table | None:
        """`const trips = pgTable("trips", {...})`, or the same through a schema or a creator of the project's."""
        if not (isinstance(node, Call) and node.name.lower().endswith("table") and len(node.args) > 1):
            return None
        if node not in self._by_call:
            steps = later_steps(node)
            assign = (steps[-1] if steps else node).parent
            is_drizzles = any(each.startswith("drizzle-orm") for each in node.module.import_names.values())
            if not (is_drizzles and isinstance(assign, Assign) and isinstance(assign.target, Name)):
                return None
            self._by_call[node] = Table(self, assign.target.id, None, node.module.path, node.line)
        return self._by_call[node]

    def _call(self, table: Table) -> Call | None:
        return next((call for call, each in self._by_call.items() if each is table), None)

    def _tables_in(self, paths: Iterable[str]) -> Iterator[Table]:
        modules = filter(None, map(self.project.index.module, paths))
        return filter(None, (self.made_by(each) for module in modules for each in module.nodes_of(module.main)))

    def _meant(self, node: Node | None) -> Table | None:
        return next(filter(None, map(self.made_by, steps_of(settled(node, self.project)))), None)

    def sql_name(self, table: Table) -> str:
        call = self._call(table)
        return (text_of(call.args[0]) if call else "") or table.name

    def _fields(self, table: Table) -> Iterator[tuple[str, dict[str, Call]]]:
        """Each column, with the calls that build it by name."""
        call = self._call(table)
        for name, value in entries(given_by(call.args[1]) if call else None):
            yield name, {each.name: each for each in steps_of(value)}

    def columns(self, table: Table) -> Iterator[Column]:
        for name, steps in self._fields(table):
            renamed = [text_of(each.args[0]) for each in list(steps.values())[-1:] if each.args]
            yield Column(name, "".join(renamed) or name, is_primary="primaryKey" in steps)

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        yield from (frozenset([name]) for name, steps in self._fields(table) if "unique" in steps)
        call = self._call(table)
        for each in (each for given in (call.args[2:] if call else ()) for each in given.find(Call)):
            if each.name == "primaryKey" or (
                each.name == "on" and getattr(each.receiver, "name", "").startswith("unique")
            ):
                yield frozenset(field.name for given in each.args for field in given.find(Field))

    def relations(self, table: Table) -> Iterator[Relation]:
        described = list(self._described(table))
        yield from described
        for name, steps in self._fields(table):
            column = table.columns[name]
            if (call := steps.get("references")) and call.args and all(each.key != column for each in described):
                target = self._meant(getattr(given_by(call.args[0]), "owner", None))
                yield Relation(name, table, target, False, Loading.NEVER, column, node=call)

    def _described(self, table: Table) -> Iterator[Relation]:
        for module in self.project.index.modules_with(table.name, self.lane, r"\brelations\("):
            calls = (each.parent for each in module.mentions("relations"))
            for call in (each for each in calls if isinstance(each, Call) and len(each.args) > 1):
                for name, link in entries(given_by(call.args[1])) if self._meant(call.args[0]) is table else ():
                    if isinstance(link, Call) and link.args:
                        fields = option(link, "fields")
                        key = (
                            table.columns.get(next((each.name for each in fields.find(Field)), "")) if fields else None
                        )
                        is_many = exported_name(link.callee) == "many"
                        yield Relation(name, table, self._meant(link.args[0]), is_many, Loading.NEVER, key, node=link)

    def receiver_of(self, call: Call) -> Table | None:
        """`db.query.trips.findMany()`, and `db.select()` on its way to `from`."""
        if call.name.startswith("select"):
            sources = (each.args[0] for each in later_steps(call)[:1] if each.name == "from" and each.args)
            return self._meant(next(sources, None))
        receiver = call.receiver
        if call.name in self.orm.methods and isinstance(receiver, Field) and exported_name(receiver.owner) == "query":
            return next((each for each in self.tables_naming(receiver.name) if each.name == receiver.name), None)
        return None


READER = DrizzleReader
