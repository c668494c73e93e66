"""Picks the oracle for the way in which the loop stalls."""

from scanners.classes.loop_progress.oracles import Progress, Refetch, StalledCursor
from scanners.proof.oracle import Oracle
from scanners.proof.remedy import Remedy

_ORACLES: dict[str, type[Oracle]] = {"inclusive-cursor": StalledCursor, "refetch": Refetch}

REMEDY = Remedy(
    lambda site: _ORACLES.get(site.target.shape, Progress)(site),
    by_hand="what the loop should do when it makes no progress is a choice for the author",
)
