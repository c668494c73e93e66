"""Counted proof: runs flagged code in a WebAssembly sandbox, and verifies a fix the same way."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from scanners.model import Row
from scanners.options import Progress

if TYPE_CHECKING:
    from scanners.cost.facts import Project
    from scanners.proof.remedy import Remedy

Rescan = Callable[[Mapping[str, bytes], Row], bool]
"""Whether the scan still reports the row once these files have this content."""

LANES = ("python", "javascript", "sql")


def prove(
    rows: Sequence[Row],
    project: Project,
    remedy_of: Callable[[str], Remedy | None],
    rescan: Rescan,
    progress: Progress | None = None,
) -> list[Row]:
    """The rows with their proofs and fixes filled in. Fuel is spent in their order."""
    if not any(row.target and row.target.lane in LANES for row in rows):
        return list(rows)
    from scanners.proof.prover import Prover

    prover = Prover(project, rescan)
    tell = progress or (lambda *_: None)
    tell("Proving", 0, len(rows))
    proved = []
    for row in rows:
        remedy = remedy_of(row.defect) if row.target and row.target.lane in LANES else None
        proved.append(prover.prove(row, row.target, remedy) if row.target and remedy else row)
        tell("Proving", len(proved), len(rows))
    return proved
