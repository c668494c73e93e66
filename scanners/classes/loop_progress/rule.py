"""Finds the candidates of RC-4.

Shapes: inclusive-cursor, refetch, idle-path, inexact-step, zero-step, climb, redraw, unfound, past-the-end.
"""

from collections.abc import Iterator

from scanners.classes.loop_progress.chunking import unfitting_item, unmoved_break
from scanners.classes.loop_progress.climbs import unnoticed_root
from scanners.classes.loop_progress.cursors import cursor_of
from scanners.classes.loop_progress.idling import idle_path
from scanners.classes.loop_progress.judge import judge
from scanners.classes.loop_progress.pending import never_ready
from scanners.classes.loop_progress.searches import unbounded_scan, unchecked_search, unnoticed_end
from scanners.classes.loop_progress.stall import Stall
from scanners.classes.loop_progress.steps import Found, bad_steps, empty_batches, has_other_exit, stuck_halving
from scanners.cost.facts import Project
from scanners.index.patterns import matches, steps_of
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Binary,
    Call,
    Constant,
    Field,
    Function,
    If,
    Loop,
    Name,
    Node,
    Slice,
)
from scanners.resolve.flow import atoms, enclosing_conditions, is_endless
from scanners.resolve.library import Use, number_in
from scanners.size.batches import skipped_row
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import Outline
from scanners.verdict.rule import Rule

_TEST = "run it on the input that stalls it, such as tied keys or a zero step: it must end, and read each item once"

_FEW_OUTCOMES = 10_000


def find(unit: Function, project: Project) -> Iterator[Candidate[Stall]]:
    for loop in unit.home.nodes_of(unit):
        if isinstance(loop, Loop) and loop.source is None:
            for shape, stall, message, fix in (each for check in _CHECKS for each in check(loop, project)):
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
    membership = _asked_if_taken(tests[0], loop, project) if len(tests) == 1 else None
    for write in project.variables.writes_in(loop, membership[1]) if membership and not has_other_exit(loop) else ():
        draws = [use for each in write.node.walk() if (use := project.library.does(each, Op.RANDOM))]
        if membership and len(draws) == 1 and _has_few_outcomes(draws[0], write.node, project):
            message = f"The loop draws until a value is not in {quote(membership[0])}: once all are, it never ends."
            yield "redraw", Stall(write.node), message, "Draw from the unused values, and handle there being none."


def _asked_if_taken(test: Node, loop: Loop, project: Project) -> tuple[Node, Node] | None:
    """The collection or table that the test looks in, and the value that it looks for."""
    if not isinstance(test, Call) or not project.library.stored(test):
        return project.library.membership(test)
    first = list(steps_of(test))[-1]
    table = first if first is not test and first.receiver is None else first.receiver or first
    return next(((table, each) for each in test.find(Name) if project.variance.varies(each, loop)), None)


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
    if measured is None or has_other_exit(loop):
        return
    writes = [write for name in measured.find(Name) for write in project.variables.writes_in(loop, name)]
    if len(writes) == 1 and isinstance(writes[0].value, Binary):
        cuts = [
            each for each in writes[0].value.find(Slice) if not project.variables.same(each.owner, writes[0].target)
        ]
        if len(cuts) == 1:
            message = f"Only {quote(cuts[0])} shortens {quote(writes[0].target)}: once it is empty, the loop stalls."
            stall = Stall(cuts[0], doubt="that the other parts alone can be too long")
            yield "idle-path", stall, message, "Cut to the allowed length in one step."


def _replacing(loop: Loop, project: Project) -> Iterator[Found]:
    """Replacing a part of a text until none is left, with something that can hold that part."""
    text, part = (project.library.membership(loop.test) if loop.test else None) or (None, None)
    writes = project.variables.writes_in(loop, text) if text and not has_other_exit(loop) else []
    call = writes[0].value if len(writes) == 1 else None
    if part and isinstance(call, Call) and matches("(?i)^replace", call.name) and len(call.args) >= 2:
        old, new = call.args[:2]
        is_fixed = isinstance(old, Constant) and isinstance(new, Constant)
        if old.text == part.text and (old.text[1:-1] in new.text if is_fixed else not isinstance(new, Constant)):
            message = f"If {quote(new)} holds {quote(old)}, {quote(call)} puts back what the loop looks for."
            stall = Stall(call, input=None if is_fixed else new, needs_zero=False)
            yield "idle-path", stall, message, "Replace all of them in one pass, with no loop."


def _unfound(loop: Loop, project: Project) -> Iterator[Found]:
    if found := unchecked_search(loop, project):
        search, position, text = found
        message = f"If {quote(search)} finds nothing, its -1 sends {quote(position)} back, and the loop never ends."
        yield "unfound", Stall(search, text=text), message, "Leave the loop, or refuse the text, when it is not found."


def _too_large(loop: Loop, project: Project) -> Iterator[Found]:
    if test := unfitting_item(loop, project):
        message = f"An item that fails {quote(test)} even on its own is never taken, so the loop never ends."
        stall = Stall(test, doubt="that one item can be larger than the limit")
        yield "idle-path", stall, message, "Always take the first item, or refuse one that is too large."
    elif found := unmoved_break(loop, project):
        search, text = found
        message = f"On a word longer than the line, {quote(search)} finds no new place to break: the loop never ends."
        yield "unfound", Stall(search, text=text), message, "Break inside the word when the search does not move on."


def _past_the_end(loop: Loop, project: Project) -> Iterator[Found]:
    if read := unnoticed_end(loop, project):
        message = f"At the end of the input, {quote(read)} gives nothing and no test notices: the loop never ends."
        stall = Stall(read, text=read.receiver or read)
        yield "past-the-end", stall, message, "Leave the loop, or refuse the input, when a read gives nothing."
    elif scan := unbounded_scan(loop, project):
        message = f"Past the end of {quote(scan.owner)}, {quote(scan)} is never the mark that ends the loop."
        stall = Stall(scan, doubt=f"that {quote(scan.owner)} can lack that mark")
        yield "past-the-end", stall, message, f"Also stop at the end of {quote(scan.owner)}."


def _waiting(loop: Loop, project: Project) -> Iterator[Found]:
    if found := never_ready(loop, project):
        pending, test = found
        message = f"If {quote(test)} holds back all that is left in {quote(pending)}, no round takes anything out."
        stall = Stall(test, doubt="that items can wait on each other, or on one that is missing")
        yield "idle-path", stall, message, "Refuse what is left after a round that made no progress."


def _stuck_cursor(loop: Loop, project: Project) -> Iterator[Found]:
    """`at = start`, and then `at = start.parent` where `at.parent` was meant."""
    for cursor in (each for each in loop.test.find(Name) if each.variable) if loop.test else ():
        writes = project.variables.writes_in(loop, cursor)
        step = writes[0].value if len(writes) == 1 else None
        starts = (
            getattr(each.node, "value", None) for each in project.flow.reaching(cursor) if not loop.holds(each.node)
        )
        is_from_start = isinstance(step, Field) and any(
            each and project.variables.same(each, step.owner) for each in starts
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


_CHECKS = (
    _cursor,
    _refetch,
    bad_steps,
    empty_batches,
    stuck_halving,
    _climb,
    _redraw,
    _trimming,
    _replacing,
    _unfound,
    _too_large,
    _past_the_end,
    _stuck_cursor,
    _waiting,
    _idle,
)


def _outline(candidate: Candidate[Stall], project: Project) -> Outline:
    return Outline(loops=[candidate.site] if isinstance(candidate.site, Loop) else [])


RULE = Rule(find, judge, _outline)
