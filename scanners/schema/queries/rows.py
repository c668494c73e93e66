"""What reading a row's attribute gives, and whether that takes a statement."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from scanners.lanes.orm import Form
from scanners.lanes.tree import Binary, Field, Node
from scanners.schema.queries.effects import Effect, Statement
from scanners.schema.queries.loads import along, below, placed
from scanners.schema.queries.values import OPAQUE, How, Load, Stored
from scanners.schema.tables import Column, Loading, Path, Relation, Table


def read(row: Stored, name: str, node: Node) -> Effect | None:
    """None if the name is neither a column nor a relation."""
    if row.table is None:
        return None
    if column := row.table.columns.get(name):
        is_missing = row.orm.defers_columns and row.is_traced and (row.expired_by or _is_left_out(column, row))
        missing = Statement(node, "load", row, name, once_for=row.made, is_unsure=Load((), How.UNSURE) in row.loads)
        return Effect(OPAQUE, (missing,) if is_missing else ())
    alias = next((each.of for each in row.loads if each.how is How.ALIAS and each.path == (name,)), "")
    relation = row.table.relation(alias or name)
    if relation is None:
        return None
    effect = follow(row, relation, node, name)
    key = read(row, relation.key.name, node) if relation.key and row.orm.loads_need_keys else None
    return replace(effect, statements=(*effect.statements, *key.statements)) if key else effect


def _is_left_out(column: Column, row: Stored) -> bool:
    relations = [(each.name,) for each in (row.table.declared.values() if row.table else ()) if each.key is column]
    # A list of columns may name a key by its relation, but to load the relation does not fetch the key.
    marks = {each.how for each in row.loads if each.path in relations} & {How.ONLY, How.DEFERRED}
    marks |= {each.how for each in row.loads if each.path == (column.name,)}
    if column.is_primary or marks - {How.DEFERRED}:
        return False
    return column.is_deferred or bool(marks) or any(each.how is How.ONLY and len(each.path) == 1 for each in row.loads)


def follow(row: Stored, relation: Relation, node: Node, name: str = "") -> Effect:
    """`name` is the attribute that is read, if a load put the rows under one of its own."""
    name, orm = name or relation.name, row.orm
    if unasked := _implied(row, relation.owner):
        row = replace(row, loads=row.loads | unasked)
    is_loaded = _is_loaded(row, relation, name)
    is_query = relation.is_many and name == relation.name and orm.relations_are_queries
    form = Form.QUERY if is_query or relation.loading is Loading.QUERY else Form.ROWS if relation.is_many else Form.ROW
    parent = [Load((relation.reverse,))] if orm.knows_parent and _leads_back(relation) else []
    related = Stored(
        orm,
        form,
        relation.target,
        row.origin,
        row.last,
        row.made,
        row.steps,
        # A relation that is met again is not added again, which keeps the paths of a recursion finite.
        row.path if row.path.count(relation) > 1 else (*row.path, relation),
        _below(row, relation, name) | frozenset(parent) | _all_along(relation.loads) | _state(row, name),
        relation=relation,
        keys=frozenset(filter(None, [relation.reverse])) if relation.is_many else frozenset(),
        is_loaded=is_loaded,
        is_listed=row.is_listed,
        is_traced=row.is_traced,
        is_guessed=row.is_guessed,
    )
    if relation.loading is Loading.QUERY:
        return Effect((detached(related, node),))
    is_proxy = orm.has_proxies and relation.loading is Loading.LAZY and relation.key and _needs_only_id(node)
    missing = replace(related, expired_by=row.expired_by)
    is_free = is_loaded or is_proxy or is_query or relation.loading is Loading.ON_REQUEST
    return Effect((related,), () if is_free else (loading(missing, node, row.made),))


def _implied(row: Stored, table: Table) -> frozenset[Load]:
    """A relation that goes through others loads them too, and what is loaded below it is there by either way."""
    always = set(table.reader.implied(table, ()))
    loads = set(_all_along(always))
    for name in (each.path[0] for each in row.loads if len(each.path) == 1 and each.how is How.LOADED):
        for way in set(table.reader.implied(table, [name])) - always:
            loads.update(along(way), placed(below(row.loads, name), way) if len(way) > 1 else ())
    return frozenset(loads)


def _needs_only_id(read: Node) -> bool:
    above = read.parent
    is_compared = isinstance(above, Binary) and above.op in ("==", "!=")
    return is_compared or (isinstance(above, Field) and above.name in ("id", "getId"))


def _all_along(paths: Iterable[Path]) -> frozenset[Load]:
    return frozenset(each for path in paths for each in along(path))


def _below(row: Stored, relation: Relation, name: str) -> frozenset[Load]:
    """A join of all the foreign keys goes on only through those that it joins."""
    is_joined = relation.key is not None and not relation.is_optional
    return below(row.loads if is_joined else row.loads - {Load((), How.ALL_TO_ONE)}, name)


def _state(row: Stored, name: str) -> frozenset[Load]:
    return frozenset([Load((), How.PARTLY)] if Load((name,), How.PARTLY) in row.loads else [])


def _leads_back(relation: Relation) -> bool:
    """Whether the other side holds the key, and so names only this row."""
    back = relation.target.declared.get(relation.reverse) if relation.target else None
    return back is not None and not back.is_many


def _is_loaded(row: Stored, relation: Relation, name: str) -> bool:
    if relation.loading in (Loading.EAGER, Loading.NEVER) or not row.loads.isdisjoint(
        (Load((name,)), Load((), How.NEW))
    ):
        return True
    if relation.loading is Loading.FANS_OUT and (row.path or not (row.is_listed and row.is_traced)):
        return True
    if relation.key is None:
        return False
    has_one_parent = not row.keys.isdisjoint((name, relation.key.name))
    is_joined = Load((), How.ALL_TO_ONE) in row.loads and not relation.is_optional
    return is_joined or ((row.orm.has_identity_map or row.orm.caches_queries) and has_one_parent)


def loading(related: Stored, node: Node, once_for: Node | None) -> Statement:
    is_unsure, is_partly = (Load((), how) in related.loads for how in (How.UNSURE, How.PARTLY))
    return Statement(node, "load", related, once_for=once_for, is_unsure=is_unsure, is_partly_loaded=is_partly)


def detached(query: Stored, node: Node) -> Stored:
    """A relation's query once no eager load of its parent can answer it."""
    if not query.path:
        return query
    parent = Load((query.path[-1].reverse,))
    return replace(
        query,
        origin=node,
        last=node,
        steps=frozenset(),
        path=(),
        loads=query.loads & {parent} | _all_along(query.path[-1].loads),
        is_loaded=False,
        is_listed=False,
        is_traced=True,
    )


