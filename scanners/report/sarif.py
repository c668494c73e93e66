"""The report as SARIF 2.1.0, for code scanning."""

import re
from typing import Any

from scanners.model import CLASSES, SHOWN, DefectClass, Report, Row
from scanners.report import spec
from scanners.report.escape import uri
from scanners.report.patch import Replacement, replacements
from scanners.report.rows import message

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_GITHUB_KEY = "primaryLocationLineHash"  # Code scanning matches alerts by no other fingerprint.
_RULE_INDEX = {defect: index for index, defect in enumerate(CLASSES)}


def to_sarif(report: Report, version: str, *, everything: bool = False, prefix: str = "") -> dict[str, Any]:
    """`prefix` leads from the repository's root to the scanned folder."""
    rows = [row for row in report.rows if everything or (row.status in SHOWN and row.new is not False)]
    notifications = [
        {
            "level": "error" if report.blocked else "note",
            "message": _message(spec.coverage_block(report, everything)),
        }
    ]
    run = {
        "tool": {"driver": {"name": "complexity-bot", "version": version, "rules": list(map(_rule, CLASSES.values()))}},
        "invocations": [{"executionSuccessful": not report.blocked, "toolExecutionNotifications": notifications}],
        "results": [_result(row, prefix) for row in rows],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(defect: DefectClass) -> dict[str, Any]:
    page = defect.manual
    return {
        "id": defect.id,
        "name": re.sub(r"\W", "", defect.title.title()),
        "shortDescription": {"text": defect.title.capitalize()},
        "fullDescription": {"text": " ".join(page.split("\n\n")[1].split())},
        "help": {"text": page, "markdown": page},
        "properties": {"tags": ["performance", *(f"external/cwe/cwe-{number}" for number in defect.cwe)]},
    }


def _result(row: Row, prefix: str) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": row.defect,
        "ruleIndex": _RULE_INDEX[row.defect],
        **_standing(row),
        "message": _message(message(row)),
        "locations": [_location(prefix + row.path, row.line, row.end_line)],
        "relatedLocations": [
            {"id": number, **_location(prefix + place.path, place.line), "message": _message(place.note or place.role)}
            for number, place in enumerate(row.related, 1)
        ],
        "partialFingerprints": {"complexityBot/v1": row.fingerprint, _GITHUB_KEY: f"{row.fingerprint}:1"},
        "properties": {"status": row.status, "severity": row.severity},
    }
    if row.new is not None:
        result["baselineState"] = "new" if row.new else "unchanged"
    if row.fix.verified and row.fix.patch and (edits := replacements(row.fix.patch)):
        change = {"artifactLocation": {"uri": uri(prefix + edits[0].path)}, "replacements": list(map(_edit, edits))}
        result["fixes"] = [{"description": _message(row.fix.text), "artifactChanges": [change]}]
    return result


def _standing(row: Row) -> dict[str, Any]:
    if row.status == "finding":
        return {"level": "error" if row.severity == "high" else "warning"}
    if row.status == "suppressed":
        return {"level": "note", "suppressions": [{"kind": "inSource", "justification": row.reason}]}
    kinds = {"unreviewed": "open", "hardening": "informational", "refuted": "pass"}
    return {"kind": kinds[row.status], "level": "none"} if row.status in kinds else {"level": "note"}


def _message(text: str) -> dict[str, str]:
    # In SARIF, `[words](target)` is a link even in plain text.
    return {"text": text.replace("](", "] (")}


def _location(path: str, line: int, end_line: int = 0) -> dict[str, Any]:
    region = {"startLine": line, "endLine": max(line, end_line)}
    return {"physicalLocation": {"artifactLocation": {"uri": uri(path)}, "region": region}}


def _edit(edit: Replacement) -> dict[str, Any]:
    region = {"startLine": edit.line, "startColumn": 1, "endLine": edit.line + len(edit.old), "endColumn": 1}
    return {"deletedRegion": region, "insertedContent": {"text": "".join(f"{line}\n" for line in edit.new)}}
