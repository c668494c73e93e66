"""Finds a loop that loses one of its exits and gains nothing in its place."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.classes.loop_progress.rule import is_counted
from scanners.cost.facts import Project
from scanners.cost.failures import failure_before
from scanners.engine.analysis import has_loop
from scanners.engine.safeguards.edit import Edit, Loss, asks_something_new, spelling
from scanners.lanes.tree import Assign, Binary, Constant, Exit, Function, Loop, Name, Node
from scanners.resolve.flow import atoms, enclosing_conditions, leaves
from scanners.resolve.library import number_in
from scanners.resolve.variables import Write
from scanners.size.evidence import Origin
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import Outline


def lost_exits(unit: Function, edit: Edit) -> Iterator[Candidate[Loss]]:
    loops = _open_loops(unit) if edit.sides.head.hits(unit) else []
    old = edit.before(unit) if any(map(edit.sides.head.hits, loops)) else None
    earlier = _open_loops(old) if old else []
    for now, before in zip(loops, earlier, strict=True) if len(loops) == len(earlier) else ():
        if edit.sides.base.hits(before) and (test := _lost_exit(now, before, edit)):
            message = f"This change takes away the loop's exit on {quote(test)}, and nothing else is sure to end it."
            loss = Loss(Outline([now]), "that an input gets past the exits that are left")
            settling = f"run it on an input that {quote(test)} used to stop: it must end"
            yield Candidate("RC-4", "lost-exit", now, loss, message, "Keep that exit, or count the rounds.", settling)


def _open_loops(unit: Function) -> list[Loop]:
    nodes = unit.home.nodes_of(unit) if has_loop(unit) else ()
    return [each for each in nodes if isinstance(each, Loop) and each.source is None]


def _lost_exit(now: Loop, before: Loop, edit: Edit) -> Node | None:
    project, former = edit.project, edit.former
    kept, had = _exit_tests(now, project), _exit_tests(before, former)
    if not kept.keys() < had.keys() or is_counted(now, project) or asks_something_new([now], [before]):
        return None
    may_run_out = any(_runs_out(each, now, project) for each in kept.values())
    for test in (test for key, test in had.items() if key not in kept):
        is_against_hangs = _notices_a_repeat(test, before, former) or _caps_rounds(test, before, former)
        if is_against_hangs or (not may_run_out and former.variance.varies(test, before)):
            return test
    return None


def _exit_tests(loop: Loop, project: Project) -> dict[str, Node]:
    """The tests that decide whether the loop goes on. Those that only pass on an error are left out."""
    exits = (each for each in loop.body.find(Exit) if leaves(each, loop) and not failure_before(each, project))
    tests = [loop.test, *(test for each in exits for test, _ in enclosing_conditions(each, loop))]
    parts = (part for each in tests if each for part in atoms(each))
    return {spelling(each): each for each in parts if not isinstance(each, Constant)}


def _runs_out(test: Node, loop: Loop, project: Project) -> bool:
    """Whether it asks if anything is left: `node`, `line != null`, `queue.length > 0`, `rows.hasNext()`."""
    if (sides := project.library.comparison(test)) is None:
        writes = project.variables.writes_in(loop, test) if isinstance(test, Name) else []
        is_flag = bool(writes) and all(isinstance(each.value, Constant) for each in writes)
        return not is_flag and not isinstance(test, Binary)
    left, _, right = sides
    is_null = isinstance(right, Constant) and right.value is None
    return is_null or (project.library.measured(left) is not None and number_in(right) is not None)


def _notices_a_repeat(test: Node, loop: Loop, project: Project) -> bool:
    """Whether it asks if the loop has been here before: `cursor == previous`, or `key in seen`."""
    if asked := project.library.membership(test):
        return any(each.effect == "add" for each in project.variables.writes_in(loop, asked[0]))
    left, op, right = project.library.comparison(test) or (test, "", test)
    stored = (
        (write.value, other) for one, other in ((left, right), (right, left)) for write in _sets(one, loop, project)
    )
    return op in ("==", "!=") and any(value and project.variables.same(value, other) for value, other in stored)


def _caps_rounds(test: Node, loop: Loop, project: Project) -> bool:
    """Whether it holds a count of the rounds to a number that the code sets. A caller's limit only cuts a result."""
    left, op, right = project.library.comparison(test) or (test, "", test)
    writes = project.variables.writes_in(loop, left.target if isinstance(left, Assign) else left)
    is_count = bool(writes) and all(getattr(each.node, "op", "") and number_in(each.value) == 1 for each in writes)
    return bool(op) and is_count and project.sizes.of(right).origin is Origin.CODE


def _sets(node: Node, loop: Loop, project: Project) -> list[Write]:
    return [each for each in project.variables.writes_in(loop, node) if each.effect == "set"]
