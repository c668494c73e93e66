"""Judges who supplies the structure that a walk goes over."""

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.cost.walk_sources import (
    is_supplied,
)
from scanners.precedent import Precedent
from scanners.size.evidence import Origin, Size
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Cause, Link


def judge_supply(judgement: Judgement, walk: Traversal, source: Size, project: Project) -> Judgement:
    """Closes a walk over the code's own structure, and doubts one whose structure was not traced."""
    if source.origin is Origin.CODE and source.bound and walk.edge == "reference":
        return judgement.close(
            Cause.BY_CODE, "the structure is the code's own", source.place, precedent=Precedent.TRUSTED_STRUCTURE
        )
    if not project.options.assume_reachable and not is_supplied(walk, source):
        judgement.doubt(Link.SIZE, "that users or data supply the structure", walk)
    return judgement
