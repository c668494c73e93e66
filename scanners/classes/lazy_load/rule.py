"""Finds the candidates of DB-2.

Shapes: load-one (a join can load it), load-many, load-column.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.cost.repeated_queries import RepeatedQueries, RepeatedQuery
from scanners.lanes.tree import Field, Function, Loop, This
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.values import Stored, only
from scanners.schema.readers.declarations import snake_case
from scanners.verdict.candidate import Candidate
from scanners.verdict.judgement import where
from scanners.verdict.query_rule import QueryOutline, QueryRule, outline_of_repeated
from scanners.verdict.repeated_queries import how_often, judge, settling_test

_MOST_NAMED = 3


def find(unit: Function, project: Project) -> Iterator[Candidate[RepeatedQuery]]:
    for defect in project.shared(RepeatedQueries).in_unit(unit):
        first = defect.first
        if first.is_load:
            missing, wanted = missing_loads(defect), loads_to_add(defect)
            query = wanted[0].query
            count = len({(each.statement.query.path[-1:], each.statement.column) for each in defect.parts})
            names = list(dict.fromkeys(f"`{_spelled(each)}`" for each in missing))
            listed = ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
                len(names) > _MOST_NAMED
            )
            verb = "is" if len(names) == 1 else "are"
            message = (
                f"runs {count} {'query' if count == 1 else 'queries'} {how_often(first)}: {listed} {verb} not loaded."
            )
            place = f"at {where(query.last)}" if query.is_traced else "to the query that fetches the rows"
            fix = f"Add {' and '.join(dict.fromkeys(map(_advice, wanted[:_MOST_NAMED])))} {place}."
            if commit := next(filter(None, (each.statement.query.expired_by for each in defect.parts)), None):
                fix = f"The commit at {where(commit)} expires the rows. Read them before it, or fetch them after it."
            yield Candidate("DB-2", _shape(missing[0]), defect.site, defect, message, fix, settling_test(first))


def missing_loads(defect: RepeatedQuery) -> list[Statement]:
    """One load for each path, but none that loading a longer path would cure."""
    loads = {each.statement.missing: each.statement for each in defect.parts if each.is_load}
    relations = [path for path, each in loads.items() if not each.column]
    return [each for path, each in loads.items() if not any(other[: len(path)] == path != other for other in relations)]


def loads_to_add(defect: RepeatedQuery) -> list[Statement]:
    """What one query should load: that of the first part. The others' rows may come from elsewhere."""
    query = defect.first.statement.query
    alike = [
        each
        for each in defect.parts
        if (each.statement.query.origin, each.statement.query.root) == (query.origin, query.root)
    ]
    return list(map(on_parent, missing_loads(replace(defect, parts=alike))))


def on_parent(load: Statement) -> Statement:
    """Where a template or a serializer goes through one row's children, only that row's query can load for them."""
    query = load.query
    for each in (each for each in load.repetitions if each.loop is query.origin):
        is_declared = each.loop.module.is_template or not isinstance(each.loop, Loop)
        for rows in only(Stored, each.over) if is_declared else ():
            if rows.path and rows.is_traced and rows.table is query.root:
                path = (*rows.path, *query.path)
                return replace(
                    load, query=replace(query, origin=rows.origin, last=rows.last, steps=rows.steps, path=path)
                )
    return load


def _shape(load: Statement) -> str:
    is_joined = all(each.is_joinable and not each.is_many for each in load.query.path)
    return "load-column" if load.column else "load-one" if is_joined else "load-many"


def _spelled(load: Statement) -> str:
    """As the code reads it; where a declaration or the row's own method does, from the list's element on."""
    path, root = load.missing, load.query.root
    reads = (each for each in load.node.find(Field) if (each.name,) == path[-1:])
    read = next(reads, None)
    if read is not None and re.fullmatch(r"[\w$.?>-]+", read.text) and not any(read.find(This)):
        return read.text
    return ".".join([snake_case(root.name) if root else "", *path]).lstrip(".")


def _advice(load: Statement) -> str:
    query, shape = load.query, _shape(load)
    advice = query.orm.advice
    if advice.spell:
        owners = [*(each.owner for each in query.path), query.table]
        many = [*(each.is_many for each in query.path), None]
        return advice.spell(
            [
                (owner.name if owner else "", name, is_many)
                for owner, name, is_many in zip(owners, load.missing, many, strict=False)
            ]
        )
    template = {"load-one": advice.load_one, "load-many": advice.load_many, "load-column": advice.load_column}[shape]
    path = query.orm.separator.join(load.missing)
    return template.format(path=path, model=query.root.name if query.root else "") or f"an eager load of `{path}`"


def outline(defect: RepeatedQuery, project: Project) -> QueryOutline:
    loads = tuple(f"{_shape(each)}:{'.'.join(each.missing)}" for each in missing_loads(defect))
    return replace(outline_of_repeated(defect, project), loads=loads)


RULE = QueryRule(find, judge, outline)
