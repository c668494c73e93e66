"""RC-4: a loop can go round without coming nearer to its exit.

Shapes: inclusive-cursor, refetch, idle-path, inexact-step, zero-step, climb, redraw, unfound, past-the-end.
"""

from collections.abc import Iterator

from scanners.facts.batches import skipped_row
from scanners.facts.climbs import unnoticed_root
from scanners.facts.cursors import cursor_of
from scanners.facts.flow import atoms, enclosing_conditions, is_endless
from scanners.facts.idling import idle_path
from scanners.facts.library import Use, number_in
from scanners.facts.project import Project
from scanners.facts.searches import unchecked_search, unnoticed_end
from scanners.facts.storage import Write
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    Unary,
)
from scanners.rules.candidate import Candidate, Stall, quote

_TEST = "run it on the input that stalls it, such as tied keys or a zero step: it must end, and read each item once"

_FEW_OUTCOMES = 10_000
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

Found = tuple[str, Stall, str, str]
"""The shape, the stall, the message and the fix."""


def find(unit: Function, project: Project) -> Iterator[Candidate]:
    for loop in unit.home.nodes_of(unit):
        if isinstance(loop, Loop) and loop.source is None:
            checks = (
                _cursor,
                _refetch,
                _step,
                _climb,
                _redraw,
                _trimming,
                _unfound,
                _past_the_end,
                _stuck_cursor,
                _idle,
            )
            for shape, stall, message, fix in (each for check in checks for each in check(loop, project)):
                yield Candidate("RC-4", shape, loop, stall, message, fix, _TEST, loop)


def _cursor(loop: Loop, project: Project) -> Iterator[Found]:
    cursor = cursor_of(loop, project)
    if cursor and cursor.skipped_by:
        name, test = quote(cursor.variable), quote(cursor.skipped_by)
        message = f"{name} moves only on one outcome of {test}: a page with no such row is fetched for ever."
        yield (
            "refetch",
            Stall(cursor.skipped_by),
            message,
            f"Move {name} to the page's last row, whatever its rows hold.",
        )
    elif cursor:
        name = quote(cursor.variable)
        message = f"{quote(cursor.comparison)} includes the row that {name} came from: one page can repeat for ever."
        fix = f"Order by a unique key, or add the id as a tie-break, and compare {name} strictly."
        yield "inclusive-cursor", Stall(cursor.comparison, closed_by=cursor.closed_by), message, fix


def _writes_in(loop: Loop, node: Node, project: Project) -> list[Write]:
    return [each for each in project.storage.writes_to(node) if loop.holds(each.node)]


def _has_other_exit(loop: Loop) -> bool:
    return any(each.kind != "continue" for each in loop.body.find(Exit) if each.scope is loop.scope)


def _continues_while(loop: Loop, project: Project) -> tuple[Node, str, Node] | None:
    """The comparison that keeps the loop going, also where it is written as `until a == b`."""
    if isinstance(loop.test, Unary) and loop.test.op == "not":
        sides = project.library.comparison(loop.test.value)
        return (sides[0], _NEGATED[sides[1]], sides[2]) if sides else None
    return project.library.comparison(loop.test) if loop.test else None


def _step(loop: Loop, project: Project) -> Iterator[Found]:
    """A counter that moves by a step which can be zero, or can jump over its end."""
    sides = _continues_while(loop, project)
    if sides is None or _has_other_exit(loop):
        return
    left, op, right = sides
    left, right = (
        each.left if isinstance(each, Binary) and each.op in "+-" and op != "!=" else each for each in (left, right)
    )
    for counter, end in ((left, right), (right, left)):
        writes = _writes_in(loop, counter, project) if isinstance(counter, Name) else []
        writes = [each for each in writes if isinstance(each.node, Assign)]  # `at = at.add(step)` is one write.
        advance = _advance(writes[0], project) if len(writes) == 1 and not _writes_in(loop, end, project) else None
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


