"""Writes a report in the form that was asked for."""

import os
import shutil
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from bot import __version__
from bot.cli.common import print_escaped, print_json, wants_colour, warn
from scanners.model import Report
from scanners.report.escape import uri
from scanners.settings import Settings

_JOB_SUMMARY_BYTES = 1_000_000
_WIDEST_TEXT = 120


class ReportFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    sarif = "sarif"
    github = "github"


@dataclass(frozen=True)
class Output:
    form: ReportFormat
    everything: bool
    tests: bool
    prefix: str = ""  # From the repository's root to the scanned folder, for forms that GitHub maps to files.
    commit: str | None = None  # What was checked, for permalinks.
    is_change: bool = False  # Unlike a whole project, it fails when some of its source was not read.
    top: int = 0  # The text lists this many rows and counts the rest; 0 for all.

    def write(self, report: Report, settings: Settings) -> None:
        match self.form:
            case ReportFormat.text:
                print_escaped(self._text(report))
            case ReportFormat.json:
                from scanners.report.data import to_json

                print_json(to_json(report, self.everything))
            case ReportFormat.markdown:
                print_escaped(self._markdown(report, settings))
            case ReportFormat.sarif:
                from scanners.report.sarif import to_sarif

                print_json(to_sarif(report, __version__, everything=self.everything, prefix=self.prefix))
            case ReportFormat.github:
                from scanners.report import workflow

                print_escaped(workflow.render(report, settings, self.prefix, self.is_change) + self._text(report))
                self._add_job_summary(report, settings)

    def _text(self, report: Report) -> str:
        from scanners.report import text

        width = min(max(shutil.get_terminal_size((_WIDEST_TEXT, 0)).columns, 60), _WIDEST_TEXT)
        hints = self.form is ReportFormat.text
        return text.render(
            report,
            everything=self.everything,
            tests=self.tests,
            colour=wants_colour(),
            width=width,
            hints=hints,
            top=self.top,
        )

    def _markdown(self, report: Report, settings: Settings, limit: int | None = None) -> str:
        from scanners.report import markdown

        return markdown.render(
            report, links=self._links(), limit=limit, everything=self.everything, warnings=settings.mistakes
        )

    def _links(self) -> str | None:
        """The base of permalinks, inside a workflow."""
        server, repository = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
        commit = self.commit or os.environ.get("GITHUB_SHA")
        return f"{server}/{repository}/blob/{commit}/{uri(self.prefix)}" if server and repository and commit else None

    def _add_job_summary(self, report: Report, settings: Settings) -> None:
        if not (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
            return
        try:
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(self._markdown(report, settings, _JOB_SUMMARY_BYTES))
        except OSError as error:
            warn(f"the job summary was not written: {error.strerror}")
