"""Finds the candidates of CX-1.

Shapes: membership, position, search, removal, pairwise.
"""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.operation import Operation
from scanners.lanes.tables import Op
from scanners.lanes.tree import Function
from scanners.verdict import growth
from scanners.verdict.candidate import Candidate, doer, each_round, growth_test, quote
from scanners.verdict.outline import outline_of_repeat
from scanners.verdict.rule import Rule


def find(unit: Function, project: Project) -> Iterator[Candidate[Repeat]]:
    for repeat in project.costs.repeats(unit):
        if repeat.operation.cost == "scan" and (repeat.key_varies or repeat.relation != "fixed"):
            yield _candidate(repeat, project)
    for traversal in project.traversals.of(unit):
        if traversal.cycle is not None:
            yield from (
                _candidate(each, project) for each in project.costs.per_call(traversal.function, traversal.subject)
            )
    for use in project.library.uses_in(unit, Op.PAIRWISE):
        if use.subject is not None:
            other = use.operand if len(use.inputs) > 2 and use.operand else use.subject
            repeat = Repeat(Operation("scan", "pairwise", use.call, other), (), "fixed", True, over=use.subject)
            yield _candidate(repeat, project)


def _candidate(repeat: Repeat, project: Project) -> Candidate[Repeat]:
    operation, primitives = repeat.operation, repeat.site.module.lane.primitives
    subject = quote(operation.subject)
    index = primitives.set if operation.shape in ("membership", "removal") else primitives.map
    if repeat.relation == "grown":
        message = f"{doer(repeat)} scans {subject}, which keeps growing, {each_round(repeat)}."
        fix = f"Keep the keys of {subject} in {index} as it grows, and look there."
    else:
        message = f"{doer(repeat)} scans {subject} {each_round(repeat)}."
        fix = f"Build {index} from {subject} once, before the loop, and look there."
    group = project.costs.group(repeat)
    return Candidate("CX-1", operation.shape, operation.node, repeat, message, fix, growth_test("comparisons"), group)


RULE = Rule(find, growth.judge, outline_of_repeat)
