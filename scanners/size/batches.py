"""Reads a loop that fetches the same filter until it is empty, and so must take every row out of that filter."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Call, Constant, Exit, Field, If, Loop, Name, Node, Pair
from scanners.resolve.calls import results_of
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import always_exits, is_endless, loops_around
from scanners.resolve.selection import statements_of

_ONLY_SAVES = r"^(commit|flush|SaveChanges)"  # These take no row out by themselves.
_ASKS_DATABASE = ("exists", "count", "Any", "Count")


def skipped_row(loop: Loop, project: CodeFacts) -> Node | None:
    """The test by which a row is passed over before the write that would take it out of the filter."""
    if any(project.library.does(each, Op.WAIT) for each in loop.walk()):
        return None  # A worker that polls until shutdown.
    for fetch, columns in _refetched(loop, project):
        marks = [each for each in loop.body.walk() if _takes_out(each, columns)]
        marks = [each for each in marks if not matches(_ONLY_SAVES, getattr(each, "name", ""))] or marks
        for rows in _readers(fetch, loop, project):
            if marks and all(map(rows.holds, marks)):
                test = _skipping(rows, marks)
                return test if test and not _is_harmless(test, rows.target or fetch.target, rows, project) else None
    return None


def _is_harmless(test: Node, row: Node, rows: Loop, project: CodeFacts) -> bool:
    """Whether the test only asks if there is a row, or its branch hands the row to code that may take it out."""
    sides = project.library.comparison(test)
    if project.variables.same(sides[0] if sides else test, row):
        return True
    branch = test.parent.then if isinstance(test.parent, If) and always_exits(test.parent.then) else None
    calls = (each for each in branch.find(Call) if not project.library.use(each)) if branch else ()
    names = {row.text, *(each.name for each in getattr(rows.body, "parameters", ()))}
    return any(given and given.text in names for each in calls for given in (each.receiver, *each.args))


def _readers(fetch: Assign, loop: Loop, project: CodeFacts) -> Iterator[Loop]:
    """The loops over the rows; where one row is fetched at a time, the fetching loop itself."""
    if fetch.value and project.library.stored(fetch.value) == "row":
        yield from [loop] if is_endless(loop) or (loop.test and loop.test.holds(fetch)) else ()
    for each in loop.body.find(Loop):
        if each.source and any(project.variables.same(name, fetch.target) for name in each.source.find(Name)):
            yield each


def _refetched(loop: Loop, project: CodeFacts) -> Iterator[tuple[Assign, set[str]]]:
    """Each assignment of the rows of an unchanging query, with the columns that it filters by."""
    inside = (each for each in loop.find(Assign) if each.value and next(loops_around(each), None) is loop)
    for assign in (*inside, *_lazy_queries(loop, project)):
        nodes = list(assign.walk())
        names = (each for each in nodes if isinstance(each, Name) and each is not assign.target)
        names = (each for each in names if not (each.variable and assign.holds(each.variable.holder)))
        is_fixed = not any(project.variance.varies(each, loop) for each in names)
        is_one = assign.value is not None and project.library.stored(assign.value) == "row"
        if is_fixed and (is_one or any(isinstance(each, Call) and gives_rows(each, project) for each in nodes)):
            columns = (each.name or "" for each in nodes if isinstance(each, Pair | Field))
            texts = (each.text for each in nodes if isinstance(each, Constant))
            in_sql = (name for text in texts for name in re.findall(r"(\w+) *(?:=|(?i:is ))", text))
            yield assign, {each.partition("__")[0] for each in (*columns, *in_sql)}


def _lazy_queries(loop: Loop, project: CodeFacts) -> Iterator[Assign]:
    """A query made before the loop runs again each time that the test asks it: `while due.exists()`."""
    asking = (each for each in loop.test.find(Call) if each.name.startswith(_ASKS_DATABASE)) if loop.test else ()
    for name in (each.receiver for each in asking if isinstance(each.receiver, Name)):
        made = [each.node for each in project.flow.reaching(name)]
        yield from (each for each in made if isinstance(each, Assign) and len(made) == 1)


def gives_rows(call: Call, project: CodeFacts) -> bool:
    """Whether the call is a query, or runs a function that only returns one."""
    callee = None if project.library.use(call) else project.calls.callee(call)
    results = results_of(callee) if callee else []
    steps = (step for each in results[:1] for step in steps_of(each))
    return any(project.library.stored(each) == "rows" for each in (call, *results[:1], *steps))


def _takes_out(node: Node, columns: set[str]) -> bool:
    if isinstance(node, Assign):
        return isinstance(node.target, Field) and node.target.name in columns
    return isinstance(node, Call) and matches(node.module.lane.frameworks.removals, chain(node))


def _skipping(rows: Loop, marks: list[Node]) -> Node | None:
    for statement in statements_of(rows):
        is_marking = any(map(statement.holds, marks))
        if isinstance(statement, If) and statement.otherwise is None:
            goes_on = always_exits(statement.then) and all(
                each.kind == "continue" for each in statement.then.find(Exit)
            )
            if (goes_on and not is_marking) or (is_marking and all(map(statement.then.holds, marks))):
                return statement.test
        if is_marking:
            return None
    return None
