"""Blade templates as a shared tree. Their code is put in order as plain PHP and parsed, never run."""

from __future__ import annotations

import re
from functools import cached_property

import tree_sitter_php
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.php.lowering import Definitions
from scanners.lanes.tables import Kind
from scanners.lanes.template import INCLUDE, PAGE, blanked
from scanners.lanes.tree import Block, Call, Collection, Constant, Function, Name, Node, Pair, Parameter, Unknown

SUFFIX = ".blade.php"
EACH, COMPONENT = "<each>", "<component>"
_LANGUAGE = Language(tree_sitter_php.language_php_only())
_TOKEN = re.compile(
    rb"(?s)\{\{--.*?(?:--\}\}|\Z)|@verbatim.*?(?:@endverbatim|\Z)|@\{\{|@@"
    rb"|(?:\{\{\{?|\{!!)(?P<shown>.*?)(?:\}\}|!!\}|\Z)"
    rb"|(?:@php\b(?![ \t]*\()|<\?php|<\?=)(?P<code>.*?)(?:@endphp|\?>|\Z)"
    rb"""|<x-(?P<tag>[\w.:-]+)(?:"[^"]*+"|'[^']*+'|[^'"<>])*+>"""
    rb"|(?<!\w)@(?P<directive>\w+)(?P<opens>[ \t]*\()?"
)
_BRACKET = re.compile(rb"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|[()]""")
_BOUND = re.compile(rb"""\s:(?:(?P<name>[\w-]+)="(?P<value>[^"]+)"|(?P<short>\$\w+))""")
_BLOCKS = {b"if": b"if", b"foreach": b"foreach", b"forelse": b"foreach", b"for": b"for", b"while": b"while"}
# These branch too, but no test of theirs is decided by the data's shape, so both sides are read as if in turn.
_BRANCHES = b"unless isset empty can cannot canany auth guest env production hasSection sectionMissing error".split()
_INCLUDES = {b"include": 0, b"includeIf": 0, b"component": 0, b"includeWhen": 1, b"includeUnless": 1}
_VALUED = (*_BRANCHES, *_INCLUDES, *b"each section json js selected checked disabled class switch php".split())


def lower(module: Module) -> None:
    page = _Page(module)
    page.source = _Php(module.source).written()
    end = len(module.source)
    body = Block(0, end, page.statements(parse(_LANGUAGE, page.source).named_children))
    parameters = [Parameter(0, 0, Name(0, 0, each)) for each in page.variables]
    module.statements = [Function(0, end, PAGE, module, lambda: (parameters, None, body))]


class _Php:
    """The template's code at its own offsets. No token needs its first byte, so the one before may end there."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._php = blanked(source + b" ")
        self._open: list[bytes] = []

    def written(self) -> bytes:
        at = 0
        while token := _TOKEN.search(self._source, at):
            at = self._directive(token) if token["directive"] else token.end()
            if token["shown"] is not None or token["code"] is not None:
                self._copy(*token.span("shown" if token["code"] is None else "code"), b";")
            elif token["tag"]:
                self._put(token.start() + 1, b"_(")
                for bound in _BOUND.finditer(self._source, *token.span()):
                    self._copy(*bound.span("short" if bound["short"] else "value"), b",")
                self._put(at - 1, b");")
        return bytes(self._php) + b"}" * sum(each in _BLOCKS for each in self._open)

    def _put(self, at: int, text: bytes) -> None:
        self._php[at : at + len(text)] = text

    def _copy(self, start: int, end: int, ending: bytes) -> None:
        self._put(start, self._source[start:end] + ending)

    def _directive(self, token: re.Match[bytes]) -> int:
        """Gives where it ends."""
        name, start, inner = token["directive"], token.start(), self._open[-1] if self._open else b""
        is_valued = name in _BLOCKS or name in _VALUED or name == b"elseif"
        end = self._closing(token.end()) if token["opens"] and is_valued else 0
        if end and name in _BLOCKS:
            self._put(start + 1, _BLOCKS[name])
        elif end and name == b"elseif" and inner == b"if":
            self._put(start, b"}elseif")
        elif end:
            self._put(start + 1, b"_")
        elif (name, inner) in ((b"else", b"if"), (b"empty", b"forelse")):
            self._put(start, b"}else{" if name == b"else" else b"}{")
            return token.end("directive")
        elif name.startswith(b"end") and inner and (name[3:] in _BLOCKS or name[3:] == inner):
            self._put(start + 1, b"}" * (self._open.pop() in _BLOCKS))
        if end:
            self._copy(token.end() - 1, end, b"{" if name in _BLOCKS or (name, inner) == (b"elseif", b"if") else b";")
        if (end and name in _BLOCKS) or name in _BRANCHES:
            self._open.append(name)
        return end or token.end()

    def _closing(self, start: int) -> int:
        depth = 1
        for bracket in _BRACKET.finditer(self._source, start):
            depth += (bracket[0] == b"(") - (bracket[0] == b")")
            if depth == 0:
                return bracket.end()
        return len(self._source)


class _Page(Definitions):
    """Every variable is a parameter, which the view's data may fill."""

    @cached_property
    def variables(self) -> list[str]:
        return sorted({each.decode() for each in re.findall(rb"\$\w+", self.source)} - {"$this"})

    def on_function_call_expression(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        token = _TOKEN.match(self.module.source, start - 1) if self.field_text(syntax, "function") == "_" else None
        if token is None:
            return super().on_function_call_expression(syntax)
        args, _ = self.arguments(syntax.child_by_field_name("arguments"))
        if token["tag"]:
            names = (each["name"] or each["short"][1:] for each in _BOUND.finditer(self.module.source, *token.span()))
            pairs = [_pair(name.decode(), each) for name, each in zip(names, args, strict=False)]
            given = [Constant(start, start, token["tag"].decode()), Collection(start, end, Kind.MAP, pairs)]
            return Call(start, end, Name(start, start, COMPONENT), given)
        if token["directive"] == b"each":
            return Call(start, end, Name(start, start, EACH), args)
        if (skipped := _INCLUDES.get(token["directive"])) is None:
            return Unknown(start, end, args)
        visible = [_pair(each[1:], Name(end, end, each)) for each in self.variables]
        return Call(start, end, Name(start, start, INCLUDE), args[skipped:], visible)


def _pair(name: str, value: Node) -> Pair:
    return Pair(value.start, value.end, Constant(value.start, value.start, name), value)
