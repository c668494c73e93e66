"""Reads Prisma's schema files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from scanners.lanes.orm import Form, Method, Role
from scanners.lanes.tree import Call, Collection, Pair
from scanners.schema.readers.scripts import exported_name
from scanners.schema.tables import Column, Loading, Reader, Relation, Table

_MODEL = re.compile(r"^[ \t]*(?:model|view)[ \t]+(\w+)[ \t]*\{(.*?)^[ \t]*\}", re.M | re.S)
_FIELD = re.compile(r"^[ \t]*(\w+)[ \t]+(\w+)(\[\])?([^\n]*)", re.M)
_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*')
_MAPPED = r'@map\(\s*(?:name:\s*)?"([^"]+)"'
_KEY = re.compile(r"@@(?:id|unique)\([^\[\n]*\[([^\]]*)")
_FOREIGN_KEY = re.compile(r"\bfields:\s*\[\s*(\w+)")
_LINK = re.compile(r'@relation\([^)]*?"([^"]+)"')
_OWN_METHODS = re.compile(r"Many|Unique|First")  # Names that other libraries do not give their methods.
_ARGUMENTS = frozenset(["where", "data", "select", "include"])


class _Field(NamedTuple):
    name: str
    type: str
    is_list: bool
    attributes: str


def _found(pattern: str | re.Pattern[str], text: str) -> str:
    match = re.search(pattern, text)
    return match[1] if match else ""


class PrismaReader(Reader):
    @cached_property
    def _bodies(self) -> dict[Table, str]:
        found = {}
        for path in (each for each in self.project.index.snapshot.paths() if each.endswith(".prisma")):
            text = _COMMENT.sub(lambda match: match[1] or "", self.project.index.layout.text(path))
            line, counted = 1, 0
            for model in _MODEL.finditer(text):
                line, counted = line + text.count("\n", counted, model.start()), model.start()
                found[Table(self, model[1], None, path, line)] = model[2]
        return found

    @cached_property
    def _models(self) -> dict[str, Table]:
        """By the client's spelling. Of several schemas, the first counts."""
        return {_on_client(each.name): each for each in reversed(self._bodies)}

    def _fields(self, table: Table) -> Iterator[_Field]:
        found = _FIELD.findall(self._bodies.get(table, ""))
        return (_Field(name, kind, bool(listed), rest) for name, kind, listed, rest in found)

    def all_tables(self) -> Iterator[Table]:
        return iter(self._bodies)

    def tables_naming(self, word: str) -> Iterator[Table]:
        return (table for table, body in self._bodies.items() if word in body or word == table.name)

    def named(self, name: str, near: str = "") -> Table:
        return self._models.get(_on_client(name)) or super().named(name)

    def sql_name(self, table: Table) -> str:
        return _found(f"@{_MAPPED}", self._bodies.get(table, "")) or table.name

    def columns(self, table: Table) -> Iterator[Column]:
        for name, kind, _, attributes in self._fields(table):
            if not self._target(kind):
                yield Column(name, _found(_MAPPED, attributes) or name, is_primary="@id" in attributes)

    def _target(self, kind: str) -> Table | None:
        table = self._models.get(_on_client(kind))
        return table if table and table.name == kind else None

    def relations(self, table: Table) -> Iterator[Relation]:
        for field in self._fields(table):
            if target := self._target(field.type):
                link = _found(_LINK, field.attributes)
                others = (each for each in self._fields(target) if each.type == table.name and each != field)
                back = next((each for each in others if _found(_LINK, each.attributes) == link), None)
                is_paired = field.is_list and back is not None and back.is_list
                yield Relation(
                    field.name,
                    table,
                    target,
                    field.is_list,
                    Loading.NEVER,
                    key=table.columns.get(_found(_FOREIGN_KEY, field.attributes)),
                    reverse=back.name if back else "",
                    through=f"_{link or 'To'.join(sorted([table.name, target.name]))}" if is_paired else "",
                )

    def unique_keys(self, table: Table) -> Iterable[frozenset[str]]:
        yield from (frozenset([each.name]) for each in self._fields(table) if "@unique" in each.attributes)
        for listed in _KEY.findall(self._bodies.get(table, "")):
            yield frozenset(each.partition("(")[0].strip() for each in listed.split(","))

    def on_handle(self, name: str) -> Table | None:
        if self._models or name.startswith(("$", "_")):
            return self._models.get(name)
        return self.named(name[:1].upper() + name[1:])

    def receiver_of(self, call: Call) -> Table | None:
        """A client is often wrapped or extended, so `.trip.update({where})` is enough if there is such a model."""
        if call.name not in self.orm.methods:
            return None
        given = call.args[0].items if call.args and isinstance(call.args[0], Collection) else ()
        has_options = any(isinstance(each, Pair) and each.name in _ARGUMENTS for each in given)
        is_prismas = has_options or _OWN_METHODS.search(call.name) or (call.name == "count" and not call.args)
        return self._models.get(exported_name(call.receiver)) if is_prismas else None

    def accessor(self, table: Table, name: str) -> tuple[Relation, Method] | None:
        """A fluent relation joins the statement that it follows: `findUnique(...).trips()`."""
        relation = table.declared.get(name)
        if relation is None:
            return None
        return relation, Method(Form.ROWS if relation.is_many else Form.ROW, args=(Role.OPTIONS,))


def _on_client(model: str) -> str:
    return model[:1].lower() + model[1:]


READER = PrismaReader
