"""Finds the candidates of CX-2.

Shapes: reassign, fold, bucket, sum.
"""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.operation import Operation
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Collection, Function
from scanners.verdict import growth
from scanners.verdict.candidate import Candidate, doer, each_round, growth_test, quote
from scanners.verdict.outline import outline_of_repeat
from scanners.verdict.rule import Rule

_TEST = growth_test("copied elements")


def find(unit: Function, project: Project) -> Iterator[Candidate[Repeat]]:
    primitives = unit.home.lane.primitives
    for repeat in project.costs.repeats(unit):
        operation = repeat.operation
        if operation.cost == "copy":
            subject = quote(operation.subject)
            copied = f"the whole entry of {subject}" if operation.shape == "bucket" else f"all of {subject}"
            is_text = project.types.declared(operation.subject).kind in (Kind.STRING, Kind.BYTES)
            fix = (
                f"Use {primitives.text_builder}." if is_text else f"Add to {subject} in place: use {primitives.append}."
            )
            message = f"{doer(repeat)} copies {copied} {each_round(repeat)}."
            yield Candidate(
                "CX-2", operation.shape, operation.node, repeat, message, fix, _TEST, project.costs.group(repeat)
            )
    for use in project.library.uses_in(unit, Op.SUM):
        if use.subject and isinstance(use.operand or use.call.keyword("start"), Collection):
            repeat = Repeat(Operation("copy", "sum", use.call, use.subject), (), "grown", True, over=use.subject)
            message = f"{quote(use.call)} copies everything summed so far for each item."
            yield Candidate("CX-2", "sum", use.call, repeat, message, "Flatten in one pass instead of adding.", _TEST)


RULE = Rule(find, growth.judge, outline_of_repeat)
