"""Parses Python around the grammar's gap: it ends a block at a continuation line that is indented less."""

import re

import tree_sitter_python
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import least_damaged, parse

_LANGUAGE = Language(tree_sitter_python.language())
_STRING = rb"""(?P<quote>\"\"\"|''')(?:\\.|.)*?(?:(?P=quote)|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_TOKEN = re.compile(_STRING + rb"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<gap>#[^\n]*|\\?\r?\n)", re.DOTALL)


def parse_source(source: bytes) -> Syntax:
    root = parse(_LANGUAGE, source)
    return least_damaged(root, parse(_LANGUAGE, _joined(source))) if root.has_error else root


def _joined(source: bytes) -> bytes:
    """With the line ends and comments inside brackets blanked. Offsets are kept."""
    joined, depth = bytearray(source), 0
    for token in _TOKEN.finditer(source):
        depth = max(0, depth + (token.lastgroup == "open") - (token.lastgroup == "close"))
        if depth and token.lastgroup == "gap":
            joined[token.start() : token.end()] = b" " * len(token[0])
    return bytes(joined)
