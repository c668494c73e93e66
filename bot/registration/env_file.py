"""Adds credentials to `.env`, readable by its owner alone."""

import os
from collections.abc import Mapping
from pathlib import Path


def check_writable(path: Path) -> None:
    """GitHub shows the key once, so a failure must come before the App is made. Raises `OSError`."""
    existed = path.exists()
    add_values(path, {})
    if not existed:
        path.unlink()


def add_values(path: Path, values: Mapping[str, str]) -> None:
    """What the file holds already is kept. A later line wins over an earlier one."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    with open(descriptor, "w") as file:
        os.fchmod(descriptor, 0o600)
        if values and os.fstat(descriptor).st_size:
            file.write("\n")
        file.writelines(f"{name}={_quoted(value)}\n" for name, value in values.items())
        file.flush()
        os.fsync(descriptor)


def _quoted(value: str) -> str:
    """On one line, and bare where it can be, since `docker run --env-file` keeps quotes."""
    if "\n" not in value and not set(value) & set(" #'\"\\"):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\r", "").replace("\n", "\\n") + '"'
