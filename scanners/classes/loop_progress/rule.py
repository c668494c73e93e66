"""Finds the candidates of RC-4.

Shapes: inclusive-cursor, refetch, idle-path, inexact-step, zero-step, climb, redraw, unfound, past-the-end.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from scanners.classes.loop_progress.calls import CallingRound
from scanners.classes.loop_progress.channels import closed_channels
from scanners.classes.loop_progress.cursors import inclusive_cursors
from scanners.classes.loop_progress.judge import judge
from scanners.classes.loop_progress.library_cases import LibraryCases
from scanners.classes.loop_progress.memory import HEAP
from scanners.classes.loop_progress.paths import OutOfSteps, Turn, cells_in
from scanners.classes.loop_progress.repeat_cases import RepeatCases
from scanners.classes.loop_progress.search import Search
from scanners.classes.loop_progress.stall import Case, Stall
from scanners.classes.loop_progress.statements import is_finder
from scanners.classes.loop_progress.step_cases import StepCases
from scanners.classes.loop_progress.supply_cases import SupplyCases
from scanners.classes.loop_progress.terms import Answer, Item, Term, Test, is_constant, mentions, parts_of
from scanners.cost.facts import Project
from scanners.lanes.normal import form_of
from scanners.lanes.tree import Call, Exit, Function, If, Index, Loop, Node, Switch, Try
from scanners.resolve.bodies import argument_for
from scanners.resolve.flow import is_endless, split
from scanners.resolve.library import number_in
from scanners.resolve.selection import statements_of
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import Outline
from scanners.verdict.rule import Rule

_TEST = "run it on the input that stalls it, such as tied keys or a zero step: it must end, and read each item once"
_CASES: Sequence[Callable[[Loop, Project], Iterable[Case]]] = (
    inclusive_cursors,
    LibraryCases,
    StepCases,
    SupplyCases,
    RepeatCases,
)


def find(unit: Function, project: Project) -> Iterator[Candidate[Stall]]:
    for loop in unit.home.nodes_of(unit):
        if isinstance(loop, Loop) and loop.source is None and not is_counted(loop, project):
            for stall in _stalls(loop, project):
                yield Candidate("RC-4", stall.shape, loop, stall, stall.message, stall.fix, _TEST, loop)


def is_counted(loop: Loop, project: Project) -> bool:
    """Whether every round moves a counter by a constant toward its limit, or takes one item out of a list."""
    certain = [part for each in (*statements_of(loop), loop.step) if each for part in _unconditional(each)]
    skips = [each.start for each in loop.body.find(Exit) if each.kind == "continue"]
    for test, truth in split(loop.test, True) if loop.test else ():
        left, op, _ = project.library.comparison(test) or (test, "", test)
        writes = project.variables.writes_in(loop, left)
        toward = "+" if op in ("<", "<=") else "-" if op in (">", ">=") else ""
        if (
            truth
            and writes
            and all(getattr(each.node, "op", None) == toward and (number_in(each.value) or 0) > 0 for each in writes)
        ):
            moves = (each.node for each in writes if each.node in certain)
            if any(not loop.body.holds(each) or each.start < min(skips, default=loop.end) for each in moves):
                return True
    return False


def _unconditional(statement: Node) -> Iterator[Node]:
    if not isinstance(statement, If | Switch | Loop | Function | Try):
        yield statement
        yield from (part for each in statement.children() if each for part in _unconditional(each))


def _stalls(loop: Loop, project: Project) -> Iterator[Stall]:
    """The loop as it stands; and if that moves on, under each supposition."""
    try:
        for starts in _callbacks(loop, project):
            runs = Search(loop, Case(starts=starts), project).stalls()
            if found := sorted(filter(None, (_idle(each, loop) for each in runs)), key=lambda each: bool(each.doubt)):
                yield found[0]
                return
        for case in (each for cases in _CASES for each in cases(loop, project)):
            if case.stall and any(Search(loop, case, project).stalls()):
                yield case.stall
        yield from filter(None, [RepeatCases(loop, project).spinning()])
        yield from closed_channels(loop, project)
    except OutOfSteps:
        message = "Not every path round this loop was tried."
        yield Stall("idle-path", loop, message, "Check that every path moves it on.", is_cut_short=True)


def _callbacks(loop: Loop, project: Project) -> Iterator[dict[Hashable, Term]]:
    """For a loop that runs the functions which it is given, those of each caller."""
    called = {form_of(each.callee) for each in loop.find(Call)}
    parameters = [each for each in loop.scope.parameters if form_of(each.target) in called]
    for call in project.calls.callers(loop.scope) if parameters else ():
        given = ((each, argument_for(call, each)) for each in parameters)
        functions = ((each, project.names.symbol(argument)) for each, argument in given if argument)
        if starts := {form_of(each.target): function for each, function in functions if isinstance(function, Function)}:
            yield dict(starts)
    yield {}


def _idle(run: CallingRound, loop: Loop) -> Stall | None:
    """Words a path on which nothing that the loop tests changes."""
    exits = tuple(each.test for each in run.path.turns if each.is_exit)
    turns = [each for each in run.path.turns if each.test not in exits and not is_constant(each.test)]
    last = turns[-1] if turns else None
    answer = next((each.call for turn in turns for each in parts_of(turn.test) if isinstance(each, Answer)), None)
    if mentions(exits, Item):
        picking = [each for each in turns if mentions(each.test, Item)]
        cause = run.failure or (_test_of(picking[-1]) if picking else None)
        if cause is None:
            return None
        how = "fails on" if run.failure else "passes over"
        message = f"A row that {quote(cause)} {how} still matches the query, so it is fetched again for ever."
        doubt = "that it does not clear while the loop waits" if run.has_waited else ""
        sources = (each.place for each in parts_of(exits) if isinstance(each, Item))
        if finder := next(
            (each for each in sources if isinstance(each, Call) and is_finder(each, run.project)),
            None,
        ):
            doubt = doubt or f"that {quote(finder)} gives the same rows again"
        doubt = doubt or (f"that {quote(cause)} can keep failing for one row" if run.failure else "")
        return Stall(
            "refetch", cause, message, "Mark those rows too, or page by a unique key past the last one.", doubt
        )
    watched = quote(loop.test) if loop.test and not is_endless(loop) else "what the loop tests"
    fix = "Advance, or leave the loop, on that path too."
    last = last or next((each for each in reversed(run.path.turns) if each.place is not loop), None)
    if last is None:
        return Stall(
            "idle-path",
            loop,
            f"Nothing in the loop changes {watched}, so it never ends.",
            "Advance in every round.",
            "that no call ends it by throwing" if HEAP in run.memory.cells else "",
        )
    is_expected = _is_written_out(last, run) and not cells_in(last.test).isdisjoint(cells_in(exits) & run.moving)
    reads_item = any(isinstance(each, Index | Call) for each in _test_of(last).walk())
    if not (is_expected and reads_item) and not all(loop.holds(each.place) for each in turns):
        return None  # What a helper tests on the way is seldom independent of what the loop tests.
    cause = run.failure or _test_of(last)
    inner = next((each for each in turns if isinstance(each.place, Loop)), None)
    if inner and not (len(turns) == 1 and isinstance(inner.test, Test) and inner.test.op not in ("==", "!=")):
        return None  # Whether an inner loop runs usually follows from the branch that it is in.
    if inner and getattr(inner.place, "step", None) and not any(cause.find(Index)):
        return None  # It counts through a list, and weighs no item.
    if inner:
        message = f"An item that fails {quote(cause)} even on its own is never taken, so the loop never ends."
        return Stall(
            "idle-path",
            cause,
            message,
            "Always take the first item, or refuse one that is too large.",
            "that one item can be larger than the limit",
        )
    when = f"When {quote(cause)} fails" if run.failure else f"On one branch of {quote(cause)}"
    doubt = (
        f"that {quote(answer)} gives the same again"
        if answer
        else ""
        if is_expected
        else "that an input takes that path"
    )
    return Stall(
        "idle-path", cause, f"{when}, nothing changes {watched}, so the loop takes that path for ever.", fix, doubt
    )


def _test_of(turn: Turn) -> Node:
    return getattr(turn.place, "test", None) or getattr(turn.place, "subject", None) or turn.place


def _is_written_out(turn: Turn, run: CallingRound) -> bool:
    """Whether the code spells the branch out, so that its author expects it to be taken."""
    return turn.place in run.entered


def _outline(candidate: Candidate[Stall], project: Project) -> Outline:
    return Outline(loops=[candidate.site] if isinstance(candidate.site, Loop) else [])


RULE = Rule(find, judge, _outline)
