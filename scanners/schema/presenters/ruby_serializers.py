"""Rows turned into JSON in Ruby: by `as_json`, Active Model's serializers, Blueprinter, Alba or Grape's entities."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Class, Constant, Field, Function, Name, Node
from scanners.schema.presenters.reading import Reading, unsure
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.values import Frame, Holder, Instance, Stored, Values, only
from scanners.schema.readers.active_record import paths_in
from scanners.schema.readers.declarations import text_of

_SERIALIZER = r"^(ActiveModel\.Serializer|Blueprinter\.Base|Alba\.(Resource|Serializer)|Grape\.Entity)$"
_ATTRIBUTES = ("attributes", "attribute", "fields", "field", "expose")
_ASSOCIATIONS = ("has_many", "has_one", "belongs_to", "association", "many", "one")
_CHOICES = ("each_serializer", "serializer", "blueprint", "resource", "using", "with")
_STARTS = ("render", "render_as_hash", "render_as_json", "represent")
_DUMPS = ("as_json", "to_json")


class Serializers(Reading):
    def describes_rows(self, cls: Class) -> bool:
        return self.descends(cls, _SERIALIZER)

    def _class(self, node: Node | None) -> Class | None:
        found = self.project.names.symbol(node) if isinstance(node, Name | Field) else None
        return found if isinstance(found, Class) and self.describes_rows(found) else None

    def _chosen(self, call: Call) -> Class | None:
        named = call.callee if call.form == "new" else call.receiver if call.name in _STARTS else None
        return next(filter(None, map(self._class, (*map(call.keyword, _CHOICES), named))), None)

    def inputs(self, call: Call) -> Sequence[Node]:
        if call.name == "render" and (given := call.keyword("json")):
            return [given]
        if call.name in _DUMPS and call.receiver:
            return [call.receiver]
        return call.args[:1] if call.args and not text_of(call.args[0]) and self._chosen(call) else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        given = self.inputs(call)[0]
        values = self.evaluation.value(given, frame)
        held = (each.values for holder in only(Holder, values) if holder.is_map for each in holder.entries)
        for rows in (values, *held):
            yield from self._over(rows, call, frame.function, lambda row: self._dumped(row, call))

    def _over(
        self, values: Values, place: Node, runner: Node, body: Callable[[Values], Iterable[Statement]]
    ) -> Iterator[Statement]:
        rows = tuple(each for each in only(Stored, values) if each.is_many)
        yield from body(tuple(each for each in only(Stored, values) if each.form is Form.ROW))
        yield from self.each(rows, Repetition(place, rows, runner), body) if rows else ()

    def _default(self, rows: Values, near: Node) -> Class | None:
        tables = (each.table for each in only(Stored, rows) if each.table)
        found = (self.project.names.global_name(near.module, f"{each.name}Serializer") for each in tables)
        return next((each for each in found if isinstance(each, Class) and self.describes_rows(each)), None)

    def _dumped(self, row: Values, call: Call) -> Iterator[Statement]:
        serializer = self._chosen(call) or (None if call.name in _DUMPS else self._default(row, call))
        if serializer:
            yield from (each.through(call) for each in self._shown(serializer, (), row))
            return
        for one in only(Stored, row):
            own = self.project.names.member(one.table.model, "as_json") if one.table and one.table.model else None
            # A call on a single row runs the model's method like any other.
            if isinstance(own, Function) and (one.made is call or call.name != "as_json"):
                yield from self.run(own, (one,), (), call)[1]
        for option in filter(None, map(call.keyword, ("include", "methods"))):
            for path in paths_in(option):
                values, issued = self.read(row, path[:1], option)
                yield from (*issued, *self.statements.going_through(values, option))

    def _shown(self, cls: Class, around: tuple[Class, ...], row: Values) -> Iterator[Statement]:
        this: Values = (Instance(cls, cls, preset=(("object", row),)),)
        for field, name in self._fields(cls) if only(Stored, row) and cls not in around else ():
            own, block = self.project.names.member(cls, text_of(name)), field.args[-1]
            if isinstance(block, Function) and field.name != "expose":
                values, issued = self.run(block, this, [row], name)
            elif isinstance(own, Function):
                values, issued = self.run(own, this, [row], name)
            else:
                values, issued = self.read(row, [text_of(name)], name)
            if nested := self._chosen(field) or (field.name in _ASSOCIATIONS and self._default(values, field)):
                issued += self._over(values, name, cls, partial(self._shown, nested, (*around, cls)))
            elif field.name in _ASSOCIATIONS:
                issued += self.statements.going_through(values, name)
            yield from unsure(issued, any(map(field.keyword, ("if", "unless"))))

    def _fields(self, cls: Class) -> Iterator[tuple[Call, Constant]]:
        for owner in self.project.names.lineage(cls):
            calls = (*owner.decorators, *(mark for each in owner.members for mark in each.decorators))
            for call in (each for each in calls if isinstance(each, Call) and each.name in _ATTRIBUTES + _ASSOCIATIONS):
                yield from ((call, each) for each in call.args if isinstance(each, Constant))


PRESENTER = Serializers
