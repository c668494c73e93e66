"""Decides what stops a recursive query, if anything does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from scanners.lanes.sql.masking import spelled
from scanners.lanes.sql.queries import Definition, RecursiveQuery
from scanners.lanes.sql.steps import Step, arms, columns_in, conditions, is_placeholder, parse
from scanners.precedent import Ground, Precedent

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE)
_FEW_LEVELS = 5  # Up to this depth, the number of paths is a small polynomial.
_EDGE_TABLE = re.compile(
    r"(?i)edge|link|depend|deps?$|relation|graph|follow|friend|connection|prereq|inherit|bom$|(_|[a-z])(members?|parents)$"
)
_EDGE_END = re.compile(r"(?i)(^|_)(from|to|source|target|src|dst|dest)(_|id$|$)|depends|required|blocke[rd]")
_EDGE_KIND = re.compile(r"(?i)type|kind|relation")
_REFERENCE = re.compile(r"(?i)parent|manager|reports|reply|prev|next|super|owner|boss")
_CONTENT_HASH = re.compile(r"(?i)(^|_)(hash|sha\d*|digest)$")
_CYCLE_CLAUSE = Ground("its CYCLE clause", Precedent.GUARDED_WALK)


def judge(definition: Definition, query: RecursiveQuery) -> RecursiveQuery | None:
    """The query with its verdict; None if it does not refer to itself after all."""
    tree, has_hidden_clause = parse(definition.body)
    if tree is None:
        if definition.has_cycle_clause:
            return replace(query, closed_by=_CYCLE_CLAUSE)
        return replace(query, unreadable="its SQL could not be parsed") if definition.is_declared_recursive else None
    selects = arms(tree)
    first = [each.alias_or_name for each in selects[0].expressions] if selects else []
    columns = [name.lower() for name in definition.columns or first]
    every = [Step(select, definition.name, columns) for select in selects]
    anchors = [step.select for step in every if not step.recurses]
    verdicts = [
        _judge_step(step, anchors, tree, definition, has_hidden_clause, query) for step in every if step.recurses
    ]
    return next((verdict for verdict in verdicts if verdict.defect), next(iter(verdicts), None))


def _judge_step(
    step: Step,
    anchors: Sequence[exp.Select],
    tree: exp.Expr,
    definition: Definition,
    has_hidden_clause: bool,
    query: RecursiveQuery,
) -> RecursiveQuery:
    if step.link:
        table = step.table_of(step.link[0])
        query = replace(query, table=table.replace("_hole", "…"), column=_edge_column(step, table))
    merges = isinstance(tree, exp.Union) and bool(tree.args.get("distinct"))
    if merges and not step.growing:
        return replace(
            query, closed_by=Ground("UNION drops rows already seen, and no column grows", Precedent.GUARDED_WALK)
        )
    if limit := _row_limit(tree, definition) or _series_end(step):
        return replace(query, closed_by=limit)
    if not step.tables:
        return replace(query, defect="RC-4") if definition.is_declared_recursive else replace(query, closed_by=_ENGINE)
    guard = _guard(step, anchors, definition)
    if not guard and (step.link is None or (step.growing and (has_hidden_clause or _has_hidden_condition(step)))):
        reason = "part of its recursive term is filled in at run time" if step.link else "its join was not understood"
        return replace(query, unreadable=reason)
    if not guard:
        return replace(query, defect="RC-2")
    if _repeats_rows(step, anchors, merges):
        return replace(query, defect="RC-3")
    return replace(query, closed_by=guard)


_ENGINE = Ground(
    "without the word RECURSIVE, SQL Server stops at 100 levels and Oracle at a cycle", Precedent.GUARDED_WALK
)


def _guard(step: Step, anchors: Sequence[exp.Select], definition: Definition) -> Ground | None:
    """What keeps the walk from going round a cycle for ever."""
    if definition.has_cycle_clause:
        return _CYCLE_CLAUSE
    for condition in step.conditions:
        if (tracked := step.carried(condition) & step.history) and not _never_stops(step, condition):
            if isinstance(condition, (*_ORDERINGS, exp.Between)):
                return Ground(f"a depth bound on `{min(tracked)}`", Precedent.GUARDED_WALK)
            return Ground(f"a test of the path so far, `{min(tracked)}`", Precedent.GUARDED_WALK)
        if _advances(step, condition):
            return Ground("each step moves to a strictly greater or lesser key", Precedent.ADVANCING)
    arrives, leaves = step.ends
    if step.link and not _is_edge_table(step):
        if anchors and all(_starts_at_roots(anchor, arrives) for anchor in anchors):
            return Ground(f"the walk goes down from the rows with no `{arrives}`", Precedent.FROM_THE_ROOTS)
        if _is_key(leaves, step.table_of(step.link[0])) and _avoids_start(step, leaves):
            return Ground(
                "a walk down a parent key can only loop through its first row, which it leaves out",
                Precedent.GUARDED_WALK,
            )
    if _CONTENT_HASH.search(arrives) or _CONTENT_HASH.search(leaves):
        return Ground(
            "rows refer to each other by content hash, which cannot form a cycle", Precedent.TRUSTED_STRUCTURE
        )
    levels = re.search(r"(?i)\bmaxrecursion\s+(\w+)", spelled(definition.rest))
    if levels:
        return None if levels[1] == "0" else Ground(f"OPTION (MAXRECURSION {levels[1]})", Precedent.GUARDED_WALK)
    return None if definition.is_declared_recursive else _ENGINE


def _row_limit(tree: exp.Expr, definition: Definition) -> Ground | None:
    rest = spelled(definition.rest).lower()
    reads_a_page = re.search(r"\blimit\b", rest) and not re.search(r"\b(where|order|group|join|distinct)\b|\(", rest)
    return (
        Ground("a LIMIT ends the recursion", Precedent.GUARDED_WALK) if tree.args.get("limit") or reads_a_page else None
    )


def _series_end(step: Step) -> Ground | None:
    """A query that reads no table in its recursive term counts, or takes a value apart."""
    if step.tables or not (step.conditions or step.select.args.get("joins")):
        return None
    return Ground("it follows no stored reference, and has a stop condition", Precedent.SHALLOW)


def _never_stops(step: Step, condition: exp.Expr) -> bool:
    """`depth > 0`, where `depth` only rises."""
    if not isinstance(condition, exp.GT | exp.GTE) or not isinstance(condition.left, exp.Column):
        return False
    value = step.values.get(condition.left.name.lower())
    return isinstance(value, exp.Add) and value.right.is_int and condition.right.is_int


def _advances(step: Step, condition: exp.Expr) -> bool:
    """`next.id > previous.id`, or `next.position = previous.position + 1`."""
    if not (step.carried(condition) and step.stored(condition)):
        return False
    if isinstance(condition, exp.EQ):
        return any(isinstance(side.unnest(), exp.Add | exp.Sub) for side in (condition.left, condition.right))
    return isinstance(condition, exp.LT | exp.GT)


def _starts_at_roots(anchor: exp.Select, reference: str) -> bool:
    def is_root_test(condition: exp.Expr) -> bool:
        if isinstance(condition, exp.Or):
            return is_root_test(condition.left.unnest()) and is_root_test(condition.right.unnest())
        if not isinstance(condition, exp.Is | exp.EQ) or condition.args.get("negate"):
            return False
        names = [column.name.lower() for column in columns_in(condition.left)]
        return names == [reference.lower()] and condition.right.sql() in ("NULL", "0", "-1", "''")

    return any(is_root_test(condition) for condition in conditions(anchor))


def _avoids_start(step: Step, key: str) -> bool:
    return any(
        isinstance(condition, exp.NEQ)
        and [column.name.lower() for column in step.stored(condition)] == [key.lower()]
        and (is_placeholder(condition.right) or step.carried(condition) - {key.lower()})
        for condition in step.conditions
    )


def _has_hidden_condition(step: Step) -> bool:
    return any(is_placeholder(condition) for condition in step.conditions)


def _is_key(column: str, table: str) -> bool:
    stem = re.sub(r"_?(id|uuid|guid|pk|key)$", "", column.lower()).replace("_", "")
    singular = re.sub(r"(ies|es|s)$", "", table.lower().replace("_", ""))
    return not stem or (len(stem) >= len(singular) > 2 and stem.startswith(singular) and len(stem) <= len(singular) + 1)


def _edge_column(step: Step, table: str) -> str:
    arrives, leaves = step.ends
    if _is_key(arrives, table) or (_REFERENCE.search(leaves) and not _REFERENCE.search(arrives)):
        return leaves
    return arrives


def _is_edge_table(step: Step) -> bool:
    """Whether a row joins two nodes, so that a node can have many edges both ways."""
    table = step.table_of(step.link[0]) if step.link else ""
    if any(_is_key(end, table) for end in step.ends):
        return False
    return bool(_EDGE_TABLE.search(table)) or all(_EDGE_END.search(end) for end in step.ends)


def _repeats_rows(step: Step, anchors: Sequence[exp.Select], merges: bool) -> bool:
    """Whether a node is expanded once per path that reaches it."""
    has_path = any(step.stored(step.values[name]) for name in step.growing)
    if (merges or step.select.args.get("distinct")) and not has_path:
        return False
    if step.select.find(exp.Limit) or _is_shallow(step):
        return False
    return (_is_edge_table(step) and not _follows_one_kind(step)) or any(
        _drops_scope(step, anchor) for anchor in anchors
    )


def _follows_one_kind(step: Step) -> bool:
    """`edge.type = 'parent'`: the edges of one kind may well form a tree."""
    return any(
        isinstance(condition, exp.EQ) and condition.right.is_string and _EDGE_KIND.search(condition.left.name)
        for condition in step.conditions
    )


def _is_shallow(step: Step) -> bool:
    return any(
        isinstance(condition, exp.LT | exp.LTE)
        and step.carried(condition) & step.growing
        and condition.right.is_int
        and int(condition.right.sql()) <= _FEW_LEVELS
        for condition in step.conditions
    )


def _drops_scope(step: Step, anchor: exp.Select) -> bool:
    """The first row is found by a name within some owner, and later rows by the name alone, in every owner."""
    key = step.ends[0].lower()
    fixed = {
        condition.left.name.lower()
        for condition in conditions(anchor)
        if isinstance(condition, exp.EQ) and isinstance(condition.left, exp.Column) and is_placeholder(condition.right)
    }
    tested = {column.name.lower() for condition in step.conditions for column in step.stored(condition)}
    return key in fixed and not key.endswith("id") and any(name.endswith("id") for name in fixed - tested)
