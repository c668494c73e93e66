"""Takes an attribute of an unknown object for a to-many relation, where its name and its use leave little doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Field, Function, Loop, Name, Node
from scanners.resolve.facts import CodeFacts
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries import rows
from scanners.schema.queries.effects import Effect
from scanners.schema.queries.values import Stored, only, stored_at
from scanners.schema.tables import Loading, Reader, Relation, Table


def guessed_relation(field: Field, project: CodeFacts) -> Effect | None:
    for reader in project.shared(Catalogue).readers(field.module.lane):
        if found := _queried(field, reader):
            related = _related(field, _likeliest(field, found, project))
            return Effect(tuple(related if len({each.target for each in found}) == 1 else _of_any_table(related)))
        found = _gone_through(field, reader, project)
        if len({each.target for each in found}) == 1:
            return Effect(tuple(replace(each, is_guessed=True) for each in _related(field, found[0])))
    return None


def _queried(field: Field, reader: Reader) -> Sequence[Relation]:
    """`something.books.filter(...)`."""
    step = field.parent
    if isinstance(step, Field) and reader.orm.bare_calls and step.name not in reader.orm.methods:
        named = reader.relations_named(field.name) if field.name.endswith("s") else ()
        return [each for each in named if each.is_many and each.target and reader.scope(each.target, step.name, True)]
    if not (isinstance(step, Field) and step.name in reader.orm.methods):
        return ()
    args = step.parent.args if isinstance(step.parent, Call) else () if field.module.is_template else None
    if args is None or (step.name in field.module.lane.methods and (args or step.name != "count")):
        return ()
    to_many = (each for each in reader.relations_named(field.name) if each.is_many)
    return [each for each in to_many if reader.orm.relations_are_queries or each.loading is Loading.QUERY]


def _likeliest(field: Field, relations: Sequence[Relation], project: CodeFacts) -> Relation:
    """The one whose table fits the owner best. Code that holds a parent seldom reads it back from each child."""
    loop = next((each for each in field.ancestors() if isinstance(each, Loop | Function)), None)
    rows = loop.target if isinstance(loop, Loop) and loop.source and loop.source.holds(field) else None
    read = _read_from(rows)
    return max(relations, key=lambda each: (_fit(field.owner, each.owner, project), each.reverse not in read))


def _gone_through(field: Field, reader: Reader, project: CodeFacts) -> Sequence[Relation]:
    """`for book in something.books`, where the loop reads only what a book has."""
    loop = field.parent
    if not (isinstance(loop, Loop) and loop.source is field and reader.orm.defers_columns):
        return ()
    if reader.orm.relations_are_queries or not (isinstance(loop.target, Name) and loop.target.variable):
        return ()
    uses = (each.parent for each in loop.target.variable.uses if loop.holds(each))
    names = {each.name for each in uses if isinstance(each, Field)}
    if not names or project.types.declared(field.owner) or project.types.declared(field):
        return ()
    lazy = (each for each in reader.relations_named(field.name) if each.is_many and each.loading is Loading.LAZY)
    return [each for each in lazy if each.target and all(_has(each.target, name, project) for name in names)]


def _fit(owner: Node, table: Table, project: CodeFacts) -> int:
    """How many of the attributes that are read from the variable the table has."""
    return sum(_has(table, name, project) for name in _read_from(owner))


def _read_from(node: Node | None) -> set[str]:
    uses = node.variable.uses if isinstance(node, Name) and node.variable else ()
    return {each.parent.name for each in uses if type(each.parent) is Field}


def _has(table: Table, name: str, project: CodeFacts) -> bool:
    return bool(
        name in table.columns or table.relation(name) or (table.model and project.names.member(table.model, name))
    )


def _related(field: Field, relation: Relation) -> list[Stored]:
    row = replace(stored_at(field, relation.owner.orm, Form.ROW, relation.owner), is_traced=False)
    return only(Stored, rows.follow(row, relation, field).values)


def _of_any_table(related: Sequence[Stored]) -> list[Stored]:
    return [replace(each, table=None) for each in related]
