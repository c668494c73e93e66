"""Ruby's values and operators, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering, number
from scanners.lanes.module import Module
from scanners.lanes.normal import unary
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Function,
    Index,
    Name,
    Node,
    Pair,
    Pattern,
    Slice,
    Spread,
    Template,
    This,
    Unknown,
)

_OPERATORS = {"&&": "and", "||": "or", "===": "=="}
_PATTERNS = ("left_assignment_list", "destructured_left_assignment", "destructured_parameter", "array_pattern")
_DEFINED = re.compile(rb"\bdef +(?:self\.)?(\w+[?!=]?)")


class Expressions(Lowering):
    skipped = frozenset({"comment", "empty_statement", "uninterpreted"})
    transparent = frozenset({"pattern", "in", "if_guard", "interpolation"})

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.locals: set[str] = set()  # Ruby tells a variable from a call by whether it was assigned earlier.

    @cached_property
    def defined(self) -> frozenset[str]:
        """The names of this file's methods."""
        return frozenset(name.decode() for name in _DEFINED.findall(self.source))

    def local(self, syntax: Syntax) -> Name:
        name = self.name(syntax)
        self.locals.add(name.id)
        return name

    def target(self, syntax: Syntax | None) -> Node:
        if syntax is None:
            return Unknown(0, 0)
        start, end = syntax.start_byte, syntax.end_byte
        if syntax.type == "identifier":
            return self.local(syntax)
        if syntax.type == "call":
            return Field(start, end, self.field(syntax, "receiver"), self.field_text(syntax, "method"))
        return (
            self.pattern(self.named(syntax)) if syntax.type in _PATTERNS and self.named(syntax) else self.lower(syntax)
        )

    def pattern(self, parts: Sequence[Syntax]) -> Pattern:
        targets = [
            (None, self.target(part.named_children[0]))
            if part.type in ("rest_assignment", "splat_parameter") and part.named_children
            else (position, self.target(part))
            for position, part in enumerate(parts)
        ]
        return Pattern(parts[0].start_byte, parts[-1].end_byte, targets)

    def on_assignment(self, syntax: Syntax) -> Node:
        target = self.target(syntax.child_by_field_name("left"))
        op = self.field_text(syntax, "operator").removesuffix("=") if syntax.type != "assignment" else ""
        start, end, value = syntax.start_byte, syntax.end_byte, self.field(syntax, "right")
        if isinstance(value, Function) and isinstance(target, Name):
            value.name = target.id
        if op == "-" and isinstance(value, Collection) and len(value.items) == 1:
            return Call(start, end, Field(start, target.end, target, "delete"), value.items)
        return Assign(start, end, target, value, _OPERATORS.get(op, op))

    on_operator_assignment = on_assignment

    def on_constant(self, syntax: Syntax) -> Node:
        return self.name(syntax)

    on_global_variable = on_constant

    def on_scope_resolution(self, syntax: Syntax) -> Node:
        scope, name = self.optional(syntax, "scope"), self.field_text(syntax, "name")
        start, end = syntax.start_byte, syntax.end_byte
        return Field(start, end, scope, name) if scope else Name(start, end, name)

    def on_self(self, syntax: Syntax) -> Node:
        return This(syntax.start_byte, syntax.end_byte)

    def on_instance_variable(self, syntax: Syntax) -> Node:
        """`@rows` is the field `rows`, as `attr_reader` shows it, unless a method has that name."""
        start, written = syntax.start_byte, self.text(syntax)
        name = written.lstrip("@")
        return Field(start, syntax.end_byte, This(start, start), written if name in self.defined else name)

    on_class_variable = on_instance_variable

    def on_element_reference(self, syntax: Syntax) -> Node:
        start, end, owner = syntax.start_byte, syntax.end_byte, self.field(syntax, "object")
        keys = self.named(syntax)[1:]
        if len(keys) == 1 and keys[0].type == "range":
            upper = keys[0].child_by_field_name("end")
            last = self.lower(upper) if upper and self.text(upper) != "-1" else None
            return Slice(start, end, owner, self.optional(keys[0], "begin"), last)
        lowered = self.each(keys)
        if isinstance(owner, Name) and owner.id == "Set":
            return Collection(start, end, Kind.SET, lowered)
        if len(lowered) == 2:
            rest = Slice(start, lowered[0].end, owner, lowered[0], None)
            return Call(start, end, Field(start, rest.end, rest, "take"), lowered[1:])
        return Index(start, end, owner, lowered[0] if len(lowered) == 1 else Unknown(owner.end, end, lowered))

    def on_range(self, syntax: Syntax) -> Node:
        return self.range(syntax, self.each(syntax.named_children))

    def range(self, syntax: Syntax, bounds: Sequence[Node]) -> Call:
        return Call(syntax.start_byte, syntax.end_byte, Name(syntax.start_byte, syntax.start_byte, "Range"), bounds)

    def on_binary(self, syntax: Syntax) -> Node:
        start, end, op = syntax.start_byte, syntax.end_byte, self.field_text(syntax, "operator")
        left, right = self.field(syntax, "left"), self.field(syntax, "right")
        if op == "<<" and not isinstance(left, Constant):
            return Call(start, end, Field(start, left.end, left, op), [right])
        return Binary(start, end, _OPERATORS.get(op, op), left, right)

    def on_unary(self, syntax: Syntax) -> Node:
        op, value = self.field_text(syntax, "operator"), self.field(syntax, "operand")
        return value if op == "+" else unary(syntax.start_byte, syntax.end_byte, "not" if op == "!" else op, value)

    def on_array(self, syntax: Syntax) -> Node:
        kind = Kind.MAP if syntax.type == "hash" else Kind.LIST
        return Collection(syntax.start_byte, syntax.end_byte, kind, self.each(syntax.named_children))

    on_hash = on_string_array = on_symbol_array = on_right_assignment_list = on_array

    def on_pair(self, syntax: Syntax) -> Node:
        key, value = syntax.child_by_field_name("key") or syntax, syntax.child_by_field_name("value")
        if value is None and key.type != "hash_key_symbol":
            return Unknown(syntax.start_byte, syntax.end_byte)
        lowered = self.lower(value) if value else self.on_identifier(key)
        return Pair(syntax.start_byte, syntax.end_byte, self.lower(key), lowered)

    def on_identifier(self, syntax: Syntax) -> Node:
        return self.name(syntax)

    def on_splat_argument(self, syntax: Syntax) -> Node:
        return Spread(syntax.start_byte, syntax.end_byte, self.inner(syntax))

    on_hash_splat_argument = on_splat_argument

    def on_string(self, syntax: Syntax) -> Node:
        start, end, parts = syntax.start_byte, syntax.end_byte, self.named(syntax)
        if any(part.type == "interpolation" for part in parts):
            return Template(start, end, [self.inner(p) if p.type == "interpolation" else self.word(p) for p in parts])
        return Constant(start, end, "".join(map(self.text, parts)))

    on_bare_string = on_bare_symbol = on_delimited_symbol = on_heredoc_beginning = on_string

    def on_heredoc_body(self, syntax: Syntax) -> Node:
        """The grammar puts it after the statement that holds its opening."""
        parts = [self.inner(part) for part in syntax.named_children if part.type == "interpolation"]
        return Unknown(syntax.start_byte, syntax.start_byte, parts)

    def on_chained_string(self, syntax: Syntax) -> Node:
        return Template(syntax.start_byte, syntax.end_byte, self.each(syntax.named_children))

    def on_regex(self, syntax: Syntax) -> Node:
        parts = [self.inner(part) for part in syntax.named_children if part.type == "interpolation"]
        return Unknown(syntax.start_byte, syntax.end_byte, parts)

    def on_simple_symbol(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, self.text(syntax).lstrip(":"))

    on_hash_key_symbol = on_character = on_simple_symbol

    def on_integer(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, number(self.text(syntax)))

    on_float = on_integer

    def on_true(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, None if syntax.type == "nil" else syntax.type == "true")

    on_false = on_nil = on_true
