"""Matches the lanes' patterns against source text and against chains of names."""

import re
from collections.abc import Iterator
from functools import cache

from scanners.lanes.normal import root_of
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Field,
    Import,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    This,
)

_NEVER = r"(?!)"
_PROSE = re.compile(r"""(`[^`]*`|"[^"\s]*"|'[^'\s]*')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:# |//)[^\n]*""")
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


def meant_chains(node: Node) -> list[str]:
    """As `chain`, but a local stands as "?", as its declared type, and as what it was given: never by its own name.

    A parameter stands by its name too, which is part of the function's interface.
    """
    root, written = root_of(node), chain(node)
    variable = root.variable if isinstance(root, Name) else None
    made = [each for each in variable.definitions if each.source != "import"] if variable else []
    if variable is None or variable.is_top_level or not made:
        return [written]
    is_named = any(isinstance(each.node, Parameter) or each.steps for each in made)  # Or else by the key that it takes.
    roots = [variable.name if is_named else "?"]
    for each in (each.node for each in made if not each.steps and isinstance(each.node, Assign | Parameter)):
        roots += [each.type.name] if each.type else []
        # A plain name is followed to its value anyway.
        roots += [chain(each.value)] if isinstance(each, Assign) and each.value and node is not root else []
    return [each + written.removeprefix(variable.name) for each in dict.fromkeys(roots)]


def declaration_of(member: Node) -> str:
    """Its text without line comments and prose, for the frameworks' patterns of declarations."""
    return _PROSE.sub(lambda found: found[1] or "", member.text)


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