def running(query: Stored, node: Node, once_for: Node | None) -> tuple[Statement, ...]:
    """The statement that going through a query takes."""
    if query.form is not Form.QUERY or query.is_loaded:
        return ()
    if query.path:
        return (loading(query, node, once_for),)
    return (Statement(node, "write" if query.writes else "read", query, once_for=once_for, keys=query.key_list),)


def fetched(query: Stored, node: Node) -> Stored:
    """The rows of a query that has run at the node."""
    if query.form is not Form.QUERY:
        return query
    # The children of a single row are better loaded by their own query than by their parent's.
    is_own = bool(query.path) and not (query.is_loaded or query.is_listed or _may_be_loaded(query))
    rows = detached(query, node) if is_own else query
    return replace(rows, form=Form.ROWS, ran=None if query.is_loaded else node)


def _may_be_loaded(query: Stored) -> bool:
    return not query.is_traced or any(each.how in (How.UNSURE, How.PARTLY) for each in query.loads)


def element(rows: Stored, node: Node) -> Stored:
    return replace(fetched(rows, node), form=Form.ROW, made=node, is_listed=True, is_loaded=False)


def leading(rows: Stored, node: Node) -> Stored:
    """The first of each tuple. The session already holds the rows beside it."""
    links = rows.table.declared.values() if rows.table else ()
    held = {Load((each.name,)) for each in links if each.key and each.target in rows.beside}
    return element(replace(rows, is_plain=False, beside=(), loads=rows.loads | held), node)
