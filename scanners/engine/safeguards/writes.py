"""Finds a check against cycles that a change takes off a write, while the walk that needs it stays."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.classes.cycle_walk.rule import SETTLING_TEST
from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.engine.analysis import is_worth_analysing
from scanners.engine.safeguards.edit import Edit, Loss
from scanners.lanes.tree import Call, Exit, Function, Node
from scanners.resolve.flow import enclosing_conditions
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import Outline
from scanners.verdict.rows import lines_of

_THROWING = frozenset(("throw", "raise"))  # Without one on a changed line, the base need not be parsed.


def lost_write_checks(unit: Function, edit: Edit) -> Iterator[Candidate[Loss]]:
    may_have_refused = not _THROWING.isdisjoint(edit.sides.head.words.get(unit.home.path, ()))
    old = edit.before(unit) if may_have_refused else None
    throws = (each for each in (old.find(Exit) if old else ()) if each.kind == "throw" and edit.sides.base.hits(each))
    for test, truth in (each for throw in throws for each in enclosing_conditions(throw)):
        walker = _walker_behind(test, truth, edit.former)
        gap = edit.sides.in_head(lines_of(test))
        walk = _kept_walk(walker, edit) if walker and gap else None
        if gap and walk and not _is_called_by_the_change(walk.function, edit):
            after = (each for each in unit.home.nodes_of(unit) if each.line >= gap.first)
            site = min(after, key=lambda each: (each.start, -each.end), default=unit)
            message = (
                f"This change takes away the refusal on {quote(test)}, which kept cycles out. "
                f"`{walk.function.name}` follows {quote(walk.step)} with no visited set, and never gets out of one."
            )
            loss = Loss(Outline(operations=[walk.site]), "that nothing else refuses a cycle here")
            yield Candidate("RC-2", "lost-check", site, loss, message, "Keep that check.", SETTLING_TEST)


def _walker_behind(test: Node, truth: bool, project: Project) -> Function | None:
    """`descendants` in `parent in descendants(row)`, where being among them is what is refused."""
    asked = project.library.membership(test)
    if asked is None or truth == (getattr(test, "op", "") == "not in"):
        return None
    calls = (each for each in project.flow.values(asked[0]) if isinstance(each, Call))
    return next(filter(None, map(project.calls.callee, calls)), None)


def _kept_walk(walker: Function, edit: Edit) -> Traversal | None:
    module = edit.project.index.module(walker.home.path)
    units = module.units_named(walker.qualified_name) if module else ()
    looping = (each for each in units if is_worth_analysing(each, edit.project))
    walks = (walk for each in looping for walk in edit.project.traversals.of(each))
    return next((each for each in walks if each.follows_links and not each.guard("visited", "path", "depth")), None)


def _is_called_by_the_change(walker: Function, edit: Edit) -> bool:
    """Then the check has most likely moved there."""
    return any(map(edit.sides.head.hits, edit.project.calls.callers(walker)))
