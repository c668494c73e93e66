"""The Ruby in a Haml or Slim template, with the `end`s that its indentation stands for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

# A line goes on after a comma or a backslash.
_LINE = re.compile(rb"([ \t]*)((?:[^\n]*[,\\][ \t]*\n)*[^\n]*)\n?")
_ATTRIBUTES = rb"(?:\{(?P<attributes>(?:[^{}]|\{[^{}]*\})*+)\}|\([^()]*\))*"
_HAML = re.compile(rb"(?s)(?:[%.#][\w:-]+)*+" + _ATTRIBUTES + rb"[<>]*(?:(?:^-|[!&]?=|~)(?P<code>.*))?")
_SLIM = re.compile(rb"(?s)(?:-|==?[<>']*|[\w.#][^\n]*?==?[<>']*(?=\s))(?P<code>.*)|")
_UNREAD = re.compile(rb"-#|/|:\w+\s*$|\w+:\s*$")  # Comments and filters, with the lines below them.
_INSERTED = re.compile(rb"#\{((?:[^{}\n]|\{[^{}\n]*\})*+)\}")
_OPENS = re.compile(rb"(?s)\s*(if|unless|case|while|until|for|begin)\b|.*\bdo\s*(\|[^|]*\|)?\s*$")
_GOES_ON = re.compile(rb"-\s*(elsif|else|when|rescue|ensure)\b")


class Indented:
    def __init__(self, source: bytes, is_slim: bool) -> None:
        self.ruby = bytearray()
        self._source = source
        self._starts: list[int] = [0]  # Of each piece, in the Ruby.
        self._spans: list[tuple[int, int]] = [(0, 0)]  # The same pieces, in the template.
        open_: list[int] = []
        for line in self._lines():
            depth, (start, end) = len(line[1]), line.span(2)
            while open_ and open_[-1] >= depth + bool(_GOES_ON.match(line[2])):
                open_.pop()
                self.ruby += b"end\n"
            found = (_SLIM if is_slim else _HAML).match(line[2])
            parts = found.groupdict() if found else {}
            if found and parts.get("attributes"):
                self._copy(start + found.start("attributes"), start + found.end("attributes"), b"_(", b")")
            if found and parts.get("code"):
                self._copy(start + found.start("code"), end)
                open_ += [depth] if _OPENS.match(found["code"]) else []
            else:
                for inserted in _INSERTED.finditer(source, start, end):
                    self._copy(*inserted.span(1))
        self.ruby += b"end\n" * len(open_)

    def _lines(self) -> Iterator[re.Match[bytes]]:
        unread_below: int | None = None
        for line in (each for each in _LINE.finditer(self._source) if each[2].strip()):
            if unread_below is None or len(line[1]) <= unread_below:
                unread_below = len(line[1]) if _UNREAD.match(line[2]) else None
                yield from [line] if unread_below is None else ()

    def _copy(self, start: int, end: int, before: bytes = b"", after: bytes = b"") -> None:
        self.ruby += before
        self._starts.append(len(self.ruby))
        self._spans.append((start, end))
        self.ruby += self._source[start:end] + after + b"\n"

    def place_of(self, offset: int) -> int:
        """Where an offset in the Ruby lies in the template."""
        piece = bisect_right(self._starts, offset) - 1
        start, end = self._spans[piece]
        return min(end, start + offset - self._starts[piece])
