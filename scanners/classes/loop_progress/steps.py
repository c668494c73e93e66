"""The part of RC-4 about steps: one that can be zero, or can jump over its end."""

import re
from collections.abc import Iterator

from scanners.classes.loop_progress.pending import asked_for_items
from scanners.classes.loop_progress.stall import Stall
from scanners.cost.facts import Project
from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Constant, Exit, Loop, Name, Node, Parameter, Slice, Unary
from scanners.resolve.library import number_in
from scanners.resolve.variables import Write
from scanners.verdict.candidate import quote

_DURATION = r"(time|relative)delta$|Duration\.of\w+$|Period\.of\w+$"
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

Found = tuple[str, Stall, str, str]
"""The shape, the stall, the message and the fix."""


def has_other_exit(loop: Loop) -> bool:
    return any(each.kind != "continue" for each in loop.body.find(Exit) if each.scope is loop.scope)


def _continues_while(loop: Loop, project: Project) -> tuple[Node, str, Node] | None:
    """The comparison that keeps the loop going, also where it is written as `until a == b`."""
    if isinstance(loop.test, Unary) and loop.test.op == "not":
        sides = project.library.comparison(loop.test.value)
        return (sides[0], _NEGATED[sides[1]], sides[2]) if sides else None
    return project.library.comparison(loop.test) if loop.test else None


def bad_steps(loop: Loop, project: Project) -> Iterator[Found]:
    sides = _continues_while(loop, project)
    if sides is None or has_other_exit(loop):
        return
    left, op, right = sides
    left, right = (
        each.left if isinstance(each, Binary) and each.op in "+-" and op != "!=" else each for each in (left, right)
    )
    for counter, end in ((left, right), (right, left)):
        writes = project.variables.writes_in(loop, counter) if isinstance(counter, Name) else []
        writes = [each for each in writes if isinstance(each.node, Assign)]  # `at = at.add(step)` is one write.
        writes = writes or list(_set_in_place(counter, loop))
        advance = (
            _advance(writes[0], project) if len(writes) == 1 and not project.variables.writes_in(loop, end) else None
        )
        if advance is None:
            continue
        (how, step), site = advance, writes[0].node
        step = _steady_part(step, loop, project)
        amount = number_in(step)
        if (
            op == "!="
            and how in "+-"
            and abs(amount or 0) != 1
            and not (amount and isinstance(end, Constant) and _lands(counter, amount, end, loop, project))
        ):
            is_sure = amount is not None and amount != int(amount)
            message = f"{quote(site)} can step over {quote(end)}, and the loop ends only on exact equality."
            yield (
                "inexact-step",
                Stall(site, input=None if is_sure else end if amount else step, needs_zero=False),
                message,
                "Compare with `<` or `>` instead of `!=`.",
            )
        elif op == "!=" and how in "+-" and _may_start_past(counter, end, loop, project):
            message = f"If {quote(counter)} starts past {quote(end)}, {quote(site)} never makes them equal."
            stall = Stall(site, doubt="that the range can be given backwards")
            yield "inexact-step", stall, message, "Compare with `<` or `>` instead of `!=`."
        elif op != "==" and how in "+-" and amount is None and not project.variance.varies(step, loop):
            message = f"{quote(counter)} moves only by {quote(step)}: if that is zero or negative, the loop never ends."
            yield (
                "zero-step",
                Stall(site, input=step),
                message,
                f"Refuse a {quote(step)} that is not positive, before the loop.",
            )
        elif op != "==" and how == "*":
            starts = (
                [each.node for each in project.flow.reaching(counter) if not loop.holds(each.node)]
                if isinstance(counter, Name)
                else []
            )
            start = next((getattr(each, "value", None) or getattr(each, "target", None) for each in starts), None)
            message = f"{quote(counter)} moves only by {quote(site)}: if it starts at zero, the loop never ends."
            yield from (
                [("zero-step", Stall(site, input=start), message, f"Start {quote(counter)} at 1 or more.")]
                if start and counter is left and op in ("<", "<=")
                else ()
            )


def _set_in_place(date: Node, loop: Loop) -> Iterator[Write]:
    """`day.setDate(day.getDate() + step)`, as the addition that it is."""
    for call in (each for each in loop.find(Call) if each.receiver and each.receiver.text == date.text):
        moved = call.args[0] if call.name.startswith("set") and len(call.args) == 1 else None
        if isinstance(moved, Binary) and moved.op == "+" and moved.left.text == f"{date.text}.g{call.name[1:]}()":
            yield Write("extend", call, date, moved.right)


