"""The report as JSON: the public form, and a lossless one for crossing to another process."""

import json
from dataclasses import asdict, fields
from typing import Any

from scanners.model import CLASSES, Coverage, Fix, LeftOut, Place, Proof, Report, Row, Run, Unread
from scanners.report.spec import tag

SCHEMA = 1


def to_json(report: Report, everything: bool = False) -> dict[str, Any]:
    """The public form. Hardening and refuted rows are left out unless `everything` is asked for."""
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


def dump_report(report: Report) -> str:
    """All of the report but for the rows' targets."""
    return json.dumps({"schema": SCHEMA, "report": report}, default=_stored_fields)


def load_report(text: str | bytes) -> Report:
    """Reads what `dump_report` wrote. Raises `ValueError` on anything else."""
    try:
        stored = json.loads(text)
        if stored["schema"] != SCHEMA:
            raise ValueError(f"a report of schema {stored['schema']} cannot be read")
        report = stored["report"]
        nested: dict[str, Any] = {
            "rows": tuple(map(_load_row, report["rows"])),
            "coverage": tuple(Coverage(**each) for each in report["coverage"]),
            "unread": tuple(Unread(**each) for each in report["unread"]),
            "left_out": tuple(LeftOut(**each) for each in report.get("left_out", ())),
        }
        return Report(**_with_tuples(report) | nested)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"not a report: {error!r}") from error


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


def _stored_fields(value: Any) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value) if each.compare}


def _load_row(row: dict[str, Any]) -> Row:
    runs: dict[str, Any] = {key: tuple(Run(**run) for run in row["proof"][key]) for key in ("runs", "fixed_runs")}
    nested: dict[str, Any] = {
        "related": tuple(Place(**place) for place in row["related"]),
        "proof": Proof(**_with_tuples(row["proof"]) | runs),
        "fix": Fix(**_with_tuples(row["fix"])),
    }
    return Row(**_with_tuples(row) | nested)


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}
