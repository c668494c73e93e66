"""The rows that a codebase has accepted, so that only new ones fail a scan."""

import json
from collections import Counter
from dataclasses import replace

from scanners.model import SHOWN, Report, Row
from scanners.text import decode

SCHEMA = 1

Baseline = Counter[tuple[str, str]]
"""How many rows are accepted, by fingerprint and status."""


def record(report: Report) -> str:
    """A baseline file: one sorted line for each row, with no line number, so that it changes only when they do."""
    rows = sorted(
        (row.path, row.function, row.defect, row.status, row.fingerprint) for row in report.rows if row.status in SHOWN
    )
    lines = [
        json.dumps(dict(zip(("path", "function", "class", "status", "fingerprint"), row, strict=True))) for row in rows
    ]
    body = ",".join(f"\n  {line}" for line in lines)
    return f'{{"schema": {SCHEMA}, "rows": [{body}\n]}}\n'


def load(content: bytes) -> Baseline:
    """Reads a baseline file, or a scan's JSON report. Raises `ValueError`."""
    try:
        stored = json.loads(decode(content))
        if stored["schema"] == SCHEMA:
            return Counter((row["fingerprint"], row["status"]) for row in stored["rows"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("not a baseline file") from None
    raise ValueError(f"a baseline of schema {stored['schema']}, but this release reads schema {SCHEMA}")


def apply(report: Report, baseline: Baseline) -> Report:
    """Marks each row new or not. A row is new if the baseline lacks it, or has it only as unconfirmed."""
    unused = baseline.copy()

    def judged(row: Row) -> Row:
        if row.status not in SHOWN:
            return row
        for status in (row.status, "finding"):
            if unused[row.fingerprint, status] > 0:
                unused[row.fingerprint, status] -= 1
                return replace(row, new=False)
        return replace(row, new=True)

    return replace(report, rows=tuple(map(judged, report.rows)))
