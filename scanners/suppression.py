"""`complexity-bot: ignore[CX-1] reason`, in a comment of any language; and why a comment to the bot had no effect."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from scanners.change import FileChange
from scanners.lanes import lane_name
from scanners.model import CLASSES, Row
from scanners.snapshot import Snapshot, Unreadable
from scanners.stated_size import StatedSize, stated_sizes
from scanners.text import NotText, decode

ADDED = "Suppression added"

_NO_LIMIT = "it gives no plain limit such as `<= 10,000`"
_DIRECTIVE = re.compile(r"complexity-bot:\s*ignore\b(?:\s*\[([^\]]*)\])?(.*)", re.IGNORECASE)
# What is meant for the bot, but is no ignore comment: `ingore[CX-1]`, `complexitybot ignore[CX-1]`, `sise x <= 9`.
_ATTEMPT = re.compile(
    r"complexity[-_ ]?bot(?::\s*([\w-]+)|[\s:]+(ignore(?=\s*\[)|size(?=\s+\S+\s*<)))(\s*\[|\s+\S+\s*<)?", re.IGNORECASE
)
_VERBS = ("ignore", "size")
_LENGTH = re.compile(r"(?:len|count)\((.+)\)|(.+)\.(?:length|len|size|count)(?:\(\))?", re.IGNORECASE)
_OTHER_TOOLS_VERBS = ("disable", "skip", "noqa", "nolint", "suppress", "allow", "off")
_COMMENT_START = re.compile(r"#|//|/\*|--|^\s*\*")
_COMMENT_LINE = re.compile(r"\s*((?:\{|<%)?#|//|\{?/\*|\*|(?:\{\{)?--|<!--)")
_COMMENT_END = re.compile(r"\*/|-->|\?>|#\}|-?%>|--\}\}")
_ONE_LINE_STRING = re.compile(r"""(?<!["'])("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')(?!["'])""")
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class _Directive:
    line: int
    covers: int  # Its own line, or for a comment on a line by itself, the next line of code.
    classes: tuple[str, ...]
    reason: str
    misspelling: str = ""  # Set if it only looks like an ignore or size comment.

    @property
    def mistake(self) -> str | None:
        if self.misspelling:
            return self.misspelling
        if unknown := [name for name in self.classes if name not in CLASSES]:
            return f"`{unknown[0]}` is not a class"
        if not self.classes:
            return "it names no class, as in `ignore[CX-1]`"
        return None if self.reason else "it gives no reason"


def apply(rows: Sequence[Row], snapshot: Snapshot) -> list[Row]:
    """The rows, in order, with those that a comment silences marked `suppressed`.

    The comment stands on or above the row's site, its loop or its costly operation. A row that stays open says which
    comment failed to close it, and why.
    """

    @cache
    def text_of(path: str) -> str:
        return _text(snapshot, path)

    @cache
    def speaks_to_us(path: str) -> bool:
        return "complexity-bot" in text_of(path)

    @cache
    def directives_in(path: str) -> dict[int, list[_Directive]]:
        by_line: dict[int, list[_Directive]] = {}
        for directive in _directives(text_of(path)):
            by_line.setdefault(directive.covers, []).append(directive)
        return by_line

    def nearby(row: Row) -> list[tuple[str, _Directive]]:
        places = [(row.path, row.line), (row.path, row.end_line)]
        places += [(place.path, place.line) for place in row.related if place.role in ("loop", "operation")]
        return [(path, directive) for path, line in places for directive in directives_in(path).get(line, [])]

    @cache
    def fitting() -> set[tuple[str, _Directive]]:
        """The comments that name the class of some row that they stand by."""
        return {(path, each) for row in rows for path, each in nearby(row) if row.defect in each.classes}

    def remarks(row: Row) -> Iterator[str]:
        for path, directive in nearby(row):
            kind = "comment" if directive.misspelling else "ignore comment"
            if directive.mistake:
                yield _remark(row, kind, path, directive.line, directive.mistake)
            elif (path, directive) not in fitting():
                mistake = f"it names {', '.join(directive.classes)}, and this row is {row.defect}"
                yield _remark(row, kind, path, directive.line, mistake)
        for span in filter(None, (row.target.function or row.target.loop, *row.target.helpers) if row.target else ()):
            if speaks_to_us(span.path):
                source = text_of(span.path).encode(errors="replace")
                for stated in stated_sizes(source, span.start, span.end):
                    if problem := _size_mistake(stated, source[span.start : span.end]):
                        yield _remark(
                            row, "size comment", span.path, source.count(b"\n", 0, stated.offset) + 1, problem
                        )

    def judged(row: Row) -> Row:
        if row.status in ("hardening", "refuted", "suppressed"):
            return row
        for _, directive in nearby(row):
            if row.defect in directive.classes and not directive.mistake:
                return replace(row, status="suppressed", reason=directive.reason)
        remark = next(remarks(row), None)
        return replace(row, reason=f"{row.reason} {remark}".lstrip()) if remark else row

    return [judged(row) for row in rows]


def _remark(row: Row, kind: str, path: str, line: int, mistake: str) -> str:
    where = f"on line {line}" if path == row.path else f"at `{path}:{line}`"
    return f"The {kind} {where} has no effect: {mistake}."


def _size_mistake(stated: StatedSize, function: bytes) -> str | None:
    name = stated.name.decode(errors="replace")[:200]
    if not name:
        return "it names no collection, as in `size members <= 200`"
    if stated.limit is None:
        return _NO_LIMIT
    code = re.sub(r"complexity-bot:.*", "", function.decode(errors="replace"))
    if length := _LENGTH.fullmatch(name):
        return f"it should name `{length[1] or length[2]}` itself, not its length"
    written = rf"(?<![\w.$@]){re.escape(name)}(?!\w)"
    if re.search(written, code):
        return None
    names = set(re.findall(r"[$@]?\w+", code)) | set(re.findall(r"[$@]?\w+(?:(?:\.|->)\w+)+", code))
    nearest = difflib.get_close_matches(name, names - {name}, 1)
    return f"this function has no `{name}`" + "".join(f", but it has `{each}`" for each in nearest)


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
    for directive in (each for each in _directives(text) if not each.misspelling):
        effect = f"no effect, as {directive.mistake}" if directive.mistake else directive.reason
        yield directive.line, f"`ignore[{', '.join(directive.classes)}]`: {effect}"
    source, line, counted = text.encode(errors="replace"), 1, 0
    for name, limit, offset in stated_sizes(source):
        line, counted = line + source.count(b"\n", counted, offset), offset
        effect = f"no effect, as {_NO_LIMIT}" if limit is None else f"at most {limit:,}"
        yield line, f"`size {name.decode()}`: {effect}"


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        return decode(snapshot.read(path))
    except (Unreadable, NotText):
        return ""


def _directives(text: str) -> Iterator[_Directive]:
    if not _ATTEMPT.search(text):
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
        elif (match := _ATTEMPT.search(line)) and _in_comment(line, match.start()) and (wrong := _misspelling(match)):
            found.append(_Directive(number, next_code, (), "", wrong))
    yield from reversed(found)


def _misspelling(attempt: re.Match[str]) -> str | None:
    """None for a size comment that is spelt rightly, and for prose that only mentions the bot."""
    verb = (attempt[1] or attempt[2])[:80]
    if re.match(r"complexity-bot: *size\b", attempt[0]):
        return None
    if verb.lower() in _VERBS:
        return f"it must start with `complexity-bot: {verb.lower()}`"
    if attempt[3] or verb.lower().startswith(_OTHER_TOOLS_VERBS) or difflib.get_close_matches(verb, _VERBS, 1, 0.75):
        return f"`{verb}` is neither `ignore` nor `size`"
    return None


def _in_comment(line: str, position: int) -> bool:
    """Whether a comment has begun by this position. One in SQL text counts, though the text is in a string."""
    if line[:position].rstrip().endswith("--"):
        return True
    masked = _ONE_LINE_STRING.sub(lambda string: " " * len(string[0]), line)
    return bool(_COMMENT_START.search(line[:position]) if masked[position] != " " else _COMMENT_LINE.match(line))
