"""`scan` and `check`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import CommandError
from bot.cli.common import RepoOption, load_settings, warn
from bot.cli.output import Output, ReportFormat
from bot.cli.running import AssumeReachable, Jobs, NoProof, SettingsFile, analyse, options_for
from scanners.model import Report
from scanners.report.wording import FIRST_ROWS, WAY_OUT
from scanners.settings import Settings
from scanners.snapshot import Overlay, Snapshot

_MOST_NAMED = 5


class FailOn(StrEnum):
    low = "low"
    medium = "medium"
    high = "high"
    never = "never"


FormatOption = Annotated[ReportFormat, typer.Option("--format", help="The form of the output.")]
Everything = Annotated[bool, typer.Option("--all", help="Also list unreviewed, hardening and refuted rows.")]
Tests = Annotated[
    bool, typer.Option("--tests", help="Print each row's test: a sentence, or a file to paste into the project.")
]
FailOnOption = Annotated[
    FailOn | None,
    typer.Option("--fail-on", help="The lowest severity of a finding that exits with 1; low unless the settings say."),
]
FixOption = Annotated[bool, typer.Option("--fix", help="Apply the safe fixes, then report what remains.")]
DiffOption = Annotated[bool, typer.Option("--diff", help="Print the safe fixes as a patch, and change nothing.")]
UnsafeOption = Annotated[
    bool,
    typer.Option("--unsafe-fixes", help="With --fix or --diff, also take the fixes that leave something to check."),
]


def scan(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A project, or a folder or file in one.")] = Path(),
    form: FormatOption = ReportFormat.text,
    everything: Everything = False,
    top: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="List the first N rows as text, and count the rest: 10, or 0 for all."),
    ] = None,
    tests: Tests = False,
    fail_on: FailOnOption = None,
    assume_reachable: AssumeReachable = False,
    no_proof: NoProof = False,
    fix: FixOption = False,
    diff: DiffOption = False,
    unsafe_fixes: UnsafeOption = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Accept the rows recorded in this file. Outside CI, a missing file is made."),
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Record today's rows in the baseline file.")
    ] = False,
    settings_file: SettingsFile = None,
    jobs: Jobs = None,
) -> None:
    """Scan a whole project, in git or not.

    For a folder or file of a repository, the rest of the repository still supplies callers and caps.
    """
    from bot.cli.accepted import Accepted
    from bot.sources.project import locate
    from scanners import engine

    source = locate(path)
    settings = load_settings(source.snapshot, settings_file)
    options = replace(options_for(settings, assume_reachable, no_proof, jobs), only=source.only)
    accepted = Accepted(baseline, update_baseline, partial=source.is_part)

    def report_after(edited: Mapping[str, bytes]) -> Report:
        snapshot = Overlay(source.snapshot, edited) if edited else source.snapshot
        return accepted.apply(analyse(lambda progress: engine.scan(snapshot, options, progress), options))

    subject = _Subject(source.snapshot, source.root, settings, report_after, options.proof)
    if top is None:
        top = FIRST_ROWS if form is ReportFormat.text and not everything else 0
    _conclude(subject, Output(form, everything, tests, source.prefix, top=top), fail_on, fix, diff, unsafe_fixes)


def check(
    revisions: Annotated[
        str | None,
        typer.Argument(metavar="RANGE", help="A...B (from their merge base), A..B, or A against the working tree."),
    ] = None,
    repo: RepoOption = Path(),
    staged: Annotated[bool, typer.Option("--staged", help="Check what is staged for the next commit.")] = False,
    form: FormatOption = ReportFormat.text,
    everything: Everything = False,
    tests: Tests = False,
    fail_on: FailOnOption = None,
    assume_reachable: AssumeReachable = False,
    no_proof: NoProof = False,
    fix: FixOption = False,
    diff: DiffOption = False,
    unsafe_fixes: UnsafeOption = False,
    settings_file: SettingsFile = None,
    jobs: Jobs = None,
) -> None:
    """Check a change, as the App checks a pull request. Only new findings fail.

    Without a range, the working tree is compared with its merge base on the default branch.
    """
    from bot.sources import comparison
    from bot.sources.git import Git
    from scanners import engine

    if staged and revisions:
        raise CommandError("give a range or --staged, not both")
    git = Git.around(repo)
    if not (staged or revisions or git.bare) and git.default_branch() == "HEAD" and git.find_commit("HEAD"):
        warn("no default branch was found, so only uncommitted work is checked; name the base, as in `check BASE`")
    sides = comparison.staged(git) if staged else comparison.compare(git, revisions)
    settings = load_settings(sides.authority, settings_file)
    options = options_for(settings, assume_reachable, no_proof, jobs)

    def report_after(edited: Mapping[str, bytes]) -> Report:
        now = sides.after(edited)
        return analyse(lambda progress: engine.check(now.head, now.base, now.changes, options, progress), options)

    next_step = "stage them with `git add`" if staged else "commit them" if sides.commit else ""
    subject = _Subject(sides.head, None if git.bare else git.root, settings, report_after, options.proof, next_step)
    _conclude(
        subject, Output(form, everything, tests, commit=sides.commit, is_change=True), fail_on, fix, diff, unsafe_fixes
    )


@dataclass(frozen=True)
class _Subject:
    snapshot: Snapshot
    root: Path | None
    settings: Settings
    report_after: Callable[[Mapping[str, bytes]], Report]  # Given the files that fixes have replaced.
    is_proved: bool
    next_step: str = ""  # How fixes get from the working tree to what was checked, if that is something else.


def _conclude(subject: _Subject, output: Output, fail_on: FailOn | None, fix: bool, diff: bool, unsafe: bool) -> None:
    if unsafe and not (fix or diff):
        raise CommandError("--unsafe-fixes goes with --fix or --diff")
    if diff and (fix or output.form is not ReportFormat.text):
        raise CommandError("--diff prints a patch: it goes with neither --fix nor --format")
    if fix and not subject.root:
        raise CommandError("--fix needs a working tree; --diff prints the fixes")
    report = subject.report_after({})
    if fix or diff:
        report = _fix(subject, report, output, diff, unsafe)
    if not diff:
        output.write(report, subject.settings)
    threshold = fail_on.value if fail_on else subject.settings.fail_on or "low"
    if report.blocked:
        warn(next(f"blocked: {each.detail}" for each in report.coverage if each.state == "blocked"))
        raise typer.Exit(2)
    if output.is_change and report.not_read:
        for each in [each for each in report.unread if each.fails][:_MOST_NAMED]:
            warn(f"not read: {each.path}: {each.reason}")
        warn(WAY_OUT)
        raise typer.Exit(2)
    raise typer.Exit(int(threshold != "never" and report.fails(threshold)))


def _fix(subject: _Subject, report: Report, output: Output, diff: bool, unsafe: bool) -> Report:
    """Writes or prints the fixes, and gives the report of what was checked as it then stands."""
    from bot.cli import fixing

    fixed = fixing.fix_all(subject.snapshot, report, subject.report_after, None if diff else subject.root, unsafe)
    for failure in fixed.failures:
        warn(failure)
    if not (fixed.rows or fixed.failures):
        cause = "--no-proof turns" if subject.settings.options.proof else "the settings turn"
        warn("no verified fix to apply" + ("" if subject.is_proved else f": {cause} off the proofs that verify fixes"))
    if left := sum(bool(row.fix.check) for row in fixed.report.shown if not unsafe):
        warn(f"{left} unsafe {'fix is' if left == 1 else 'fixes are'} left out; --unsafe-fixes takes those too")
    if diff or subject.root is None:
        for row in (each for each in fixed.rows if each.fix.check):
            warn(fixing.described(row))
        fixing.print_patch(fixed, output.prefix)
        return report
    fixing.write(fixed, subject.root)
    if fixed.rows and subject.next_step:
        warn(f"the fixes are only in the working tree, and the report is without them: {subject.next_step}")
        return report
    return fixed.report