def _steady_part(step: Node, loop: Loop, project: Project) -> Node:
    """`size` in `taken = min(left, size)`: if that is zero, so is every step."""
    values = list(project.sizes.origins.literals(step))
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
        return None
    if assign.op in ("+", "-", "*"):
        return assign.op, value
    if isinstance(value, Binary) and value.op in ("+", "-", "*") and project.storage.same(value.left, write.target):
        return value.op, value.right
    use = project.library.does(value, Op.PLUS, Op.ADD)
    return (
        ("+", use.operand)
        if use and use.subject and use.operand and project.storage.same(use.subject, write.target)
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


def _climb(loop: Loop, project: Project) -> Iterator[Found]:
    if climb := unnoticed_root(loop, project):
        step, goal = climb
        name = quote(step.target)
        message = f"{quote(step)} stays put at a root that the loop does not test for, such as a drive letter."
        stall = Stall(step, doubt=f"that it can start outside {quote(goal)}" if goal else "")
        yield "climb", stall, message, f"Stop when the parent of {name} is {name} itself."


def _redraw(loop: Loop, project: Project) -> Iterator[Found]:
    """Drawing from a list, or from a small range, until an unused value comes up."""
    tests = list(atoms(loop.test)) if loop.test else []
    membership = project.library.membership(tests[0]) if len(tests) == 1 else None
    for write in _writes_in(loop, membership[1], project) if membership and not _has_other_exit(loop) else ():
        draws = [use for each in write.node.walk() if (use := project.library.does(each, Op.RANDOM))]
        if membership and len(draws) == 1 and _has_few_outcomes(draws[0], write.node, project):
            message = f"The loop draws until a value is not in {quote(membership[0])}: once all are, it never ends."
            yield "redraw", Stall(write.node), message, "Draw from the unused values, and handle there being none."


def _has_few_outcomes(draw: Use, statement: Node, project: Project) -> bool:
    if any(isinstance(each, Loop) for each in statement.walk()):
        return False
    scaled = draw.call.parent if isinstance(draw.call.parent, Binary) and draw.call.parent.op == "*" else draw.call
    limits = [each for each in (*scaled.children(), *draw.call.args) if each and each is not draw.call.callee]
    if any(project.library.measured(part) for each in limits for part in each.walk()):
        return True
    if len(draw.call.args) == 1 and project.types.kind(draw.call.args[0]) is not Kind.NUMBER:
        return True
    return 0 < max((number_in(each) or 0 for each in limits), default=0) <= _FEW_OUTCOMES


def _refetch(loop: Loop, project: Project) -> Iterator[Found]:
    if test := skipped_row(loop, project):
        message = f"A row that {quote(test)} passes over still matches the query, so it is fetched again for ever."
        yield "refetch", Stall(test), message, "Mark skipped rows too, or page by a unique key."


def _trimming(loop: Loop, project: Project) -> Iterator[Found]:
    """Shortening a text by trimming one part of it, which may already be empty."""
    sides = project.library.comparison(loop.test) if loop.test else None
    measured = project.library.measured(sides[0]) if sides and sides[1] in (">", ">=") else None
    if measured is None or _has_other_exit(loop):
        return
    writes = [write for name in measured.find(Name) for write in _writes_in(loop, name, project)]
    if len(writes) == 1 and isinstance(writes[0].value, Binary):
        cuts = [each for each in writes[0].value.find(Slice) if not project.storage.same(each.owner, writes[0].target)]
        if len(cuts) == 1:
            message = f"Only {quote(cuts[0])} shortens {quote(writes[0].target)}: once it is empty, the loop stalls."
            stall = Stall(cuts[0], doubt="that the other parts alone can be too long")
            yield "idle-path", stall, message, "Cut to the allowed length in one step."


def _unfound(loop: Loop, project: Project) -> Iterator[Found]:
    if found := unchecked_search(loop, project):
        search, position, text = found
        message = f"If {quote(search)} finds nothing, its -1 sends {quote(position)} back, and the loop never ends."
        yield "unfound", Stall(search, text=text), message, "Leave the loop, or refuse the text, when it is not found."


def _past_the_end(loop: Loop, project: Project) -> Iterator[Found]:
    if read := unnoticed_end(loop, project):
        message = f"At the end of the input, {quote(read)} gives nothing and no test notices: the loop never ends."
        stall = Stall(read, text=read.receiver or read)
        yield "past-the-end", stall, message, "Leave the loop, or refuse the input, when a read gives nothing."


def _stuck_cursor(loop: Loop, project: Project) -> Iterator[Found]:
    """`at = start`, and then `at = start.parent` where `at.parent` was meant."""
    for cursor in (each for each in loop.test.find(Name) if each.variable) if loop.test else ():
        writes = _writes_in(loop, cursor, project)
        step = writes[0].value if len(writes) == 1 else None
        starts = (
            getattr(each.node, "value", None) for each in project.flow.reaching(cursor) if not loop.holds(each.node)
        )
        is_from_start = isinstance(step, Field) and any(
            each and project.storage.same(each, step.owner) for each in starts
        )
        if step and is_from_start and not project.variance.varies(step, loop):
            message = (
                f"{quote(writes[0].node)} gives the same value every round, so the loop gets no further than that."
            )
            yield "idle-path", Stall(writes[0].node), message, f"Take the next value from {quote(cursor)} itself."


def _idle(loop: Loop, project: Project) -> Iterator[Found]:
    if path := idle_path(loop, project):
        branch = path.last.test if isinstance(path.last, If) else next(enclosing_conditions(path.last, loop), [None])[0]
        when = f"On one branch of {quote(branch)}" if branch else f"On the path through line {path.last.line}"
        watched = quote(loop.test) if loop.test and not is_endless(loop) else "what the loop tests"
        message = f"{when}, nothing changes {watched}, so the loop takes that path for ever."
        stall = Stall(path.last, "" if path.is_explicit else "that an input takes that path")
        yield "idle-path", stall, message, "Advance, or leave the loop, on that path too."
