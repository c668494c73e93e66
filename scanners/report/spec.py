"""The coded lines that follow the plain report: lanes, tags, verification and coverage."""

from collections import Counter
from collections.abc import Iterable

from scanners.model import CLASSES, SHOWN, Coverage, Report, Row
from scanners.report.escape import plain
from scanners.report.wording import count, is_counted

_MOST_LISTED = 20


def block(report: Report, rows: Iterable[tuple[int, Row]], everything: bool = False, hint: str = "") -> str:
    """As escaped plain lines. `rows` are those listed above it, with their numbers."""
    findings = sum(row.status == "finding" for row in report.shown)
    lines = [
        f"complexity-scan — lanes: {plain(report.lanes)}",
        f"Context: {plain(report.context)}",
        f"Findings: {findings} · Unconfirmed: {len(report.shown) - findings}",
        *(f"  {number}. {_codes(row)}" for number, row in rows),
        verification(report),
        coverage_block(report, everything, hint),
    ]
    return "\n".join(lines)


def tag(row: Row) -> str:
    if row.status not in SHOWN:
        return f"[{row.status}]"
    is_fixed = row.status == "finding" and is_counted(row) and row.fix.verified
    return "[report-with-fix]" if is_fixed else "[report-flagged]"


def _codes(row: Row) -> str:
    defect = CLASSES[row.defect]
    grade = row.severity + ", self-verified" * (row.status == "finding" and row.severity == "high")
    ground = f"precedent {row.precedent}" if row.precedent else defect.oracle
    weaknesses = " ".join(f"CWE-{number}" for number in defect.cwe)
    return " · ".join(filter(None, [f"{tag(row)} {grade}", "" if defect.pack else defect.label, weaknesses, ground]))


def verification(report: Report) -> str:
    tally = Counter(row.status for row in report.rows)
    parts = [count(tally["finding"], "finding")]
    parts += [f"{tally[status]:,} {status}" for status in ("unconfirmed", "hardening", "refuted")]
    parts += [f"{tally[status]:,} {status}" for status in ("unreviewed", "suppressed") if tally[status]]
    return f"Verification: {count(len(report.rows), 'candidate')} → {' · '.join(parts)}"


def coverage_block(report: Report, everything: bool = False, hint: str = "") -> str:
    """Every class, then what was not read, as escaped plain lines. `hint` says how to see the rest of a list."""
    lines = ["Class coverage:", *map(_coverage_line, report.coverage)]
    unread = report.unread if everything else report.unread[:_MOST_LISTED]
    if unread:
        lines.append("Live, unreviewed (not read):")
        lines += [f"  {plain(each.path)}: {plain(each.reason)}" for each in unread]
    if len(unread) < len(report.unread):
        lines.append(f"  and {len(report.unread) - len(unread):,} more{hint}")
    notes = report.notes if everything else report.notes[:_MOST_LISTED]
    lines += map(plain, notes)
    if len(notes) < len(report.notes):
        lines.append(f"and {len(report.notes) - len(notes):,} more notes{hint}")
    return "\n".join(lines)


def _coverage_line(coverage: Coverage) -> str:
    defect = CLASSES[coverage.defect]
    state = {"n/a": "N/A", "unreviewed": "Live, unreviewed"}.get(coverage.state, coverage.state)
    detail = f" ({plain(coverage.detail)})" if coverage.detail else ""
    return f"  {f'{defect.label:<3} {defect.short_title}':<32} {state}{detail}"
