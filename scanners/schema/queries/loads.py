"""Reads which relations and columns a query asks for, from any of the ways in which ORMs spell that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from scanners.lanes.orm import Method, Orm, Role
from scanners.lanes.tree import Call, Field, Function, Loop, Node
from scanners.resolve.bodies import results_of
from scanners.schema.queries.values import (
    Attribute,
    Closure,
    Holder,
    How,
    Literal,
    Load,
    Loader,
    Stored,
    Value,
    Values,
    only,
    texts,
)
from scanners.schema.tables import Path, Table

_MARKS = {Role.ONLY: How.ONLY, Role.DEFER: How.DEFERRED}


def below(loads: Iterable[Load], name: str) -> frozenset[Load]:
    """The loads as the rows of one relation see them."""
    inner = {each._replace(path=each.path[1:]) for each in loads if each.path[:1] == (name,)}
    inherited = (each for each in loads if not each.path and each.how in (How.UNSURE, How.ALL_TO_ONE))
    return frozenset([*(each for each in inner if each.path or each.how in (How.UNSURE, How.ALL_TO_ONE)), *inherited])


def placed(loads: Iterable[Load], path: Path) -> Iterator[Load]:
    return (each._replace(path=(*path, *each.path)) for each in loads)


def along(path: Path) -> Iterator[Load]:
    return (Load(path[:length]) for length in range(1, len(path) + 1))


def asked(role: Role, values: Values, orm: Orm, table: Table | None) -> frozenset[Load]:
    """What an argument with one of the loading roles asks for."""
    loads = frozenset(load for value in values for load in _relations(value, orm, table))
    if role not in _MARKS:
        return loads
    inner = {each.path[:-1] for each in loads}
    return frozenset(
        each._replace(how=_MARKS[role]) if each.how is How.LOADED else each
        for each in loads
        if role is Role.ONLY or each.path not in inner
    )


def _relations(value: Value, orm: Orm, table: Table | None) -> Iterator[Load]:
    if isinstance(value, Loader):
        yield from value.loads
    elif isinstance(value, Holder):
        yield from _held(value, orm, table)
    elif (paths := _paths(value, orm, table)) is None:
        yield Load((), How.UNSURE)
    else:
        for path in paths:
            yield from [*along(path[:-1]), Load(path[:-1], How.UNSURE)] if path[-1] == "*" else along(path)


def _paths(value: Value, orm: Orm, table: Table | None) -> Sequence[Path] | None:
    match value:
        case Literal(str() as text, is_whole):
            # Eloquent lists columns after a colon, and Mongoose several paths in one string.
            spelled = (each.partition(":")[0].split(orm.separator) for each in text.split())
            return [tuple(step if is_whole or "?" not in step else "*" for step in each) for each in spelled]
        case Literal():
            return []
        case Attribute(_, name):
            return [(name,)]
        case Stored(table=target) if table and target:
            return [(each.name,) for each in table.relations if each.target is target] or None
        case Closure(function):
            return [path for each in results_of(function) if (path := _picked(each, function))] or None
    return None


def _picked(node: Node, function: Function) -> Path:
    """The fields that a lambda follows: `x => x.Author.Books.Where(...)`."""
    if isinstance(node, Field):
        return (*_picked(node.owner, function), node.name)
    inner = node.source if isinstance(node, Loop) else node.receiver if isinstance(node, Call) else None
    return _picked(inner, function) if inner else ()


def _held(holder: Holder, orm: Orm, table: Table | None) -> Iterator[Load]:
    naming = next((each for key in orm.load_names for each in holder.entries if each.step == key), None)
    if naming is not None:
        yield from described(naming.values, holder, orm, table).loads
        return
    for step, values, _ in holder.entries:
        if not (holder.is_map and isinstance(step, str)) or step in orm.load_nests or step == "[*]":
            yield from asked(Role.LOAD, values, orm, table)
        elif values != (Literal(False),):
            nested = tuple(each for each in values if isinstance(each, Holder | Literal))
            for path in _paths(Literal(step), orm, table) or ():
                yield from along(path)
                yield from placed(asked(Role.LOAD, nested, orm, table_at(table, path)), path)
                if any(may_load_more(each, orm) for each in values):
                    yield Load(path, How.UNSURE)


def may_load_more(given: Value, orm: Orm) -> bool:
    """For what stands after a relation's name: a callback with an eager load, or names that could not be read."""
    if isinstance(given, Closure):
        steps = (orm.methods.get(each.name) for each in given.function.find(Call))
        return any(isinstance(each, Method) and Role.LOAD in each.args for each in steps)
    return orm.bare_calls and not isinstance(given, Holder | Literal)


def described(name: Values, options: Holder, orm: Orm, table: Table | None) -> Loader:
    """One load with its options: `Prefetch("books", queryset, to_attr="recent")`, `{model: Book, include: [...]}`."""
    paths = [each for value in name for each in _paths(value, orm, table) or [("*",)]]
    loads: set[Load] = set()
    path: Path = ()
    for path in paths:
        if path[-1] == "*":
            loads.update([*along(path[:-1]), Load(path[:-1], How.UNSURE)])
            continue
        target = table_at(table, path)
        for alias in texts(options.at(orm.load_alias))[:1] if orm.load_alias else ():
            loads.add(Load((*path[:-1], alias), How.ALIAS, path[-1]))
            path = (*path[:-1], alias)
        loads.update(along(path))
        for nested in (each.values for each in options.entries if each.step in orm.load_nests):
            queries = [each for each in only(Stored, nested) if not each.is_class]
            inner = (
                [load for each in queries for load in each.loads] if queries else asked(Role.LOAD, nested, orm, target)
            )
            loads.update(placed(inner, path))
    return Loader(frozenset(loads), path)


def extended(loader: Loader, role: Role, arguments: Sequence[Values], orm: Orm) -> Loader:
    """A loader after one more call: `.selectinload(Book.tags)`, `.load_only(Book.title)`."""
    given = tuple(value for each in arguments for value in each)
    if role is Role.TABLE:  # It only goes down the path.
        return Loader(loader.loads, (*loader.at, *(each.name for each in only(Attribute, given))))
    return Loader(loader.loads | frozenset(placed(asked(role, given, orm, None), loader.at)), loader.at)


def joined(values: Values, query: Stored) -> frozenset[Load]:
    """`"alias.relation"`. The alias is taken to be that of any rows so far which have such a relation."""
    names = [each.rpartition(".")[2] for each in texts(values)]
    if len(names) < len(values):
        return frozenset([Load((), How.UNSURE)])
    tables = {path: table_at(query.table, path) for path in ((), *(each.path for each in query.loads))}
    return frozenset(
        Load((*path, name)) for path, table in tables.items() for name in names if table and name in table.declared
    )


def table_at(table: Table | None, path: Path) -> Table | None:
    for name in path:
        relation = table.relation(name) if table else None
        table = relation.target if relation else None
    return table
