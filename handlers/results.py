"""What a completed check run says: conclusion, title, summary, annotations and button."""

from collections.abc import Mapping
from dataclasses import replace

from handlers import limits
from handlers.check_runs import Result, Target
from handlers.repository import Json
from handlers.scanning import Outcome
from handlers.settings import UnreadSettings
from scanners.model import Report, Row, blocked_report
from scanners.report import markdown, spec, wording
from scanners.report.escape import clip, plain
from scanners.report.rows import message, title
from scanners.settings import Settings

SCAN_ALL = "scan-all"

DRAFT = Result("skipped", "Draft", "This repository's settings leave drafts unchecked until they are marked ready.")

_BUTTON = {"label": "Scan all code", "description": "Scan every file at this commit", "identifier": SCAN_ALL}
_HOW_TO_RERUN = (
    "Part or all of this code was not checked. Choose **Re-run** on this check to try again. "
    "If it happens again, tell whoever hosts complexity-bot for you."
)
_FOOTER_BYTES = 500
_MESSAGE_BYTES = 16_000
_NO_FILE = ".github"  # GitHub's own anchor for a note about no line: listed with the check, and not in the diff.


def cancelled(reason: str) -> Result:
    return Result("cancelled", reason, f"{reason}, so this scan was stopped.")


def result_of(outcome: Outcome, settings: Settings, target: Target, links: str, numbers: Mapping[str, int]) -> Result:
    if isinstance(settings, UnreadSettings):
        outcome = Outcome(blocked_report(settings.cause))
    report = outcome.report
    rows = _annotated(report, settings) if target.kind != "tree" else []
    annotations = [_annotation(row, numbers) for row in rows[: limits.ANNOTATIONS]]
    if settings.post.coverage:
        annotations.append(_coverage_annotation(report))
    footer = [_HOW_TO_RERUN] * report.blocked
    if len(rows) > limits.ANNOTATIONS:
        footer.append(f"Only the first {limits.ANNOTATIONS} of {len(rows):,} rows are marked on their lines.")
    if settings.trial:
        footer.append("Trial mode is on: nothing but this summary is posted, and the check cannot fail.")
    page = markdown.render(
        report,
        links=links,
        limit=limits.TEXT_BYTES - _FOOTER_BYTES,
        warnings=(*settings.mistakes, *outcome.warnings),
        numbers=numbers,
        dismissable=target.kind == "pull",
    )
    return Result(
        conclusion=_conclusion(report, settings, target),
        title=clip(wording.headline(report), limits.TITLE_CHARACTERS),
        summary="\n".join([page, *(line + "\n" for line in footer)]),
        annotations=annotations,
        actions=[_BUTTON] if target.kind != "tree" else [],
    )


def _conclusion(report: Report, settings: Settings, target: Target) -> str:
    threshold = None if settings.trial or target.kind == "tree" else settings.fail_on
    is_incomplete = report.blocked or bool(report.not_read)
    if threshold is not None and threshold != "never" and (is_incomplete or report.fails(threshold)):
        return "failure"
    return "neutral" if is_incomplete or any(row.status == "finding" for row in report.shown) else "success"


def _annotated(report: Report, settings: Settings) -> list[Row]:
    wanted = {"all": ("finding", "unconfirmed"), "findings": ("finding",), "none": ()}[settings.post.annotations]
    return [row for row in wording.annotated(report) if row.status in wanted]


def _annotation(row: Row, numbers: Mapping[str, int]) -> Json:
    number = f"{numbers[row.fingerprint]}. " if row.fingerprint in numbers else ""
    return {
        "path": row.path,
        "start_line": row.line,
        "end_line": max(row.line, row.end_line),
        "annotation_level": "warning" if row.status == "finding" and row.new is not False else "notice",
        "title": clip(number + plain(title(row)), limits.TITLE_CHARACTERS),
        "message": clip(message(row), _MESSAGE_BYTES),
    }


def _coverage_annotation(report: Report) -> Json:
    return {
        "path": _NO_FILE,
        "start_line": 1,
        "end_line": 1,
        "annotation_level": "notice",
        "title": wording.coverage_title(report),
        "message": clip(spec.coverage_block(replace(report, notes=())), _MESSAGE_BYTES),
    }
