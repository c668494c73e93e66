"""Writes the test that settles a database row, in the idiom of its ORM and its project."""

from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.lanes.statement_tests import FRAMES
from scanners.lanes.tables import Lane
from scanners.schema.queries.values import Stored

# What the statement shows once the database does the work. A filter has no such word: it may have a WHERE already.
_ASKING = {
    "count": "count([(]|Documents)",
    "exists": "(count([(]|Documents)|exists|limit|top[ (]|fetch |findOne)",
    "aggregate": "((sum|min|max|avg)[(]|aggregate)",
    "limit": "(limit|top[ (]|fetch |findOne)",
}


def statements_test(plain: str, rows: Stored, who: str, lane: Lane, project: Project) -> str:
    """A line of prose and then code; `plain` where the ORM has no code for it."""
    advice, frame = rows.orm.advice, FRAMES.get(lane.name)
    own = next((code for needs, code in advice.own_tests if not needs or matches(needs, project.index.manifests)), "")
    code = own or (frame.filled(advice.recording) if frame and advice.recording else "")
    return _with_code("more rows should take no more statements", code, rows, who) if code else plain


def fetch_test(plain: str, rows: Stored, who: str, lane: Lane, purpose: str) -> str:
    recording, frame = rows.orm.advice.recording, FRAMES.get(lane.name)
    if not (frame and recording and purpose in _ASKING):
        return plain
    code = frame.filled(recording, _ASKING[purpose])
    return _with_code("the statement itself should do the work", code, rows, who)


def _with_code(claim: str, code: str, rows: Stored, who: str) -> str:
    adding = next(each for each in ("add_rows", "addRows", "AddRows") if each in code)
    stored = f"`{rows.table.name}` rows" if rows.table else "items"
    running = "Exercise" if adding == "AddRows" else "exercise"
    return f"{claim}. Write `{adding}(n)` to add n {stored}, and `{running}()` to run {who}:\n{code}"
