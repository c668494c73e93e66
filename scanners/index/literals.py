"""Spares a slow pattern the files that lack every literal it needs. Finding a literal is ten times faster."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from scanners.index.patterns import in_bytes

_SHORTEST_NEEDLE = 3
_MOST_NEEDLES = 10


def search(pattern: str, source: bytes) -> re.Match[bytes] | None:
    needles, compiled = needles_of(pattern), in_bytes(pattern)
    text = source.lower() if "(?i" in pattern else source
    return compiled.search(source) if not needles or any(map(text.__contains__, needles)) else None


@cache
def needles_of(pattern: str) -> frozenset[bytes]:
    """Literals of which every match holds one, in lower case if the pattern ever ignores case. It may be empty."""
    parser = getattr(re, "_parser", None)  # Without it, searches are only slower.
    needles = _best(parser.parse(pattern.encode())) if parser else frozenset()
    return frozenset(map(bytes.lower, needles)) if "(?i" in pattern else needles


def _best(sequence: Iterable[tuple[Any, Any]]) -> frozenset[bytes]:
    fit = (each for each in _choices(sequence) if 0 < len(each) <= _MOST_NEEDLES)
    rare = (each for each in fit if min(map(len, each)) >= _SHORTEST_NEEDLE)
    return max(rare, key=lambda each: min(map(len, each)), default=frozenset())


def _choices(sequence: Iterable[tuple[Any, Any]]) -> Iterator[frozenset[bytes]]:
    for kind, items in groupby(sequence, key=lambda item: str(item[0])):
        values = [value for _, value in items]
        if kind == "LITERAL":
            yield frozenset([bytes(values)])
        elif kind == "SUBPATTERN":
            yield from (_best(group[-1]) for group in values)
        elif kind == "BRANCH":
            alternatives = (list(map(_best, branches)) for _, branches in values)
            yield from (frozenset().union(*each) for each in alternatives if all(each))
