"""Counted proof: runs flagged code in a WebAssembly sandbox, and verifies a fix the same way."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.model import CLASSES, Row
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
    rows = [
        row if _is_provable(row) else _without_patch(row, "they are written for Python, JavaScript and TypeScript")
        for row in rows
    ]
    if not any(map(_is_provable, rows)):
        return rows
    from scanners.proof.prover import ROW_FUEL, RUN_FUEL, Prover

    # A pack's rows may be many, so each of its classes has fuel of its own, and costs no other class a proof.
    shared = Prover(project, rescan)
    own = {each.id: Prover(project, rescan, RUN_FUEL // 8, ROW_FUEL // 8) for each in CLASSES.values() if each.pack}
    tell = progress or (lambda *_: None)
    tell("Proving", 0, len(rows))
    proved = []
    for row in rows:
        remedy = remedy_of(row.defect) if _is_provable(row) else None
        proved.append(
            own.get(row.defect, shared).prove(row, row.target, remedy)
            if row.target and remedy
            else _without_patch(row, "none is written for this class")
        )
        tell("Proving", len(proved), len(rows))
    return proved


def _is_provable(row: Row) -> bool:
    return row.target is not None and row.target.lane in LANES


def _without_patch(row: Row, reason: str) -> Row:
    return replace(row, fix=replace(row.fix, reason=row.fix.reason or reason))
