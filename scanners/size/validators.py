"""Reads a validator expression, such as a zod, Joi, marshmallow or JSON schema, for one part of a value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanners.index.patterns import steps_of
from scanners.lanes.binding import Variable
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Class,
    Collection,
    Constant,
    Field,
    Member,
    Name,
    Node,
    Pair,
    Spread,
    Step,
)
from scanners.resolve.facts import CodeFacts

_DEEPEST_SCHEMA = 14
_ELEMENT_KEYWORDS = ("child", "items", "cls_or_instance")

Part = tuple[Node | None, Sequence[Step]]


class Constraint(NamedTuple):
    """`max(20)`, `max_length=20` or `maxItems: 20`."""

    name: str
    value: Node | None
    place: Node


def constraints(schema: Node | None, steps: Sequence[Step], project: CodeFacts, depth: int = 0) -> Iterator[Constraint]:
    """All that the schema demands of the part of a value that the steps lead to."""
    if schema is None or depth > _DEEPEST_SCHEMA:
        return
    if not steps and isinstance(schema, Call):
        yield Constraint(schema.name, next(iter(schema.args), None), schema)
        yield from (Constraint(pair.name or "", pair.value, pair) for pair in schema.named)
    elif not steps and isinstance(schema, Collection):
        yield from (Constraint(each.name or "", each.value, each) for each in schema.items if isinstance(each, Pair))
    for part, rest in _parts(schema, steps, project):
        yield from constraints(part, rest, project, depth + 1)


def _parts(schema: Node, steps: Sequence[Step], project: CodeFacts) -> Iterator[Part]:
    if isinstance(schema, Name | Field):
        yield from _of_name(schema, steps, project)
    elif isinstance(schema, Call):
        is_instance = isinstance(project.names.symbol(schema.callee), Class)  # `forms.Order().load(data)`
        yield from [(schema.callee, steps)] if is_instance and steps else _of_call(schema, steps)
    elif isinstance(schema, Cast):
        yield schema.value, steps
    elif isinstance(schema, Collection):
        for item in schema.items:
            if not isinstance(item, Pair):
                yield item.value if isinstance(item, Spread) else item, steps
            elif steps and (item.name == steps[0] or (item.name == "items" and not str(steps[0]).isidentifier())):
                yield item.value, steps[1:]
            elif steps and item.name == "properties":
                yield item.value, steps


def _of_name(name: Name | Field, steps: Sequence[Step], project: CodeFacts) -> Iterator[Part]:
    symbol = project.names.symbol(name)
    if isinstance(symbol, Class):
        member = project.names.member(symbol, str(steps[0])) if steps else None
        yield from ((each, steps[1:]) for each in (member.children() if isinstance(member, Member) else ()))
    elif symbol is not None:
        yield value_of(symbol), steps
    elif isinstance(name, Field):
        yield name.owner, (name.name, *steps)  # One of several schemas kept in a record.


def _of_call(call: Call, steps: Sequence[Step]) -> Iterator[Part]:
    given = [*call.args, *(pair.value for pair in call.named)]
    if call.name not in call.module.lane.frameworks.schema_lists:
        yield from ((each, steps) for each in given)
    elif steps:
        yield from ((each, steps[1:]) for each in given)
    else:  # A list's first argument is about its elements; its options are about the list.
        yield from ((each, ()) for each in call.args[1:])
        yield from ((pair.value, ()) for pair in call.named if pair.name not in _ELEMENT_KEYWORDS)
    first = list(steps_of(call))[-1]
    if first.args and isinstance(first.args[0], Constant) and first.args[0].value in steps[:1]:
        yield from ((each, steps[1:]) for each in call.args)  # `body("rows").isArray({max: 20})`
    yield call.receiver or call.callee, steps


def value_of(symbol: object) -> Node | None:
    node = symbol.definitions[-1].node if isinstance(symbol, Variable) and symbol.definitions else symbol
    return node.value if isinstance(node, Assign | Member) else node if isinstance(node, Call | Collection) else None
