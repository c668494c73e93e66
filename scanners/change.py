"""What a change did to each file, read from its diff."""

import difflib
from dataclasses import dataclass

from scanners.text import decode


@dataclass(frozen=True)
class Edit:
    """A run of replaced lines. With a count of 0, the start is the line that follows the gap."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


@dataclass(frozen=True)
class FileChange:
    path: str | None  # None when deleted.
    old_path: str | None  # None when added.
    edits: tuple[Edit, ...] | None  # None when the diff gave no patch: the contents are compared instead.


def parse_patch(patch: str) -> tuple[Edit, ...]:
    """The edits in one file's hunks, given from the first `@@` on. Raises `ValueError` on a malformed patch.

    Paths and statuses come from elsewhere, since unidiff misreads quoted paths and emptied files.
    """
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    try:
        files = PatchSet(f"--- a/x\n+++ b/x\n{patch}")
    except UnidiffParseError as error:
        raise ValueError(f"malformed patch: {error}") from error
    edits: list[Edit] = []
    for hunk in (hunk for file in files for hunk in file):
        old = hunk.source_start + (hunk.source_length == 0)
        new = hunk.target_start + (hunk.target_length == 0)
        removed = added = 0
        for line in [*hunk, None]:
            if line is None or line.is_context:
                if removed or added:
                    edits.append(Edit(old, removed, new, added))
                old, new, removed, added = old + removed + 1, new + added + 1, 0, 0
            else:
                removed += line.is_removed
                added += line.is_added
    return tuple(edits)


def compare(old: bytes, new: bytes) -> tuple[Edit, ...]:
    """The edits between two contents. Raises `NotText`."""
    before, after = ([line.removesuffix("\r") for line in decode(each).split("\n")] for each in (old, new))
    steps = difflib.SequenceMatcher(None, before, after).get_opcodes()
    return tuple(Edit(a + 1, b - a, c + 1, d - c) for step, a, b, c, d in steps if step != "equal")
