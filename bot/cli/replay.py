"""`replay`: recent commits, each checked as if it were a pull request."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli import CommandError
from bot.cli.common import Format, FormatOption, RepoOption, load_settings, print_json, print_text
from bot.cli.running import AssumeReachable, Jobs, NoProof, SettingsFile, analyse, options_for
from scanners.model import Report
from scanners.report import wording
from scanners.report.escape import plain
from scanners.report.rows import title
from scanners.snapshot import Commit


def replay(
    revision: Annotated[str, typer.Argument(metavar="REVISION", help="The newest commit to replay.")] = "HEAD",
    commits: Annotated[int, typer.Option("--commits", "-n", min=1, metavar="N", help="How many commits.")] = 50,
    repo: RepoOption = Path(),
    form: FormatOption = Format.text,
    assume_reachable: AssumeReachable = False,
    no_proof: NoProof = False,
    settings_file: SettingsFile = None,
    jobs: Jobs = None,
) -> None:
    """Check recent commits as if each were a pull request, to see the noise before installing.

    A merge counts as one pull request. Today's settings apply to all of them. Findings do not change the exit code.
    """
    from bot.sources import comparison
    from bot.sources.folder import work_tree
    from bot.sources.git import Git
    from bot.sources.revision import GitSnapshot
    from scanners import engine

    git = Git.around(repo)
    tip = git.commit(revision)
    settings = load_settings(GitSnapshot(git, tip) if git.bare else work_tree(git), settings_file)
    options = options_for(settings, assume_reachable, no_proof, jobs)
    history = git.log(commits, "--first-parent", "--min-parents=1", tip, "--")
    if not history:
        raise CommandError(f"{revision} has no parent here, so there is no change to replay")
    results = []
    for commit in history:
        sides = comparison.between(git, f"{commit.sha}^", commit.sha)
        report = analyse(partial(engine.check, sides.head, sides.base, sides.changes, options), options)
        results.append((commit, report))
        if form is Format.text:
            print_text(_commit_text(commit, report))
    if form is Format.json:
        print_json({"schema": 1, "commits": [_commit_json(*result) for result in results]})
    else:
        print_text(_summary([report for _, report in results]))
    if any(report.blocked for _, report in results):
        raise typer.Exit(2)


def _commit_text(commit: Commit, report: Report) -> str:
    result = wording.headline(report) if report.shown or report.blocked else "quiet"
    lines = [f"{commit.sha[:10]} {plain(commit.subject)[:60]:<60}  {result}"]
    for row in report.shown:
        lines += [f"    {plain(wording.site(row))}  {title(row)}", f"      {plain(row.message)}"]
    return "\n".join(lines)


def _commit_json(commit: Commit, report: Report) -> dict[str, Any]:
    from scanners.report.data import row_json

    rows = list(map(row_json, report.shown))
    return {"sha": commit.sha, "date": commit.date, "subject": commit.subject, "blocked": report.blocked, "rows": rows}


def _summary(reports: list[Report]) -> str:
    loud = sum(bool(report.shown) for report in reports)
    tally = Counter(row.status for report in reports for row in report.shown)
    summary = (
        f"\n{loud} of {wording.count(len(reports), 'commit')} ({loud / len(reports):.0%}) would have shown a row: "
        f"{wording.count(tally['finding'], 'finding')}, {tally['unconfirmed']} unconfirmed."
    )
    return summary + "\nFor one commit's evidence: complexity-bot check 'SHA^!'" * bool(loud)
