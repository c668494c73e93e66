"""Matches the lanes' patterns against source text and against chains of names."""

import re
from collections.abc import Iterator
from functools import cache

from scanners.lanes.tree import Call, Cast, Field, Import, Index, Loop, Name, Node, Slice, This

_NEVER = r"(?!)"
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))


@cache
def in_text(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern or _NEVER, re.S)


@cache
def in_bytes(pattern: str) -> re.Pattern[bytes]:
    return re.compile((pattern or _NEVER).encode())


def matches(pattern: str, text: str) -> bool:
    return bool(pattern) and in_text(pattern).search(text) is not None


def all_found(pattern: str, source: bytes) -> list[str]:
    """The different texts that the pattern's one group finds."""
    return [each.decode(errors="replace") for each in dict.fromkeys(in_bytes(pattern).findall(source))]


def words_in(source: bytes) -> list[bytes]:
    return source.translate(_WORDS_ONLY).split()


def chain(node: Node) -> str:
    """The expression in the form that `lanes.tables` describes."""
    parts = []
    while True:
        if isinstance(node, Field):
            parts.append(f".{node.name}")
            node = node.owner
        elif isinstance(node, Call):
            parts.append("()")
            node = node.callee
        elif isinstance(node, Index | Slice):
            parts.append("[]")
            node = node.owner
        elif isinstance(node, Cast):
            node = node.value
        elif isinstance(node, Loop) and node.source:
            parts.append(f".{node.method}()")
            node = node.source
        else:
            return _root(node) + "".join(reversed(parts))


def steps_of(call: Node | None) -> Iterator[Call]:
    """The calls of a fluent chain, last first."""
    while isinstance(call, Call):
        yield call
        call = call.receiver


def _root(node: Node) -> str:
    if not isinstance(node, Name):
        return "this" if isinstance(node, This) else "?"
    definitions = node.variable.definitions if node.variable else ()
    if definitions and isinstance(origin := definitions[0].node, Import):
        if origin.member in (None, "default") and origin.source.startswith((".", "@/", "~")):
            return node.id  # A path says less than the name that the file gave it.
        return node.module.import_names.get(node.id, node.id)
    return node.id
