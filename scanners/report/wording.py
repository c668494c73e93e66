"""The phrases that every format shares. They are plain text, not yet escaped, unless a function says so."""

from collections import Counter
from collections.abc import Sequence

from scanners.model import SHOWN, LeftOut, Report, Row, Status
from scanners.report.escape import plain

_NOT_TRIGGERED = "Nothing to check: the change touches no loop, recursion or query in production code"
FIRST_ROWS = 10  # What a reader takes in at once.
WAY_OUT = (
    "A change cannot pass until its production source is read. If a file is not such source, "
    "add it to `ignore` in `.github/complexity-bot.yml` on the base branch."
)

_STATES = {"checked": "checked", "unreviewed": "partly checked", "blocked": "blocked", "n/a": "not applicable"}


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


def unmeasured(report: Report) -> int:
    """How many open rows rest on a guess at a table's size."""
    rows = [*report.shown, *with_status(report, "unreviewed")]
    return sum(row.evidence in ("growth", "name", "unmeasured") for row in rows)


def tally(rows: Sequence[Row]) -> str:
    """Such as "2 high, 5 medium, 1 unconfirmed"."""
    grades = Counter(row.severity if row.status == "finding" else row.status for row in rows)
    return ", ".join(f"{number:,} {grade}" for grade, number in grades.items())


def coverage_title(report: Report) -> str:
    states = Counter[str](each.state for each in report.coverage)
    parts = [f"{states[state]} {words}" for state, words in _STATES.items() if states[state]]
    title = f"Coverage of {count(len(report.coverage), 'kind')} of defect: {', '.join(parts)}"
    unread = len({each.path for each in report.unread})
    return title + f"; {count(unread, 'file')} not fully read" * bool(unread)
