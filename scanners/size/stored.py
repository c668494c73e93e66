"""The size of stored rows: a query's, or those that belong to one row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, declaration_of, matches, steps_of
from scanners.lanes.orm import Form
from scanners.lanes.tree import ELEMENT, Call, Class, Field, Member, Name, Node, Pair, Step
from scanners.resolve.frames import Value
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import Stored
from scanners.schema.relations import stem
from scanners.size.evidence import Origin, Size, Source
from scanners.size.extent import Extent, Scale
from scanners.size.extents import Extents
from scanners.size.limits import Limits
from scanners.size.narrowing import grouping_columns, key_list, parent_keys

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace

_MANAGERS = ("objects", "query")
_OF_A_ROW = r"^[^A-Z][^.]*(\.\w+)+(\.\w+\(\))+$"  # A query that starts at a field of some object.


class StoredRows:
    def __init__(self, project: SizeFacts, trace: Trace, extents: Extents | None) -> None:
        self._project = project
        self._trace = trace
        self._extents = extents
        self._limits = Limits(project, trace)

    def of_member(self, member: object) -> Size | None:
        """The rows in a field, if it is a to-many relation."""
        if not (isinstance(member, Member) and matches(member.module.lane.frameworks.to_many, declaration_of(member))):
            return None
        owner = member.parent
        table = self._project.shared(Catalogue).of_class(owner) if isinstance(owner, Class) else None
        relation = table.declared.get(member.name) if table else None
        if relation is None or relation.target is None or self._extents is None:
            return self._related_rows(member, member.name, getattr(owner, "name", ""))
        rows = Size(Origin.DATA, place=member, source=Source.RELATED, name=member.name, stored=True)
        return self._checked(rows.within(self._extents.of(relation.target, (), relation)), relation.target.model)

    def of_field(self, value: Value, node: Field, member: object) -> Size | None:
        rows = self.of_member(member) or self._queried(value)
        return rows or (None if member else self._of_scope(node, node.owner, value))

    def of_call(self, value: Value, call: Call, own: Size) -> Size:
        """`own` is what the project's code shows of the call's result."""
        size = own
        if own.origin in (Origin.UNKNOWN, Origin.CALLER) and (rows := self._of_query(value, call)):
            size = rows if value.steps else self._weighed(rows, self._query_at(call), value)
        if size.stored and (not value.steps or (size.place is call and size.source is Source.QUERY)):
            return self._limits.under(size, call, value.frame)
        return size

    def by_schema(self, value: Value, traced: Size) -> Size:
        """What the schema knows of an expression whose trail has ended, or has led only to a field of some row."""
        node = value.node
        is_relation = isinstance(node, Field) and traced.source is Source.RELATED and traced.name == node.name
        is_unsure = traced.origin is Origin.UNKNOWN or (traced.origin is Origin.PER_ELEMENT and traced.stored)
        if value.steps or not (is_relation or is_unsure) or self._is_traced_through(node):
            return traced
        query = self._query_at(node)
        if query is None:
            return traced
        if is_relation:
            return self._weighed(traced, query, value)
        source, name = (Source.RELATED, query.relation.name) if query.relation else (Source.QUERY, "")
        rows = self._weighed(Size(Origin.DATA, None, node, source, name, stored=True), query, value)
        if query.form is Form.ROWS and not (query.is_traced or query.ran or query.relation) and rows.is_large:
            rows = rows.within(Extent(Scale.DOUBTFUL, words="only their type is known, not which of them it holds"))
        if query.limit is None:
            return rows
        count = query.limit.count
        limit = self._trace.of(count, None) if isinstance(count, Node) else Size(Origin.CODE, count)
        return rows.at_most(limit, query.limit.place)

    def _is_traced_through(self, node: Node) -> bool:
        return isinstance(node, Call) and bool(self._project.library.use(node) or self._project.calls.callee(node))

    def _query_at(self, node: Node) -> Stored | None:
        query = self._project.shared(Evaluation).stored(node) if isinstance(node, Call | Field) else None
        if query is None or query.table is None or query.writes:
            return None
        is_whole_set = query.form is Form.MODEL and self._project.library.stored(node) == "rows"  # `db.Orders`
        return query if query.is_many or is_whole_set else None

    def _weighed(self, rows: Size, query: Stored | None, value: Value) -> Size:
        """The rows, with the evidence for their number."""
        if self._extents is None or rows.source not in (Source.QUERY, Source.RELATED):
            return rows
        if query is None or query.table is None:
            rows = self._by_spelling(rows, value.node, self._extents)
        else:
            is_narrowed = query.is_filtered and not (query.keys or query.key_list or query.relation)
            rows = rows.within(self._extents.of(query.table, query.keys, query.relation, is_narrowed))
        columns = grouping_columns(value.node) if rows.is_large else []
        if columns and not any(_is_key(each, query) for each in columns):
            return rows.within(Extent(Scale.DOUBTFUL, words=f"there is one for each value of `{columns[0]}`"))
        listed = (query and query.key_list) or (key_list(value.node) if isinstance(value.node, Call) else None)
        if listed is None or not value.node.holds(listed) or not rows.is_large:
            return rows
        # The rows for some keys are only as surely many as the keys are.
        keys = self._trace.of(listed, value.frame)
        if keys.origin is Origin.UNKNOWN:
            return rows.within(Extent(Scale.DOUBTFUL, words="they are picked by a list of keys that was not traced"))
        return replace(keys, stored=True) if keys.is_sent or (keys.is_large and keys.rank < rows.rank) else rows

    def _by_spelling(self, rows: Size, query: Node, extents: Extents) -> Size:
        """Where the schema does not know the table. A step can narrow the rows that it is given, but not widen them."""
        if rows.source is Source.RELATED or not isinstance(query, Call) or (rows.extent and rows.extent.is_modest):
            return rows
        model, lane = self._project.types.queried(query), query.module.lane
        name = model.name if model else _table_word(query)
        if not model and matches(_OF_A_ROW, chain(query)) and self._project.relations.is_relation(name, lane):
            return self._related_rows(query, name, self._project.relations.relation_owner(name, lane))
        if not model and not parent_keys(query) and (field := self._may_be_relation(query)):
            holder = field.owner.name if isinstance(field.owner, Field) else ""
            if extents.of_unknown_relation(name, holder, is_top=False).scale is Scale.LIKELY_FEW:
                return rows.within(Extent(Scale.DOUBTFUL, words="they may be the related rows of one row"))
        return rows.within(extents.of_unknown_table(name, parent_keys(query)))

    def _may_be_relation(self, query: Call) -> Field | None:
        """The field of some object at which the query starts, where a relation can be queried so."""
        first, lane = min(steps_of(query), key=lambda each: each.end), query.module.lane
        field = first.receiver if first.name in lane.frameworks.query_steps else None
        if not isinstance(field, Field) or field.name in _MANAGERS or not matches(_OF_A_ROW, chain(query)):
            return None
        readers = self._project.shared(Catalogue).readers(lane)
        return field if any(each.orm.relations_are_queries for each in readers) else None

    def _of_query(self, value: Value, call: Call) -> Size | None:
        tables = call.module.lane.frameworks
        is_limit = call.name in tables.limits or call.name in tables.pages
        if is_limit or call.name in tables.query_steps:
            inner = [each for each in (call.receiver, *call.args[:1]) if isinstance(each, Call | Name | Field)]
            sizes = (self._trace.size(value.at(each)) for each in inner[: 1 if is_limit else 2])
            rows = [each for each in sizes if each.stored and (value.steps or each.origin is not Origin.PER_ELEMENT)]
            if rows:
                size = min(rows, key=lambda each: each.rank)
                return _resized(size) if is_limit else size
        return self._queried(value) or self._of_scope(call, call.receiver, value)

    def _of_scope(self, step: Field | Call, owner: Node | None, value: Value) -> Size | None:
        """A model's own step in a query keeps the rows that it is given, or starts from them all."""
        if owner is None or value.steps or not self._project.relations.is_scope(step.name, step.module.lane):
            return None
        if isinstance(self._project.names.symbol(owner), Class):
            return Size(Origin.DATA, place=step, source=Source.QUERY, stored=True)
        rows = self._trace.size(value.at(owner))
        return rows if rows.stored and rows.origin is not Origin.PER_ELEMENT else None

    def _queried(self, value: Value) -> Size | None:
        """The size of a query's rows, before any limit, or of a part of them."""
        node, steps = value.node, value.steps
        stored = self._project.library.stored(node)
        if stored == "row" and isinstance(node, Call) and node.name in node.module.lane.frameworks.aggregates:
            totalled = self._trace.of(node.receiver, value.frame)
            if steps and totalled.is_large:
                return totalled.within(Extent(Scale.DOUBTFUL, words="it is a total over them"))
        if stored == "row":
            return self._part_of_row(node, steps)
        if not stored:
            return None
        if steps[:1] == ("rows",) or (steps[:1] == (0,) and "Count" in chain(node)):
            steps = steps[1:]
        if steps:
            return self._part_of_row(node, steps[1:])
        model = self._project.types.queried(node) if isinstance(node, Call) else None
        rows = Size(Origin.DATA, place=node, source=Source.QUERY, stored=True)
        return self._checked(self._weighed(rows, self._query_at(node), value), model)

    def _part_of_row(self, place: Node, steps: Sequence[Step]) -> Size:
        relations, lane = self._project.relations, place.module.lane
        field = str(steps[-1]) if steps else ""
        if field and (relations.is_to_many(field, lane) or (len(steps) == 1 and field in _included(place))):
            owners = [step for step in steps[:-1] if isinstance(step, str) and step != ELEMENT]
            model = self._project.types.queried(place) if isinstance(place, Call) else None
            written = owners[-1] if owners else model.name if model else _table_word(place)
            rows = self._related_rows(place, field, relations.relation_owner(field, lane) or written)
            # With no schema to say what the row is, one that is fetched with several lists may be a tenant.
            is_unknown = (
                rows.extent is not None
                and rows.indirect
                and len(_included(place)) > 1
                and not relations.is_relation(field, lane)
            )
            return rows.within(replace(rows.extent, scale=Scale.DOUBTFUL)) if rows.extent and is_unknown else rows
        return Size(Origin.PER_ELEMENT, place=place, source=Source.FIELD, name="row", stored=True)

    def _related_rows(self, place: Node, field: str, owner: str) -> Size:
        relations, lane = self._project.relations, place.module.lane
        rows = Size(Origin.DATA, place=place, source=Source.RELATED, name=field, stored=True)
        if self._extents is not None:
            rows = rows.within(
                self._extents.of_unknown_relation(field, owner, relations.is_of_top_model(field, owner, lane))
            )
        return self._checked(rows, relations.related_model(field, lane))

    def _checked(self, rows: Size, model: Class | None) -> Size:
        """The rows, under any limit that their model checks before it adds one."""
        check = self._project.relations.row_limit(model) if model else None
        return rows.at_most(self._trace.of(check[0], None), check[1]) if check else rows


def _is_key(column: str, query: Stored | None) -> bool:
    """Whether the column names a row, so that it has as many values as some table has rows."""
    name = re.split(r"\.|__", column)[-1]
    is_relation = query is not None and query.table is not None and query.table.relation(name) is not None
    return is_relation or name in ("id", "pk") or stem(name) != name


def _table_word(query: Node) -> str:
    """The table as a query's own spelling gives it, where no schema does: a class, or a client's attribute."""
    root, *fields = chain(query).split(".")
    named = [each for each in fields if not each.endswith(("()", "[]")) and each not in _MANAGERS]
    return named[-1] if named else root.removesuffix("()") if root[:1].isupper() else ""


def _included(query: Node) -> list[str | None]:
    """The fields that the query asks for as relations: `include: { lines: true }`."""
    loads = (each.value for each in query.find(Pair) if each.name == "include")
    return [each.name for load in loads for each in load.children() if isinstance(each, Pair)]


def _resized(rows: Size) -> Size:
    """A page's default size gives way to one that a later step asks for."""
    return replace(rows, origin=Origin.DATA, bound=None, source=Source.QUERY) if rows.source is Source.PAGE else rows
