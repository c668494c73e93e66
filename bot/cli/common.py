"""What the commands share: options, the project they work on, and safe output."""

import os
import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import CommandError as CommandError
from scanners.report.escape import json_text, plain, plain_block
from scanners.settings import Settings, parse_settings, read_settings, with_sizes_of
from scanners.snapshot import History, Snapshot


class Format(StrEnum):
    text = "text"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="The form of the output.")]
RepoOption = Annotated[Path, typer.Option("--repo", metavar="DIR", help="The repository.")]


@dataclass(frozen=True)
class Project:
    snapshot: Snapshot
    history: History | None
    settings: Settings


def open_project(folder: Path) -> Project:
    """The working tree around a folder; HEAD of a bare repository; or else the plain folder."""
    from bot.sources.project import locate

    if not folder.is_dir():
        raise CommandError(f"{folder}: no such folder")
    source = locate(folder)
    return Project(source.snapshot, source.history, load_settings(source.snapshot))


def load_settings(snapshot: Snapshot, file: Path | None = None) -> Settings:
    """The settings in a file, or else the snapshot's. Mistakes are printed."""
    settings = with_sizes_of(snapshot, parse_settings(read_file(file), str(file))) if file else read_settings(snapshot)
    for mistake in settings.mistakes:
        warn(mistake)
    return settings


def read_file(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise CommandError(f"{file}: {str(error.strerror).lower()}") from None


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def print_text(text: str) -> None:
    print_escaped(plain_block(text))


def print_json(value: object) -> None:
    print_escaped(json_text(value))


def print_escaped(text: str) -> None:
    """For text that its renderer has made safe."""
    print_bytes((text.removesuffix("\n") + "\n").encode(errors="backslashreplace"))


def print_bytes(data: bytes) -> None:
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # As with `| head`. The exit code should still be the verdict.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(text: str) -> None:
    print(f"complexity-bot: {plain(text)}", file=sys.stderr)
