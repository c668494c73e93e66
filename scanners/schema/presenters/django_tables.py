"""django-tables2: what a table's columns read of each row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.lanes.tree import Call, Class, Function, Member, Node
from scanners.schema.presenters.django_views import paged
from scanners.schema.presenters.reading import Reading, has_rows, listed_names, unsure
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.values import OPAQUE, Frame, Instance, Values, only
from scanners.schema.readers.declarations import argument, members_of, text_of

_TABLE = r"^django_tables2\.(tables\.)?Table$"
_VIEW = r"^django_tables2\.(views\.)?SingleTable(View|Mixin)$"


class DjangoTables(Reading):
    def describes_rows(self, cls: Class) -> bool:
        return self.descends(cls, _TABLE)

    def inputs(self, call: Call) -> Sequence[Node]:
        own = self.project.names.symbol(call.callee) if call.name[:1].isupper() else None
        given = argument(call, 0, "data") if isinstance(own, Class) and self.describes_rows(own) else None
        return [given] if given else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        rows = self.evaluation.value(self.inputs(call)[0], frame)
        for table in only(Instance, self.evaluation.value(call, frame)):
            yield from (each.through(call) for each in self._present(table.cls, rows, call, frame.function))

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        for view in (
            each for each in (unit.home.classes if unit is unit.home.main else ()) if self.descends(each, _VIEW)
        ):
            if place := self.member(view, "table_class"):
                rows = self.value_of(Instance(view, view), "get_queryset", view)
                for table in only(Instance, self.constant(place)):
                    yield from (each.through(place) for each in self._present(table.cls, rows, place, view))

    def _present(self, table: Class, rows: Values, place: Node, runner: Node) -> Iterator[Statement]:
        if not has_rows(rows):
            return iter(())
        page = paged(rows, None, place)
        entry = self.entry_of(runner, "get") if isinstance(runner, Class) else None
        issued = self.each(
            page,
            Repetition(place, page, runner, entry=entry),
            lambda row: (each for name, at in self._columns(table) for each in self._cell(table, name, at, row)),
        )
        # A constructor of the project's own may hide columns, or load what they show.
        return unsure(issued, self.project.names.constructor(table) is not None)

    def _columns(self, table: Class) -> list[tuple[str, Node]]:
        members = members_of(table, self.project)
        declared = {each.name: each for each in members if getattr(each.value, "name", "").endswith("Column")}
        left_out = dict(listed_names(self.meta(table, "exclude")))
        columns: dict[str, Node] = {**dict(listed_names(self.meta(table, "fields"))), **declared}
        return [each for each in columns.items() if each[0] not in left_out]

    def _cell(self, table: Class, name: str, place: Node, row: Values) -> Iterator[Statement]:
        given = place.value.keyword("accessor") if isinstance(place, Member) and isinstance(place.value, Call) else None
        path = text_of(given.args[0] if isinstance(given, Call) and given.args else given) or name
        value, issued = self.read(row, path.replace("__", ".").split("."), place)
        yield from issued
        method = self.project.names.member(table, f"render_{name}")
        if isinstance(method, Function):  # The library passes its arguments by name.
            args = [{"record": row, "value": value}.get(each.name, OPAQUE) for each in method.parameters]
            yield from self.run(method, (Instance(table, table),), args, place)[1]
        else:
            yield from (*self.statements.as_text(value, place), *self.statements.going_through(value, place))


PRESENTER = DjangoTables
