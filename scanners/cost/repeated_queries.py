"""Gathers the statements that loops repeat into one defect for each loop and table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from scanners.lanes.tree import Function, Loop, Node
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.repeated import Repeated
from scanners.size.evidence import Origin, Size
from scanners.size.facts import SizeFacts
from scanners.size.statement_rounds import listed_by, rounds_of, takes_batches

HANDFUL = 5
_MOST_TABLES_PER_LINE = 3  # A call that loads more is one defect.


@dataclass(frozen=True)
class PerElement:
    """A statement, under the loop that best explains how often it runs."""

    statement: Statement
    repetition: Repetition
    rounds: Size
    is_batched: bool = False

    @property
    def is_load(self) -> bool:
        return self.statement.kind == "load"

    @property
    def call(self) -> Node:
        """What the loop's own body does to issue it. A template's body goes on in its blocks and includes."""
        trail = self.repetition.trail
        return [trail[0], *takewhile(lambda each: each.module.is_template, trail)][-1]

    @property
    def is_repeated_often(self) -> bool:
        is_handful = self.rounds.origin <= Origin.CODE or (self.rounds.bound or HANDFUL + 1) <= HANDFUL
        return not (is_handful or self.is_batched)

    @property
    def weakness(self) -> tuple[bool, ...]:
        each = self.statement
        is_moot = not self.is_repeated_often or each.memo is not None
        is_blind = each.kind == "load" and not each.query.is_traced
        return (
            is_moot,
            each.is_unsure,
            is_blind,
            each.is_guessed,
            each.is_partly_loaded,
            each.hooks,
            each.query.table is None,
        )


@dataclass(frozen=True)
class RepeatedQuery:
    parts: Sequence[PerElement]  # The first stands for all.
    site: Node
    beside: Sequence[Statement] = ()  # All that the loop runs by a call of its own, on any table.

    @property
    def first(self) -> PerElement:
        return self.parts[0]


class RepeatedQueries:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self._last: tuple[Function | None, list[RepeatedQuery]] = (None, [])

    def in_unit(self, unit: Function) -> Sequence[RepeatedQuery]:
        if self._last[0] is not unit:
            by_loop: dict[object, list[PerElement]] = {}
            for statement in self._project.shared(Repeated).in_unit(unit):
                found = self._under_best_loop(statement)
                if _is_business_of(unit, found):
                    by_loop.setdefault((found.repetition.loop, _view_of(found)), []).append(found)
            self._last = unit, [each for parts in by_loop.values() for each in _defects(_primary(parts))]
        return self._last[1]

    def _under_best_loop(self, statement: Statement) -> PerElement:
        """The innermost loop that surely runs often; failing that, one that may."""
        found: list[PerElement] = []
        for each in statement.repetitions:
            # Chunks of a few, gone through one element at a time, only limit how many statements run at once.
            is_split = bool(found) and found[-1].rounds.origin is Origin.CAPPED and not found[-1].is_batched
            is_batched = not is_split and takes_batches(each, statement, self._project)
            found.append(PerElement(statement, each, rounds_of(each, self._project), is_batched))
            if found[-1].is_repeated_often and found[-1].rounds.origin not in (Origin.UNKNOWN, Origin.PER_ELEMENT):
                return found[-1]
        # A loop of unknown length around one that already sends whole batches is no sign of a statement per element.
        batching = [each.repetition.loop for each in found if each.is_batched and statement.keys is not None]
        often = (
            each for each in found if each.is_repeated_often and not any(map(each.repetition.loop.holds, batching))
        )
        return next(often, found[0])


def _view_of(found: PerElement) -> object:
    """A template's or a serializer's loop is another one for each query that fills it."""
    loop, rows = found.repetition.loop, listed_by(found.repetition)
    if isinstance(loop, Loop):
        return rows.origin if rows and loop.module.is_template else None
    return found.repetition.runner


def _is_business_of(unit: Function, found: PerElement) -> bool:
    """A loop in a function that this one calls is reported there, unless the rows come from here."""
    loop, query = found.repetition.loop, found.statement.query
    home = loop.scope.unit
    if loop.module.is_template:
        return listed_by(found.repetition) is not None
    if home is unit or not found.statement.trail or not isinstance(loop, Loop):
        return True
    return query.is_listed and query.is_traced and not home.holds(query.origin)


def _primary(parts: Sequence[PerElement]) -> list[PerElement]:
    """Leaves out what follows from another part: the relations of a row that the loop itself fetches, a commit."""
    fetched = {each.statement.query.origin for each in parts if not each.is_load}
    kept = [each for each in parts if not (each.is_load and each.statement.query.origin in fetched)]
    if any(each.statement.kind == "read" for each in kept):
        kept = [each for each in kept if not each.is_load or each.statement.query.is_listed]
    has_table = any(each.statement.query.table and not each.is_load for each in kept)
    kept = [each for each in kept if each.statement.query.table or each.is_load or not has_table]
    return sorted(kept, key=lambda each: (each.weakness, each.is_load, len(each.repetition.trail), each.call.start))


def _defects(parts: Sequence[PerElement]) -> Iterator[RepeatedQuery]:
    """Parts are one defect if they share a table or a line, or are the statements of one call."""
    tables: dict[Node, set[object]] = {}
    for each in parts:
        tables.setdefault(each.call, set()).add(each.statement.query.table)
    groups: list[list[PerElement]] = []
    by_mark: dict[object, list[PerElement]] = {}
    for each in parts:
        node, query = each.statement.node, each.statement.query
        is_whole_call = not each.is_load or len(tables[each.call]) > _MOST_TABLES_PER_LINE
        marks = [
            (query.table or query.relation, each.is_load),
            (node.module.path, node.line),
            *([(each.call, each.is_load)] * is_whole_call),  # Loads have another fix than statements.
        ]
        group = next((by_mark[mark] for mark in marks if mark in by_mark), None)
        if group is None:
            groups.append(group := [])
        group.append(each)
        by_mark.update((mark, group) for mark in marks if mark not in by_mark)
    explicit = [each.statement for each in parts if not (each.is_load or each.statement.memo)]
    for first, *rest in groups:
        alike = _distinct(each for each in rest if each.weakness[:3] == first.weakness[:3])
        is_at_access = first.is_load and len(tables[first.call]) <= _MOST_TABLES_PER_LINE
        yield RepeatedQuery(
            [first, *(each for each in alike if _identity(each) != _identity(first))],
            first.statement.node if is_at_access else first.call,
            explicit,
        )


def _identity(part: PerElement) -> object:
    return part.statement.node, part.statement.query.path, part.statement.column


def _distinct(parts: Iterable[PerElement]) -> list[PerElement]:
    found: dict[object, PerElement] = {}
    for each in parts:
        found.setdefault(_identity(each), each)
    return list(found.values())
