"""Finds the candidates of CX-3.

Shapes: take-front, take-each, take-listed, add-front, reslice, tail.
"""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.operation import Operation
from scanners.lanes.tables import Op
from scanners.lanes.tree import Function
from scanners.verdict import growth
from scanners.verdict.candidate import Candidate, doer, each_round, quote
from scanners.verdict.outline import outline_of_repeat
from scanners.verdict.rule import Rule

_TEST = "count the elements moved per item at N and 4N items: it must stay within 2×"


def find(unit: Function, project: Project) -> Iterator[Candidate[Repeat]]:
    for repeat in project.costs.repeats(unit):
        operation = repeat.operation
        if operation.cost == "shift":
            subject = quote(operation.subject)
            message = f"{doer(repeat)} moves every element of {subject} {each_round(repeat)}."
            if operation.shape == "tail":
                message = f"{doer(repeat)} copies the rest of {subject} {each_round(repeat)}, to read only its start."
                fix = f"Walk {subject} by index from that position, with no slice."
            elif operation.shape == "take-each":
                message = f"{doer(repeat)} moves the rest of {subject} for each item that it takes out."
                fix = f"Filter {subject} once, into a new list."
            elif operation.shape == "add-front":
                fix = f"Append to {subject}, and reverse it once after the loop."
            else:
                fix = f"Read {subject} from the front without moving it: use {unit.home.lane.primitives.queue}."
            yield Candidate(
                "CX-3", operation.shape, operation.node, repeat, message, fix, _TEST, project.costs.group(repeat)
            )
    for use in project.library.uses_in(unit, Op.TAKE_EACH):
        if use.subject and use.operand:
            repeat = Repeat(
                Operation("shift", "take-listed", use.call, use.subject), (), "fixed", True, over=use.operand
            )
            message = f"{quote(use.call)} moves the rest of {quote(use.subject)} for each position."
            yield Candidate(
                "CX-3", "take-listed", use.call, repeat, message, f"Filter {quote(use.subject)} once.", _TEST
            )


RULE = Rule(find, growth.judge, outline_of_repeat)
