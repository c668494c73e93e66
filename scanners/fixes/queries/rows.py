"""Finds a row's defect again, since a row holds only its places: before the patch, and after it."""

from scanners.cost.facts import Project
from scanners.fixes.edits import Patch
from scanners.fixes.site import Site, unit_at
from scanners.fixes.style import NoFix
from scanners.lanes.tree import Function, Node
from scanners.model import Span
from scanners.snapshot import Overlay
from scanners.verdict.candidate import Work
from scanners.verdict.query_rule import QueryRule

_LOST = "the flagged code could not be found again"


def unit_of(site: Site) -> Function:
    if unit := unit_at(site.project, site.target.unit):
        return unit
    raise NoFix(_LOST)


def work_of(site: Site, rule: QueryRule[Work]) -> Work:
    project, target = site.project, site.target
    for each in rule.find(unit_of(site), project):
        if _span(each.site) == target.operation and _span(rule.outline(each.work, project).subject) == target.subject:
            return each.work
    raise NoFix(_LOST)


def _span(node: Node | None) -> Span | None:
    return Span(node.module.path, node.start, node.end) if node else None


def patched_unit(site: Site, patch: Patch) -> tuple[Project, Function]:
    """The project with the patch applied, and the row's unit in it."""
    before, unit = site.project, unit_of(site)
    project = Project.of(Overlay(before.index.snapshot, {patch.path: patch.apply()}), before.options, like=before)
    is_moved = unit.home.path == patch.path and unit is not unit.home.main
    span = Span(patch.path, *patch.moved(unit.start, unit.end)) if is_moved else site.target.unit
    if found := unit_at(project, span):
        return project, found
    raise NoFix(_LOST)
