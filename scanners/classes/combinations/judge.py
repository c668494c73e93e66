"""Judges CX-6: how many combinations the factors allow, and when the limit applies."""

import math

from scanners.classes.combinations.generation import Factor, Generation
from scanners.cost.facts import Project
from scanners.lanes.tree import ELEMENT
from scanners.precedent import Precedent
from scanners.size.evidence import Origin, Size
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, number
from scanners.verdict.reasons import Cause, Link

_LARGEST_EXPONENT = 30  # Far past any budget, and small enough that no product overflows.
_LARGEST_BASE = 1e6


def judge(generation: Generation, project: Project) -> Judgement:
    judgement, budget = Judgement(), project.options.budget
    if generation.lazy_cap is not None:
        return judgement.close(
            Cause.GUARDED, "generation stops at the limit", generation.lazy_cap, precedent=Precedent.LAZY_CAP
        )
    weighed = [_weigh(each, project) for each in generation.factors]
    sizes, counts = [size for size, _ in weighed], [count for _, count in weighed if count is not None]
    for factor, size in zip(generation.factors, sizes, strict=True):
        judgement.weigh(factor.node, size)
    is_exponential = any(each.is_exponential for each in generation.factors)
    if len(counts) == len(weighed):
        judgement.summary = f"up to {number(math.prod(counts))} combinations, budget {number(budget)}"
        if math.prod(counts) <= budget or all(each.origin is Origin.CODE for each in sizes):
            return judgement.close(
                Cause.CAPPED, "the factors are capped, within the budget", precedent=Precedent.CAPPED_SIDES
            )
        judgement.is_capped = True
    elif sum(each.origin >= Origin.UNKNOWN for each in sizes) < (1 if is_exponential else 2):
        return judgement.close(Cause.STAYS_SMALL, "too few of the factors grow with the data")
    if generation.late_cap is not None:
        judgement.cite("cap", generation.late_cap[1], "applied only after generation")
    elif not is_exponential and len(sizes) < 3:
        return judgement.close(Cause.INTENDED, "every pair is wanted, and no limit follows")
    elif not any(each.origin in (Origin.DATA, Origin.CAPPED, Origin.UNKNOWN) for each in sizes):
        if not (project.options.assume_reachable and is_exponential and generation.is_eager):
            return judgement.close(Cause.INTENDED, "the caller asks for every combination, and no limit follows")
        judgement.doubt(Link.CONTROL, "that fewer than all the combinations are needed")
    if not judgement.doubts:
        for name in (name for name, size in judgement.sizes if size.indirect):
            judgement.doubt(Link.SIZE, f"that {quote(name)} gets large")
    return judgement


def _weigh(factor: Factor, project: Project) -> tuple[Size, float | None]:
    """The size that matters most, and the number of choices that the factor brings, if it is bounded."""
    size = project.sizes.of(factor.node)
    each = project.sizes.of(factor.node, steps=(ELEMENT,)) if factor.holds_factors else size
    worst = max((size, each), key=lambda one: one.rank) if size.is_small else size
    if size.bound is None or each.bound is None:
        return worst, None
    if not factor.is_exponential:
        return worst, size.bound
    base = each.bound if factor.holds_factors else max(2, size.bound / math.e)  # Subsets or, by Stirling, orders.
    return worst, float(min(base, _LARGEST_BASE)) ** min(size.bound, _LARGEST_EXPONENT)
