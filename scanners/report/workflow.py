"""The report as GitHub Actions workflow commands, which the runner turns into annotations."""

from scanners.model import Report, Row
from scanners.report import rows, spec, wording
from scanners.report.escape import plain, workflow_data, workflow_property
from scanners.settings import Settings

_MOST_FILES = 20


def render(report: Report, settings: Settings, prefix: str = "", is_change: bool = False) -> str:
    """`prefix` leads from the repository's root to the scanned folder."""
    wanted = {"all": ("finding", "unconfirmed"), "findings": ("finding",), "none": ()}[settings.post.annotations]
    lines = [_annotation(row, prefix) for row in wording.annotated(report) if row.status in wanted]
    lines += [_command("warning", mistake, title="complexity-bot settings") for mistake in settings.mistakes]
    if report.blocked:
        lines.append(_command("error", spec.coverage_block(report), title=wording.headline(report)))
    elif report.not_read and is_change:
        files = [f"{plain(each.path)}: {plain(each.reason)}" for each in report.unread if each.fails][:_MOST_FILES]
        lines.append(_command("error", "\n".join([*files, wording.WAY_OUT]), title=wording.headline(report)))
    return "".join(lines)


def _annotation(row: Row, prefix: str) -> str:
    return _command(
        "warning" if row.status == "finding" and row.new is not False else "notice",
        rows.message(row),
        file=prefix + row.path,
        line=str(row.line),
        endLine=str(row.end_line),
        title=rows.title(row),
    )


def _command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{key}={workflow_property(value)}" for key, value in properties.items())
    return f"::{name} {listed}::{workflow_data(message)}\n"
