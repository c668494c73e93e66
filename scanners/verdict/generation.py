"""Judges CX-6: how many combinations the factors allow, and when the limit applies."""

from scanners.facts.project import Project
from scanners.facts.size import Origin, Size
from scanners.lanes.tree import ELEMENT
from scanners.rules.candidate import Generation, quote
from scanners.verdict.judgement import Judgement, number

_LARGEST_EXPONENT = 100


def judge(generation: Generation, project: Project) -> Judgement:
    judgement = Judgement()
    if generation.lazy_cap is not None:
        return judgement.close("refuted", "generation stops at the limit (§ 31)", generation.lazy_cap)
    most: float | None = 1
    factors: list[Size] = []
    for node, holds_factors in generation.factors:
        size = project.sizes.of(node)
        each = project.sizes.of(node, steps=(ELEMENT,)) if holds_factors else size
        worst = max((size, each), key=lambda one: one.rank) if size.is_small else size
        judgement.weigh(node, worst)
        factors.append(worst)
        if most is not None and size.bound is not None and each.bound is not None:
            base = each.bound if holds_factors or not generation.is_exponential else max(2, size.bound / 2.7)
            most *= float(min(base, 1e3)) ** min(size.bound, _LARGEST_EXPONENT) if generation.is_exponential else base
        else:
            most = None
    if most is not None:
        judgement.summary = f"up to {number(most)} combinations, budget {number(project.options.budget)}"
        if most <= project.options.budget or all(each.origin is Origin.CODE for each in factors):
            return judgement.close("refuted", "the factors are capped, within the budget (§ 1)")
        judgement.is_capped = True
    elif sum(each.origin >= Origin.UNKNOWN for each in factors) < (1 if generation.is_exponential else 2):
        return judgement.close("hardening", "too few of the factors grow with the data")
    if generation.late_cap is not None:
        judgement.cite("cap", generation.late_cap[1], "applied only after generation")
    elif not generation.is_exponential and len(factors) < 3:
        return judgement.close("hardening", "every pair is wanted, and no limit follows")
    elif not any(each.origin in (Origin.DATA, Origin.CAPPED, Origin.UNKNOWN) for each in factors):
        if not (project.options.assume_reachable and generation.is_exponential and generation.is_eager):
            return judgement.close("hardening", "the caller asks for every combination, and no limit follows")
        judgement.doubts.append("that fewer than all the combinations are needed")
    if not judgement.doubts and (loose := [name for name, size in judgement.sizes if size.indirect]):
        judgement.doubts.append(f"that {quote(loose[0])} gets large")
    return judgement
