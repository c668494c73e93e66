"""PHP's values and operators, lowered to the shared tree. A variable's name keeps its `$`."""

from __future__ import annotations

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering, number
from scanners.lanes.normal import unary
from scanners.lanes.php.library import APPEND
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Emit,
    Field,
    Function,
    If,
    Index,
    Name,
    Node,
    Pair,
    Pattern,
    Spread,
    Step,
    Template,
    This,
    Unknown,
)

_OPERATORS = {"&&": "and", "||": "or", "===": "==", "!==": "!=", "<>": "!=", "instanceof": "is-a"}
_TEXT_PARTS = ("string_content", "escape_sequence", "nowdoc_string")


class Expressions(Lowering):
    skipped = frozenset({"comment", "php_tag", "text", "text_interpolation", "empty_statement", "global_declaration"})
    transparent = frozenset(
        {
            "parenthesized_expression",
            "expression_statement",
            "by_ref",
            "error_suppression_expression",
            "clone_expression",
        }
    )

    def on_variable_name(self, syntax: Syntax) -> Node:
        name = self.name(syntax)
        return This(name.start, name.end) if name.id == "$this" else name

    def on_name(self, syntax: Syntax) -> Node:
        name = self.name(syntax)
        if name.id not in ("self", "static", "parent"):
            return name
        return This(name.start, name.end, inherited=name.id == "parent", of_class=name.id != "parent")

    on_relative_scope = on_name

    def on_qualified_name(self, syntax: Syntax) -> Node:
        return Name(syntax.start_byte, syntax.end_byte, self.text(syntax).rpartition("\\")[2])

    def member(self, syntax: Syntax, owner: Node, name: Syntax | None) -> Node:
        if name is None or name.type != "name":
            key = self.lower(name) if name else Unknown(owner.end, owner.end)
            return Index(syntax.start_byte, key.end, owner, key)
        return Field(syntax.start_byte, name.end_byte, owner, self.text(name))

    def on_member_access_expression(self, syntax: Syntax) -> Node:
        return self.member(syntax, self.field(syntax, "object"), syntax.child_by_field_name("name"))

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_class_constant_access_expression(self, syntax: Syntax) -> Node:
        owner, name = self.inner(syntax), self.text(syntax.named_children[-1]).lstrip("$")
        return owner if name == "class" else Field(syntax.start_byte, syntax.end_byte, owner, name)

    on_scoped_property_access_expression = on_class_constant_access_expression

    def on_subscript_expression(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        owner, *keys = self.each(syntax.named_children)
        return Index(start, end, owner, keys[0] if keys else Unknown(end, end))

    def target(self, syntax: Syntax) -> Node:
        if syntax.type != "list_literal":
            return self.lower(syntax)
        parts: list[tuple[Step | None, Node]] = []
        position = 0
        for child in syntax.children:
            position += child.type == ","
            if not child.is_named or child.type in self.skipped:
                continue
            before = child.prev_sibling
            if before and before.type == "=>" and parts and isinstance(key := parts.pop()[1], Constant):
                parts.append((str(key.value), self.target(child)))
            else:
                parts.append((position, self.target(child)))
        return Pattern(syntax.start_byte, syntax.end_byte, parts)

    def on_assignment_expression(self, syntax: Syntax) -> Node:
        start, end, value = syntax.start_byte, syntax.end_byte, self.field(syntax, "right")
        left = syntax.child_by_field_name("left")
        if left and left.type == "subscript_expression" and len(self.named(left)) == 1:
            return Call(start, end, Field(start, left.end_byte, self.inner(left), APPEND), [value])
        if isinstance(value, Function) and left and left.type == "variable_name":
            value.name = self.text(left)
        return Assign(start, end, self.target(left) if left else Unknown(start, start), value)

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, syntax: Syntax) -> Node:
        op, value = self.field_text(syntax, "operator").removesuffix("="), self.field(syntax, "right")
        if op == ".":
            op, value = "+", Template(value.start, value.end, [value])
        return Assign(syntax.start_byte, syntax.end_byte, self.field(syntax, "left"), value, op)

    def on_update_expression(self, syntax: Syntax) -> Node:
        start, end, op = syntax.start_byte, syntax.end_byte, self.field_text(syntax, "operator")[:1]
        return Assign(start, end, self.field(syntax, "argument"), Constant(end, end, 1), op)

    def on_binary_expression(self, syntax: Syntax) -> Node:
        start, end, op = syntax.start_byte, syntax.end_byte, self.field_text(syntax, "operator").lower()
        left, right = self.field(syntax, "left"), self.field(syntax, "right")
        if op == ".":
            return Template(start, end, [*(left.parts if isinstance(left, Template) else [left]), right])
        return Binary(start, end, _OPERATORS.get(op, op), left, right)

    def on_unary_op_expression(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator")
        return unary(syntax.start_byte, syntax.end_byte, "not" if op == "!" else op, self.field(syntax, "argument"))

    def on_cast_expression(self, syntax: Syntax) -> Node:
        start, name = syntax.start_byte, self.field_text(syntax, "type").lower()
        return Call(start, syntax.end_byte, Name(start, start, name), [self.field(syntax, "value")])

    def on_conditional_expression(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        test, then, otherwise = (
            self.field(syntax, "condition"),
            self.optional(syntax, "body"),
            self.field(syntax, "alternative"),
        )
        return If(start, end, test, then, otherwise) if then else Binary(start, end, "or", test, otherwise)

    def on_array_creation_expression(self, syntax: Syntax) -> Node:
        start, end, items = syntax.start_byte, syntax.end_byte, self.each(syntax.named_children)
        return Collection(start, end, Kind.MAP if any(type(item) is Pair for item in items) else Kind.LIST, items)

    def on_array_element_initializer(self, syntax: Syntax) -> Node:
        parts = self.each(syntax.named_children)
        return Pair(syntax.start_byte, syntax.end_byte, *parts) if len(parts) == 2 else self.several(syntax, parts)

    def on_variadic_unpacking(self, syntax: Syntax) -> Node:
        return Spread(syntax.start_byte, syntax.end_byte, self.inner(syntax))

    def on_yield_expression(self, syntax: Syntax) -> Node:
        value = self.inner(syntax)
        if self.text(syntax)[5:].lstrip().startswith("from"):
            value = Spread(value.start, value.end, value)
        return Emit(syntax.start_byte, syntax.end_byte, value, is_yield=True)

    def on_string(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        parts = self.named(syntax.child_by_field_name("value") or syntax)
        if all(part.type in _TEXT_PARTS for part in parts):
            return Constant(start, end, "".join(map(self.text, parts)))
        return Template(
            start, end, [self.word(part) if part.type in _TEXT_PARTS else self.lower(part) for part in parts]
        )

    on_encapsed_string = on_heredoc = on_nowdoc = on_string

    def on_integer(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, number(self.text(syntax)))

    on_float = on_integer

    def on_boolean(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, self.text(syntax).lower() == "true")

    def on_null(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, None)
