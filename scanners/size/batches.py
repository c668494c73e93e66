"""Recognises the call by which a loop fetches its next batch."""

from scanners.index.patterns import steps_of
from scanners.lanes.tree import Call
from scanners.resolve.bodies import results_of
from scanners.resolve.facts import CodeFacts


def gives_rows(call: Call, project: CodeFacts) -> bool:
    """Whether the call is a query, or runs a function that only returns one."""
    callee = None if project.library.use(call) else project.calls.callee(call)
    results = results_of(callee) if callee else []
    steps = (step for each in results[:1] for step in steps_of(each))
    return any(project.library.stored(each) == "rows" for each in (call, *results[:1], *steps))