def _steady_part(step: Node, loop: Loop, project: Project) -> Node:
    """`size` in `min(left, size)` or `timedelta(days=size)`: if that is zero, so is every step."""
    values = list(project.flow.values(step))
    if len(values) == 1 and isinstance(span := values[0], Call) and matches(_DURATION, chain(span.callee)):
        given = [*span.args, *(each.value for each in span.named)]
        return given[0] if len(given) == 1 else step
    least = project.library.does(values[0], Op.MIN) if len(values) == 1 else None
    steady = [each for each in least.inputs if not project.variance.varies(each, loop)] if least else []
    return steady[0] if len(steady) == 1 else step


def _may_start_past(counter: Node, end: Node, loop: Loop, project: Project) -> bool:
    """Whether both ends of a count are variables that the function never puts in order."""
    definitions = project.flow.reaching(counter) if isinstance(counter, Name) and isinstance(end, Name) else ()
    starts = [getattr(each.node, "value", each.node) for each in definitions if not loop.holds(each.node)]
    sides = filter(None, map(project.library.comparison, loop.scope.body.walk()))
    is_ordered = any(op not in ("==", "!=") and end.text in (left.text, right.text) for left, op, right in sides)
    return any(isinstance(each, Name | Parameter) for each in starts) and not is_ordered


def _advance(write: Write, project: Project) -> tuple[str, Node] | None:
    """The operator and the step of `x += step`, `x = x + step` or `x = x.plus(step)`."""
    assign, value = write.node, write.value
    if not isinstance(assign, Assign) or value is None:
        return ("+", value) if value else None
    if assign.op in ("+", "-", "*"):
        return assign.op, value
    if isinstance(value, Binary) and value.op in ("+", "-", "*") and project.variables.same(value.left, write.target):
        return value.op, value.right
    use = project.library.does(value, Op.PLUS, Op.ADD)
    return (
        ("+", use.operand)
        if use and use.subject and use.operand and project.variables.same(use.subject, write.target)
        else None
    )


def _lands(counter: Node, step: float, end: Constant, loop: Loop, project: Project) -> bool:
    """Whether a whole step from a literal start reaches a literal end exactly."""
    definitions = project.flow.reaching(counter) if isinstance(counter, Name) else ()
    starts = [number_in(getattr(each.node, "value", None)) for each in definitions if not loop.holds(each.node)]
    last = number_in(end)
    return (
        step == int(step)
        and last is not None
        and all(each is not None and (last - each) % step == 0 for each in starts)
    )


def empty_batches(loop: Loop, project: Project) -> Iterator[Found]:
    """Taking batches off the front of a list until it is empty, with a size that can be zero."""
    rest = asked_for_items(loop, project)
    writes = project.variables.writes_in(loop, rest) if rest and not has_other_exit(loop) else []
    size = _batch_size(writes[0], project) if len(writes) == 1 else None
    if rest and size and number_in(size) is None and not project.variance.varies(size, loop):
        message = f"{quote(rest)} shrinks only by {quote(size)}: if that is zero, the loop never ends."
        fix = f"Refuse a {quote(size)} that is not positive, before the loop."
        yield "zero-step", Stall(writes[0].node, input=size), message, fix


def _batch_size(write: Write, project: Project) -> Node | None:
    if (taken := project.library.does(write.node, Op.TAKE_AT)) and number_in(taken.operand) == 0:
        return taken.operands[1] if len(taken.operands) == 2 else None
    value = write.value
    if (cut := project.library.does(value, Op.SLICE)) and cut.subject and len(cut.operands) == 1:
        return cut.operand if project.variables.same(cut.subject, write.target) else None
    is_rest = isinstance(value, Slice) and value.upper is None and project.variables.same(value.owner, write.target)
    return value.lower if isinstance(value, Slice) and is_rest else None


def stuck_halving(loop: Loop, project: Project) -> Iterator[Found]:
    """A binary search that moves its lower end to the middle, which between neighbours is that same end."""
    sides = _continues_while(loop, project)
    if sides is None or sides[1] not in ("<", "<=") or has_other_exit(loop):
        return
    low, _, high = sides
    rounded_down = rf"^(Math\.floor\()?\({re.escape(low.text)} \+ {re.escape(high.text)}\) (//? 2|>>>? 1)\)?$"
    for write in project.variables.writes_in(loop, low):
        middles = list(project.flow.values(write.value)) if isinstance(write.value, Name) else []
        is_whole = any("//" in each.text or ">>" in each.text or "floor" in each.text for each in middles)
        if len(middles) == 1 and is_whole and matches(rounded_down, middles[0].text):
            message = f"Once {quote(low)} and {quote(high)} are neighbours, {quote(write.node)} changes nothing."
            yield "idle-path", Stall(write.node), message, f"Move {quote(low)} past the middle, or round the middle up."
