"""Reads a fix's patch as line replacements, and applies it to a file as it was saved."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from scanners.text import encoding_of

_HEADER = re.compile(r"^\+\+\+ b/([^\t\n]+)[^\n]*\n", re.MULTILINE)
_BIG_ENDIAN = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}


@dataclass(frozen=True)
class Replacement:
    path: str
    line: int  # The first line replaced; for a pure insertion, the line that follows it.
    old: tuple[str, ...]  # Lines have no line end.
    new: tuple[str, ...]

    def touches(self, other: "Replacement") -> bool:
        overlap = self.line <= other.line + len(other.old) and other.line <= self.line + len(self.old)
        return self.path == other.path and overlap


def patched_path(patch: str) -> str:
    """Empty for a malformed patch."""
    return header[1] if (header := _HEADER.search(patch)) else ""


def replacements(patch: str) -> list[Replacement]:
    """Raises `ValueError` on a malformed patch."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    header = _HEADER.search(patch)
    if not header:
        raise ValueError("the patch names no file")
    try:
        hunks = PatchSet(f"--- a/x\n+++ b/x\n{patch[header.end() :]}")[0]
    except UnidiffParseError as error:
        raise ValueError(f"malformed patch: {error}") from error
    found = []
    for hunk in hunks:
        line = hunk.source_start + (hunk.source_length == 0)
        content = (each for each in hunk if each.line_type in (" ", "+", "-"))
        for unchanged, group in groupby(content, key=lambda each: each.is_context):
            run = list(group)
            old = tuple(_bare(each.value) for each in run if not each.is_added)
            if not unchanged:
                found.append(
                    Replacement(header[1], line, old, tuple(_bare(each.value) for each in run if each.is_added))
                )
            line += len(old)
    return found


def apply(content: bytes, edits: Iterable[Replacement]) -> bytes:
    """The content after edits that do not overlap. Its encoding, BOM, line ends and last line end are kept.

    Raises `ValueError` if the lines are not as the edits expect, or the encoding cannot hold the result.
    """
    codec = _exact_codec(content)
    text = content.decode(codec)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    usual_end = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    added_end = "" if text.endswith("\n") else usual_end
    lines = split_lines(text.removeprefix(mark) + added_end)
    for edit in sorted(edits, key=lambda each: each.line, reverse=True):
        replaced = slice(edit.line - 1, edit.line - 1 + len(edit.old))
        if tuple(map(_bare, lines[replaced])) != edit.old or replaced.start > len(lines):
            raise ValueError(f"line {edit.line} is not as the patch expects")
        lines[replaced] = [line + usual_end for line in edit.new]
    return (mark + "".join(lines).removesuffix(added_end)).encode(codec)


def split_lines(text: str) -> list[str]:
    """Lines with their ends, split at line feeds only, as git does."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _bare(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r").removeprefix("\ufeff")


def _exact_codec(content: bytes) -> str:
    """A codec that keeps the byte order, and reads a BOM as a character."""
    codec = encoding_of(content)
    if codec in _BIG_ENDIAN:
        return f"{codec}-{'be' if content.startswith(_BIG_ENDIAN[codec]) else 'le'}"
    return "utf-8" if codec in ("ascii", "utf-8-sig") else codec
