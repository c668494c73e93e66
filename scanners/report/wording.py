"""The phrases that every format shares. They are plain text, not yet escaped, unless a function says so."""

from collections import Counter

from scanners.model import CLASSES, SHOWN, Coverage, LeftOut, Report, Row, Status
from scanners.report.escape import plain

_NOT_TRIGGERED = "Nothing to check: the change touches no loop, recursion or recursive query"
_MOST_LISTED = 20
WAY_OUT = (
    "A change cannot pass until its production source is read. If a file is not such source, "
    "add it to `ignore` in `.github/complexity-bot.yml` on the base branch."
)

_REASON_LABELS: dict[Status, str] = {
    "finding": "Note",
    "unconfirmed": "Unproven link",
    "unreviewed": "Not settled",
    "hardening": "Harmless today",
    "refuted": "Closed",
    "suppressed": "Suppressed",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headline(report: Report) -> str:
    """The answer in a few words, and what it does not cover."""
    unread = [f"{count(len(report.not_read), 'file')} not read"] * bool(report.not_read)
    unjudged = [f"{count(len(report.not_judged), 'loop')} not judged"] * bool(report.not_judged)
    if unread and not (report.shown or report.blocked):
        return " · ".join([*unread, "no findings in the rest", *unjudged])
    return " · ".join([_answer(report), *unread, *unjudged])


def _answer(report: Report) -> str:
    findings = [row for row in report.shown if row.status == "finding"]
    unconfirmed = len(report.shown) - len(findings)
    parts = []
    if findings:
        high = sum(row.severity == "high" for row in findings)
        parts.append(
            count(len(findings), "new finding" if findings[0].new else "finding") + f" ({high} high)" * bool(high)
        )
    if unconfirmed:
        parts.append(f"{unconfirmed:,} unconfirmed")
    if report.blocked:
        cause = next(each.detail for each in report.coverage if each.state == "blocked")
        parts.append("part of the scan was blocked" if parts else f"Blocked: {plain(cause)}")
    if parts:
        return ", ".join(parts)
    if not report.triggered:
        return _NOT_TRIGGERED
    if is_empty(report):
        return f"Nothing to check: {plain(report.coverage[0].detail)}"
    return "No new findings" if older(report) else "No findings"


def is_empty(report: Report) -> bool:
    """Whether no class had anything to look at, which is not the same as being clean."""
    return not report.triggered or all(each.state == "n/a" for each in report.coverage)


def older(report: Report) -> list[Row]:
    """Findings and unconfirmed rows on touched code that the base had too."""
    return [row for row in report.rows if row.status in SHOWN and row.new is False]


def annotated(report: Report) -> list[Row]:
    """The rows that earn a mark on their line."""
    return report.shown + [row for row in older(report) if row.edited and row.status == "finding"]


def with_status(report: Report, *statuses: Status) -> list[Row]:
    return [row for status in statuses for row in report.rows if row.status == status]


def site(row: Row) -> str:
    return f"{row.path}:{row.line}"


def trail_end(row: Row) -> str:
    """Why a row was not judged, as a clause. An untraced size's reason names the place where its trail ended."""
    return f"it is unproven {row.reason}" if row.reason.startswith("that ") else row.reason


def left_out_title(report: Report) -> str:
    return f"{count(sum(each.files for each in report.left_out), 'source file')} left out"


def left_out_reason(entry: LeftOut) -> str:
    return f"{count(entry.files, 'file')}, {entry.reason}" if entry.path.endswith("/") else entry.reason


def is_counted(row: Row) -> bool:
    return row.proof.kind == "counted" and not row.proof.conditional


def tag(row: Row) -> str:
    if row.status not in SHOWN:
        return f"[{row.status}]"
    return (
        "[report-with-fix]" if row.status == "finding" and is_counted(row) and row.fix.verified else "[report-flagged]"
    )


def grade(row: Row) -> str:
    """The severity, and whatever qualifies it."""
    marks = {
        "unconfirmed": row.status == "unconfirmed",
        "self-verified": row.status == "finding" and row.severity == "high",
        "not new": row.new is False,
    }
    return ", ".join([row.severity, *(mark for mark, applies in marks.items() if applies)])


def cwe(row: Row) -> str:
    return ", ".join(f"CWE-{number}" for number in CLASSES[row.defect].cwe)


def row_title(row: Row) -> str:
    return f"{row.defect} {CLASSES[row.defect].title} ({grade(row)})"


def row_details(row: Row) -> list[tuple[str, str]]:
    """The evidence and the remedy, each under its label."""
    closed = row.status == "refuted"
    details = [
        ("Sizes", row.sizes),
        ("Reached by", row.entry),
        (_REASON_LABELS[row.status], row.reason),
        ("Proof", row.proof.text),
        (f"Settling test ({CLASSES[row.defect].oracle})", "" if is_counted(row) or closed else row.settling_test),
        ("Fix (verified)" if row.fix.verified else "Fix", "" if closed else row.fix.text),
    ]
    return [(label, text) for label, text in details if text]


def row_message(row: Row) -> str:
    """A row as escaped plain lines, for an annotation."""
    lines = [row.message, *(f"{label}: {text}" for label, text in row_details(row))]
    if row.new is False:
        lines.insert(0, "Not new: the base has this too, so it cannot fail the check.")
    return "\n".join(map(plain, lines))


def verification(report: Report) -> str:
    tally = Counter(row.status for row in report.rows)
    parts = [count(tally["finding"], "finding")]
    parts += [f"{tally[status]:,} {status}" for status in ("unconfirmed", "hardening", "refuted")]
    parts += [f"{tally[status]:,} {status}" for status in ("unreviewed", "suppressed") if tally[status]]
    return f"Verification: {count(len(report.rows), 'candidate')} → {' · '.join(parts)}"


def coverage_block(report: Report, everything: bool = False, hint: str = "") -> str:
    """All ten classes, then what was not read, as escaped plain lines. `hint` says how to see the rest of a list."""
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
    return f"  §{defect.section:<2} {defect.short_title:<28} {state}{detail}"
