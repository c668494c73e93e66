"""Parses C# as one build would see it: directives and `#else` branches are blanked, and offsets are kept."""

import re

import tree_sitter_c_sharp
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import blank, parse

_LANGUAGE = Language(tree_sitter_c_sharp.language())
_DIRECTIVE = re.compile(
    rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*(if|elif|else|endif|region|endregion|pragma|nullable)\b.*"
)


def parse_source(source: bytes) -> Syntax:
    blanked = bytearray(source)
    alternatives: list[int | None] = []  # For each open `#if`, where its first other branch starts.
    for match in _DIRECTIVE.finditer(source):
        start, word = match.start(), match[1]
        if word == b"if":
            alternatives.append(None)
        elif word in (b"elif", b"else") and alternatives:
            alternatives[-1] = alternatives[-1] or start
        elif word == b"endif" and alternatives:
            start = alternatives.pop() or start
        blanked[start : match.end()] = blank(source[start : match.end()])
    return parse(_LANGUAGE, bytes(blanked))
