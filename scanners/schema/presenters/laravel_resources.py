"""Laravel's API resources, and the methods of a collection that read a named attribute of each row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Class, Function, Name, Node, This
from scanners.schema.presenters.reading import Reading
from scanners.schema.queries.effects import Effect, Repetition, Statement
from scanners.schema.queries.values import OPAQUE, Frame, Instance, Stored, Values, only
from scanners.schema.readers.declarations import setting, text_of

_RESOURCE = r"\.Json\.(JsonResource|Resource|ResourceCollection)$"
_COLLECTION = r"\.ResourceCollection$"
_BY_ATTRIBUTE = ("pluck", "lists", "sortBy", "sortByDesc", "groupBy", "keyBy", "sum", "avg", "implode", "unique")
_IF_LOADED = ("whenLoaded", "whenPivotLoaded", "whenCounted", "whenAppended")


class Resources(Reading):
    def describes_rows(self, cls: Class) -> bool:
        return self.descends(cls, _RESOURCE)

    def _resource(self, call: Call) -> Class | None:
        named = call.callee if call.form == "new" else call.receiver if call.name in ("collection", "make") else None
        if isinstance(named, This):
            return (
                named.scope.unit.owner
                if named.scope.unit.owner and self.describes_rows(named.scope.unit.owner)
                else None
            )
        found = self.project.names.symbol(named) if isinstance(named, Name) else None
        return found if isinstance(found, Class) and self.describes_rows(found) else None

    def inputs(self, call: Call) -> Sequence[Node]:
        if call.name in _BY_ATTRIBUTE and call.receiver and call.args and text_of(call.args[0]):
            return [call.receiver]
        # The callback of `whenLoaded` runs only where it is free, so it is taken over here and not run.
        return call.args[:1] if call.args and (call.name in _IF_LOADED or self._resource(call)) else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        given = self.inputs(call)[0]
        rows = self.evaluation.value(given, frame)
        repetition = Repetition(call, rows, frame.function, given=given)
        if call.name in _BY_ATTRIBUTE:
            fetched = tuple(each for each in only(Stored, rows) if each.form is Form.ROWS)
            names = text_of(call.args[0]).split(".")
            yield from self.each(fetched, repetition, lambda row: self.read(row, names, call.args[0])[1])
        elif (cls := self._resource(call)) and self.descends(cls, _COLLECTION):
            if single := self._collected_by(cls):
                yield from self.each(rows, repetition, lambda row: self._shown(single, "resource", row, call))
            yield from self._shown(cls, "collection", rows, call)
        elif cls and call.name == "collection":
            yield from self.each(rows, repetition, lambda row: self._shown(cls, "resource", row, call))
        elif cls:
            yield from self._shown(cls, "resource", rows, call)

    def _collected_by(self, collection: Class) -> Class | None:
        stated, stem = setting(collection, "collects", self.project), collection.name.removesuffix("Collection")
        names = [stated.id] if isinstance(stated, Name) else [stem, f"{stem}Resource"]
        found = (self.project.names.global_name(collection.home, each) for each in names)
        return next((each for each in found if isinstance(each, Class) and self.describes_rows(each)), None)

    def _shown(self, cls: Class, field: str, values: Values, call: Call) -> list[Statement]:
        method, rows = self.project.names.member(cls, "toArray"), tuple(only(Stored, values))
        if not (rows and isinstance(method, Function)):
            return []
        return self.run(method, (Instance(cls, cls, preset=((field, rows),)),), (), call)[1]

    def mixed_in(self, name: str, node: Node, frame: Frame) -> Effect | None:
        """A resource hands on to its row whatever it does not have itself."""
        owner = node.receiver if isinstance(node, Call) else getattr(node, "owner", None)
        presets = (dict(each.preset) for each in only(Instance, frame.this) if isinstance(owner, This))
        rows = next((each["resource"] for each in presets if "resource" in each), ())
        if not only(Stored, rows):
            return None
        if isinstance(node, Call) and name == "whenLoaded" and node.args:
            related = only(Stored, self.read(rows, [text_of(node.args[0])], node.args[0])[0])
            return Effect(tuple(each for each in related if each.is_loaded) or OPAQUE)
        return self.evaluation.messages.sent(rows, name, node, frame)


PRESENTER = Resources
