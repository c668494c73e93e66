"""RC-2: a walk follows references that can form a cycle, and nothing notices a repeat.

Shapes: recursion, chain, worklist. Recursive SQL is read by its own lane.
"""

from collections.abc import Iterator

from scanners.facts.project import Project
from scanners.lanes.tree import Function
from scanners.rules.candidate import Candidate, quote

SETTLING_TEST = "run it on a self-loop, a two-cycle and a cycle away from the start: each must end"


def find(unit: Function, project: Project) -> Iterator[Candidate]:
    for walk in project.traversals.of(unit):
        if not walk.follows_links:
            continue
        walker = f"`{walk.function.name}`" if walk.cycle else "The loop"
        flaw = f", and {guard.flaw}" if (guard := walk.guard("broken")) else " with no visited set"
        outcome = unit.home.lane.overflow if walk.cycle and not walk.is_awaited else "never ends"
        message = f"{walker} follows {quote(walk.step)}{flaw}: on a cycle it {outcome}."
        fix = f"Keep {unit.home.lane.primitives.set} of visited nodes for the whole walk, and stop at a repeat."
        yield Candidate(
            "RC-2", walk.form, walk.site, walk, message, fix, SETTLING_TEST, walk.function if walk.cycle else walk.site
        )
