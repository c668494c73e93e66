"""Finds the candidates of CX-5.

Shapes: nested-loop, filter, pairs.
"""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.operation import Operation
from scanners.lanes.binding import bound_names
from scanners.lanes.normal import form_of, root_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import Function, Loop
from scanners.resolve.flow import atoms
from scanners.resolve.library import number_in
from scanners.resolve.selection import gates
from scanners.verdict import growth
from scanners.verdict.candidate import Candidate, doer, each_round, growth_test, quote
from scanners.verdict.outline import outline_of_repeat
from scanners.verdict.rule import Rule


def find(unit: Function, project: Project) -> Iterator[Candidate[Repeat]]:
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
        names = {form_of(name) for name, _ in bound_names(loop.target)}
        tests = (each for test in gates(loop) for each in atoms(test))
        for left, op, right in filter(None, map(project.library.comparison, tests)):
            if op == "==" and {form_of(root_of(each)) for each in (left, right)} == names:
                inner = use.inputs[1 if use.op is Op.PRODUCT else 0]
                yield Repeat(Operation("join", "pairs", loop, inner, left), (), "fixed", True, over=use.inputs[0])
                break


RULE = Rule(find, growth.judge, outline_of_repeat)
