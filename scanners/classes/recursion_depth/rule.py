"""Finds the candidates of RC-1.

Shape: recursion.
"""

from collections.abc import Iterator

from scanners.classes.recursion_depth.judge import judge
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.lanes.tree import Function
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import outline_of_walk
from scanners.verdict.rule import Rule

_TEST = "give it a chain deeper than the stack: it must finish, or refuse with an error of its own"


def find(unit: Function, project: Project) -> Iterator[Candidate[Traversal]]:
    for walk in project.traversals.of(unit):
        if walk.cycle is None:
            continue
        if walk.edge == "count":
            how = f"once per step of {quote(walk.step)}"
        elif walk.edge == "none":
            how = "as deep as its input nests"
        else:
            how = f"as deep as {quote(walk.step)} goes"
        broken = walk.guard("broken")
        flaw = f"; {broken.flaw}" if broken and not broken.expects_cycles else ""
        message = f"`{walk.function.name}` recurses {how}{flaw}. Too deep, it {unit.home.lane.overflow}."
        fix = (
            "Loop instead of recursing."
            if not walk.branches
            else "Walk with an explicit stack, or refuse past a depth cap."
        )
        yield Candidate("RC-1", "recursion", walk.site, walk, message, fix, _TEST, walk.function)


RULE = Rule(find, judge, outline_of_walk)
