"""Runs the installed command, and matches its rows with labelled lines."""

import json
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("complexity-bot")
SHOWN = ("finding", "unconfirmed")
JOINS = {"CX-1", "CX-5"}  # A filter inside a map is either.


def rows(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments), "--no-proof", "--format", "json"], capture_output=True)
    if not done.stdout:
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)["rows"]


def shown_rows(*arguments):
    """The rows that an author would be asked to answer."""
    return [row for row in rows(*arguments) if row["status"] in SHOWN and row.get("new") is not False]


def answers(row, classes, path, first, last):
    """Whether the row is of one of the classes, and its site, loop or operation lies on these lines."""
    cited = [(each["path"], each["line"]) for each in row["related"] if each["role"] in ("loop", "operation")]
    own = [(row["path"], line) for line in range(row["line"], row["end_line"] + 1)]
    accepted = {*classes, *(JOINS if JOINS & set(classes) else ())}
    return row["class"] in accepted and any(where == path and first <= line <= last for where, line in own + cited[:4])


def clone_of(clones, repository):
    folder = clones / repository.replace("/", "+")
    if not folder.is_dir():
        sys.exit(f"no clone at {folder}")
    return folder / "repo" if (folder / "repo").is_dir() else folder


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"
