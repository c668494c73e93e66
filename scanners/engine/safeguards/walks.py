"""Finds a walk that loses its guard, and a loop that becomes a recursion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.classes.cycle_walk import judge as cycles
from scanners.classes.cycle_walk.rule import SETTLING_TEST
from scanners.classes.loop_progress.rule import is_counted
from scanners.classes.recursion_depth import judge as depth
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.engine.analysis import is_worth_analysing
from scanners.engine.safeguards.edit import Edit, Loss, asks_something_new
from scanners.lanes.normal import form_of
from scanners.lanes.tree import Call, Constant, Function, Loop, Node
from scanners.resolve.bodies import argument_for, parameter_named
from scanners.resolve.flow import atoms, conditions
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.judgement import Judgement
from scanners.verdict.outline import outline_of_walk
from scanners.verdict.reasons import Cause

_STOPPING = ("visited", "path", "depth", "order")
_WANT_OF_EVIDENCE = (None, Cause.MILD, Cause.NOT_SUPPLIED, Cause.UNTRACED)
_DEPTH_TEST = "give it an input deeper than the stack: it must finish, or refuse with an error of its own"
_GROWTH_TEST = "count its calls on a ladder of 10 and of 20 shared nodes: they must not multiply"


def lost_guards(unit: Function, edit: Edit) -> Iterator[Candidate[Loss]]:
    project = edit.project
    is_near = unit.home.path in edit.sides.old_paths and is_worth_analysing(unit, project)
    walks = project.traversals.of(unit) if is_near else ()
    for walk in (each for each in walks if not each.guard(*_STOPPING)):
        if old := next(filter(None, map(edit.before, _functions(walk))), None):
            before = edit.namesake(unit) or old
            earlier = [
                each
                for each in edit.former.traversals.of(before.unit)
                if each.function.qualified_name == walk.function.qualified_name and each.form == walk.form
            ]
            if len(earlier) == 1:
                yield from _compared(walk, earlier[0], edit)
            elif not earlier and _replaces_a_loop(walk, edit):
                message = (
                    f"This change turns a loop into a recursion with no cap. Too deep, it {unit.home.lane.overflow}."
                )
                yield _candidate("RC-1", walk, message, "Keep the loop.", project)


def _compared(walk: Traversal, before: Traversal, edit: Edit) -> Iterator[Candidate[Loss]]:
    project, overflow = edit.project, walk.function.home.lane.overflow
    if asks_something_new(_code(walk), _code(before)):
        return
    guard = before.guard(*_STOPPING)
    lost = guard.place if guard else None if _repeat_test(walk, project) else _repeat_test(before, edit.former)
    taken, outcome = "This change takes away", overflow if walk.cycle and not walk.is_awaited else "never ends"
    if lost and guard and guard.kind == "depth" and walk.cycle:
        is_retry = walk.edge in ("count", "none") and not walk.branches  # It descends into nothing that could end it.
        if is_retry or _is_open(depth.judge(walk, project)):
            message = f"{taken} the recursion's cap, {quote(lost)}. If nothing else stops it, it {outcome}."
            yield _candidate("RC-1", walk, message, "Keep the cap.", project)
    elif lost and (not walk.follows_links or _is_open(cycles.judge(walk, project))):
        message = f"{taken} {quote(lost)}, which kept the walk from going round: on a cycle it {outcome}."
        yield _candidate("RC-2", walk, message, "Keep that check.", project)
    elif (memo := before.guard("memo")) and not walk.guard("memo") and walk.branches and walk.follows_links:
        message = f"{taken} the memo, {quote(memo.place)}, so a node is worked out once for each path to it."
        yield _candidate("RC-3", walk, message, "Keep the memo.", project)


def _repeat_test(walk: Traversal, project: Project) -> Node | None:
    """A test that what the recursion is about to hand on is not what it was given: a value, or a flag that it flips."""
    for call in (hop.call for hop in (walk.cycle.hops if walk.cycle else ()) if isinstance(hop.call, Call)):
        given = set(map(form_of, call.args))
        for test, truth in conditions(call):
            flag = parameter_named(test)
            handed = argument_for(call, flag) if flag and flag.scope is project.calls.callee(call) else None
            if isinstance(handed, Constant) and handed.value is (not truth) and walk.edge == "none":
                return test
            left, op, right = project.library.comparison(test) or (test, "", test)
            is_about_both = any(
                parameter_named(one) and form_of(other) in given and not parameter_named(other)
                for one, other in ((left, right), (right, left))
                if form_of(one) not in given
            )
            if op == ("!=" if truth else "==") and is_about_both:
                return test
    return None


def _replaces_a_loop(walk: Traversal, edit: Edit) -> bool:
    old = edit.before(walk.function)
    if old is None or not walk.cycle or walk.is_awaited or not edit.sides.head.hits(walk.site):
        return False
    has_fewer = _open_loops(old, edit.former) > _open_loops(walk.function.unit, edit.project)
    return has_fewer and _is_open(depth.judge(walk, edit.project))


def _open_loops(function: Function, project: Project) -> int:
    """How many of its loops run for as long as there is work. One that counts is a plain pass over a list."""
    loops = (each for each in function.find(Loop) if each.source is None and not is_counted(each, project))
    return sum(not _goes_by_position(each, project) for each in loops)


def _goes_by_position(loop: Loop, project: Project) -> bool:
    compared = filter(None, map(project.library.comparison, atoms(loop.test) if loop.test else ()))
    lists = (project.library.measured(right) for _, _, right in compared)
    return any(each and not project.variables.writes_in(loop, each) for each in lists)


def _functions(walk: Traversal) -> Sequence[Function]:
    return walk.cycle.functions if walk.cycle else [walk.function]


def _code(walk: Traversal) -> Sequence[Node]:
    return walk.cycle.functions if walk.cycle else [walk.site]


def _is_open(judgement: Judgement) -> bool:
    return judgement.closed in _WANT_OF_EVIDENCE


def _candidate(defect: str, walk: Traversal, message: str, fix: str, project: Project) -> Candidate[Loss]:
    doubt, test = {
        "RC-1": ("that an input can take it through thousands of calls", _DEPTH_TEST),
        "RC-2": ("that the walk can come back to where it was", SETTLING_TEST),
        "RC-3": ("that many paths lead to one node", _GROWTH_TEST),
    }[defect]
    outline = outline_of_walk(Candidate(defect, "lost-guard", walk.site, walk, message, fix, test), project)
    return Candidate(defect, "lost-guard", walk.site, Loss(outline, doubt), message, fix, test)
