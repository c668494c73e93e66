"""The methods that Spring Data, Jdbi or MyBatis implement from an interface's declaration alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from scanners.lanes.orm import Form, Orm
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Call, Class, Constant, Field, Function, Member, Name, Node
from scanners.schema.presenters.reading import Reading
from scanners.schema.queries.effects import Effect, Statement
from scanners.schema.queries.loads import along
from scanners.schema.queries.values import OPAQUE, Frame, How, Instance, Limit, Load, Stored, Values, only, stored_at
from scanners.schema.readers.declarations import text_of, texts_of
from scanners.schema.readers.jpa import annotation

_READING = ("Query", "NativeQuery", "SqlQuery", "Select")
_WRITING = ("Modifying", "SqlUpdate", "SqlBatch", "Insert", "Update", "Delete")
_DERIVED = re.compile(
    r"(?:(?P<writes>delete|remove)|find|get|read|query|search|stream|count|exists)"
    r"(?:Distinct)?(?P<few>(?:Top|First)(?P<count>\d{0,9}))?\w*?(?:By(?P<keys>\w*?))?(?:OrderBy\w+)?"
)
_PAGES = ("Pageable", "PageRequest", "Limit", "RowBounds")


class DeclaredQueries(Reading):
    def in_place_of(self, method: Function, node: Node) -> Effect | None:
        owner = method.owner
        if not (owner and owner.form == "interface" and isinstance(node, Call)) or _has_body(method):
            return None
        stated, derived = annotation(method, *_READING, *_WRITING), _DERIVED.fullmatch(method.name)
        bases = [each for each in self.evaluation.declared.inherited(owner, node) if each.form is Form.MODEL]
        if not (stated or (bases and derived)):
            return None
        query = self._query(method, bases[0] if bases else None, node)
        if derived and not stated:
            keys = (each.removesuffix("Id").rstrip("_") or "id" for each in (derived["keys"] or "").split("And"))
            query = replace(
                query,
                keys=frozenset(each[:1].lower() + each[1:] for each in keys) if derived["keys"] else frozenset(),
                limit=Limit(int(derived["count"] or 1), node) if derived["few"] else query.limit,
                is_filtered=bool(derived["keys"]),
                writes=bool(derived["writes"]),
            )
        statement = Statement(node, "write" if query.writes else "read", query, keys=query.key_list)
        if annotation(method, "Cacheable"):
            statement = replace(statement, memo=method)
        return Effect(self._result(method, query, node), (statement,))

    def mixed_in(self, name: str, node: Node, frame: Frame) -> Effect | None:
        """`handle.attach(Trips.class)` and its like give an implementation of the interface."""
        given = node.args[0] if isinstance(node, Call) and len(node.args) == 1 else None
        named = self.project.names.symbol(given.owner) if isinstance(given, Field) and given.name == "class" else None
        return Effect((Instance(named, named),)) if isinstance(named, Class) and named.form == "interface" else None

    def _query(self, method: Function, repository: Stored | None, call: Call) -> Stored:
        orm = repository.orm if repository else self._orm(call)
        query = stored_at(call, orm, Form.QUERY, repository.table if repository else None)
        marks = filter(None, (annotation(method, each) for each in (*_READING, *_WRITING)))
        text = " ".join(each for mark in marks for each in self._texts(_statement_of(mark)))
        query = self.evaluation.messages.steps.of_sql(text, query, call) or query
        given = [(each.type, value) for each, value in zip(method.parameters, call.args, strict=False) if each.type]
        kinds = ((self.project.types.resolve(declared, method.home).kind, value) for declared, value in given)
        return replace(
            query,
            loads=query.loads | _graph_of(method),
            limit=Limit(None, call, True) if any(each.name in _PAGES for each, _ in given) else query.limit,
            key_list=next((value for kind, value in kinds if kind in (Kind.LIST, Kind.SET)), None),
            writes=query.writes or annotation(method, *_WRITING) is not None,
        )

    def _texts(self, node: Node, around: tuple[Node, ...] = ()) -> Iterator[str]:
        """The pieces of a statement, also those that are kept in constants."""
        for each in node.walk():
            named = self.project.names.symbol(each) if isinstance(each, Name | Field) else None
            if isinstance(named, Member) and named.value and named not in around:
                yield from self._texts(named.value, (*around, named))
            elif isinstance(each, Constant):
                yield text_of(each)

    def _orm(self, near: Node) -> Orm:
        orms = (each.orm for each in self.evaluation.catalogue.readers(near.module.lane))
        return [each for each in orms if "declared_queries" in each.presenters][-1]

    def _result(self, method: Function, query: Stored, call: Call) -> Values:
        declared = method.returns
        is_list = declared is not None and bool(declared.args) and declared.name not in method.home.lane.wrappers
        held = declared.args[-1] if declared and declared.args else declared
        entity = next(iter(only(Stored, self.evaluation.declared.typed(held, method))), None)
        if not (is_list or entity):
            return OPAQUE
        rows = replace(query, form=Form.ROWS if is_list else Form.ROW, is_plain=entity is None, ran=call)
        return (replace(rows, table=entity.table, orm=entity.orm) if entity else rows,)


def _has_body(method: Function) -> bool:
    return method.home.source[method.end - 1 : method.end] == b"}"


def _statement_of(mark: Node) -> Node:
    return (mark.keyword("value") or next(iter(mark.args), mark)) if isinstance(mark, Call) else mark


def _graph_of(method: Function) -> frozenset[Load]:
    graph = annotation(method, "EntityGraph")
    if not isinstance(graph, Call):
        return frozenset()
    paths = [tuple(each.split(".")) for each in texts_of(graph.keyword("attributePaths"))]
    return frozenset([each for path in paths for each in along(path)] or [Load((), How.UNSURE)])


PRESENTER = DeclaredQueries
