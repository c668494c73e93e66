"""A progress bar that appears only on a terminal, and only once a run turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scanners.options import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 0.5
_FRAME_SECONDS = 0.1


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    bar = _Bar()
    try:
        yield bar.update
    finally:
        bar.close()


class _Bar:
    def __init__(self) -> None:
        self._next_frame = time.monotonic() + _QUIET_SECONDS
        self._display: rich.progress.Progress | None = None

    def update(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self._next_frame:
            return
        self._next_frame = time.monotonic() + _FRAME_SECONDS
        self._display = self._display or _start_display(stage, total)
        self._display.update(self._display.task_ids[0], description=stage, completed=done, total=total, refresh=True)

    def close(self) -> None:
        if self._display:
            self._display.stop()


def _start_display(stage: str, total: int) -> "rich.progress.Progress":
    from rich import console, progress

    # No refresh thread, since the scan forks.
    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    display.add_task(stage, total=total)
    display.start()
    return display
