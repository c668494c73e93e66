"""A recursive query's parts: where it starts, the edge that each step follows, and the columns that grow."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from scanners.lanes.sql.masking import GAP, HOLE, spelled

logging.getLogger("sqlglot").addHandler(logging.NullHandler())  # Its warnings about a stranger's SQL are not ours.

_DIALECTS = ("postgres", "mysql", "tsql", "sqlite")
_KEYWORDS = "select|distinct|from|join|on|where|and|or|not|as|in|is|like|by|limit|when|then|else|between|all|any"
# A hole after a whole operand can only be a clause of its own.
_CLAUSE_HOLE = re.compile(rf"(\b(?:{_KEYWORDS})[\s\0]+\x01)|(?<=[\w)'\"`\x01\x02])\0*\s[\s\0]*\x01(?!\0*[\w.])", re.I)
_GROWTH = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.DPipe, exp.Func)
_NO_GROWTH = (exp.Coalesce, exp.Case, exp.If, exp.Cast, exp.Greatest, exp.Least, exp.Connector, exp.Nullif)


def parse(body: str) -> tuple[exp.Expr | None, bool]:
    """The query, and whether clauses that the program fills in had to be left out to read it."""
    shortened = _CLAUSE_HOLE.sub(lambda hole: hole[1] or GAP, body)
    for text in dict.fromkeys((shortened, body)):
        for dialect in _DIALECTS:
            try:
                query = sqlglot.parse_one(spelled(text), read=dialect)
            except (SqlglotError, RecursionError):
                continue
            return query, text.count(HOLE) < body.count(HOLE)
    return None, False


def arms(query: exp.Expr) -> list[exp.Select]:
    found, pending = [], [query]
    while pending:
        part = pending.pop()
        if isinstance(part, exp.SetOperation):
            pending += [part.expression, part.this]
        elif isinstance(part, exp.Subquery | exp.Paren):
            pending.append(part.this)
        elif isinstance(part, exp.Select):
            found.append(part)
    return found


def conditions(select: exp.Select) -> list[exp.Expr]:
    """What must hold for a row, subqueries included, split at AND."""
    pending = [where.this for where in select.find_all(exp.Where, exp.Having)]
    pending += [join.args["on"] for join in select.find_all(exp.Join) if join.args.get("on")]
    found = []
    while pending:
        condition = pending.pop().unnest()
        if isinstance(condition, exp.And):
            pending += [condition.left, condition.right]
        else:
            found.append(condition)
    return found


def is_placeholder(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column) and node.name in ("_hole", "_parameter")


def columns_in(node: exp.Expr) -> Iterator[exp.Column]:
    return (column for column in node.find_all(exp.Column) if not is_placeholder(column))


class Step:
    """One recursive arm. `columns` are the query's own, in lower case."""

    def __init__(self, select: exp.Select, name: str, columns: Sequence[str]) -> None:
        self.select = select
        self.columns = columns
        self.conditions = conditions(select)
        tables = [table for table in select.find_all(exp.Table) if table.name]
        own = [table for table in tables if table.name.lower() == name.lower() and not table.db]
        self._own = {table.alias_or_name.lower() for table in own}
        self.tables = {table.alias_or_name.lower(): table.name for table in tables if table not in own}

    @property
    def recurses(self) -> bool:
        return bool(self._own)

    def is_carried(self, column: exp.Column) -> bool:
        """Whether the column comes from the previous round."""
        return column.table.lower() in self._own if column.table else column.name.lower() in self.columns

    def carried(self, node: exp.Expr) -> set[str]:
        return {column.name.lower() for column in columns_in(node) if self.is_carried(column)}

    def stored(self, node: exp.Expr) -> list[exp.Column]:
        return [column for column in columns_in(node) if not self.is_carried(column)]

    def table_of(self, column: exp.Column) -> str:
        return self.tables.get(column.table.lower()) or next(iter(self.tables.values()), "")

    @cached_property
    def values(self) -> dict[str, exp.Expr]:
        """The next value of each column. Those after a `*` are matched from the end."""
        values = [each.unalias().unnest() for each in self.select.expressions]
        stars = [position for position, value in enumerate(values) if value.is_star]
        if not stars:
            return dict(zip(self.columns, values, strict=False))
        after = zip(reversed(self.columns), reversed(values[stars[-1] + 1 :]), strict=False)
        return dict(zip(self.columns, values[: stars[0]], strict=False)) | dict(after)

    @cached_property
    def growing(self) -> set[str]:
        """The columns that are computed from their own last value: counters and paths."""
        return {
            name
            for name, value in self.values.items()
            if name in self.carried(value)
            and any(isinstance(part, _GROWTH) and not isinstance(part, _NO_GROWTH) for part in value.walk())
        }

    @cached_property
    def history(self) -> set[str]:
        """The columns that know how a row was reached: the growing ones, and flags computed from them."""
        return self.growing | {name for name, value in self.values.items() if self.carried(value) & self.growing}

    @cached_property
    def link(self) -> tuple[exp.Column, str] | None:
        """The stored column that is matched with the previous round, and the column that it is matched with."""
        unpacked = {  # `json_each(t.children)`, `unnest(t.children) AS child`
            (source.alias or source.this.name).lower(): self.carried(source)
            for source in self.select.find_all(exp.Table, exp.Unnest, exp.Lateral)
            if source.alias or isinstance(source.this, exp.Func)
        }

        def matched(test: exp.Expr) -> set[str]:
            sources = (unpacked.get((column.table or column.name).lower(), ()) for column in columns_in(test))
            return self.carried(test).union(*sources) - self.history

        links = [
            (stored, carried)
            for condition in self.conditions
            for test in condition.find_all(exp.EQ, exp.In)
            for stored in self.stored(test)[:1]
            for carried in sorted(matched(test))[:1]
        ]
        moving = [(stored, carried) for stored, carried in links if stored.name.lower() != carried]
        return next(iter(moving or links), None)

    @cached_property
    def ends(self) -> tuple[str, str]:
        """The stored column that a step arrives by, and the one that it leaves by."""
        if self.link is None:
            return "", ""
        stored, carried = self.link
        value = self.values.get(carried)
        return stored.name, value.name if isinstance(value, exp.Column) else carried
