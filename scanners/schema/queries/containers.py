"""Follows rows into and out of lists, maps, comprehensions and the library's functions on them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.lanes.orm import Form
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import ELEMENT, Collection, Function, Loop, Node, Pair, Slice, Spread, Step
from scanners.resolve.bodies import emitted, results_of
from scanners.resolve.library import Use
from scanners.resolve.variables import step_of
from scanners.schema.queries import rows
from scanners.schema.queries.values import (
    OPAQUE,
    SQL,
    Entry,
    Frame,
    Given,
    Holder,
    Limit,
    Literal,
    Opaque,
    Stored,
    Value,
    Values,
    join,
    listing,
    only,
    remade,
)

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation

_LONGEST_LITERAL = 80
_DEEPEST = 400  # Values in one container. A larger one is a table of the program's own.
_SAME = (Op.VIEW, Op.COPY, Op.SORT, Op.SAMPLE, Op.PAIRWISE)
_ONE = (Op.FIRST, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT, Op.MIN, Op.MAX)


def elements(values: Values, node: Node) -> Values:
    """What a loop or a pick at the node gets from them."""
    found: list[Value] = []
    for value in values:
        if isinstance(value, Stored) and value.is_many and value.beside:
            found.append(Holder((Entry(0, (rows.leading(value, node),), node),)))
        elif isinstance(value, Stored):
            found += [rows.element(value, node)] if value.is_many and not value.is_plain else OPAQUE
        elif isinstance(value, Holder):
            found += remade(value.at(ELEMENT), node) or OPAQUE
        else:
            found += [value] if isinstance(value, Given) else OPAQUE
    return join(found)


def part(values: Values, step: Step, node: Node) -> Values:
    if step == ELEMENT:
        return elements(values, node)
    found: list[Value] = []
    for value in values:
        if isinstance(value, Holder):
            found += value.at(ELEMENT if isinstance(step, int) and step < 0 else step) or OPAQUE
        elif isinstance(value, Stored) and value.is_many and not value.is_plain and isinstance(step, int):
            one = rows.element(value, node)
            found.append(replace(one, made=value.made, is_listed=value.is_listed))
        elif isinstance(value, Stored) and value.form is Form.ROW and step == 0:  # A result's tuple of one.
            found.append(value)
        else:
            found += [value] if isinstance(value, Given) else OPAQUE
    return join(found)


def _bounded(holder: Holder) -> Values:
    return OPAQUE if holder.size > _DEEPEST else (holder,)


class Containers:
    def __init__(self, evaluation: Evaluation) -> None:
        self._value = evaluation.value

    def literal(self, node: Collection, frame: Frame) -> Values:
        if len(node.items) > _LONGEST_LITERAL:
            return OPAQUE
        entries: list[Entry] = []
        for position, item in enumerate(node.items):
            if isinstance(item, Spread):
                entries += self.spread(self._value(item.value, frame), item, node.kind is Kind.MAP)
            elif isinstance(item, Pair):
                entries.append(Entry(item.name or ELEMENT, self._value(item.value, frame), item.value))
            else:
                entries.append(Entry(position, self._value(item, frame), item))
        return _bounded(Holder(tuple(entries), node.kind is Kind.MAP))

    def spread(self, values: Values, node: Node, is_map: bool) -> Iterator[Entry]:
        for value in values:
            if is_map and isinstance(value, Holder):
                yield from value.entries
            else:
                yield Entry(ELEMENT, elements((value,), node), node)

    def of_loop(self, loop: Loop, frame: Frame) -> Values:
        if loop.iteration is None or loop.source is None:
            return OPAQUE
        walk = loop.iteration.walk
        if walk in (Walk.MAP, Walk.FLAT_MAP):
            results = emitted(loop)
            made = join(
                value
                for each in results
                for value in self._value(each.value if isinstance(each, Pair) else each, frame)
            )
            held = Entry(ELEMENT, elements(made, loop) if walk is Walk.FLAT_MAP else made, loop)
            return _bounded(Holder((held,), loop.iteration.returns is Kind.MAP))
        if walk in (Walk.EACH, Walk.TEST, Walk.FOLD):
            return OPAQUE
        source = self._copy(self._value(loop.source, frame), loop)
        if walk in (Walk.FIND, Walk.BEST):
            return elements(source, loop)
        if walk in (Walk.GROUP, Walk.INDEX):
            held = Entry(ELEMENT, source if walk is Walk.GROUP else elements(source, loop), loop)
            return (Holder((held,), is_map=True),)
        return source

    def of_slice(self, node: Slice, frame: Frame) -> Values:
        limit = Limit(node.upper if node.lower is None else None, node, node.lower is not None) if node.upper else None
        return self._limited(self._value(node.owner, frame), limit, node)

    def _limited(self, values: Values, limit: Limit | None, node: Node) -> Values:
        return tuple(
            replace(each, limit=limit or each.limit, made=node if each.form is Form.QUERY else each.made)
            if isinstance(each, Stored) and each.is_many
            else each
            for each in values
        )

    def _copy(self, values: Values, node: Node) -> Values:
        return tuple(rows.fetched(each, node) if isinstance(each, Stored) else each for each in values)

    def of_library(self, use: Use, frame: Frame) -> Values:
        op, call = use.op, use.call
        if op is Op.COPY and call.named:  # `dict(books=books)`
            return (
                Holder(
                    tuple(
                        Entry(each.name or ELEMENT, self._value(each.value, frame), each.value) for each in call.named
                    ),
                    True,
                ),
            )
        if use.subject is None:
            return (Holder((), use.api.returns is Kind.MAP),) if op is Op.COPY else OPAQUE
        if op is Op.TEXT and use.subject is call.receiver:  # `"SELECT {} FROM books".format(columns)`
            written = (each.value for each in only(Literal, self._value(use.subject, frame)))
            return tuple(Literal(each, False) for each in written if SQL.match(str(each))) or OPAQUE
        if op in (Op.CONCAT, Op.CHAIN, Op.GATHER, Op.ZIP):
            return self._of_several(use, frame)
        if op is Op.THEN:
            results = results_of(use.operand) if isinstance(use.operand, Function) else ()
            return join(value for each in results for value in self._value(each, frame)) or OPAQUE
        if op not in (
            *_SAME,
            *_ONE,
            Op.HOLD,
            Op.LIMIT,
            Op.SLICE,
            Op.GET,
            Op.GET_OR_PUT,
            Op.FLATTEN,
            Op.CHUNK,
            Op.ENTRIES,
        ):
            return OPAQUE
        subject = self._value(use.subject, frame)
        if op is Op.HOLD:
            return subject
        if op in _SAME:
            is_listed = use.api.returns not in (Kind.MAP, "same", None)
            return tuple(
                replace(each, is_map=False) if is_listed and isinstance(each, Holder) else each
                for each in self._copy(subject, call)
            )
        if op in (Op.LIMIT, Op.SLICE):
            count = use.operand if op is Op.LIMIT else next(iter(use.operands[1:]), None)
            return self._limited(self._copy(subject, call), Limit(count, call) if count else None, call)
        if op in (Op.GET, Op.GET_OR_PUT):
            return part(subject, step_of(use.operand) if use.operand else ELEMENT, call)
        if op is Op.CHUNK:
            return listing(self._copy(subject, call), call)
        inside = elements(subject, call)
        if op is Op.ENTRIES:
            return listing((Holder((Entry(0, OPAQUE, call), Entry(1, inside, call))),), call)
        return listing(elements(inside, call), call) if op is Op.FLATTEN else inside

    def _of_several(self, use: Use, frame: Frame) -> Values:
        call = use.call
        given = [self._value(each.value if isinstance(each, Spread) else each, frame) for each in use.inputs]
        if use.op is Op.GATHER:
            return (Holder(tuple(Entry(at, each, call) for at, each in enumerate(given))),)
        if use.op is Op.ZIP:
            return listing(
                (Holder(tuple(Entry(at, elements(each, call), call) for at, each in enumerate(given))),), call
            )
        return self.joined(given, call)

    def joined(self, parts: list[Values], node: Node) -> Values:
        if all(isinstance(value, Opaque) for each in parts for value in each):
            return OPAQUE
        is_map = any(holder.is_map for each in parts for holder in only(Holder, each))
        return _bounded(Holder(tuple(entry for each in parts for entry in self.spread(each, node, is_map)), is_map))
