"""Finds a repeated scan that takes the place of a lookup in a set or a map, and work that moves into a loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from scanners.classes.invariant_recompute import rule as recomputes
from scanners.classes.linear_lookup import rule as lookups
from scanners.classes.nested_join import rule as joins
from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.engine.safeguards.edit import Edit, Loss, spelling
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Constant, Function, Index, Node
from scanners.resolve.flow import loops_around
from scanners.size.evidence import UNKNOWN
from scanners.verdict import growth
from scanners.verdict.candidate import Candidate
from scanners.verdict.containers import is_untyped
from scanners.verdict.outline import outline_of_repeat
from scanners.verdict.reasons import Cause


def lost_shortcuts(unit: Function, edit: Edit) -> Iterator[Candidate[Loss]]:
    project = edit.project
    if not edit.is_undecided(unit, "CX"):
        return
    for rule, was_cheap, before in (
        (lookups, _was_looked_up, "that was a lookup in a set or a map"),
        (joins, _was_looked_up, "that was a lookup in a set or a map"),
        (recomputes, _was_outside, "that was done once, outside the loop"),
    ):
        for candidate in rule.find(unit, project):
            if was_cheap(candidate.work, edit) and _is_open(candidate.work, project):
                loss = Loss(outline_of_repeat(candidate, project), "that the data is as large as the old code expected")
                message = f"{candidate.message} Before this change, {before}."
                yield replace(cast(Candidate[Loss], candidate), work=loss, message=message)


def _was_looked_up(repeat: Repeat, edit: Edit) -> bool:
    """Whether the function that scans, or the one that calls it in a loop, looks that key up less often than it did."""
    operation = repeat.operation
    if operation.key is None or not operation.is_keyed:
        return False
    given = getattr(repeat.site, "args", ()) if repeat.hops else ()
    for key in filter(None, (operation.key, *given)):
        now = key.scope.unit
        if (old := edit.before(now)) and spelling(key) in _keys(old, edit.former) - _keys(now, edit.project):
            return True
    return False


def _was_outside(repeat: Repeat, edit: Edit) -> bool:
    """Whether the very expression stood outside every loop more often than it does now."""
    site = repeat.site

    def count(unit: Function) -> int:
        alike = (each for each in unit.home.nodes_of(unit) if type(each) is type(site))
        return sum(spelling(each) == spelling(site) for each in alike if not next(loops_around(each), None))

    old = edit.before(site.scope.unit)
    return old is not None and repeat.operation.shape != "compile" and count(old) > count(site.scope.unit)


def _keys(unit: Function, project: Project) -> Counter[str]:
    asked = filter(None, (_lookup(each, project) for each in unit.home.nodes_of(unit)))
    varying = ((table, key) for table, key in asked if not isinstance(key, Constant))
    return Counter(spelling(key) for table, key in varying if project.types.kind(table) in (Kind.SET, Kind.MAP))


def _lookup(node: Node, project: Project) -> tuple[Node, Node] | None:
    if isinstance(node, Index):
        return node.owner, node.key
    if (use := project.library.does(node, Op.GET)) and use.subject and use.operand:
        return use.subject, use.operand
    return project.library.membership(node)


def _is_open(repeat: Repeat, project: Project) -> bool:
    """Whether it surely scans, and nothing shows either side to be small."""
    return growth.judge(repeat, project).closed in (None, Cause.UNTRACED) and not is_untyped(repeat, UNKNOWN, project)
