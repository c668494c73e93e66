"""Reads how a paging loop compares its cursor, and so whether the next page can end on the same row."""

import re
from collections.abc import Iterator

from scanners.classes.loop_progress.stall import Case, Stall, Trust
from scanners.cost.facts import Project
from scanners.index.patterns import matches, steps_of
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Constant, Field, Index, Loop, Name, Node, Pair, Template
from scanners.resolve.bodies import argument_for
from scanners.resolve.library import number_in
from scanners.verdict.candidate import quote

_SQL_COMPARISON = re.compile(r"[\w\"`)]\s*([<>]=?)\s*(?:\(?\$\d|\(?\?|\(?:\w|@\w|%s|%\(|$)")
_UNIQUE_COLUMNS = ("id", "pk", "_id", "uuid", "rowid")
_SKIPS = ("offset", "skip")


def inclusive_cursors(loop: Loop, project: Project) -> Iterator[Case]:
    """A page that starts with the row that its cursor came from can also end with it."""
    for assign in loop.find(Assign):
        cursor, value = assign.target, assign.value
        variable = cursor.variable if isinstance(cursor, Name) and not assign.op else None
        if variable is None or value is None or all(loop.holds(each.node) for each in variable.definitions):
            continue
        uses = (each for each in variable.uses if loop.holds(each) and each is not cursor)
        found = [each for use in uses for each in _comparisons(use, project, set())]
        if not found or not all(is_inclusive for _, is_inclusive in found) or not _is_from_rows(assign, loop, project):
            continue
        if not _moves_anyway(found[0][0], value, loop, project):
            name, comparison = quote(cursor), found[0][0]
            message = f"{quote(comparison)} includes the row that {name} came from: one page can repeat for ever."
            fix = f"Order by a unique key, or add the id as a tie-break, and compare {name} strictly."
            values = {form_of(each): cursor for each in project.flow.values(value)}
            yield Case(Stall("inclusive-cursor", comparison, message, fix), values, trust=Trust.STEADY)


def _is_from_rows(assign: Assign, loop: Loop, project: Project) -> bool:
    """Whether the new value is a field of something fetched in the loop, with nothing added to it."""
    values = [part for each in project.flow.values(assign.value or assign) for part in each.walk()]
    is_moved = any(
        project.library.does(each, Op.PLUS, Op.ADD)
        or (isinstance(each, Binary) and each.op in "+-" and not isinstance(each.parent, Index | Call))
        for each in values
    )
    is_refined = any(
        each.receiver and project.variables.same(each.receiver, assign.target) for each in steps_of(assign.value)
    )
    names = (each for each in values if isinstance(each, Name) and not project.variables.same(each, assign.target))
    return not (is_moved or is_refined) and any(
        loop.holds(each.node) for name in names for each in project.flow.reaching(name)
    )


def _moves_anyway(comparison: Node, value: Node, loop: Loop, project: Project) -> bool:
    """By skipping the first row; or on a unique key, since then only a short page ends where it starts."""
    region = loop if loop.holds(comparison) else comparison.scope.body
    steps = (each for each in region.walk() if isinstance(each, Call | Pair))
    if any((each.name or "").lower() in _SKIPS for each in steps):
        return True
    reads = (part for each in project.flow.values(value) for part in each.walk())
    columns = (
        each.name if isinstance(each, Field) else str(each.value)
        for each in reads
        if isinstance(each, Field | Constant)
    )
    tests = filter(None, map(project.library.comparison, loop.walk()))
    counted = (
        limit
        for left, _, right in tests
        for side, limit in ((left, right), (right, left))
        if project.library.measured(side)
    )
    return any(each.lower().removeprefix("get") in _UNIQUE_COLUMNS for each in columns) and any(
        number_in(each) != 0 for each in counted
    )


def _comparisons(use: Node, project: Project, seen: set[Node]) -> Iterator[tuple[Node, bool]]:
    """The query conditions that a use of the cursor is part of, each with whether it includes equality."""
    tables = use.module.lane.frameworks
    seen.add(use)
    for above in list(use.ancestors())[:4]:
        if isinstance(above, Binary) and above.op in ("<", "<=", ">", ">=") and _is_condition(above, project):
            yield above, above.op.endswith("=")
        elif isinstance(above, Template):
            yield from _in_sql(above)
        elif _names_first_row(above, project) or _starts_range(above, use, project):
            yield above, True
        elif isinstance(above, Pair | Call):
            words = (above.key,) if isinstance(above, Pair) else (above.callee, *above.args)
            names = [
                above.name or "",
                *(
                    each.name if isinstance(each, Field) else str(each.value)
                    for each in words
                    if isinstance(each, Field | Constant)
                ),
            ]
            if any(matches(tables.cursor_inclusive, name) for name in names):
                yield above, True
            elif any(matches(tables.cursor_strict, name) for name in names):
                yield above, False
            elif isinstance(above, Call):
                yield from _in_call(above, use, project, seen)


def _is_condition(comparison: Binary, project: Project) -> bool:
    """Whether a comparison is handed to a query, and not decided where it stands."""
    holder = comparison.scope.loop or comparison.scope.parent if comparison.scope.is_lambda else None
    is_in_query = isinstance(holder, Loop) and holder.source is not None and project.sizes.of(holder.source).stored
    return (
        is_in_query
        or isinstance(holder, Call)
        or (
            isinstance(comparison.parent, Call)
            and bool(comparison.parent.receiver)
            and not project.library.use(comparison.parent)
        )
    )


def _names_first_row(node: Node, project: Project) -> bool:
    """Prisma's `cursor: { id }`, with which the page starts."""
    if not isinstance(node, Pair) or node.name not in node.module.lane.frameworks.cursor_options:
        return False
    query = next((each for each in node.ancestors() if isinstance(each, Call)), None)
    return query is not None and project.library.stored(query) == "rows" and any(node.value.find(Pair))


def _starts_range(node: Node, use: Node, project: Project) -> bool:
    """`where(due_on: from..)`"""
    span = project.library.does(node, Op.RANGE)
    return span is not None and span.subject is use and isinstance(node.parent, Pair)


def _in_call(call: Call, use: Node, project: Project, seen: set[Node]) -> Iterator[tuple[Node, bool]]:
    prepared = project.flow.values(call.receiver) if isinstance(call.receiver, Name) else ()
    given = (each for start in (call, *prepared) for step in steps_of(start) for each in step.args)
    texts = (part for each in given for value in project.flow.values(each) for part in value.walk())
    yield from (each for text in texts if isinstance(text, Constant) for each in _in_sql(text))
    callee = None if project.library.use(call) else project.calls.callee(call)
    for parameter in callee.parameters if callee else ():
        variable = parameter.target.variable if isinstance(parameter.target, Name) else None
        if variable and argument_for(call, parameter) is use:
            yield from (
                each for inner in variable.uses if inner not in seen for each in _comparisons(inner, project, seen)
            )


def _in_sql(text: Node) -> Iterator[tuple[Node, bool]]:
    pieces = (each.value for each in text.find(Constant) if isinstance(each.value, str))
    operators = [match[1] for each in pieces for match in _SQL_COMPARISON.finditer(each.rstrip("' ")) if " " in each]
    if operators:
        yield text, operators[0].endswith("=") and ">" not in operators[1:]
