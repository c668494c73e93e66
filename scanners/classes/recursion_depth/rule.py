"""Finds the candidates of RC-1.

Shapes: recursion, endless (it calls itself on every path), retry.
"""

from collections.abc import Iterator

from scanners.classes.recursion_depth.judge import judge
from scanners.classes.recursion_depth.standstill import retry, unconditional_call, used_up
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.lanes.tree import Function
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import outline_of_walk
from scanners.verdict.rule import Rule

_TEST = "give it a chain deeper than the stack: it must finish, or refuse with an error of its own"
_RETRY_TEST = "make what it retries fail every time: it must give up"


def find(unit: Function, project: Project) -> Iterator[Candidate[Traversal]]:
    for walk in (each for each in project.traversals.of(unit) if each.cycle):
        name, overflow = f"`{walk.function.name}`", unit.home.lane.overflow
        if call := unconditional_call(walk, project):
            message = f"{name} calls itself on every path, so it never returns: it {overflow}."
            fix = "Call the function that was meant, such as the parent class's, or add a case that stops."
            yield Candidate("RC-1", "endless", call, walk, message, fix, "call it once: it must return", walk.function)
        elif call := retry(walk, project):
            outcome = "never returns" if walk.is_awaited else overflow
            message = f"{name} tries again with the same arguments and no limit: if the failure lasts, it {outcome}."
            fix = "Count the tries, and give up after a few."
            yield Candidate("RC-1", "retry", call, walk, message, fix, _RETRY_TEST, walk.function)
        else:
            broken = walk.guard("broken")
            flaw = f"; {broken.flaw}" if broken and not broken.expects_cycles else ""
            message = f"{name} recurses {_extent(walk, project)}{flaw}. Too deep, it {overflow}."
            fix = (
                "Walk with an explicit stack, or refuse past a depth cap."
                if walk.branches
                else "Loop instead of recursing."
            )
            yield Candidate("RC-1", "recursion", walk.site, walk, message, fix, _TEST, walk.function)


def _extent(walk: Traversal, project: Project) -> str:
    if items := used_up(walk, project):
        return f"once per item of {quote(items)}"
    if walk.edge == "count":
        return f"once per step of {quote(walk.step)}"
    return "as deep as its input nests" if walk.edge == "none" else f"as deep as {quote(walk.step)} goes"


RULE = Rule(find, judge, outline_of_walk)
