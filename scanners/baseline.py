"""The rows that a codebase has accepted, so that only new ones fail a scan."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

from scanners.model import SHOWN, Report, Row
from scanners.text import decode

SCHEMA = 1

Baseline = Counter[tuple[str, str, str]]
"""How many rows are accepted, by fingerprint, status and path."""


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
            return Counter((_shared(row["fingerprint"]), row["status"], row["path"]) for row in stored["rows"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("not a baseline file") from None
    raise ValueError(f"a baseline of schema {stored['schema']}, but this release reads schema {SCHEMA}")


def apply(report: Report, baseline: Baseline) -> Report:
    """Marks each row new or not. A row is new if the baseline lacks it, or has it only as unconfirmed."""
    unused: dict[tuple[str, str], list[str]] = defaultdict(list)
    for fingerprint, status, path in baseline.elements():
        unused[fingerprint, status].append(path)

    def is_accepted(row: Row, may_have_moved: bool) -> bool:
        for paths in (unused[_shared(row.fingerprint), status] for status in (row.status, "finding")):
            if row.path in paths or (paths and may_have_moved):
                paths.remove(row.path if row.path in paths else paths[0])
                return True
        return False

    # Rows that stayed in their file are matched first, so that of several copies the added one is new.
    stayed = [row.status in SHOWN and is_accepted(row, False) for row in report.rows]
    rows = (
        replace(row, new=not (has_stayed or is_accepted(row, True))) if row.status in SHOWN else row
        for row, has_stayed in zip(report.rows, stayed, strict=True)
    )
    return replace(report, rows=tuple(rows))


def _shared(fingerprint: str) -> str:
    """Without the number that tells copies apart, which follows their order."""
    return fingerprint.partition("-")[0]
