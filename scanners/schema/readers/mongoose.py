"""Reads Mongoose's models."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.tree import Call, Collection, Field, Member, Node, Parameter
from scanners.schema.readers.declarations import is_true, text_of
from scanners.schema.readers.defined import DefinedReader
from scanners.schema.readers.scripts import decorator, entries, entry, exported_name, name_in, settled
from scanners.schema.tables import Column, Loading, Relation, Table


class MongooseReader(DefinedReader):
    definitions = r"""\bmodel(?:<[^(]*>)?\(\s*['"`](\w+)['"`]\s*,"""

    def defines(self, call: Call) -> bool:
        return call.name == "model"

    def made_by(self, node: Node) -> Table | None:
        if isinstance(node, Call) and node.name == "getModelForClass" and node.args:
            return self.named(getattr(node.args[0], "id", ""))
        if isinstance(node, Call) and node.name == "model" and node.args:
            name = name_in(node.args[0], self.project)
            return self.named(name) if name and len(node.args) > 1 else self.declared(name)
        return None

    def _schema(self, table: Table) -> Node | None:
        call = self.definition(table)
        return settled(call.args[1], self.project) if call and len(call.args) > 1 else None

    def _paths(self, table: Table) -> Iterator[tuple[str, Node]]:
        schema = self._schema(table)
        return entries(settled(schema.args[0], self.project) if isinstance(schema, Call) and schema.args else None)

    def columns(self, table: Table) -> Iterator[Column]:
        yield Column("_id", "_id", is_primary=True)
        yield from (Column(name, name) for name, value in self._paths(table) if not _referred(value))

    def relations(self, table: Table) -> Iterator[Relation]:
        for name, value in self._paths(table):
            if target := _referred(value):
                is_many = not entry(value, "ref") or isinstance(entry(value, "type"), Collection)
                key = None if is_many else Column(name, name)
                yield Relation(name, table, self.named(target), is_many, Loading.NEVER, key, node=value)

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        return (frozenset([name]) for name, value in self._paths(table) if is_true(entry(value, "unique")))

    def receiver_of(self, call: Call) -> Table | None:
        name = exported_name(call.receiver)
        return self.declared(name) if name[:1].isupper() else None

    def injected(self, declaration: Member | Parameter) -> Table | None:
        call = decorator(declaration, "InjectModel")
        given = call.args[0] if call and call.args else None
        name = getattr(given.owner, "id", "") if isinstance(given, Field) and given.name == "name" else ""
        name = name or name_in(given, self.project)
        return self.named(name) if name else None

    def hooks(self, table: Table) -> Node | None:
        schema = self._schema(table)
        calls = (each.parent for name in ("pre", "post") for each in (schema.module.mentions(name) if schema else ()))
        return next(
            (each for each in calls if isinstance(each, Call) and each.args and text_of(each.args[0]) == "save"), None
        )


def _referred(path: Node) -> str:
    """The model that a path, or each element of one, refers to."""
    element = path.items[0] if isinstance(path, Collection) and len(path.items) == 1 else None
    return text_of(entry(path, "ref") or entry(element, "ref"))


READER = MongooseReader
