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
        if walk.edge not in ("reference", "link"):
            continue
        walker = f"`{walk.function.name}`" if walk.cycle else "The loop"
        flaw = f", and {guard.flaw}" if (guard := walk.guard("broken")) else " with no visited set"
        outcome = unit.home.lane.overflow if walk.cycle else "never ends"
        message = f"{walker} follows {quote(walk.step)}{flaw}: on a cycle it {outcome}."
        fix = f"Keep the visited nodes in {unit.home.lane.primitives.set} for the whole walk, mark each before going on, and stop at a repeat."
        yield Candidate(
            "RC-2", walk.form, walk.site, walk, message, fix, SETTLING_TEST, walk.function if walk.cycle else walk.site
        )
