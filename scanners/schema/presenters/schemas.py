"""Response models that read a row's attributes: pydantic's, as FastAPI and Django Ninja use them, and marshmallow's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scanners.lanes.module import Module
from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Class, Field, Function, Member, Name, Node, TypeRef
from scanners.schema.presenters.reading import Reading, has_rows, listed_names, unsure
from scanners.schema.queries.effects import Entered, Repetition, Statement
from scanners.schema.queries.values import OPAQUE, Frame, Holder, Instance, Stored, Values, only
from scanners.schema.readers.declarations import argument, is_true, members_of, text_of

_SCHEMA = r"^pydantic\b.*Model$|^sqlmodel\.SQLModel$|^(ninja|ma|\w*marshmallow\w*)\.\S*Schema$"
_CONVERTERS = ("model_validate", "from_orm", "dump", "jsonify")
_SOURCES = ("validation_alias", "alias", "attribute")


class Schemas(Reading):
    def describes_rows(self, cls: Class) -> bool:
        return self.descends(cls, _SCHEMA)

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        marks = [each for each in unit.decorators if isinstance(each, Call)]
        named = next(
            filter(None, (each.keyword(key) for each in marks for key in ("response_model", "response"))), None
        )
        if not marks or self.project.entries.of(unit) is None:
            return
        schemas = self._named_in(named) if named else self._typed(unit.returns, unit.home)
        rows = self.evaluation.result(Entered(self.evaluation.root(unit)), unit) if schemas else ()
        for schema in schemas[-1:] if has_rows(rows) else ():
            yield from (
                each.through(unit.body)
                for each in self._present(schema, rows, Repetition(named or marks[0], rows, unit), ())
            )

    def inputs(self, call: Call) -> Sequence[Node]:
        return call.args[:1] if call.name in _CONVERTERS and call.receiver else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        rows = self.evaluation.value(call.args[0], frame)
        owners = only(Instance, self.evaluation.value(call.receiver, frame)) if call.receiver and has_rows(rows) else ()
        for owner in (each for each in owners if self.descends(each.cls, _SCHEMA)):
            picks = isinstance(owner.made, Call) and any(each.name != "many" for each in owner.made.named)
            issued = self._present(owner.cls, rows, Repetition(call, rows, frame.function), ())
            yield from unsure((each if each.node is call else each.through(call) for each in issued), picks)

    def _named_in(self, node: Node) -> list[Class]:
        symbols = (self.project.names.symbol(each) for each in node.walk() if isinstance(each, Name | Field))
        found = [
            *symbols,
            self.project.names.global_name(node.module, text_of(node)) if text_of(node).isidentifier() else None,
        ]
        return [each for each in found if isinstance(each, Class) and self.descends(each, _SCHEMA)]

    def _typed(self, ref: TypeRef | None, module: Module) -> list[Class]:
        found = self.project.names.global_name(module, ref.name) if ref else None
        own = [found] if isinstance(found, Class) and self.descends(found, _SCHEMA) else []
        return [*own, *(cls for each in (ref.args if ref else ()) for cls in self._typed(each, module))]

    def _present(
        self, schema: Class, values: Values, repetition: Repetition, around: tuple[Class, ...]
    ) -> Iterator[Statement]:
        """The values decide whether the schema is applied once or to each."""

        def body(one: Values) -> Iterator[Statement]:
            for name, place in self._fields(schema) if has_rows(one) else ():
                yield from self._field(schema, name, place, one, repetition, (*around, schema))

        if around.count(schema) > 1:
            return
        many = tuple(
            each
            for each in values
            if (isinstance(each, Stored) and each.is_many) or (isinstance(each, Holder) and not each.is_map)
        )
        yield from self.each(many, replace(repetition, over=many), body) if many else ()
        yield from body(tuple(each for each in values if each not in many))

    def _fields(self, schema: Class) -> Iterable[tuple[str, Node]]:
        declared = {
            each.name: each for each in members_of(schema, self.project) if each.type or isinstance(each.value, Call)
        }
        listed = listed_names(self.meta(schema, "fields"))
        return {**dict(listed), **declared}.items()

    def _field(
        self, schema: Class, name: str, place: Node, row: Values, outer: Repetition, around: tuple[Class, ...]
    ) -> Iterator[Statement]:
        call = place.value if isinstance(place, Member) and isinstance(place.value, Call) else None
        if name.startswith(("_", "model_config")) or (call and is_true(call.keyword("load_only"))):
            return
        computed = text_of(argument(call, 0, "serialize")) if call and call.name == "Method" else f"resolve_{name}"
        method = self.project.names.member(schema, computed)
        if isinstance(method, Function):
            value, issued = self.run(method, OPAQUE, [row], place)
        else:
            source = next(filter(None, (text_of(call.keyword(key)) for key in _SOURCES)), name) if call else name
            value, issued = self.read(row, source.split("."), place)
        yield from issued
        nested = self._typed(place.type, place.module) if isinstance(place, Member) else []
        nested = nested or [cls for each in (call.args if call else ()) for cls in self._named_in(each)]
        if nested:
            found = self._present(nested[-1], value, replace(outer, loop=place), around)
            picks = call is not None and any(
                each.keyword(key) for each in call.find(Call) for key in ("only", "exclude")
            )
            yield from unsure((each if each.node is place else each.through(place) for each in found), picks)
        else:
            yield from self.statements.going_through(
                tuple(each for each in only(Stored, value) if each.form is Form.QUERY), place
            )


PRESENTER = Schemas
