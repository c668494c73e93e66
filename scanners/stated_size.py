"""`complexity-bot: size members <= 200`: a cap that the code cannot show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_STATEMENT = re.compile(rb"complexity-bot: *size\b *([^\s<]*)([^\n]*)")
_LIMIT = re.compile(rb" *<=? *(\d{1,15}(?:[_, ]\d{3})*(?:\.\d+)?(?:e\d{1,2})?)([kKM]?)(?![\w,]|\.\d| \d)")
_MULTIPLES = {b"": 1, b"k": 10**3, b"K": 10**3, b"M": 10**6}
_LINES_ABOVE = re.compile(rb"(?m)(?:^[ \t]*(?:#|//|/?\*|--|@|\[)[^\n]*\n)*[^\n]*\Z")
_MOST_BYTES_ABOVE = 2000


class StatedSize(NamedTuple):
    name: bytes
    limit: int | None  # None if no number can be read.
    offset: int


def stated_sizes(source: bytes, start: int = 0, end: int | None = None) -> Iterator[StatedSize]:
    """Those between two offsets, or on the rest of the last line, or in the comments just above the first."""
    above = _LINES_ABOVE.search(source, max(0, start - _MOST_BYTES_ABOVE), start)
    line_end = -1 if end is None else source.find(b"\n", end - 1)
    for found in _STATEMENT.finditer(source, above.start() if above else start, line_end % (len(source) + 1)):
        number = _LIMIT.match(found[2])
        limit = int(float(re.sub(rb"[_, ]", b"", number[1])) * _MULTIPLES[number[2]]) if number else None
        yield StatedSize(found[1], limit, found.start())
