"""What git says changed, as `FileChange` values."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.sources.git import Git, GitError
from scanners.change import FileChange, parse_patch

# Spelled out, so that nothing in the user's configuration changes the output or runs a program.
_DIFF = (
    *("-c", "core.bigFileThreshold=2m", "diff", "--raw", "-z", "--no-abbrev", "--no-color", "--no-relative"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules=all", "--src-prefix=a/", "--dst-prefix=b/"),
)
_PATCHES = ("--patch", "--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers")
# Each needs fewer blobs than the one before, for a clone that lacks some.
_ATTEMPTS = (("--find-renames", *_PATCHES), ("--find-renames",), ("--find-renames=100%",), ("--no-renames",))
_RAW_RECORD = re.compile(r":\d+ \d+ \w+ \w+ (?:([RC])(\d+)\0([^\0]*)|(\w)\d*)\0([^\0]*)\0")


def changes(git: Git, *sides: str, has_lines: Callable[[str], bool]) -> list[FileChange]:
    """The changes between `sides`, given as to `git diff`. Edits are parsed only for paths that `has_lines`."""
    for attempt in _ATTEMPTS:
        try:
            output = os.fsdecode(git.run(*_DIFF, *attempt, *sides, "--"))
        except GitError:
            if attempt is _ATTEMPTS[-1]:
                raise
        else:
            break
    raw, _, patch = output.partition("\0\0")
    hunks = _hunks_by_header(patch)
    return [_with_edits(change, hunks, has_lines) for change in _raw_changes(raw + "\0")]


def _raw_changes(raw: str) -> Iterator[FileChange]:
    for pairing, similarity, old_path, status, path in _RAW_RECORD.findall(raw):
        if pairing:
            yield FileChange(path, old_path, () if similarity == "100" else None)
        else:
            yield FileChange(None if status == "D" else path, None if status == "A" else path, None)


def _hunks_by_header(patch: str) -> dict[str, str | None]:
    hunks: dict[str, str | None] = {}
    for section in f"\n{patch}".removesuffix("\n").split("\ndiff --git ")[1:]:
        header = section.partition("\n")[0]
        start = section.find("\n@@ ")
        # A header comes twice when a file became a link, or a link a file.
        hunks[header] = f"{section[start + 1 :]}\n" if start >= 0 and header not in hunks else None
    return hunks


def _with_edits(change: FileChange, hunks: dict[str, str | None], has_lines: Callable[[str], bool]) -> FileChange:
    """Without hunks (a UTF-16 file, a path that git quotes) the edits stay None, and the contents are compared."""
    patch = hunks.get(f"a/{change.old_path or change.path} b/{change.path or change.old_path}")
    if not patch or not has_lines(change.path or change.old_path or ""):
        return change
    try:
        return replace(change, edits=parse_patch(patch))
    except ValueError:
        return change
