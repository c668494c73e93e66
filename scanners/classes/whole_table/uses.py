"""Reads what is done with a list of rows, to tell whether the database could have done it all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from scanners.cost.facts import Project
from scanners.lanes.orm import Form
from scanners.lanes.tables import Op, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Slice,
    Unary,
)
from scanners.resolve.bodies import emitted, results_of
from scanners.resolve.flow import atoms, is_tested
from scanners.resolve.library import number_in
from scanners.schema.queries.values import Stored

Purpose = Literal["count", "exists", "aggregate", "limit", "filter"]
_FEW = 100


class Use(NamedTuple):
    purpose: Purpose
    node: Node


def readers_of(node: Node, project: Project) -> Sequence[Node]:
    """The expression itself; or, if it is put in a local, the mentions that can see it there."""
    above = node.parent
    if isinstance(above, Cast):
        return readers_of(above, project)
    if not (isinstance(above, Assign) and above.value is node and isinstance(above.target, Name) and not above.op):
        return [node]
    variable = above.target.variable
    if variable is None or variable.is_top_level:
        return []
    reads = (each for each in variable.uses if not (isinstance(each.parent, Assign) and each.parent.target is each))
    return [each for each in reads if any(made.node is above for made in project.flow.reaching(each))]


def may_be_reduced(node: Node) -> bool:
    """A test of the place alone, so that most expressions need no evaluation."""
    above = node.parent
    if isinstance(above, Field):
        return above.name in node.module.lane.length_fields or above.name in node.module.lane.methods
    if isinstance(above, Call):
        return above.callee is not node and above.name in node.module.lane.functions
    return isinstance(above, Slice | Index | Loop | If | Unary | Binary)


def use_of(node: Node, rows: Stored, project: Project) -> Use | None:
    """None if this use may need the rows themselves."""
    above, library = node.parent, project.library
    call = (
        above.parent
        if isinstance(above, Field) and isinstance(above.parent, Call) and above.parent.callee is above
        else above
    )
    if call is None or (rows.form is Form.QUERY and isinstance(above, Slice | Index)):
        return None
    if library.measured(call) is node:
        sides = library.comparison(call.parent) if call.parent else None
        return Use("exists" if (sides and number_in(sides[2]) == 0) or _is_test(call) else "count", call)
    use = library.use(call)
    op = use.op if use and use.subject is node else None
    if op is Op.IS_EMPTY or (_is_test(node) and node.module.lane.truthy_containers):
        return Use("exists", call)
    if rows.is_plain and op in (Op.SUM, Op.MIN, Op.MAX):
        return Use("aggregate", call)
    if isinstance(above, Loop) and above.source is node:
        return _of_loop(above, rows, project)
    if isinstance(above, Slice):
        counts = [number_in(each) for each in (above.lower, above.upper) if each]
        return Use("limit", above) if above.upper or (counts and (counts[0] or 0) < 0) else None
    is_first = isinstance(above, Index) and above.owner is node and number_in(above.key) in (0, -1)
    is_cut = use is not None and (op in (Op.LIMIT, Op.FIRST) or (op is Op.SLICE and len(use.operands) > 1))
    return Use("limit", call) if is_first or is_cut else None


def _is_test(node: Node) -> bool:
    above = node.parent
    is_part = isinstance(above, Binary) and above.op in ("and", "or") and _is_test(above)
    return is_part or (isinstance(above, If) and above.test is node) or (isinstance(above, Unary) and above.op == "not")


def _of_loop(loop: Loop, rows: Stored, project: Project) -> Use | None:
    reads = list(_reads_of_element(loop))
    columns = [each.parent for each in reads if _is_column(each.parent, rows)]
    walk, is_by_columns = loop.iteration.walk if loop.iteration else None, len(columns) == len(reads)
    statements = _statements(loop.body)
    if walk in (Walk.FILTER, Walk.FIND, Walk.TEST) and isinstance(loop.body, Function):
        tests = results_of(loop.body)
    else:
        tests = [
            each.test for each in statements if isinstance(each, If) and not each.otherwise and len(statements) == 1
        ]
    if len(tests) == 1 and all(_is_condition(each, columns, loop, project) for each in atoms(tests[0])):
        return Use("filter", loop)
    if not is_by_columns or tests:
        return None
    if walk is Walk.ORDER and loop.parent and isinstance(loop.parent, Slice):
        return Use("limit", loop.parent)
    total = project.library.does(loop.parent, Op.SUM, Op.MIN, Op.MAX)
    is_added = walk is Walk.FOLD and all(isinstance(each, Binary) and each.op == "+" for each in emitted(loop))
    is_counted = walk in (None, Walk.EACH) and all(
        isinstance(each, Assign) and each.op == "+" and isinstance(each.target, Name) for each in statements
    )
    has_calls = any(project.library.use(each) is None for each in loop.body.find(Call))
    is_number = not any(
        isinstance(each, Loop) or getattr(each, "parts", None) or getattr(each, "items", None)
        for each in loop.body.walk()
    )
    if (total or is_added or is_counted or walk is Walk.BEST) and is_number and not has_calls:
        return Use("aggregate" if reads else "count", loop)
    return None


def _statements(body: Node) -> Sequence[Node]:
    body = body.body if isinstance(body, Function) else body
    return body.statements if isinstance(body, Block) else [body]


def _reads_of_element(loop: Loop) -> Iterator[Node]:
    target = loop.target
    if isinstance(loop.body, Function) and loop.iteration and loop.iteration.element < len(loop.body.parameters):
        target = loop.body.parameters[loop.iteration.element].target
    if not (isinstance(target, Name) and target.variable):
        yield loop
        return
    yield from (each for each in target.variable.uses if each is not target and loop.holds(each))


def _is_column(node: Node | None, rows: Stored) -> bool:
    if not isinstance(node, Field) or rows.table is None:
        return False
    is_called = isinstance(node.parent, Call) and node.parent.callee is node
    return not is_called and (node.name in rows.table.columns or not rows.table.path)


def _is_condition(test: Node, columns: Sequence[Node | None], loop: Loop, project: Project) -> bool:
    """Whether it compares a column with something that is the same for every row."""
    if test in columns:
        return is_tested(test)
    sides = project.library.comparison(test)
    if sides is None:
        return False
    other = sides[2] if sides[0] in columns else sides[0] if sides[2] in columns else None
    return other is not None and not project.variance.varies(other, loop)
