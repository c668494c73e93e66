"""Changes to one file's bytes, and the unified diff that shows them."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from scanners.lanes.tree import Binary, Node

_LINES = re.compile(r"[^\n]*\n|[^\n]+")  # Not `splitlines`, which also breaks at a form feed, as git does not.


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str
    is_import: bool = False


def replace(node: Node, text: str) -> Edit:
    return Edit(node.start, node.end, text)


def replace_with_comparison(node: Node, text: str) -> Edit:
    """In brackets where the node is an operand of anything that binds as tightly as a comparison."""
    is_operand = isinstance(node.parent, Binary) and node.parent.op not in ("and", "or")
    return replace(node, f"({text})" if is_operand else text)


@dataclass(frozen=True)
class Patch:
    path: str
    source: bytes
    edits: Sequence[Edit]  # They do not overlap. Insertions at one place keep their order.
    summary: str  # What the patch does, as a sentence in the imperative.
    risks: Sequence[str] = ()  # What the code does not show, and a safe patch needs. Each can follow "check that".
    visits_once: bool = False  # A record that two paths lead to is now handled once, so no trial shares one.

    def apply(self) -> bytes:
        parts, done = [], 0
        for edit, text in self._ordered():
            parts += [self.source[done : edit.start], text]
            done = edit.end
        return b"".join([*parts, self.source[done:]])

    def written(self) -> list[tuple[int, int]]:
        """Where the new text is in the patched file."""
        ranges, shift = [], 0
        for edit, text in self._ordered():
            if not edit.is_import:
                ranges.append((edit.start + shift, edit.start + shift + len(text)))
            shift += len(text) - (edit.end - edit.start)
        return ranges

    def moved(self, start: int, end: int, widen: bool = False) -> tuple[int, int]:
        """A range's place in the patched file. With `widen` it takes in what was inserted at its edges."""
        new_start, new_end = start, end
        for edit, text in self._ordered():
            growth = len(text) - (edit.end - edit.start)
            inserted = edit.start == edit.end and not edit.is_import
            if edit.end <= start and not (widen and inserted and edit.start == start):
                new_start += growth
            elif edit.start < start:
                new_start -= start - edit.start
            if edit.start < end or (widen and inserted and edit.start == end):
                new_end += growth + max(0, edit.end - end)
        return new_start, new_end

    def _ordered(self) -> list[tuple[Edit, bytes]]:
        newline = "\r\n" if self.source.partition(b"\n")[0].endswith(b"\r") else "\n"
        ordered = sorted(self.edits, key=lambda edit: (edit.start, edit.end, not edit.is_import))
        return [(edit, edit.text.replace("\r\n", "\n").replace("\n", newline).encode()) for edit in ordered]


def unified_diff(path: str, before: bytes, after: bytes) -> str:
    lines = difflib.unified_diff(
        _LINES.findall(before.decode()), _LINES.findall(after.decode()), f"a/{path}", f"b/{path}"
    )
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
