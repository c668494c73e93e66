"""Where a query runs that needs no closing call, because it is a promise as well as a builder."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.orm import Form
from scanners.lanes.tables import Op
from scanners.lanes.tree import Call, Collection, Exit, Field, Node
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import runner
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.evaluator import Evaluator
from scanners.schema.queries.rows import fetched
from scanners.schema.queries.values import Frame, Stored, Value, Values, only


def _is_promise(value: Value) -> bool:
    return isinstance(value, Stored) and value.form is Form.QUERY and value.orm.runs_when_awaited


def awaited(values: Values, node: Node) -> Values:
    """What the node gives, now that any such query has run."""
    if not (node.is_awaited and any(map(_is_promise, values))):
        return values
    return tuple(fetched(each, node) if isinstance(each, Stored) and _is_promise(each) else each for each in values)


def run_at(node: Node, frame: Frame, evaluation: Evaluator) -> Iterator[Statement]:
    """The statements that run because the node is awaited, or is handed to something that awaits it."""
    if not is_promised(node):
        return
    for query in only(Stored, evaluation.unawaited(node, frame)):
        is_whole = node.is_awaited or query.table is not None or query.writes
        if _is_promise(query) and is_whole and (node.is_awaited or _is_settled(node, query, evaluation)):
            is_here = node.holds(query.origin) or runner(query.origin) is runner(node)
            statement = Statement(
                node if is_here else query.origin, "write" if query.writes else "read", query, keys=query.key_list
            )
            yield statement if is_here else statement.through(node)


def is_promised(node: Node) -> bool:
    """Whether it is awaited, or handed to something that may await it."""
    above = node.parent
    if node.is_awaited:
        return True
    if isinstance(above, Field):
        return above.name in ("then", "catch")
    return isinstance(above, Exit | Collection) or (
        isinstance(above, Call) and above.name == "push" and node in above.args
    )


def _is_settled(node: Node, query: Stored, evaluation: Evaluator) -> bool:
    """A query that is collected or given back may instead become a part of another."""
    above, scope = node.parent, node.scope
    if isinstance(above, Field):
        return True
    if isinstance(above, Exit) and scope.loop is None:
        taker = scope.parent
        return isinstance(taker, Call) and (taker.name in (*query.orm.transactions, "then", "transaction"))
    if scope.loop is not None and (scope.loop.is_by_helper or scope.loop.is_awaited):
        return True
    calls = (each for each in own_nodes(runner(node)) if type(each) is Call)
    return any(evaluation.project.library.does(each, Op.HOLD, Op.GATHER) for each in calls)
