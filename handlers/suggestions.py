"""Turns a verified fix into the one range of lines that a `suggestion` block replaces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from handlers.pulls import ChangedFile
from scanners.model import Report
from scanners.report.escape import fenced
from scanners.report.patch import apply, patched_path, replacements, split_lines
from scanners.snapshot import Snapshot
from scanners.text import utf8

_HUNK_HEADER = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_MOST_LINES = 40  # Past this the fix is lost among unchanged lines, and reads better as a patch.


@dataclass(frozen=True)
class Suggestion:
    fingerprint: str
    path: str
    first: int
    last: int
    text: str  # Whole lines, each with its line end.


def suggestions_for(report: Report, head: Snapshot, files: Sequence[ChangedFile]) -> tuple[Suggestion, ...]:
    """For each new finding whose whole fix lies within one hunk of the pull request's diff."""
    diffs = {file.path: file.patch for file in files}
    found = []
    for row in report.shown:
        if row.status != "finding" or not row.fix.verified or not row.fix.patch:
            continue
        path = patched_path(row.fix.patch)  # An eager load goes on the query, which may be in another file.
        if not (diff := diffs.get(path)):
            continue
        content = head.read(path)
        if utf8(content) != content:  # GitHub would write the lines back in UTF-8.
            continue
        if replaced := as_one_range(content, row.fix.patch):
            first, last, text = replaced
            if last - first < _MOST_LINES and within_one_hunk(diff, first, last) and f"\n{text}" in fenced(text):
                found.append(Suggestion(row.fingerprint, path, first, last, text))
    return tuple(found)


def within_one_hunk(diff: str, first: int, last: int) -> bool:
    spans = ((int(start), int(count or 1)) for start, count in _HUNK_HEADER.findall(diff))
    return any(start <= first and last < start + count for start, count in spans)


def as_one_range(content: bytes, patch: str) -> tuple[int, int, str] | None:
    """The first line, last line and new text that do all that the patch does. None if it does not fit the file."""
    try:
        edits = replacements(patch)
        old, new = _lines(content), _lines(apply(content, edits))
    except ValueError:
        return None
    if not (edits and old):
        return None
    first, last = edits[0].line, edits[-1].line + len(edits[-1].old) - 1
    if last < first:  # A pure insertion needs a line to hang on.
        first = last = min(first, len(old))
    return first, last, "".join(line + "\n" for line in new[first - 1 : last + len(new) - len(old)])


def _lines(content: bytes) -> list[str]:
    return [line.removesuffix("\n").removesuffix("\r") for line in split_lines(content.decode())]
