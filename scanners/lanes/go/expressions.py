"""Go's expressions, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Braces, function_call, span
from scanners.lanes.go.library import KINDS
from scanners.lanes.go.types import declared, zero_value
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Collection,
    Exit,
    Field,
    Index,
    Name,
    Node,
    Pair,
    Slice,
    Spread,
    TypeRef,
    Unknown,
)

_FATAL = re.compile(r"panic|os\.Exit|(\w+\.)?\w*[lL]og\w*\.(Fatal|Panic)\w*")
# Calls that deliver their result through a pointer argument.
_FILLS = re.compile(
    r"(?i:decode|unmarshal)\w*|(Should|Must)?Bind\w*|\w+Parser|(?i:read|parse)(JSON|Json|Body|Entity)|Parse"
    r"|Find|First|Last|Take|Scan\w*|StructScan|Pluck|Select(Context)?|Get(Context)?|All|QueryRows|List"
)
_FILLS_ANY_NAME = re.compile(r"Decode|Unmarshal|(Should|Must)?Bind(JSON)?|BodyParser")


class Expressions(Braces):
    skipped = frozenset({"comment", "empty_statement", "package_clause", "fallthrough_statement"})
    transparent = frozenset(
        {"parenthesized_expression", "literal_element", "expression_statement", "go_statement", "defer_statement"}
    )

    on_int_literal = on_float_literal = Braces.numeral
    on_true = on_false = on_nil = Braces.keyword
    on_interpreted_string_literal = on_raw_string_literal = on_rune_literal = Braces.quoted

    def on_selector_expression(self, syntax: Syntax) -> Node:
        return Field(*span(syntax), self.field(syntax, "operand"), self.field_text(syntax, "field"))

    def on_index_expression(self, syntax: Syntax) -> Node:
        return Index(*span(syntax), self.field(syntax, "operand"), self.field(syntax, "index"))

    def on_slice_expression(self, syntax: Syntax) -> Node:
        owner = self.field(syntax, "operand")
        return Slice(*span(syntax), owner, self.optional(syntax, "start"), self.optional(syntax, "end"))

    def on_unary_expression(self, syntax: Syntax) -> Node:
        op, value = self.field_text(syntax, "operator"), self.field(syntax, "operand")
        if op == "<-":
            return function_call(*span(syntax), "<-", value)
        return value if op in "&*" else self.unary(syntax, op, value)

    def on_variadic_argument(self, syntax: Syntax) -> Node:
        return Spread(*span(syntax), self.inner(syntax))

    def on_type_assertion_expression(self, syntax: Syntax) -> Node:
        value, kind = self.field(syntax, "operand"), declared(self, syntax.child_by_field_name("type"))
        return Cast(*span(syntax), value, kind) if kind else value

    def on_type_conversion_expression(self, syntax: Syntax) -> Node:
        target = syntax.child_by_field_name("type")
        kind = declared(self, target)
        if target is None or target.type != "generic_type" or kind is None:
            return self.on_type_assertion_expression(syntax)
        # The grammar reads `decode[T](x)` as a conversion.
        package, _, name = kind.name.rpartition(".")
        callee = Field(*span(target), Name(*span(target), package), name) if package else Name(*span(target), name)
        return self.call(syntax, callee, [self.field(syntax, "operand")], type_args=kind.args)

    def on_composite_literal(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        return self._literal(
            syntax, self.named(body) if body else [], declared(self, syntax.child_by_field_name("type"))
        )

    def _literal(self, syntax: Syntax, parts: Sequence[Syntax], kind: TypeRef | None) -> Node:
        container = KINDS.get(kind.name) if kind else None
        element = kind.args[-1] if kind and kind.args and container else None

        def value(part: Syntax | None) -> Node:
            inner = next(iter(self.named(part)), None) if part else None
            if inner is not None and inner.type == "literal_value":
                return self._literal(inner, self.named(inner), element)
            return self.lower(inner) if inner else Unknown(syntax.end_byte, syntax.end_byte)

        def item(part: Syntax) -> Node:
            if part.type != "keyed_element":
                return value(part)
            key = part.child_by_field_name("key") or part
            is_field = container is None and self.text(key).isidentifier()
            return Pair(
                *span(part), self.word(key) if is_field else value(key), value(part.child_by_field_name("value"))
            )

        return Collection(*span(syntax), container or Kind.MAP, [item(part) for part in parts], kind)

    def on_call_expression(self, syntax: Syntax) -> Node:
        listed = syntax.child_by_field_name("arguments")
        given, callee = self.named(listed) if listed else [], self.field(syntax, "function")
        name = callee.id if isinstance(callee, Name) else callee.name if isinstance(callee, Field) else ""
        if given and isinstance(callee, Name) and name in ("make", "new"):
            return self._made(syntax, given)
        if given and (filled := self._filled(name, given)):
            return self._fill(syntax, callee, filled, given)
        args = self.each(given)
        if isinstance(callee, Name) and name == "append" and len(args) == 2 and isinstance(args[1], Spread):
            return self._append_all(syntax, args[0], args[1])
        call = self.call(syntax, callee, args)
        is_fatal = name.startswith(("panic", "Exit", "Fatal", "Panic"))
        if is_fatal and _FATAL.fullmatch(self.field_text(syntax, "function")):
            return Exit(*span(syntax), "throw", call)
        return call

    def _made(self, syntax: Syntax, given: Sequence[Syntax]) -> Node:
        kind, sizes = declared(self, given[0]), self.each(given[1:2])
        if kind and kind.name in ("[]", "[]byte") and sizes and self.text(given[1]) != "0":
            return Cast(*span(syntax), function_call(*span(syntax), "make", *sizes), kind)
        if kind and kind.name == "chan":
            return Cast(*span(syntax), Unknown(*span(syntax), sizes), kind)
        return zero_value(kind, *span(syntax)) or Collection(*span(syntax), Kind.MAP, (), kind)

    def _filled(self, name: str, given: Sequence[Syntax]) -> list[Syntax]:
        if not _FILLS.fullmatch(name):
            return []
        pointers = [each for each in given if self.source[each.start_byte] == ord("&")]
        pointers = [each for each in pointers if self.source[each.end_byte - 1] != ord("}")]
        if not pointers and given[-1].type == "identifier" and _FILLS_ANY_NAME.fullmatch(name):
            return [given[-1]] if len(given) == (2 if name == "Unmarshal" else 1) else []
        return pointers

    def _fill(self, syntax: Syntax, callee: Node, filled: Sequence[Syntax], given: Sequence[Syntax]) -> Node:
        """`Decode(&order)` assigns to `order`; what it returns is only an error."""
        call = Call(*span(syntax), callee, self.each(each for each in given if each not in filled))
        first, *others = self.each(filled)
        rest = [Assign(each.start, each.end, each, Unknown(each.start, each.end)) for each in others]
        return Unknown(*span(syntax), [Assign(*span(syntax), first, call), *rest])

    def _append_all(self, syntax: Syntax, first: Node, rest: Spread) -> Node:
        """`append(first, rest...)` grows `first` in place, unless that is a new slice or the head of `rest`'s."""
        if isinstance(first, Collection):
            return Collection(*span(syntax), Kind.LIST, [*first.items, rest], first.type)
        if isinstance(first, Cast) and self.source[first.value.start : first.value.end] == b"nil":
            return Collection(*span(syntax), Kind.LIST, [rest], first.type)
        tail = rest.value
        if isinstance(first, Slice) and isinstance(tail, Slice) and first.upper and not (first.lower or tail.upper):
            owners = {self.source[each.start : each.end] for each in (first.owner, tail.owner)}
            if len(owners) == 1:
                return function_call(*span(syntax), "slices.Delete", first.owner, first.upper)
        return function_call(*span(syntax), "append...", first, tail)
