"""Writes the user's files in place, so that each keeps its owner, mode, attributes and hard links."""

import os
import stat
from collections.abc import Container
from contextlib import suppress
from io import FileIO
from pathlib import Path

from bot.cli import CommandError


def is_writable(file: Path) -> bool:
    """The mode counts for root too, who could write anyway."""
    return os.access(file, os.W_OK) and bool(file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))


def write_file(file: Path, content: bytes, expected: Container[bytes] | None = None) -> None:
    """A failure leaves the old content. With `expected`, a file that holds anything else is left alone."""
    is_new = expected is None and not file.exists()
    try:
        if file.exists() and not is_writable(file):
            raise CommandError(f"{file} was not written: it is read-only")
        with FileIO(file, "x+" if is_new else "r+") as stream:
            old = stream.readall()
            if expected is not None and old not in expected:
                raise CommandError(f"{file} was not written: it has changed since it was checked")
            _replace(stream, old, content)
    except OSError as error:
        if is_new and not isinstance(error, FileExistsError):
            with suppress(OSError):
                file.unlink()
        raise CommandError(f"{file} was not written: {str(error.strerror).lower()}") from None


def _replace(stream: FileIO, old: bytes, new: bytes) -> None:
    try:
        _write_at(stream, len(old), new[len(old) :])  # A full disk shows here, before any old byte is gone.
        _write_at(stream, 0, new[: len(old)])
        stream.truncate(len(new))
    except BaseException:
        stream.truncate(len(old))
        _write_at(stream, 0, old)
        raise


def _write_at(stream: FileIO, offset: int, content: bytes) -> None:
    stream.seek(offset)
    while content:
        content = content[stream.write(content) :]
