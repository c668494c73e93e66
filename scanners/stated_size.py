"""`complexity-bot: size members <= 200`: a cap that the code cannot show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_STATEMENT = re.compile(rb"complexity-bot: *size\b *([^\s<]*)([^\n]*)")
_LIMIT = re.compile(
    r"\s*<=?\s*(?P<whole>[0-9]{1,3}(?:[_,'’\s][0-9]{3}){1,5}(?![0-9])|[0-9]{1,15})(?P<fraction>\.[0-9]{1,2})?"
    r"(?:[eE](?P<exponent>[0-9]{1,2})|\s?(?P<multiple>[kKM]|(?i:thousand|million|billion))\b)?"
)
_EXPONENTS = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "billion": 9}
# What shows that the number goes on: more digits, arithmetic, a range, or a word that scales it.
_GOES_ON = re.compile(
    r"\w|[^\w(#]*\d|\s*(?:\*(?!/)|/(?![/*])|<<|[+^×·%])"
    r"|[\s-]*(?:(?:to|or|and)\s+(?:\d|more)|(?:x|times|plus|squared|[kmgbt]i?b?|[mb]l?n|mi[lo]|mrd|grand"
    r"|(?:hundred|thousand|dozen|lakh|crore)s?|(?:m|b|tr)ill?[ihj]\w+|mille|tausend)\b)",
    re.IGNORECASE,
)
_LINES_ABOVE = re.compile(rb"(?m)(?:^[ \t]*(?:#|//|/?\*|--|@|\[)[^\n]*\n)*[^\n]*\Z")
_MOST_BYTES_ABOVE = 2000


class StatedSize(NamedTuple):
    name: bytes
    limit: int | None  # None if no number can be read beyond doubt.
    offset: int


def stated_sizes(source: bytes, start: int = 0, end: int | None = None) -> Iterator[StatedSize]:
    """Those between two offsets, or on the rest of the last line, or in the comments just above the first."""
    above = _LINES_ABOVE.search(source, max(0, start - _MOST_BYTES_ABOVE), start)
    line_end = -1 if end is None else source.find(b"\n", end - 1)
    for found in _STATEMENT.finditer(source, above.start() if above else start, line_end % (len(source) + 1)):
        yield StatedSize(found[1], _limit(found[2].decode(errors="replace")), found.start())


def _limit(text: str) -> int | None:
    """The whole number or nothing, since a limit that is read too low refutes a true finding."""
    number = _LIMIT.match(text)
    if number is None or _GOES_ON.match(text, number.end()):
        return None
    decimals = (number["fraction"] or ".")[1:]
    exponent = int(number["exponent"] or _EXPONENTS[(number["multiple"] or "").lower()]) - len(decimals)
    return int(re.sub(r"\D", "", number["whole"]) + decimals + "0" * exponent) if exponent >= 0 else None
