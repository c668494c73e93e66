"""Delivers a signed pull request to the real server, and prints what the server posts."""

import argparse
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown
from rich.padding import Padding
from rich.text import Text

from scanners.measurements import SIZES_PATH
from tests import cli
from tests.demo import sample
from tests.standin.bots import Process, wait_until
from tests.standin.git import Git, NoSuchObject
from tests.standin.server import StandIn
from tests.standin.state import APP_LOGIN

_PATIENCE = 900
_NEXT = "make demo REPO=path/to/your/repository, to check its last commit"
_NEXT_ON_OWN_CODE = "complexity-bot scan, in that repository, to see all of its code"
_SIZES = f"`complexity-bot sizes --database URL` measured the tables, and wrote `{SIZES_PATH}` for the base branch."

console = Console(highlight=False)


def main():
    parser = argparse.ArgumentParser(prog="make demo", description=__doc__)
    parser.add_argument("--repo", default="", help="a local git repository; a sample if empty")
    parser.add_argument("--base", default="", help="the base revision; the head's parent if empty")
    parser.add_argument("--head", default="", help="the head revision; HEAD if empty")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        pull = _local_pull(github, asked.repo, asked.base, asked.head or "HEAD") if asked.repo else _sample_pull(github)
        with Process(github, Path(folder, "server")) as server:
            _deliver(github, server, pull.event("opened"), f"pull request “{pull.title}” opened")
            if not asked.repo:
                _deliver(github, server, pull.comment(sample.QUESTION).event(), f"comment “{sample.QUESTION}”")
            server.stop()
            if not (pull.runs and pull.runs[0].conclusion):
                sys.exit(f"The check did not complete. The server's log:\n{server.log_file.read_text()}")
        _show(pull, "" if asked.repo else _SIZES)
    console.print(Text(f"Try next: {_NEXT_ON_OWN_CODE if asked.repo else _NEXT}", style="bold"))


def _sample_pull(github):
    repo = github.repository(sample.BASE | {SIZES_PATH: _measured(github.folder.parent)}, "demo/library")
    return repo.open_pull(sample.CHANGE, title=sample.TITLE, body=f"Fixes #{repo.open_issue(*sample.ISSUE).number}")


def _measured(folder):
    """Runs `sizes` on a database like the sample's production."""
    with closing(sqlite3.connect(folder / "library.db")) as database:
        database.executescript(sample.DATABASE)
    cli.run("sizes", "--database", "sqlite:///library.db", cwd=folder)
    return (folder / SIZES_PATH).read_text()


def _local_pull(github, path, base, head):
    git = Git(Path(path).expanduser())
    try:
        base_sha, head_sha = git.resolve(base or f"{head}^"), git.resolve(head)
        title = f"{base_sha[:7]}...{head_sha[:7]}"
        if git.merge_base(base_sha, head_sha) == head_sha:  # Such a pull request would be empty.
            title = f"Go back from {base_sha[:7]} to {head_sha[:7]}"
            head_sha = git.undo(base_sha, head_sha, github.folder.with_name("objects"))
    except (NoSuchObject, OSError) as error:
        print(f"make demo: cannot read {base or head + '^'} and {head} in {path}: {error}", file=sys.stderr)
        sys.exit(2)
    repo = github.repository(name="demo/local", git=git, main=base_sha)
    return repo.open_pull(head_sha=head_sha, title=title)


def _deliver(github, server, event, label):
    def finished():
        stored = sum(len(line["jobs"]) for line in server.logged("delivery stored"))
        return len(server.logged("job done") + server.logged("job abandoned")) >= stored

    github.deliver(event)
    with console.status(Text(f"Delivered: {label}")):
        wait_until(finished, _PATIENCE, pause=0.1)


def _show(pull, sizes):
    for run in pull.runs:
        _section(f"Check run on “{pull.title}”: {run.conclusion}", run.summary)
        for note in (each for each in run.annotations if each["path"] != ".github"):
            place = f"{note['path']}:{note['start_line']}"
            console.print(Text(f"  Annotation ({note['annotation_level']}): {place} · {note['title']}\n"))
    for comment in pull.review_comments:
        _section(f"Review comment: {comment.path}:{comment.line}", comment.body)
    if sizes:
        _section("Where the size came from", sizes)
    for issue in pull.repo.issues.values():
        for comment in (each for each in issue.comments if each.user == APP_LOGIN):
            _section(f"Comment on {'the pull request' if issue is pull else f'issue #{issue.number}'}", comment.body)


def _section(title, markdown):
    """A terminal cannot unfold, so a row's details are shown open, and the other folded parts only by their titles."""
    closed = re.sub(r"<details><summary>(?!\d+\. )([^\n]*?)</summary>.*?</details>", r"▸ \1", markdown, flags=re.S)
    opened = re.sub(r"<details><summary>(.*?)</summary>", r"#### ▾ \1", closed)
    plain = re.sub(r"</?(details|sub)>", "", re.sub(r"</?code>", "`", opened))
    plain = plain.replace("<br>", " · ")  # It stands in table cells, where Markdown has no line break.
    console.rule(Text(title), align="left")
    console.print(Padding(Markdown(plain, hyperlinks=True), (1, 2)))


main()
