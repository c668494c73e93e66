"""Reads a paging loop: its cursor, and whether the next query can return the same rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scanners.cost.descent import Descent
from scanners.cost.facts import Project
from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Constant, Exit, Field, Loop, Name, Node, Pair, Template
from scanners.resolve.calls import argument_for, own_nodes
from scanners.resolve.flow import conditions, is_tested, loops_around

_SQL_COMPARISON = re.compile(r"([\w.\"`)]+)\s*([<>]=?)\s*(?:\$\d|\?|:\w|@\w|%s|%\(|\$?\{)")
_UNIQUE_KEY = re.compile(r"(?i)(^|[^a-z])_?(id|pk|uuid|rowid)([^a-z]|$)")


@dataclass(frozen=True)
class Cursor:
    variable: Node
    comparison: Node
    closed_by: str = ""
    skipped_by: Node | None = None  # A test on each row, which must pass for the cursor to move.


def cursor_of(loop: Loop, project: Project) -> Cursor | None:
    """A variable that the loop both queries by and takes from the rows that it got."""
    compared: dict[Variable, list[tuple[Node, bool]]] = {}
    for assign in loop.body.find(Assign):
        target = assign.target
        variable = target.variable if isinstance(target, Name) and not assign.op else None
        if variable is None or all(loop.holds(each.node) for each in variable.definitions):
            continue
        if variable not in compared:
            uses = (each for each in variable.uses if loop.holds(each) and each is not target)
            compared[variable] = [each for use in uses for each in _comparisons(use, project, follow=True)]
        found = compared[variable]
        if not found or not _is_taken_from_rows(assign, loop, project):
            continue
        inclusive = next((node for node, is_inclusive in found if is_inclusive), None)
        if inclusive is None and (test := _skipping(assign, loop, project)):
            return Cursor(target, found[0][0], skipped_by=test)
        return Cursor(target, inclusive or found[0][0], _control(loop, assign, inclusive, found, project))
    return None


def _skipping(assign: Assign, loop: Loop, project: Project) -> Node | None:
    rows = next(loops_around(assign), loop)
    is_only = len(project.variables.writes_in(loop, assign.target)) == 1
    tests = [test for test, _ in conditions(assign) if rows is not loop and rows.holds(test)]
    tests = [test for test in tests if not any(map(project.library.measured, test.walk()))]  # As in "is it the last?"
    is_noticed = any(is_tested(each) for each in loop.find(Name) if each.id == assign.target.text)
    is_counted = any(each.op for each in rows.find(Assign)) or any(
        project.library.does(each, Op.WAIT) for each in loop.walk()
    )
    leaves = any(each.kind != "continue" for each in rows.find(Exit))
    return tests[0] if tests and is_only and not (is_noticed or is_counted or leaves) else None


def _is_taken_from_rows(assign: Assign, loop: Loop, project: Project) -> bool:
    """Whether the new value is a field of something fetched in the loop, with nothing added to it."""
    value = assign.value
    if value is None or any(isinstance(each, Binary) and each.op == "+" for each in value.walk()):
        return False
    if any(each.receiver and project.variables.same(each.receiver, assign.target) for each in steps_of(value)):
        return False  # A query that is being put together.
    trails = Descent(project, assign.target).trails(value)
    names = (
        each
        for each in value.find(Name)
        if each.variable and each.variable is not getattr(assign.target, "variable", None)
    )
    is_fetched = any(loop.holds(definition.node) for name in names for definition in project.flow.reaching(name))
    return is_fetched and not any(move.kind == "step" for trail in trails for move in trail.moves)


def _comparisons(use: Node, project: Project, follow: bool) -> Iterator[tuple[Node, bool]]:
    """The query conditions that a use of the cursor is part of, each with whether it includes equality."""
    tables = use.module.lane.frameworks
    for above in list(use.ancestors())[:4]:
        if isinstance(above, Binary) and above.op in ("<", "<=", ">", ">=") and _is_condition(above):
            yield above, above.op.endswith("=")
        elif isinstance(above, Template):
            yield from _in_sql(above)
        elif _names_first_row(above, project) or _starts_range(above, use, project):
            yield above, True
        elif isinstance(above, Pair | Call):
            names = [
                above.name or "",
                above.key.name if isinstance(above, Pair) and isinstance(above.key, Field) else "",
            ]
            names += (
                [str(each.value) for each in above.args if isinstance(each, Constant)]
                if isinstance(above, Call)
                else []
            )
            if any(matches(tables.cursor_inclusive, name) for name in names):
                yield above, True
            elif any(matches(tables.cursor_strict, name) for name in names):
                yield above, False
            elif isinstance(above, Call):
                yield from _in_call(above, use, project, follow)


def _is_condition(comparison: Binary) -> bool:
    """Whether a comparison is handed to a query, and not decided where it stands."""
    is_argument = isinstance(comparison.parent, Call) and comparison.parent.name in ("filter", "where")
    return is_argument or not is_tested(comparison)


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


def _in_call(call: Call, use: Node, project: Project, follow: bool) -> Iterator[tuple[Node, bool]]:
    prepared = project.flow.values(call.receiver) if isinstance(call.receiver, Name) else ()
    given = (each for start in (call, *prepared) for step in steps_of(start) for each in step.args)
    texts = (part for each in given for value in project.flow.values(each) for part in value.walk())
    yield from (each for text in texts if isinstance(text, Constant | Template) for each in _in_sql(text))
    callee = project.calls.callee(call) if follow else None
    for parameter in callee.parameters if callee else ():
        if argument_for(call, parameter) is use and isinstance(parameter.target, Name) and parameter.target.variable:
            yield from (
                each for inner in parameter.target.variable.uses for each in _comparisons(inner, project, follow=False)
            )


def _in_sql(text: Node) -> Iterator[tuple[Node, bool]]:
    operators = [match[2] for match in _SQL_COMPARISON.finditer(text.text)]
    if operators:
        yield text, operators[0].endswith("=") and ">" not in operators[1:]


def _control(
    loop: Loop, assign: Assign, inclusive: Node | None, found: list[tuple[Node, bool]], project: Project
) -> str:
    if inclusive is None or any(not is_inclusive and _UNIQUE_KEY.search(node.text) for node, is_inclusive in found):
        return "the cursor is compared strictly"
    callees = filter(None, (project.calls.callee(each) for each in loop.find(Call)))
    calls = [
        each
        for each in (*loop.walk(), *(node for callee in callees for node in own_nodes(callee)))
        if isinstance(each, Call)
    ]
    if any(
        matches(loop.module.lane.frameworks.removals, chain(each)) and re.search("(?i)del|destroy|remove", each.name)
        for each in calls
    ):
        return "the loop deletes the rows that it fetched"
    name = assign.target.text
    tests = (sides for each in loop.walk() if is_tested(each) and (sides := project.library.comparison(each)))
    if any(
        name in (left.text, right.text) and op in ("==", "!=") and not isinstance(right, Constant)
        for left, op, right in tests
    ):
        return "the loop ends when the cursor does not move"
    has_offset = any(each.name in ("offset", "skip") for each in loop.walk() if isinstance(each, Call | Pair))
    is_unique = assign.value is not None and _UNIQUE_KEY.search(assign.value.text) is not None
    short_page = any(
        op in ("<", "!=") and project.library.measured(left) and right.text not in ("0", "1")
        for each in loop.walk()
        if (sides := project.library.comparison(each))
        for left, op, right in [sides]
    )
    if has_offset or (is_unique and short_page):
        return "an offset, or a unique key with a short-page exit, moves it on"
    return ""
