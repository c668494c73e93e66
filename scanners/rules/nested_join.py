"""CX-5: two collections are matched by comparing every pair.

Shapes: nested-loop, filter.
"""

from collections.abc import Iterator

from scanners.facts.project import Project
from scanners.lanes.tree import Function
from scanners.rules.candidate import Candidate, doer, each_round, growth_test, quote


def find(unit: Function, project: Project) -> Iterator[Candidate]:
    for repeat in project.costs.repeats(unit):
        operation = repeat.operation
        if operation.cost == "join" and repeat.key_varies and operation.key:
            subject, key = quote(operation.subject), quote(operation.key)
            message = f"{doer(repeat)} goes through all of {subject} to match {key}, {each_round(repeat)}."
            fix = f"Group {subject} in {unit.home.lane.primitives.map} once, before the loop, and look {key} up there."
            test, group = growth_test("comparisons"), project.costs.group(repeat)
            yield Candidate("CX-5", operation.shape, operation.node, repeat, message, fix, test, group)
