"""Applies one of an ORM's calls to a query."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.lanes.orm import Form, Method, Orm, Role
from scanners.lanes.tree import (
    ELEMENT,
    Binary,
    Call,
    Collection,
    Field,
    Name,
    Node,
    Pair,
    Spread,
    Unary,
)
from scanners.schema.queries import loads, rows
from scanners.schema.queries.effects import Effect, Statement, combined
from scanners.schema.queries.records import Records, aggregates
from scanners.schema.queries.sameness import varying_with
from scanners.schema.queries.values import (
    OPAQUE,
    SQL,
    Attribute,
    Entry,
    Frame,
    Holder,
    How,
    Limit,
    Literal,
    Load,
    Loader,
    Stored,
    Values,
    only,
    stored_at,
    texts,
    within,
)
from scanners.schema.tables import Loading, Table

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation

_NAMING = (Role.TABLE, Role.SUBJECT, Role.SQL, Role.RELATION)
_LOADING = (Role.LOAD, Role.ONLY, Role.DEFER, Role.UNDEFER)
_SQL_AGGREGATE = re.compile(r"(?i)\b(?:count|sum|max|min|avg|exists)\s*\(|\bgroup\s+by\b")
_SQL_TABLE = re.compile(r"""(?i)\b(?:from|into|update)\s+(?:["`\[]?\w+["`\]]?\.)?["`\[]?(\w+)""")
_SQL_GAP = re.compile(r"""(?i)\b(?:from|into|update)\s+["`]?[?%{]""")  # A table that is filled in.
_SQL_LIMIT = re.compile(r"(?i)\b(?:limit|top|fetch\s+(?:first|next))\s+(\d*)")
_SQL_CONDITION = re.compile(r"(?i)\b(where|group\s+by|count|sum|max|min)\b")
_SQL_JOIN = re.compile(r"(?i)\bjoin\b")  # The key of one table then leaves many rows of another.
_SQL_KEY = re.compile(r"""(\w+)["`]?\s*=\s*[?$:%@]""")
_SQL_LIST = re.compile(r"(?i)\bin\s*\(\s*[?$:%@]|\bany\s*\(|\bunnest\b")
Argument = tuple[Role, Node]


class Steps:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._records = Records(evaluation)

    def apply(self, method: Method, start: Stored, node: Node, frame: Frame, is_known: bool = True) -> Effect | None:
        """None if the receiver is not known, and the arguments do not show that this is the ORM's call."""
        if method.arity is not None and method.arity != len(getattr(node, "args", ())):
            return None
        if method.finds_many and self._is_given_a_list(node, frame):
            method = replace(method, gives=Form.ROWS, args=(Role.KEYS, Role.IGNORED))
        arguments = list(self._arguments(method, start, node))
        if method.needs_loader and not is_known and not self._has_loader(arguments, frame):
            return None
        subjects = [start]
        for role, given in (each for each in arguments if each[0] in _NAMING):
            named = self._named(role, self._evaluation.value(given, frame), start, node)
            if role is Role.TABLE and not named and subjects == [start] and isinstance(given, Call):
                named = self._summed_up(given, start, node, frame)
            if named and subjects == [start]:
                subjects = named
            elif role is Role.TABLE and subjects != [start]:
                table = next((each.table for each in named if not each.is_plain), None)
                subjects = [_in_tuples(each, table) for each in subjects]
        if subjects == [start] and not is_known and any(role in _NAMING for role in method.args):
            return None
        effect = combined(self._step(method, each, arguments, node, frame) for each in subjects)
        if subjects == [start] and Role.SQL in method.args:
            return replace(effect, statements=tuple(replace(each, is_unread=True) for each in effect.statements))
        return effect

    def _is_given_a_list(self, node: Node, frame: Frame) -> bool:
        given = node.args[:1] if isinstance(node, Call) else ()
        return any(self._records.is_list(each, self._evaluation.value(each, frame)) for each in given)

    def _has_loader(self, arguments: Sequence[Argument], frame: Frame) -> bool:
        return any(only(Loader, within(self._evaluation.value(each, frame))) for _, each in arguments)

    def _summed_up(self, call: Call, start: Stored, node: Node, frame: Frame) -> list[Stored]:
        """`count(Book.id)`, or a query's `exists()`: values that are worked out from one table's rows."""
        parts = (self._evaluation.value(each, frame) for each in call.walk() if isinstance(each, Name | Field))
        own = (tuple(value for value in each if isinstance(value, Attribute | Stored)) for each in parts)
        named = next(filter(None, (self._named(Role.TABLE, each, start, node) for each in own)), [])
        return [replace(each, is_plain=True, limit=Limit(None, node)) for each in named]

    def _arguments(self, method: Method, start: Stored, node: Node) -> Iterator[Argument]:
        if isinstance(node, Call):
            for position, given in enumerate(node.args if method.args else ()):
                role = method.args[min(position, len(method.args) - 1)]
                yield role, given.value if isinstance(given, Spread) else given
            for pair in node.named:
                is_option = method.named is Role.OPTIONS
                yield (
                    (start.orm.options.get(pair.name or "", Role.IGNORED), pair.value)
                    if is_option
                    else (method.named, pair.value if method.named is Role.KEYS else pair)
                )

    def _named(self, role: Role, values: Values, start: Stored, node: Node) -> list[Stored]:
        """The queries that an argument makes the call work on."""
        stored = [each for each in only(Stored, values) if each.form is not Form.HANDLE]
        if role is Role.SUBJECT:
            return stored or [each for holder in only(Holder, values) for each in only(Stored, holder.at("[*]"))]
        if role is Role.RELATION:
            relations = (start.table.declared.get(each) for each in texts(values) if start.table)
            related = (each for one in filter(None, relations) for each in rows.follow(start, one, node).values)
            return [replace(rows.detached(each, node), form=Form.QUERY) for each in only(Stored, related)]
        if role is Role.SQL:
            held = (value for holder in only(Holder, values) if holder.is_map for value in holder.at(ELEMENT))
            literals = only(Literal, (*values, *held))
            written = (self.of_sql(each.value, start, node) for each in literals if isinstance(each.value, str))
            built = (each for each in stored if each.form is Form.QUERY and each.orm is start.orm)
            return [*filter(None, written), *built]
        reader = self._evaluation.reader(start.orm, node)
        # A name alone shows a table only on a receiver that is surely the ORM's.
        by_name = [reader.named(each.split()[0]) for each in texts(values) if each.strip() and start.is_traced]
        models = [each for each in stored if each.form is Form.MODEL or (each.form is Form.QUERY and start.is_traced)]
        tables = [(each.table, False) for each in models] + [(each, False) for each in by_name]
        tables += [(each.table, True) for each in only(Attribute, values)]
        return [
            replace(start, orm=table.orm, form=Form.MODEL, table=table, is_plain=is_column, is_traced=True, origin=node)
            for table, is_column in tables
            if table
        ]

    def of_sql(self, text: str, start: Stored, node: Node) -> Stored | None:
        fetched = self._evaluation.reader(start.orm, node).fetched_by(text)
        text = text if fetched is None or SQL.match(text) else f"select * {text}"  # JPQL may leave that out.
        verb, named, limit = SQL.match(text), _SQL_TABLE.search(text), _SQL_LIMIT.search(text)
        if verb is None or not (named or start.is_traced or _SQL_GAP.search(text)):
            return None
        is_summary = _SQL_AGGREGATE.search(text) is not None
        return replace(
            start,
            form=Form.QUERY,
            table=self._evaluation.table_in_sql(named[1], start.orm, node) if named else None,
            origin=node,
            limit=Limit(int(limit[1]) if limit and limit[1] else None, node) if limit or is_summary else None,
            keys=frozenset(_SQL_KEY.findall(text)) - ({"id"} if _SQL_JOIN.search(text) else set()),
            key_list=node if _SQL_LIST.search(text) else None,
            is_filtered=_SQL_CONDITION.search(text) is not None,
            loads=frozenset(each for path in fetched or () for each in loads.along(path)),
            is_plain=fetched is None,
            is_traced=True,
            writes=verb[1][:4].lower() not in ("sele", "with"),
        )

    def _step(self, method: Method, subject: Stored, arguments: Sequence[Argument], node: Node, frame: Frame) -> Effect:
        query = self._started(method, subject, node)
        if query.table is None and isinstance(node, Call):
            query = replace(query, table=self._evaluation.reader(query.orm, node).shown_by(node))
        if method.limit is not None:
            is_page = method.limit == "page"
            count = method.limit if isinstance(method.limit, int) else None
            query = replace(query, limit=query.limit or Limit(count, node, is_page))
        if method.is_distinct and query.is_plain:
            query = replace(query, limit=query.limit or Limit(None, node))
        if method.loads_all and not arguments:
            query = replace(query, loads=query.loads | {Load((), How.ALL_TO_ONE)})
        if method.loads:
            query = self._loading(Role.LOAD, tuple(map(Literal, method.loads)), query)
        if method.narrows:
            query = replace(query, is_filtered=True)
        for role, given in arguments:
            query = self._given(role, given, query, node, frame, method)
        if query.orm.caches_queries and method.runs != "write" and subject.form is not Form.ROW:
            inputs = (*node.args, *node.named) if isinstance(node, Call) and not method.cached else ()
            makers = [subject.made] if subject.form is Form.QUERY else []
            query = replace(query, made=varying_with(node, inputs, frame, self._evaluation, *makers))
        is_list = method.gives is Form.ROWS or (method.gives is Form.QUERY and query.orm.relations_are_queries)
        if query.orm.matches_bare_lists and is_list and not query.keys.isdisjoint(("id", "_id")):
            query = replace(query, keys=query.keys - {"id", "_id"}, key_list=node)  # Nobody lists the rows of one id.
        query = replace(query, beside=()) if method.plain else query
        query = replace(query, is_plain=query.is_plain or method.plain, writes=query.writes or method.writes)
        statements = self._issued(method, query, arguments, node) if method.runs else ()
        return Effect(self._result(method, query, node), statements)

    def _started(self, method: Method, subject: Stored, node: Node) -> Stored:
        if subject.form is Form.MODEL:
            # A repository may be kept in a field or come from a helper, but each query on it is another.
            origin = subject.origin if subject.steps or node.holds(subject.origin) else node
            begun = replace(subject, form=Form.QUERY, origin=origin, is_class=False)
            return replace(begun, last=node, made=node, steps=frozenset([node]))
        if subject.form is Form.HANDLE and method.gives is not Form.HANDLE:
            return Stored(subject.orm, Form.QUERY, None, node, node, node, is_traced=subject.is_traced)
        if subject.form is Form.ROW and method.gives is Form.QUERY:
            return Stored(subject.orm, Form.QUERY, subject.table, node, node, node, is_filtered=True)
        if subject.form is not Form.QUERY:
            return subject
        query = subject if method.cached else rows.detached(subject, node)
        last = query.last if query.path or method.runs or method.limit else node
        return replace(query, last=last, made=node, steps=query.steps | {node})

    def _given(self, role: Role, given: Node, query: Stored, node: Node, frame: Frame, method: Method) -> Stored:
        value = self._evaluation.value
        if role is Role.GROUP or (role is Role.COLUMNS and aggregates(given)):
            return replace(query, limit=query.limit or Limit(None, node))
        if role is Role.SQL and query.orm.has_proxies and not texts(value(given, frame)):
            return replace(query, loads=query.loads | {Load((), How.UNSURE)})  # The rest of it may fetch more.
        if role is Role.BUILDER:
            may_load = any(loads.may_load_more(each, query.orm) for each in value(given, frame))
            return replace(query, loads=query.loads | ({Load((), How.UNSURE)} if may_load else set()), is_filtered=True)
        if role is Role.MERGED:
            others = [each for each in only(Stored, value(given, frame)) if each.table is query.table]
            return replace(query, loads=query.loads.union(*(each.loads for each in others)), is_filtered=True)
        if role is Role.NARROW:
            return replace(query, is_filtered=True)
        if role is Role.DATA and (method.is_bulk or self._records.is_list(given, value(given, frame))):
            return replace(query, key_list=given)
        if role is Role.FILTER and query.orm.filters_are_records:
            return self._records.filtered(query, given, value(given, frame), frame)
        if role is Role.LOAD_JOINED:
            return replace(query, loads=query.loads | loads.joined(value(given, frame), query))
        if role is Role.LIMIT:
            return replace(query, limit=Limit(given, node, query.limit is not None and query.limit.is_page))
        if role is Role.KEY:
            return replace(query, keys=query.keys | {"id"}, is_filtered=True)
        if role is Role.KEYS:
            return replace(query, key_list=given, is_filtered=True)
        if role is Role.FILTER:
            return self._filtered(query, given, frame)
        if role is Role.OPTIONS:
            return self._optioned(query, value(given, frame), node, frame, method)
        if role in _LOADING or role is Role.LOAD_DEEPER:
            return self._loading(role, self._evaluation.value(given, frame), query)
        return query

    def _optioned(self, query: Stored, values: Values, node: Node, frame: Frame, method: Method) -> Stored:
        holders = only(Holder, values)
        for step, held, given in (each for holder in holders for each in holder.entries):
            role = query.orm.options.get(str(step), Role.IGNORED)
            if role in _LOADING:
                query = self._loading(role, held, query)
            elif role is Role.OPTIONS:
                query = self._optioned(query, held, node, frame, method)
            elif step == "[*]":
                query = _unsure(query, given)
            else:
                query = self._given(role, given, query, node, frame, method)
        return query if all(isinstance(each, Holder | Literal) for each in values) else _unsure(query, node)

    def _loading(self, role: Role, values: Values, query: Stored) -> Stored:
        if role is Role.LOAD_DEEPER:
            found = loads.asked(Role.LOAD, values, query.orm, None)
            deepest = max((each.path for each in found), key=len, default=())
            asked = frozenset(loads.placed(found, query.named_last))
            return replace(query, loads=query.loads | asked, named_last=(*query.named_last, *deepest))
        asked = loads.asked(role, values, query.orm, query.table)
        return replace(
            query, loads=query.loads | asked, named_last=max(sorted(each.path for each in asked), key=len, default=())
        )

    def _filtered(self, query: Stored, given: Node, frame: Frame) -> Stored:
        orm, keys, key_list = query.orm, set(query.keys), query.key_list
        for part in _required(given, orm):
            if isinstance(part, Pair) and part.name:
                name, _, operator = part.name.rpartition(orm.separator)
                is_list = orm.matches_bare_lists and self._records.is_list(
                    part.value, self._evaluation.value(part.value, frame)
                )
                if is_list or operator in orm.key_lists:
                    key_list = part.value
                elif operator in ("id", "pk", "exact") and name:
                    keys.add(name)
                # A column with a lookup, as in `cents__gt`, is not matched by equality.
                elif not (isinstance(part.value, Collection) or (query.table and name in query.table.columns)):
                    keys.add(part.name)
            elif isinstance(part, Binary) and part.op == "==":
                keys.update(
                    each.name for each in (part.left, part.right) if isinstance(each, Field) and _has(query, each.name)
                )
            elif isinstance(part, Call) and part.name in orm.key_lists and part.args:
                key_list = part.receiver if part.name == "Contains" else part.args[-1]
        return replace(query, keys=frozenset(keys), key_list=key_list, is_filtered=True)

    def _issued(
        self, method: Method, query: Stored, arguments: Sequence[Argument], node: Node
    ) -> tuple[Statement, ...]:
        once_for = query.made if query.orm.caches_queries and method.runs == "read" else None
        if method.counts and query.path and query.path[-1].is_counted:
            return ()
        if method.cached and query.form is Form.QUERY and (query.path or query.is_loaded):
            return rows.running(query, node, once_for)
        if method.cached and query.relation and query.relation.loading is Loading.ON_REQUEST:
            return () if query.is_loaded else (rows.loading(query, node, query.made),)
        writes = query.writes or method.runs == "write"
        return (
            Statement(
                node,
                "write" if writes else "read",
                query,
                once_for=once_for,
                hooks=method.hooks,
                keys=query.key_list,
                shares_tick=method.shares_tick,
            ),
        )

    def _result(self, method: Method, query: Stored, node: Node) -> Values:
        if method.gives is None:
            return (query,) if method.in_place else OPAQUE
        if method.gives is Form.HANDLE:
            result = stored_at(node, query.orm, Form.HANDLE)
        elif method.gives is Form.MODEL:
            result = Stored(query.orm, Form.MODEL, query.table, query.origin, node, node)
        elif method.gives is Form.QUERY:
            result = query if query.form is Form.ROWS else replace(query, form=Form.QUERY)
        else:
            ran = rows.fetched(query, node)
            is_new = method.runs and not (query.orm.caches_queries and method.runs == "read")
            result = replace(
                ran, form=method.gives, made=node if is_new else ran.made, is_first_of_all=method.fetches_all
            )
        if result.form is Form.ROW and result.is_plain:
            return OPAQUE
        if method.inside is None:
            return (result,)
        return (Holder((Entry(method.inside, (result,), node),), isinstance(method.inside, str)),)


def _in_tuples(query: Stored, table: Table | None) -> Stored:
    has_rows = bool(query.beside) or not query.is_plain
    return replace(query, is_plain=True, beside=(*query.beside, table) if has_rows else ())


def _required(condition: Node, orm: Orm) -> Iterator[Node]:
    """The parts that every row must meet: none below an "or" or a "not", and none of another query."""
    yield condition
    is_either = isinstance(condition, Binary) and condition.op in ("or", "|")
    is_apart = isinstance(condition, Call) and (condition.name in orm.methods or condition.name in orm.alternatives)
    if not (is_either or is_apart or isinstance(condition, Unary)):
        yield from (part for each in condition.children() if each for part in _required(each, orm))


def _has(query: Stored, name: str) -> bool:
    return query.table is not None and (name in query.table.columns or name in query.table.declared)


def _unsure(query: Stored, place: Node) -> Stored:
    """Options that could not be read may load, filter or limit."""
    limit = query.limit or Limit(None, place)
    return replace(query, loads=query.loads | {Load((), How.UNSURE)}, limit=limit, is_filtered=True)
