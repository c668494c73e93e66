"""Multiplies the two sides of repeated work, against the budget."""

from scanners.options import Options
from scanners.precedent import Precedent
from scanners.size.evidence import LARGE, Origin, Size
from scanners.size.extent import Evidence
from scanners.verdict.judgement import Judgement, number
from scanners.verdict.reasons import Cause
from scanners.verdict.sides import Sides


def closed_by_arithmetic(judgement: Judgement, sides: Sides, options: Options) -> bool:
    """Also writes the sum down, and notes whether anything holds the work back."""
    outer, inner, budget = sides.outer, sides.inner, options.budget
    judgement.is_capped = sides.either_is(Origin.CAPPED)
    if outer.most is None or inner.most is None:
        known = outer.most or inner.most
        enough = number(max(1, budget / known if known else budget**0.5))
        items = f"item{'s' * (enough != '1')}{'' if known else ' a side'}"
        judgement.summary = f"past the budget of {number(budget)} from {enough} {items}"
        judgement.is_capped |= known is not None and known < LARGE
        return False
    most, today = outer.most * inner.most, _today(outer) * _today(inner)
    sum_today = f"{number(_today(outer))} × {number(_today(inner))} = {number(today)} operations"
    grown = f" today, {number(most)} with {options.headroom}× headroom" if most != today else ""
    judgement.summary = f"{sum_today}{grown}, budget {number(budget)}"
    judgement.is_capped |= today <= budget
    if most > budget:
        return False
    if (outer.most, inner.most) == (outer.bound, inner.bound):
        judgement.close(Cause.CAPPED, "both sides are capped, within the budget", precedent=Precedent.CAPPED_SIDES)
    else:
        judgement.close(Cause.STAYS_SMALL, "at the measured sizes it stays within the budget, with headroom")
        judgement.closing_size = next((each for each in (outer, inner) if each.evidence is Evidence.MEASURED), None)
    return True


def _today(size: Size) -> float:
    return min(each for each in (size.most, size.extent.rows if size.extent else None) if each is not None)
