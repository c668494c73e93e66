"""`complexity-bot: ignore[CX-1] reason`, in a comment of any language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scanners.change import FileChange
from scanners.lanes import lane_name
from scanners.model import CLASSES, Row
from scanners.snapshot import Snapshot, Unreadable
from scanners.stated_size import stated_sizes
from scanners.text import NotText, decode

ADDED = "Suppression added"

_DIRECTIVE = re.compile(r"complexity-bot:\s*ignore\b(?:\s*\[([^\]]*)\])?(.*)", re.IGNORECASE)
_COMMENT_START = re.compile(r"#|//|/\*|--|^\s*\*")
_COMMENT_LINE = re.compile(r"\s*(#|//|\{?/\*|\*|--|<!--)")
_COMMENT_END = re.compile(r"\*/|-->|\?>")
_ONE_LINE_STRING = re.compile(r"""(?<!["'])("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')(?!["'])""")
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class _Directive:
    line: int
    covers: int  # Its own line, or for a comment on a line by itself, the next line of code.
    classes: tuple[str, ...]
    reason: str

    @property
    def mistake(self) -> str | None:
        if unknown := [name for name in self.classes if name not in CLASSES]:
            return f"`{unknown[0]}` is not a class"
        if not self.classes:
            return "it names no class, as in `ignore[CX-1]`"
        return None if self.reason else "it gives no reason"


def apply(rows: Sequence[Row], snapshot: Snapshot) -> list[Row]:
    """The rows, in order, with those that a comment silences marked `suppressed`.

    The comment stands on or above the row's site, its loop or its costly operation.
    """
    by_file: dict[str, dict[int, list[_Directive]]] = {}

    def directives_at(path: str, line: int) -> list[_Directive]:
        if path not in by_file:
            by_file[path] = {}
            for directive in _directives(_text(snapshot, path)):
                by_file[path].setdefault(directive.covers, []).append(directive)
        return by_file[path].get(line, [])

    def judged(row: Row) -> Row:
        if row.status in ("hardening", "refuted", "suppressed"):
            return row
        places = [(row.path, row.line), (row.path, row.end_line)]
        places += [(place.path, place.line) for place in row.related if place.role in ("loop", "operation")]
        nearby = [directive for place in places for directive in directives_at(*place)]
        for directive in nearby:
            if row.defect in directive.classes and not directive.mistake:
                return replace(row, status="suppressed", reason=directive.reason)
        for directive in nearby:
            if directive.mistake:
                remark = f"The ignore comment on line {directive.line} has no effect: {directive.mistake}."
                return replace(row, reason=f"{row.reason} {remark}".lstrip())
        return row

    return [judged(row) for row in rows]


def added(head: Snapshot, base: Snapshot, changes: Sequence[FileChange]) -> list[str]:
    """A sentence for each ignore or size comment that these changes add, whether or not it silences a row."""
    sentences = []
    for change in changes:
        if not change.path or not lane_name(change.path) or not (comments := list(_comments(head, change.path))):
            continue
        before = Counter(meaning for _, meaning in _comments(base, change.old_path or ""))
        for line, meaning in comments:
            before[meaning] -= 1
            if before[meaning] < 0:
                sentences.append(f"{ADDED} at `{change.path}:{line}`, {meaning}")
    return sentences


def _comments(snapshot: Snapshot, path: str) -> Iterator[tuple[int, str]]:
    """Each comment that can silence a row: its line, and what it says."""
    text = _text(snapshot, path)
    for directive in _directives(text):
        effect = f"no effect, as {directive.mistake}" if directive.mistake else directive.reason
        yield directive.line, f"`ignore[{', '.join(directive.classes)}]`: {effect}"
    source, line, counted = text.encode(errors="replace"), 1, 0
    for name, limit, offset in stated_sizes(source):
        line, counted = line + source.count(b"\n", counted, offset), offset
        effect = "no effect, as it gives no limit such as `<= 200`" if limit is None else f"at most {limit:,}"
        yield line, f"`size {name.decode()}`: {effect}"


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        return decode(snapshot.read(path))
    except (Unreadable, NotText):
        return ""


def _directives(text: str) -> Iterator[_Directive]:
    if not _DIRECTIVE.search(text):
        return
    lines = text.split("\n")
    next_code = len(lines)
    found = []
    for number in range(len(lines), 0, -1):
        line = lines[number - 1][:_LONGEST_LINE]
        if line.strip() and not _COMMENT_LINE.match(line):
            next_code = number
        if (match := _DIRECTIVE.search(line)) and _in_comment(line, match.start()):
            classes = tuple(re.findall(r"[^\s,]+", (match[1] or "").upper()))
            reason = _COMMENT_END.split(match[2])[0].strip(" \t\r:-–—")
            found.append(_Directive(number, next_code, classes, reason))
    yield from reversed(found)


def _in_comment(line: str, position: int) -> bool:
    """Whether a comment has begun by this position. One in SQL text counts, though the text is in a string."""
    if line[:position].rstrip().endswith("--"):
        return True
    masked = _ONE_LINE_STRING.sub(lambda string: " " * len(string[0]), line)
    return bool(_COMMENT_START.search(line[:position]) if masked[position] != " " else _COMMENT_LINE.match(line))
