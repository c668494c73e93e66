"""Rust's values, operators and patterns, lowered to the shared tree."""

from __future__ import annotations

import re

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering, number
from scanners.lanes.normal import unary
from scanners.lanes.rust.library import WRAPPERS
from scanners.lanes.rust.types import type_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Index,
    Name,
    Node,
    Pair,
    Pattern,
    Slice,
    Step,
    This,
    Unknown,
)

_OPERATORS = {"&&": "and", "||": "or"}
_WRAPPED_PATTERNS = ("ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern")


class Expressions(Lowering):
    skipped = frozenset(
        {"line_comment", "block_comment", "empty_statement", "mutable_specifier", "label", "lifetime"}
        | {"attribute_item", "inner_attribute_item", "macro_definition"}
    )
    transparent = frozenset(
        {"parenthesized_expression", "expression_statement", "try_expression", "else_clause"}
        | {"reference_expression", "type_cast_expression", "unsafe_block", "async_block", "generic_function"}
    )
    own_type = ""  # What `Self` means in the function being lowered.

    def on_identifier(self, syntax: Syntax) -> Node:
        name = self.name(syntax)
        if name.id == "None":
            return Constant(name.start, name.end, None)
        name.id = self.own_type if name.id == "Self" and self.own_type else name.id
        return name

    on_type_identifier = on_primitive_type = on_shorthand_field_identifier = on_crate = on_super = on_identifier

    def on_self(self, syntax: Syntax) -> Node:
        return This(syntax.start_byte, syntax.end_byte)

    def on_scoped_identifier(self, syntax: Syntax) -> Node:
        start, end, name = syntax.start_byte, syntax.end_byte, self.field_text(syntax, "name")
        path = syntax.child_by_field_name("path")
        if path is None or path.type == "self":
            return Name(start, end, name)
        return Field(start, end, self.lower(path), name)

    on_scoped_type_identifier = on_scoped_identifier

    def on_generic_type(self, syntax: Syntax) -> Node:
        return self.field(syntax, "type")

    def on_field_expression(self, syntax: Syntax) -> Node:
        start, end, owner = syntax.start_byte, syntax.end_byte, self.field(syntax, "value")
        name = self.field_text(syntax, "field")
        if name.isdecimal() and not isinstance(owner, This):
            return Index(start, end, owner, Constant(end - len(name), end, number(name)))
        return Field(start, end, owner, name)

    def on_index_expression(self, syntax: Syntax) -> Node:
        start, end, owner, key = syntax.start_byte, syntax.end_byte, self.inner(syntax), self.named(syntax)[-1]
        if key.type != "range_expression":
            return Index(start, end, owner, self.lower(key))
        bounds = {each.start_byte == key.start_byte: self.lower(each) for each in self.named(key)}
        return Slice(start, end, owner, bounds.get(True), bounds.get(False))

    def on_range_expression(self, syntax: Syntax) -> Node:
        start = syntax.start_byte
        return Call(start, syntax.end_byte, Name(start, start, "Range"), self.each(syntax.named_children))

    def on_assignment_expression(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator").removesuffix("=")
        left = syntax.child_by_field_name("left")
        target = self.pattern(left) if left and left.type == "tuple_expression" else self.field(syntax, "left")
        return Assign(syntax.start_byte, syntax.end_byte, target, self.field(syntax, "right"), op)

    on_compound_assignment_expr = on_assignment_expression

    def on_binary_expression(self, syntax: Syntax) -> Node:
        op, left, right = self.field_text(syntax, "operator"), self.field(syntax, "left"), self.field(syntax, "right")
        if op == "+" and self.field_text(syntax, "right").startswith(("&", '"')) and not _is_copy(left):
            # `text + &more` takes over the buffer of `text`.
            return Call(syntax.start_byte, syntax.end_byte, Field(left.start, left.end, left, op), [right])
        return Binary(syntax.start_byte, syntax.end_byte, _OPERATORS.get(op, op), left, right)

    def on_unary_expression(self, syntax: Syntax) -> Node:
        op, value = syntax.children[0].type, self.inner(syntax)
        return value if op == "*" else unary(syntax.start_byte, syntax.end_byte, "not" if op == "!" else op, value)

    def on_array_expression(self, syntax: Syntax) -> Node:
        start, end, items = syntax.start_byte, syntax.end_byte, self.each(syntax.named_children)
        if syntax.child_by_field_name("length") and len(items) == 2:
            count = Call(start, end, Name(start, start, "Range"), items[1:])
            return Call(start, end, Field(start, end, count, "to_vec"), items[:1])
        return Collection(start, end, Kind.LIST if syntax.type == "array_expression" else Kind.TUPLE, items)

    on_tuple_expression = on_unit_expression = on_array_expression

    def on_struct_expression(self, syntax: Syntax) -> Node:
        body, type_ = (
            syntax.child_by_field_name("body"),
            type_of(self, syntax.child_by_field_name("name"), self.own_type),
        )
        return Collection(
            syntax.start_byte, syntax.end_byte, Kind.MAP, self.each(body.named_children if body else ()), type_
        )

    def on_field_initializer(self, syntax: Syntax) -> Node:
        key = self.word(syntax.child_by_field_name("field") or syntax)
        return Pair(syntax.start_byte, syntax.end_byte, key, self.optional(syntax, "value") or self.inner(syntax))

    on_shorthand_field_initializer = on_field_initializer

    def on_base_field_initializer(self, syntax: Syntax) -> Node:
        """`..rest` moves a fixed number of fields, so it is no `Spread`."""
        return Unknown(syntax.start_byte, syntax.end_byte, self.each(syntax.named_children))

    def on_string_literal(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, "".join(map(self.text, syntax.named_children)))

    on_raw_string_literal = on_string_literal

    def on_char_literal(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, self.text(syntax).removeprefix("b")[1:-1])

    def on_integer_literal(self, syntax: Syntax) -> Node:
        return Constant(
            syntax.start_byte,
            syntax.end_byte,
            number(re.sub(r"[ui](\d+|size)$|(?<!x)f(32|64)$", "", self.text(syntax))),
        )

    on_float_literal = on_integer_literal

    def on_boolean_literal(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, self.text(syntax) == "true")

    def pattern(self, syntax: Syntax) -> Node:
        """A target for the names that the pattern binds. A variant's payload is a field named after the variant."""
        start, end, kind, parts = syntax.start_byte, syntax.end_byte, syntax.type, self.named(syntax)
        if kind == "identifier":
            return self.lower(syntax) if not self.text(syntax)[:1].isupper() else Pattern(start, end, [])
        if kind in _WRAPPED_PATTERNS and parts:
            return self.pattern(parts[0])
        if kind in ("tuple_pattern", "slice_pattern", "tuple_expression"):
            return Pattern(
                start,
                end,
                [(None if self.text(p).endswith("..") else at, self.pattern(p)) for at, p in enumerate(parts)],
            )
        if kind not in ("tuple_struct_pattern", "struct_pattern") or not parts:
            return Pattern(start, end, [])
        path, name = self.text(parts[0]), self.text(parts[0]).rpartition("::")[2]
        if name in WRAPPERS and len(parts) == 2 and (path == name or path[:1].islower()):
            return self.pattern(parts[1])
        inner = Pattern(start, end, [self._part(position, part) for position, part in enumerate(parts[1:])])
        return Pattern(start, end, [(name, inner)]) if "::" in path or name == "Err" else inner

    def _part(self, position: int, syntax: Syntax) -> tuple[Step, Node]:
        if syntax.type != "field_pattern" or (name := syntax.child_by_field_name("name")) is None:
            return position, self.pattern(syntax)
        inner = syntax.child_by_field_name("pattern")
        return self.text(name), self.pattern(inner) if inner else self.name(name)


def _is_copy(node: Node) -> bool:
    return isinstance(node, Binary) or (isinstance(node, Call) and node.name in ("clone", "to_owned", "to_string"))
