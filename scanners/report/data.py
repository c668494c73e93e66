"""The report as JSON."""

from dataclasses import asdict
from typing import Any

from scanners.model import CLASSES, Report, Row
from scanners.report.spec import tag

SCHEMA = 1


def to_json(report: Report, everything: bool = False) -> dict[str, Any]:
    """Hardening and refuted rows are left out unless `everything` is asked for."""
    rows = [row for row in report.rows if everything or row.status not in ("hardening", "refuted")]
    return {
        "schema": SCHEMA,
        "rows": [row_json(row) for row in rows],
        "coverage": [{"class": each.defect, "state": each.state, "detail": each.detail} for each in report.coverage],
        "lanes": report.lanes,
        "context": report.context,
        "unread": [asdict(each) for each in report.unread],
        "notes": list(report.notes),
        "triggered": report.triggered,
        "left_out": [asdict(each) for each in report.left_out],
    }


def row_json(row: Row) -> dict[str, Any]:
    return {
        "class": row.defect,
        "status": row.status,
        "severity": row.severity,
        "new": row.new,
        "edited": row.edited,
        "path": row.path,
        "line": row.line,
        "end_line": row.end_line,
        "fingerprint": row.fingerprint,
        "message": row.message,
        "tag": tag(row).strip("[]"),
        "cwe": CLASSES[row.defect].cwe,
        "function": row.function,
        "sizes": row.sizes,
        "entry": row.entry,
        "reason": row.reason,
        "cause": row.cause,
        "precedent": row.precedent,
        "evidence": row.evidence,
        "unproven": list(row.unproven),
        "settling_test": row.settling_test,
        "related": [asdict(place) for place in row.related],
        "proof": asdict(row.proof),
        "fix": asdict(row.fix),
    }
