"""Go's expressions, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Braces, clamped, function_call, span
from scanners.lanes.go.frameworks.common import REQUEST_BODY
from scanners.lanes.go.library import KINDS
from scanners.lanes.go.types import declared, zero_value
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Collection,
    Constant,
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
    r"(?i:decode|unmarshal)\w*|(Should|Must)?Bind\w*|\w+Parser"
    r"|Find|First|Last|Take|Scan\w*|StructScan|Pluck|Select(Context)?|Get(Context)?|All|QueryRows|List"
)
_READS_BODY = re.compile(r"(?i)read|decode|parse|bind|unmarshal")
_SET_ADDS = ("expression_statement", "if_statement", "unary_expression")
_FILLS_ANY_NAME = re.compile(r"Decode|Unmarshal|(Should|Must)?Bind(JSON)?|BodyParser")


class Expressions(Braces):
    skipped = frozenset({"comment", "empty_statement", "package_clause", "fallthrough_statement"})
    transparent = frozenset({"parenthesized_expression", "literal_element", "expression_statement", "go_statement"})

    on_int_literal = on_float_literal = Braces.numeral
    on_true = on_false = on_nil = Braces.keyword
    on_interpreted_string_literal = on_raw_string_literal = on_rune_literal = Braces.quoted

    def on_defer_statement(self, syntax: Syntax) -> Node:
        """What runs only after a panic is not among the function's usual calls."""
        call = self.inner(syntax)
        recovers = isinstance(call, Call) and self.source.find(b"recover()", *span(syntax)) >= 0
        return Unknown(*span(syntax), [*filter(None, call.children())]) if recovers else call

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
        if isinstance(callee, Name) and name == "append" and args:
            return self._appended(syntax, args)
        if name in ("MatchString", "Match") and len(args) == 2 and self.text(syntax).startswith("regexp."):
            return Call(*span(syntax), callee, [function_call(*span(syntax), "regexp.Compile", args[0]), args[1]])
        if name == "copy" and len(given) == 2 and self.text(given[1]) == f"{self.text(given[0])}[1:]":
            return function_call(*span(syntax), "slices.Delete", args[0], Constant(args[0].end, args[0].end, 0))
        if isinstance(callee, Field) and name == "Add" and syntax.parent and syntax.parent.type not in _SET_ADDS:
            callee.name = "AddDate"  # A sum, such as a time's; not an addition to a set.
        call = self.formatted(self.call(syntax, callee, args), ("fmt.Sprintf",))
        is_fatal = name.startswith(("panic", "Exit", "Fatal", "Panic"))
        if is_fatal and _FATAL.fullmatch(self.field_text(syntax, "function")):
            return Exit(*span(syntax), "throw", call)
        return clamped(call, "Clamp", "min", "max")

    def _made(self, syntax: Syntax, given: Sequence[Syntax]) -> Node:
        kind, sizes = declared(self, given[0]), self.each(given[1:2])
        if kind and kind.name in ("[]", "[]byte") and sizes and self.text(given[1]) != "0":
            return Cast(*span(syntax), function_call(*span(syntax), "make", *sizes), kind)
        if kind and kind.name == "chan":
            return Cast(*span(syntax), Unknown(*span(syntax), sizes), kind)
        return zero_value(kind, *span(syntax)) or Collection(*span(syntax), Kind.MAP, (), kind)

    def _filled(self, name: str, given: Sequence[Syntax]) -> list[Syntax]:
        if not (_FILLS.fullmatch(name) or _READS_BODY.match(name)):
            return []
        pointers = [each for each in given if self.source[each.start_byte] == ord("&")]
        pointers = [each for each in pointers if self.source[each.end_byte - 1] != ord("}")]
        if not pointers and given[-1].type == "identifier" and _FILLS_ANY_NAME.fullmatch(name):
            return [given[-1]] if len(given) == (2 if name == "Unmarshal" else 1) else []
        return pointers

    def _fill(self, syntax: Syntax, callee: Node, filled: Sequence[Syntax], given: Sequence[Syntax]) -> Node:
        """`Decode(&order)` assigns to `order`; what it returns is only an error."""
        sources = [each for each in given if each not in filled]
        call = Call(*span(syntax), callee, self.each(sources))
        if _READS_BODY.match(call.name) and any(map(self._is_request, sources)):
            call = function_call(*span(syntax), REQUEST_BODY, call)  # The project's own `readJSON(r, &order)`.
        first, *others = self.each(filled)
        rest = [Assign(each.start, each.end, each, Unknown(each.start, each.end)) for each in others]
        return Unknown(*span(syntax), [Assign(*span(syntax), first, call), *rest])

    def _is_request(self, value: Syntax) -> bool:
        """The request or its body, as a parameter or as a field of a framework's context."""
        path = self.text(value).removesuffix(".Body")
        return path.endswith(".Request") or self.declared_type(path, value) == "*http.Request"

    def _appended(self, syntax: Syntax, args: Sequence[Node]) -> Node:
        """An `append` whose result is not stored back: a new slice, or a deletion from the middle of one."""
        first, *rest = args
        if isinstance(first, Collection):
            return Collection(*span(syntax), Kind.LIST, [*first.items, *rest], first.type)
        if isinstance(first, Cast) and self.source[first.value.start : first.value.end] == b"nil":
            return Collection(*span(syntax), Kind.LIST, rest, first.type)
        tail = rest[0].value if rest and isinstance(rest[0], Spread) else None
        if isinstance(first, Slice) and isinstance(tail, Slice) and first.upper and not (first.lower or tail.upper):
            return function_call(*span(syntax), "slices.Delete", first.owner, first.upper)
        return Collection(*span(syntax), Kind.LIST, [Spread(first.start, first.end, first), *rest])

    def changed_in_place(self, syntax: Syntax, target: Syntax, value: Syntax) -> list[Node]:
        """`xs = append(xs, x)` and `xs = slices.Insert(xs, …)` as the changes to `xs` that they are."""
        listed = value.child_by_field_name("arguments") if value.type == "call_expression" else None
        name, given, own = self.field_text(value, "function"), self.named(listed) if listed else [], self.text(target)
        if name not in ("append", "slices.Insert", "slices.Delete") or not given:
            return []
        first, start, end = self.text(given[0]), *span(syntax)
        if first == own:
            change = function_call(start, end, name, *self.each(given))
            return [Assign(start, end, self.lower(target), change) if target.type == "index_expression" else change]
        if not (name == "append" and first.startswith(f"{own}[") and given[0].type == "slice_expression"):
            return []
        if given[-1].type == "variadic_argument" and self.text(given[-1]).startswith(f"{own}["):
            return [self.lower(value)]
        added = function_call(start, end, name, self.lower(target), *self.each(given[1:]))
        return [Assign(start, given[0].end_byte, self.lower(target), self.lower(given[0])), added]
