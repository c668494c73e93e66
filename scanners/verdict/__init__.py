"""The second pass: tries to refute each candidate, and gives every one a status."""

from collections.abc import Iterable
from dataclasses import replace

from scanners.facts.costs import Repeat
from scanners.facts.flow import runner
from scanners.facts.project import Project
from scanners.facts.traversals import Traversal
from scanners.model import SHOWN
from scanners.rules.candidate import Candidate, Generation
from scanners.verdict import cycles, depth, generation, growth, overlap, stalls
from scanners.verdict.judgement import Judgement
from scanners.verdict.rows import Assessed, assessed
from scanners.verdict.status import STRENGTH, reach_of, status_of

_WALK_JUDGES = {"RC-1": depth.judge, "RC-2": cycles.judge, "RC-3": overlap.judge}
# When one defect fits several classes, the one that names its cause best.
_BY_PREFERENCE = ("CX-6", "CX-2", "CX-4", "CX-5", "CX-1", "CX-3", "RC-3", "RC-2", "RC-4", "RC-1")


def assess(candidates: Iterable[Candidate], project: Project) -> list[Assessed]:
    """One result per candidate, but only one shown row per defect."""
    groups: dict[object, list[Assessed]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.group or candidate.site, []).append(_assess(candidate, project))
    return _without_echoes([each for group in groups.values() for each in _one_shown(group)])


def _without_echoes(results: list[Assessed]) -> list[Assessed]:
    """`a.indexOf(x) - a.indexOf(y)` is two scans, but a reader needs to hear of it once."""
    first: dict[object, Assessed] = {}
    for each in results:
        row = each.row
        first.setdefault((row.path, row.line, row.defect, row.status, row.sizes or row.message), each)
    return list(first.values())


def _assess(candidate: Candidate, project: Project) -> Assessed:
    work = candidate.work
    judgement = _judge(candidate, project)
    function = runner(work.site if isinstance(work, Repeat) else candidate.site)
    if function.damaged and not judgement.closed:
        judgement.close("unreviewed", "the function has a syntax error")
    reach = reach_of(function, judgement, project)
    return assessed(candidate, judgement, status_of(judgement), reach, project)


def _judge(candidate: Candidate, project: Project) -> Judgement:
    work = candidate.work
    if isinstance(work, Repeat):
        return growth.judge(work, project)
    if isinstance(work, Traversal):
        return _WALK_JUDGES[candidate.defect](work, project)
    return generation.judge(work, project) if isinstance(work, Generation) else stalls.judge(work, project)


def _one_shown(group: list[Assessed]) -> list[Assessed]:
    first, *rest = sorted(group, key=lambda each: (-STRENGTH[each.row.status], _BY_PREFERENCE.index(each.row.defect)))
    reason = f"the same cause as the {first.row.defect} row at line {first.row.line}"
    covered = (
        replace(each, row=replace(each.row, status="hardening", reason=reason, target=None))
        if first.row.status in SHOWN and each.row.status in (*SHOWN, "unreviewed")
        else each
        for each in rest
    )
    return [first, *covered]
