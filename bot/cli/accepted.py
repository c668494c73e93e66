"""The baseline file of `scan`."""

import os
from pathlib import Path

from bot.cli import CommandError
from bot.cli.common import read_file, warn
from bot.cli.saving import write_file
from scanners import baseline
from scanners.model import Report
from scanners.report.wording import count


class Accepted:
    """Reads the file before the scan, so that a wrong one costs no wait, or records it from the first report."""

    def __init__(self, file: Path | None, update: bool, partial: bool) -> None:
        if update and not file:
            raise CommandError("--update-baseline needs --baseline FILE")
        self._file = file
        self._rows: baseline.Baseline | None = None
        if file and file.exists():
            rows = _load(file)  # Even for an update: a mistyped name must not overwrite some other file.
            if update and partial:
                raise CommandError("--update-baseline would drop the rows outside this path: scan the whole project")
            self._rows = None if update else rows
        elif file and not update and os.environ.get("CI"):
            raise CommandError(f"{file}: no such baseline; record it with --update-baseline, and commit it")

    def apply(self, report: Report) -> Report:
        if not self._file or report.blocked:
            return report
        if self._rows is None:
            content = baseline.record(report).encode()
            write_file(self._file, content)
            self._rows = baseline.load(content)
            warn(f"recorded {count(self._rows.total(), 'row')} in {self._file}; from now on only new findings fail")
        return baseline.apply(report, self._rows)


def _load(file: Path) -> baseline.Baseline:
    try:
        return baseline.load(read_file(file))
    except ValueError as error:
        raise CommandError(f"{file}: {error}") from None
