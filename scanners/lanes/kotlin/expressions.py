"""Kotlin's operators, literals and control flow, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Braces, child, children, function_call, method_call, span
from scanners.lanes.kotlin.types import ANY, declared, type_in
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Cast,
    Collection,
    Constant,
    Exit,
    Field,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pattern,
    Spread,
    Switch,
    Template,
    This,
    Try,
    Unary,
    Unknown,
)

_POSTFIX = ("navigation_expression", "call_expression", "index_expression")
_SHORT_INTERPOLATION = re.compile(rb"(?<!\\)\$([A-Za-z_]\w*)")
_READ_ONLY = re.compile(
    rb"\s*(:\s*(List|Set|Map|Collection|Array|\w+Array)\b|=\s*(empty\w+|(list|set|map|\w*[aA]rray)Of)\b)"
)
_CALLED = ("keys", "values", "nextEntry", "nextTarEntry", "nextZipEntry")  # Properties that are calls in Java.
_POSITIONS = {"first": 0, "second": 1}


class Expressions(Braces):
    skipped = frozenset({"line_comment", "block_comment", "package_header", "file_annotation", "label", "shebang"})
    transparent = frozenset({"parenthesized_expression", "interpolation", "property_delegate", "range_test"})

    on_number_literal = on_float_literal = Braces.numeral
    on_character_literal = Braces.quoted
    on_throw_expression = Braces.on_throw_statement
    on_type_test = on_user_type = Braces.opaque

    def on_identifier(self, syntax: Syntax) -> Node:
        text = self.text(syntax)
        if text in ("true", "false", "null"):
            return self.keyword(syntax)
        if text in ("break", "continue"):
            return Exit(*span(syntax), "break" if text == "break" else "continue")
        return super().on_identifier(syntax)

    def on_labeled_expression(self, syntax: Syntax) -> Node:
        word, label = self.text(syntax).split("@")[:2]
        if word in ("break", "continue"):
            return Exit(*span(syntax), "break" if word == "break" else "continue", label=label)
        return self.inner(syntax)

    def on_annotated_expression(self, syntax: Syntax) -> Node:
        return self.lower(syntax.named_children[-1])

    def on_this_expression(self, syntax: Syntax) -> Node:
        inner = self.meanings.get(self.text(syntax))
        return inner(syntax) if inner else This(*span(syntax), inherited=syntax.type == "super_expression")

    on_super_expression = on_this_expression

    def on_string_literal(self, syntax: Syntax) -> Node:
        quotes = 1 if syntax.type == "string_literal" else 3
        at, end = syntax.start_byte + quotes, syntax.end_byte - quotes
        parts: list[Node] = []
        for each in children(syntax, "interpolation"):
            parts += [*self._text_parts(at, each.start_byte), self.inner(each)]
            at = each.end_byte
        parts += self._text_parts(at, end)
        if all(isinstance(part, Constant) for part in parts):
            return self.quoted(syntax)
        return Template(*span(syntax), parts)

    on_multiline_string_literal = on_string_literal

    def _text_parts(self, start: int, end: int) -> list[Node]:
        """The grammar leaves `$name` inside the text."""
        parts: list[Node] = []
        for match in _SHORT_INTERPOLATION.finditer(self.source, start, end):
            parts.append(Constant(start, match.start(), self.source[start : match.start()].decode(errors="replace")))
            parts.append(Name(*match.span(1), match[1].decode()))
            start = match.end()
        return [*parts, Constant(start, end, self.source[start:end].decode(errors="replace"))]

    def on_collection_literal(self, syntax: Syntax) -> Node:
        return Collection(*span(syntax), Kind.LIST, self.each(syntax.named_children))

    def on_spread_expression(self, syntax: Syntax) -> Node:
        return Spread(*span(syntax), self.inner(syntax))

    def on_callable_reference(self, syntax: Syntax) -> Node:
        return self.name(syntax.children[-1])

    def postfix(self, syntax: Syntax, operand: Syntax, build: Callable[[Node], Node]) -> Node:
        """Applies `.name`, `(…)` or `[…]`. The grammar reads `!a.b` as `(!a).b`, and `a + b<T>()` as `(a + b)<T>()`."""
        node = self.lower(operand)
        if not (isinstance(node, Unary | Binary) and _starts_with_operator(operand)):
            return build(node)
        return self._applied(node, syntax.end_byte, build)

    def _applied(self, node: Node, end: int, build: Callable[[Node], Node]) -> Node:
        """Applies a postfix to the last operand of the operators that are written around it."""
        if self.source[node.end : node.end + 1] == b")":
            return build(node)
        if isinstance(node, Unary) and node.start < node.value.start:
            return Unary(node.start, end, node.op, self._applied(node.value, end, build))
        if isinstance(node, Binary) and node.right.start < node.right.end:
            return Binary(node.start, end, node.op, node.left, self._applied(node.right, end, build))
        return build(node)

    def on_navigation_expression(self, syntax: Syntax) -> Node:
        name = self.text(syntax.children[-1])
        return self.postfix(syntax, self.named(syntax)[0], lambda owner: self.property(owner, name, syntax.end_byte))

    def property(self, owner: Node, name: str, end: int) -> Node:
        start = owner.start
        if name == "lastIndex":
            return Binary(start, end, "-", Field(start, end, owner, "size"), Constant(end, end, 1))
        if name in _POSITIONS:
            return Index(start, end, owner, Constant(end, end, _POSITIONS[name]))
        if name == "indices":
            return function_call(start, end, "..", Field(start, end, owner, "size"))
        return method_call(start, end, owner, name) if name in _CALLED else Field(start, end, owner, name)

    def on_index_expression(self, syntax: Syntax) -> Node:
        operand, *given = self.named(syntax)
        keys = self.each(given)
        key = keys[0] if len(keys) == 1 else Collection(operand.end_byte, syntax.end_byte, Kind.TUPLE, keys)
        return self.postfix(syntax, operand, lambda owner: Index(owner.start, syntax.end_byte, owner, key))

    def on_unary_expression(self, syntax: Syntax) -> Node:
        op, operand = self.field_text(syntax, "operator"), syntax.child_by_field_name("argument")
        if operand is None or op == "!!":
            return self.field(syntax, "argument")
        if operand.start_byte > syntax.start_byte:
            return self.unary(syntax, op, self.lower(operand))
        return self.postfix(syntax, operand, lambda value: self.unary(syntax, op, value))

    def on_in_expression(self, syntax: Syntax) -> Node:
        start, end = span(syntax)
        left, right = self.field(syntax, "left"), syntax.child_by_field_name("right")
        if right is None or right.type not in ("range_expression", "infix_expression"):
            return Binary(start, end, "not in" if child(syntax, "!in") else "in", left, self.field(syntax, "right"))
        lower, upper = self.inner(right), self.lower(right.named_children[-1])
        most = Binary(start, end, "<=", self.field(syntax, "left"), upper)
        inside = Binary(start, end, "and", Binary(start, end, ">=", left, lower), most)
        return Unary(start, end, "not", inside) if child(syntax, "!in") else inside

    def on_is_expression(self, syntax: Syntax) -> Node:
        kind = syntax.child_by_field_name("right") or syntax
        test = Binary(*span(syntax), "is-a", self.field(syntax, "left"), self.name(kind))
        return Unary(*span(syntax), "not", test) if child(syntax, "!is") else test

    def on_as_expression(self, syntax: Syntax) -> Node:
        kind = declared(self, syntax.child_by_field_name("right"))
        return Cast(*span(syntax), self.field(syntax, "left"), kind or ANY)

    def on_range_expression(self, syntax: Syntax) -> Node:
        return function_call(*span(syntax), "..", *self.each(syntax.named_children))

    def on_infix_expression(self, syntax: Syntax) -> Node:
        parts = self.named(syntax)
        if len(parts) != 3:
            return Unknown(*span(syntax), self.each(parts))
        left, name, right = self.lower(parts[0]), self.text(parts[1]), self.lower(parts[2])
        if name == "to":
            return Collection(*span(syntax), Kind.TUPLE, [left, right])
        if name in ("until", "downTo"):
            return function_call(*span(syntax), "..", left, right)
        return method_call(*span(syntax), left, name, right)

    def on_assignment(self, syntax: Syntax) -> Node:
        assign = self.assignment(syntax)
        if assign.op in ("+", "-") and assign.value and self._is_read_only(assign.target):
            assign.value = Binary(*span(syntax), assign.op, self.field(syntax, "left"), assign.value)
            assign.op = ""
        return assign

    def _is_read_only(self, target: Node) -> bool:
        """`+=` changes a mutable collection in place, but copies a read-only one held in a `var`."""
        name = target.id if isinstance(target, Name) else target.name if isinstance(target, Field) else ""
        at = max(self.source.rfind(f"{word} {name}".encode(), 0, target.start) for word in ("val", "var"))
        if not name or at < 0 or not self.source.startswith(b"var", at):
            return False
        return _READ_ONLY.match(self.source, at + len(f"var {name}".encode())) is not None

    def target(self, syntax: Syntax) -> Node:
        if syntax.type == "multi_variable_declaration":
            return Pattern(*span(syntax), list(enumerate(map(self.target, self.named(syntax)))))
        return self.name(child(syntax, "identifier") or syntax)

    def after(self, syntax: Syntax, token: str) -> Syntax | None:
        """The construct's part that follows a token of its own, such as the `=` or the `)`."""
        mark = child(syntax, token)
        return next((each for each in self.named(syntax) if mark and each.start_byte >= mark.end_byte), None)

    def on_if_expression(self, syntax: Syntax) -> Node:
        then, otherwise = self.after(syntax, ")"), self.after(syntax, "else")
        test, body = self.field(syntax, "condition"), self.body(None if then == otherwise else then, syntax)
        return If(*span(syntax), test, body, self.otherwise(otherwise) if otherwise else None)

    def on_when_expression(self, syntax: Syntax) -> Node:
        head, entries = child(syntax, "when_subject"), children(syntax, "when_entry")
        if head is None:
            return self._chain(syntax, entries)
        subject, name = self.lower(self.named(head)[-1]), child(head, "variable_declaration")
        if any(child(each, "range_test") for each in entries):  # `in` is a test of its own, not a case's value.
            own = self.text(child(name, "identifier")) or f"<when {head.start_byte}>"
            held = Assign(*span(head), Name(*span(name or head), own), subject, declares=True)
            return Block(*span(syntax), [held, self._chain(syntax, entries, own)])
        if name is not None:
            subject = Assign(*span(head), self.target(name), subject, declares=True)
        # Without an `else`, the compiler demands every case of an enum or a sealed class.
        cases = [self.text(each.child_by_field_name("condition")) for each in entries]
        exhaustive = "" in cases or all(case.startswith("is ") for case in cases)
        return Switch(*span(syntax), subject, [self.block(each) for each in entries], exhaustive)

    def _chain(self, syntax: Syntax, entries: Sequence[Syntax], subject: str = "") -> Node:
        """A `when` with no subject is a chain of `if`s."""
        rest: Node | None = None
        for entry in reversed(entries):
            body, test = self.body(self.after(entry, "->"), entry), self.optional(entry, "condition")
            if test and subject:
                case = child(entry, "range_test")
                op = "==" if case is None else "not in" if child(case, "!in") else "in"
                test = Binary(entry.start_byte, test.end, op, Name(entry.start_byte, entry.start_byte, subject), test)
            rest = If(entry.start_byte, syntax.end_byte, test, body, rest) if test else body
        return rest or Unknown(*span(syntax))

    def on_try_expression(self, syntax: Syntax) -> Node:
        handlers = []
        for each in children(syntax, "catch_block"):
            caught = Assign(each.start_byte, each.start_byte, self.target(each), None, "", True, type_in(self, each))
            handlers.append(Block(*span(each), [caught, self.body(child(each, "block"), each)]))
        final = child(child(syntax, "finally_block"), "block")
        body = self.body(child(syntax, "block"), syntax)
        return Try(*span(syntax), body, handlers, self.lower(final) if final else None)

    def on_for_statement(self, syntax: Syntax) -> Node:
        bound, source = child(syntax, "variable_declaration", "multi_variable_declaration"), self.after(syntax, "in")
        if bound is None or source is None:
            return Unknown(*span(syntax), self.each(syntax.named_children))
        body = self.body(self.after(syntax, ")"), syntax)
        return self._with_label(syntax, Loop(*span(syntax), body, self.lower(source), self.target(bound)))

    def on_while_statement(self, syntax: Syntax) -> Node:
        condition = syntax.child_by_field_name("condition")
        body = next((each for each in self.named(syntax) if each != condition), None)
        return self._with_label(syntax, self.conditional_loop(syntax, condition, body))

    on_do_while_statement = on_while_statement

    def _with_label(self, syntax: Syntax, loop: Loop) -> Node:
        return self.labelled(loop, self.text(child(syntax, "label")).removesuffix("@"))


def _starts_with_operator(syntax: Syntax) -> bool:
    while syntax.type in _POSTFIX or (syntax.type == "unary_expression" and syntax.children[0].is_named):
        syntax = syntax.children[0]
    return syntax.type in ("unary_expression", "binary_expression")
