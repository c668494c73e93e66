"""The expressions inside the tags of a Django or Jinja template, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from scanners.lanes.lowering import number
from scanners.lanes.tables import Kind
from scanners.lanes.template import FILTER, MACRO
from scanners.lanes.tree import (
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    If,
    Index,
    Name,
    Node,
    Pair,
    Slice,
    This,
    Unary,
    Unknown,
)

_LEVELS = (
    ("or",),
    ("and",),
    ("==", "!=", "<", ">", "<=", ">=", "in", "not in", "is"),
    ("+", "-", "~", "*", "/", "//", "%"),
)
_CONSTANTS = {"true": True, "false": False, "none": None}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# Filters that the lane's own functions stand for.
_AS_FUNCTIONS = {
    **dict.fromkeys(("length", "count"), "len"),
    **dict.fromkeys(("list", "reverse", "unique", "select", "reject", "selectattr", "rejectattr"), "list"),
    **dict.fromkeys(("sort", "dictsort", "dictsortreversed"), "sorted"),
}


class Token(NamedTuple):
    start: int
    end: int
    text: str


class Expressions:
    """Reads one tag. A name that the template did not bind is a field of its context."""

    def __init__(self, tokens: Sequence[Token], bound: Container[str], macros: Mapping[str, tuple[str, str]]) -> None:
        """`macros` gives the file and the name behind each local name; an empty name stands for the whole file."""
        self._tokens = tokens
        self._bound = bound
        self._macros = macros
        self._at = 0

    def peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead].text if self._at + ahead < len(self._tokens) else ""

    def take(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1] if self._at <= len(self._tokens) else Token(self.end, self.end, "")

    def skip(self, *words: str) -> bool:
        is_there = self.peek() in words
        self._at += is_there
        return is_there

    @property
    def end(self) -> int:
        """Of what has been read."""
        return self._tokens[min(self._at, len(self._tokens)) - 1].end

    def name(self) -> Name:
        return Name(*self.take())

    def expression(self) -> Node:
        value = self.operation()
        if not self.skip("if"):
            return value
        test = self.operation()
        otherwise = self.expression() if self.skip("else") else None
        return If(value.start, self.end, test, value, otherwise)

    def operation(self, level: int = 0) -> Node:
        if level == len(_LEVELS):
            return self.filtered()
        if level == 2 and self.peek() == "not":
            start = self.take().start
            return Unary(start, (value := self.operation(level)).end, "not", value)
        left = self.operation(level + 1)
        while (op := "not in" if (self.peek(), self.peek(1)) == ("not", "in") else self.peek()) in _LEVELS[level]:
            self._at += len(op.split())
            op = op if op != "is" else "!=" if self.skip("not") else "=="
            right = self.operation(level + 1)
            left = Binary(left.start, right.end, op, left, right)
        return left

    def arguments(self, closer: str = "") -> tuple[list[Node], list[Pair]]:
        """Up to the closing bracket; with none, up to `as` or the end of the tag."""
        args: list[Node] = []
        named: list[Pair] = []
        while self.peek() not in ("", closer, "as") or (closer and self.peek() == "as"):
            if self.peek(1) in ("=", ":") and (self.peek(1) == "=" or closer == "}"):
                key, _ = self.take(), self.take()
                value = self.expression()
                named.append(Pair(key.start, value.end, Constant(key.start, key.end, key.text.strip("'\"")), value))
            elif not self.skip(","):
                args.append(self.expression())
        self._at += bool(closer)
        return args, named

    def filtered(self) -> Node:
        value = self._followed(self._primary())
        while self.skip("|"):
            name = self.take()
            args, named = (
                self.arguments(")")
                if self.skip("(")
                else ([self._followed(self._primary())] if self.skip(":") else [], [])
            )
            value = self._filter(name, value, args, named)
        return value

    def _filter(self, name: Token, value: Node, args: list[Node], named: list[Pair]) -> Node:
        start, end = value.start, self.end
        if name.text in _AS_FUNCTIONS:
            return Call(start, end, Name(name.start, name.end, _AS_FUNCTIONS[name.text]), [value])
        if name.text in ("first", "last"):
            return Index(start, end, value, Constant(end, end, 0))
        if name.text == "default" and args:
            return Binary(start, end, "or", value, args[0])
        cut = re.fullmatch(r"0?:?(\d+)", str(getattr(args[0], "value", ""))) if name.text == "slice" and args else None
        if cut:
            return Slice(start, end, value, None, Constant(args[0].start, args[0].end, int(cut[1])))
        return Call(start, end, Name(start, start, FILTER), [Constant(*name), value, *args], named)

    def _followed(self, value: Node) -> Node:
        while self.peek() in (".", "(", "[") and self._tokens[self._at].start == self.end:
            opener = self.take().text
            if opener == ".":
                name = self.take()
                index = (
                    Constant(name.start, name.end, int(name.text))
                    if name.text.isdecimal() and len(name.text) < 9
                    else None
                )
                value = (
                    Index(value.start, name.end, value, index)
                    if index
                    else Field(value.start, name.end, value, name.text)
                )
            elif opener == "(":
                args, named = self.arguments(")")
                value = Call(value.start, self.end, value, args, named)
            else:
                value = self._subscript(value)
        return value

    def _subscript(self, owner: Node) -> Node:
        lower = None if self.peek() == ":" else self.expression()
        is_slice = self.skip(":")
        rest, _ = self.arguments("]")
        if is_slice or lower is None:
            return Slice(owner.start, self.end, owner, lower, next(iter(rest), None))
        return Index(owner.start, self.end, owner, lower)

    def _primary(self) -> Node:
        start, end, text = self.take()
        if text in _CLOSERS:
            items, entries = self.arguments(_CLOSERS[text])
            if text == "(" and len(items) == 1:
                return items[0]
            return Collection(start, self.end, Kind.MAP if text == "{" else Kind.LIST, [*items, *entries])
        if text[:1] in ("'", '"'):
            return Constant(start, end, text[1:-1])
        if text[:1].isdecimal():
            return Constant(start, end, number(text))
        if text.lower() in _CONSTANTS:
            return Constant(start, end, _CONSTANTS[text.lower()])
        if text in self._macros and self.peek() in ("(", "."):
            return self._macro(start, *self._macros[text])
        if not text.isidentifier():
            return Unknown(start, end)
        return Name(start, end, text) if text in self._bound else Field(start, end, This(start, start), text)

    def _macro(self, start: int, file: str, name: str) -> Node:
        name = name or (self.take().text if self.skip(".") else "")
        args, named = self.arguments(")") if self.skip("(") else ([], [])
        where = [Constant(start, start, file), Constant(start, start, name)]
        return Call(start, self.end, Name(start, start, MACRO), [*where, *args], named)
