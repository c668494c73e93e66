"""CX-5: two collections are matched by comparing every pair.

Shapes: nested-loop, filter, pairs.
"""

from collections.abc import Iterator

from scanners.facts.costs import Repeat
from scanners.facts.flow import atoms
from scanners.facts.library import number_in
from scanners.facts.operation import Operation
from scanners.facts.project import Project
from scanners.facts.selection import gates
from scanners.lanes.binding import bound_names
from scanners.lanes.tables import Op
from scanners.lanes.tree import Function, Loop
from scanners.rules.candidate import Candidate, doer, each_round, growth_test, quote


def find(unit: Function, project: Project) -> Iterator[Candidate]:
    for repeat in (*project.costs.repeats(unit), *_filtered_pairs(unit, project)):
        operation = repeat.operation
        if operation.cost == "join" and repeat.key_varies and operation.key:
            subject, key = quote(operation.subject), quote(operation.key)
            message = f"{doer(repeat)} goes through all of {subject} to match {key}, {each_round(repeat)}."
            fix = f"Group {subject} in {unit.home.lane.primitives.map} once, before the loop, and look {key} up there."
            test, group = growth_test("comparisons"), project.costs.group(repeat)
            yield Candidate("CX-5", operation.shape, operation.node, repeat, message, fix, test, group)


def _filtered_pairs(unit: Function, project: Project) -> Iterator[Repeat]:
    """`for a, b in product(xs, ys): if a.key == b.key`"""
    for use in project.library.uses_in(unit, Op.PRODUCT, Op.ARRANGE):
        loop, is_pairs = use.call.parent, len(use.inputs) == 2 and (use.op is Op.PRODUCT or number_in(use.operand) == 2)
        if not (is_pairs and isinstance(loop, Loop) and loop.source is use.call and loop.target):
            continue
        names = [name.id for name, _ in bound_names(loop.target)]
        tests = (each for test in gates(loop) for each in atoms(test))
        for left, op, right in filter(None, map(project.library.comparison, tests)):
            if op == "==" and sorted(each.text.partition(".")[0].partition("[")[0] for each in (left, right)) == sorted(
                names
            ):
                inner = use.inputs[1 if use.op is Op.PRODUCT else 0]
                yield Repeat(Operation("join", "pairs", loop, inner, left), (), "fixed", True, over=use.inputs[0])
                break
