"""Parses Kotlin around the grammar's gaps. Every repair keeps each byte's offset."""

import re
from collections.abc import Callable, Iterator

import tree_sitter_kotlin
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.braces import child
from scanners.lanes.lowering import blank, least_damaged, parse

_LANGUAGE = Language(tree_sitter_kotlin.language())
_MODIFIER_ENDS = rb"verride|pen|ata|nner|inal|ealed|xternal|perator|ctual|xpect|nnotation|nternal|ublic|nline"
_GUARD = rb"(?=(?:[^\n{};]|(?<=&&|\|\|)\r?\n|\n(?=\s*[&|])|\{[^\n{}]*\}){1,400}?->)"
_CONTEXT = rb"\bcontext\((?:[^()]|\([^()]{0,200}\)){1,400}\)(?=\s*(?:@\S+\s+|[a-z]+ ){0,8}(?:fun|va[lr])\b| [\w.]*\()"
_DOLLAR_STRING = rb'(?s)(?<!\$)(\$\$++)(""".*?(?:"""+|\Z)|"(?:[^"\\\n]|\\.)*+"?)'


def _with_single_dollars(string: re.Match[bytes]) -> bytes:
    """In `$$"…"`, it takes as many dollars to interpolate as open the string. Fewer are text."""

    def shortened(run: re.Match[bytes]) -> bytes:
        return (b"$" if len(run[0]) >= len(string[1]) else b"").rjust(len(run[0]))

    return blank(string[1]) + re.sub(rb"\$+", shortened, string[2])


_REPAIRS: tuple[tuple[re.Pattern[bytes], bytes | Callable[[re.Match[bytes]], bytes]], ...] = (
    (re.compile(_DOLLAR_STRING), _with_single_dollars),
    (re.compile(_CONTEXT), lambda match: blank(match[0])),
    # A `when` branch's guard is read as one more of its conditions, so that what it costs still counts.
    (re.compile(rb"(?m)^([ \t]*)else if\b" + _GUARD), rb"\1       "),
    (re.compile(rb"""(?<=[\w)>"'?])(?<!->)(?<!\bto)(?<!\belse)(?<!\breturn) if\b""" + _GUARD), b",  "),
    (re.compile(rb"(?m) \}(?=\)?\r?$)"), b"\n}"),  # A class on one line.
    (re.compile(rb"= \[\]"), b"= 0 "),
    (re.compile(rb"\b[a-z](?=(?:%s)(?:[:.,)\[?!]| [+-]?= ))" % _MODIFIER_ENDS), b"_"),  # A modifier as a name.
    (re.compile(rb",(?=\s*[\]>])"), b" "),
)
_ANNOTATION = re.compile(rb"(?m)^@(?!file:)[\w.]+")
_BRACKETS = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[()]')
_STRAYS = ("annotated_expression", "infix_expression", "call_expression")
_WRAPPER = b"class A {\n"
_MOST_ANNOTATIONS = 200

Detached = dict[int, Syntax]
"""Annotations that were parsed apart, as `modifiers`, by the offset of what they annotate."""


def parse_source(source: bytes) -> tuple[Syntax, Detached]:
    first = parse(_LANGUAGE, source)
    if _is_sound(first):
        return first, {}
    if first.has_error:
        for pattern, replacement in _REPAIRS:
            source = pattern.sub(replacement, source)
        repaired = parse(_LANGUAGE, source)
        if _is_sound(repaired):
            return repaired, {}
        first = least_damaged(first, repaired)
    # An annotated declaration at the top level can also be read as an expression, and the grammar may prefer that.
    bare, runs = bytearray(source), list(_annotation_runs(source))[:_MOST_ANNOTATIONS]
    for start, end in runs:
        bare[start:end] = blank(source[start:end])
    last = parse(_LANGUAGE, bytes(bare))
    if last.has_error:
        return first, {}
    return last, {end: found for start, end in runs if (found := _modifiers(source, start, end))}


def _is_sound(root: Syntax) -> bool:
    return not root.has_error and child(root, *_STRAYS) is None


def _annotation_runs(source: bytes) -> Iterator[tuple[int, int]]:
    """Where each run of annotations at the start of a line begins, and where what follows it does."""
    end = 0
    while match := _ANNOTATION.search(source, end):
        start = match.start()
        while match:
            end = _past_arguments(source, match.end())
            while source[end : end + 1].isspace():
                end += 1
            match = _ANNOTATION.match(source, end)
        yield start, end


def _past_arguments(source: bytes, at: int) -> int:
    depth = 0
    for match in _BRACKETS.finditer(source, at) if source.startswith(b"(", at) else ():
        depth += (match[0] == b"(") - (match[0] == b")")
        if depth == 0:
            return match.end()
    return at


def _modifiers(source: bytes, start: int, end: int) -> Syntax | None:
    """Inside a class, where no expression can stand."""
    if start < len(_WRAPPER):
        return None
    root = parse(_LANGUAGE, _WRAPPER.ljust(start) + source[start:end] + b"fun f()\n}")
    return child(child(child(child(root, "class_declaration"), "class_body"), "function_declaration"), "modifiers")
