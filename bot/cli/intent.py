"""The `intent` command: which parts of a function, class or module have to be there."""

import os
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import (
    CommandError,
    Format,
    FormatOption,
    RepoOption,
    open_project,
    print_json,
    print_text,
    read_file,
)
from scanners.snapshot import Snapshot


def intent(
    target: Annotated[str, typer.Argument(metavar="PATH:SYMBOL", help="Or SYMBOL, PATH:LINE, or PATH for a module.")],
    repo: RepoOption = Path(),
    vet: Annotated[
        list[Path] | None,
        typer.Option("--vet", metavar="TESTFILE", help="Judge this file's tests instead. Repeatable."),
    ] = None,
    issue: Annotated[
        Path | None, typer.Option("--issue", metavar="FILE", help="The text of the task, as further evidence.")
    ] = None,
    output: FormatOption = Format.text,
) -> None:
    """Tell essential from accidental code in a function, class or module, from its callers, tests and types."""
    from scanners import intent as analyst
    from scanners.intent import render

    project = open_project(repo)
    snapshot, options = project.snapshot, project.settings.options
    path, colon, symbol = target.partition(":")
    target = (_known_path(repo / path, snapshot) or _known_path(Path(path), snapshot) or path) + colon + symbol
    try:
        if vet:
            vetting = analyst.vet(snapshot, target, (), options, dict(_proposed(each, repo, snapshot) for each in vet))
            data, text = render.vetting_json(vetting), render.vetting_markdown(vetting)
        else:
            tickets = [analyst.Ticket(issue.name, read_file(issue).decode(errors="replace"))] if issue else []
            report = analyst.analyse(snapshot, target, tickets, options)
            data, text = render.intent_json(report), render.intent_markdown(report)
    except analyst.TargetError as error:
        raise CommandError(str(error)) from None
    print_json(data) if output is Format.json else print_text(text)


def _known_path(file: Path, snapshot: Snapshot) -> str | None:
    """The snapshot's name for a file on disk: the longest ending of its path that the snapshot has."""
    if not os.path.isfile(file):
        return None
    parts, paths = Path(os.path.abspath(file)).parts, set(snapshot.paths())
    return next((path for start in range(1, len(parts)) if (path := "/".join(parts[start:])) in paths), None)


def _proposed(file: Path, repo: Path, snapshot: Snapshot) -> tuple[str, bytes]:
    """A file outside the repository is read as if it lay at the root."""
    from scanners.lanes import SQL, lane_name

    if lane_name(file.name) in (None, SQL):
        raise CommandError(f"{file}: not a test file in a language that can be read")
    on_disk = file if os.path.exists(file) else repo / file
    if not os.path.exists(on_disk) and file.as_posix() in snapshot.paths():
        return file.as_posix(), snapshot.read(file.as_posix())
    content = read_file(on_disk if os.path.exists(on_disk) else file)
    name = file.name if file.name not in snapshot.paths() else f"proposed_{file.name}"
    return _known_path(on_disk, snapshot) or name, content
