"""Finds the candidates of RC-2.

Shapes: recursion, chain, worklist. Recursive SQL is read by its own lane.
"""

from collections.abc import Iterator

from scanners.classes.cycle_walk.judge import judge
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.lanes.tree import Function
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import outline_of_walk
from scanners.verdict.rule import Rule

SETTLING_TEST = "run it on a self-loop, a two-cycle and a cycle away from the start: each must end"


def find(unit: Function, project: Project) -> Iterator[Candidate[Traversal]]:
    for walk in project.traversals.of(unit):
        if not walk.follows_links:
            continue
        walker = f"`{walk.function.name}`" if walk.cycle else "The loop"
        flaw = f", and {guard.flaw}" if (guard := walk.guard("broken")) else " with no visited set"
        if not guard and walk.guard("memo"):
            flaw = ", and remembers a node only once it is finished"
        outcome = unit.home.lane.overflow if walk.cycle and not walk.is_awaited else "never ends"
        message = f"{walker} follows {quote(walk.step)}{flaw}: on a cycle it {outcome}."
        fix = f"Keep {unit.home.lane.primitives.set} of visited nodes for the whole walk, and stop at a repeat."
        yield Candidate(
            "RC-2", walk.form, walk.site, walk, message, fix, SETTLING_TEST, walk.function if walk.cycle else walk.site
        )


RULE = Rule(find, judge, outline_of_walk)
