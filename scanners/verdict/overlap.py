"""Judges RC-3: whether results are remembered, and how far the argument can go."""

from scanners.facts.project import Project
from scanners.facts.size import Origin
from scanners.facts.traversals import Traversal
from scanners.facts.walked import source_of, steps_taken
from scanners.verdict.cycles import judge_supply
from scanners.verdict.judgement import Judgement, number

_SAFE_EXPONENT = 25


def judge(walk: Traversal, project: Project) -> Judgement:
    judgement = Judgement()
    if guard := walk.guard("memo", "visited"):
        return judgement.close("refuted", "results are remembered (§ 16)", guard.place)
    if walk.edge == "count":
        counter, size = steps_taken(walk, project)
        judgement.weigh(counter, size)
        if size.origin is Origin.CODE or (size.bound is not None and size.bound <= _SAFE_EXPONENT):
            return judgement.close("refuted", "the argument is small (§ 29)")
        if size.origin is Origin.PER_ELEMENT or (size.origin is Origin.CAPPED and size.bound is None):
            return judgement.close("hardening", "the argument is bounded, by a value that the code does not show")
        judgement.summary = f"exponential in up to {number(size.bound)} steps" if size.bound else "exponential"
        judgement.is_capped = size.bound is not None
        return judgement
    if walk.guard("path"):
        judgement.doubts.append("that many paths lead to one node")
        return judge_supply(judgement, walk, source_of(walk, project), project)
    judgement.doubts.append("that the input nests twenty deep")
    return judgement
