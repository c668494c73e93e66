"""How the commands that scan run the analysis: their shared options, the progress bar and the proof engines."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import warn
from bot.cli.progress import progress_bar
from scanners.lanes import lane_name
from scanners.model import SHOWN, Report
from scanners.options import Options, Progress, user_cache
from scanners.settings import Settings

_MOST_DEFAULT_JOBS = 8
_PROVABLE_LANES = ("python", "javascript")

AssumeReachable = Annotated[
    bool,
    typer.Option("--assume-reachable", help="Treat all code but tests as reached: for CLIs and unknown frameworks."),
]
NoProof = Annotated[bool, typer.Option("--no-proof", help="Run no counts and verify no fixes.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, max=256, metavar="N", help="Processes; one a core unless given.")
]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="Read this file, not .github/complexity-bot.yml.")
]


def options_for(settings: Settings, assume_reachable: bool, no_proof: bool, jobs: int | None) -> Options:
    return replace(
        settings.options,
        assume_reachable=assume_reachable or settings.options.assume_reachable,
        proof=settings.options.proof and not no_proof,
        jobs=jobs or min(_cores(), _MOST_DEFAULT_JOBS),
        cache_dir=os.environ.get("COMPLEXITY_BOT_CACHE", user_cache()) or None,
    )


def analyse(run: Callable[[Progress | None], Report], options: Options) -> Report:
    """Runs an analysis. The proof engines are built only once there is a row to prove, and then it runs again."""
    with progress_bar() as progress:
        report = run(progress)
    provable = (row for row in report.rows if row.status in SHOWN and lane_name(row.path) in _PROVABLE_LANES)
    if options.proof and any(provable) and _built_now(options.engine_dir):
        with progress_bar() as progress:
            return run(progress)
    return report


def _built_now(engine_dir: str | None) -> bool:
    from scanners.proof import engines

    return not engines.ready(engine_dir) and _build_once(engine_dir)


@cache
def _build_once(engine_dir: str | None) -> bool:
    from scanners.proof import engines

    warn("building the proof engines, once; this takes about half a minute (--no-proof skips it)")
    try:
        engines.build(engine_dir)
    except engines.BuildError as error:
        warn(f"{error}; going on without proofs")
        return False
    return True


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
