"""Java's expressions, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Braces, child, clamped, function_call, method_call, returned, span
from scanners.lanes.java import library
from scanners.lanes.java.repositories import paged
from scanners.lanes.java.types import ANY, arguments, array_of, declared
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Collection,
    Constant,
    Details,
    Field,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    This,
    Unknown,
)

_STATIC_OWNER = re.compile(r"(Utils?|Helpers?|Mapper|Converter|Factory|Objects|Math|Files|Paths|Collections|Arrays)$")
_STATIC_NAME = re.compile(r"(of|from|valueOf|parse|create|convert)([A-Z]|$)")
_PAGING = "after startPage"
_COMPILING = ("matches", "replaceAll", "replaceFirst")  # Each compiles its first argument anew.
_POSITION = re.compile(r"\d+|.* - 1")
_STREAM_NAME = re.compile(r"(?i)stream|flux")


class Expressions(Braces):
    skipped = frozenset({"line_comment", "block_comment", "package_declaration", "module_declaration"})
    transparent = frozenset({"parenthesized_expression", "expression_statement", "pattern", "guard"})

    on_decimal_integer_literal = on_hex_integer_literal = on_decimal_floating_point_literal = Braces.numeral
    on_true = on_false = on_null_literal = Braces.keyword
    on_string_literal = on_character_literal = Braces.quoted
    on_ternary_expression = Braces.choice
    on_assignment_expression = Braces.assignment

    def on_this(self, syntax: Syntax) -> Node:
        return This(*span(syntax), inherited=syntax.type == "super")

    on_super = on_this

    def on_type_identifier(self, syntax: Syntax) -> Node:
        return self.name(syntax)

    def on_generic_type(self, syntax: Syntax) -> Node:
        return self.inner(syntax)

    def on_scoped_type_identifier(self, syntax: Syntax) -> Node:
        owner, name = self.inner(syntax), self.text(syntax.named_children[-1])
        is_package = self.text(syntax.named_child(0)).islower()
        return Name(*span(syntax), name) if is_package else Field(*span(syntax), owner, name)

    on_scoped_identifier = on_scoped_type_identifier

    def on_class_literal(self, syntax: Syntax) -> Node:
        return Field(*span(syntax), self.inner(syntax), "class")

    def on_field_access(self, syntax: Syntax) -> Node:
        name, text = self.field_text(syntax, "field"), self.source[syntax.start_byte : syntax.start_byte + 5]
        if name == "this":
            return This(*span(syntax))
        if text == b"java." and name[:1].isupper() and self.field_text(syntax, "object").islower():
            return Name(*span(syntax), name)
        return Field(*span(syntax), self.field(syntax, "object"), name)

    def on_array_access(self, syntax: Syntax) -> Node:
        return Index(*span(syntax), self.field(syntax, "array"), self.field(syntax, "index"))

    def on_unary_expression(self, syntax: Syntax) -> Node:
        return self.unary(syntax, self.field_text(syntax, "operator"), self.field(syntax, "operand"))

    def on_update_expression(self, syntax: Syntax) -> Node:
        return self.unary(syntax, "++" if child(syntax, "++") else "--", self.inner(syntax))

    def on_cast_expression(self, syntax: Syntax) -> Node:
        kind = declared(self, syntax.child_by_field_name("type"))
        return Cast(*span(syntax), self.field(syntax, "value"), kind or ANY)

    def on_instanceof_expression(self, syntax: Syntax) -> Node:
        if name := syntax.child_by_field_name("name"):
            kind = declared(self, syntax.child_by_field_name("right"))
            self.hoisted.append(Assign(*span(syntax), self.name(name), self.field(syntax, "left"), "", True, kind))
        return Binary(*span(syntax), "is-a", self.field(syntax, "left"), self.field(syntax, "right"))

    def on_array_initializer(self, syntax: Syntax) -> Node:
        return Collection(*span(syntax), Kind.LIST, self.each(syntax.named_children))

    on_element_value_array_initializer = on_array_initializer

    def on_array_creation_expression(self, syntax: Syntax) -> Node:
        size = child(syntax, "dimensions_expr")
        made = function_call(*span(syntax), "new[]", self.inner(size)) if size else self.field(syntax, "value")
        return Cast(*span(syntax), made, array_of(declared(self, syntax.child_by_field_name("type"))))

    def on_annotation(self, syntax: Syntax) -> Node:
        """Always a call, so that one pattern matches `@GetMapping` with or without arguments."""
        listed = syntax.child_by_field_name("arguments")
        args, named = [], []
        for each in self.named(listed) if listed else ():
            key = each.child_by_field_name("key") if each.type == "element_value_pair" else None
            if key is not None and self.text(key) != "value":
                named.append(Pair(*span(each), self.word(key), self.field(each, "value")))
            else:
                args.append(self.field(each, "value") if key else self.lower(each))
        return Call(*span(syntax), self.field(syntax, "name"), args, named)

    on_marker_annotation = on_annotation

    def annotations(self, syntax: Syntax) -> list[Node]:
        modifiers = child(syntax, "modifiers")
        return self.each(x for x in modifiers.named_children if x.type.endswith("annotation")) if modifiers else []

    def parameters(self, listed: Syntax | None) -> list[Parameter]:
        given = [] if listed is None else [listed] if listed.type == "identifier" else self.named(listed)
        return [self._parameter(each) for each in given if each.type != "receiver_parameter"]

    def _parameter(self, syntax: Syntax) -> Parameter:
        name = (child(syntax, "variable_declarator") or syntax).child_by_field_name("name") or syntax
        kind = declared(self, syntax.child_by_field_name("type"))
        parameter = Parameter(*span(syntax), self.name(name), kind, decorators=self.annotations(syntax))
        if syntax.type == "spread_parameter":
            element = next((each for each in self.named(syntax) if each.type != "modifiers"), None)
            parameter.type, parameter.gathers = array_of(declared(self, element)), "positional"
        return parameter

    def on_lambda_expression(self, syntax: Syntax, takes_entry: bool = False) -> Node:
        def details() -> Details:
            parameters, body = self.parameters(syntax.child_by_field_name("parameters")), self.field(syntax, "body")
            if takes_entry and len(parameters) == 2:
                start, end = parameters[0].start, parameters[1].end
                entry = Pattern(start, end, list(enumerate(each.target for each in parameters)))
                parameters = [Parameter(start, end, entry)]
            return parameters, None, body if isinstance(body, Block) else returned(body)

        return self.function(syntax, "", details, is_lambda=True)

    def on_method_reference(self, syntax: Syntax) -> Node:
        owner, name = self.inner(syntax), self.text(syntax.children[-1])
        return owner if name == "new" else Field(*span(syntax), owner, name)

    def _reference_as_callback(self, syntax: Syntax) -> Node:
        """`Order::total` calls a method of the element; `ids::contains` and `Totals::of` are given the element."""
        reference, owner = self.on_method_reference(syntax), self.text(syntax.named_child(0)).rpartition(".")[2]
        start, end = span(syntax)
        if syntax.children[-1].type == "new" or not isinstance(reference, Field):
            return self.callback(reference, lambda item: Call(start, end, reference, [item], form="new"))
        name = reference.name
        is_type = owner[:1].isupper() and not owner.isupper()
        if is_type and not (_STATIC_OWNER.search(owner) or _STATIC_NAME.match(name) or self._is_static(name)):
            return self.callback(reference, lambda item: method_call(start, end, item, name))
        return self.callback(reference, lambda item: Call(start, end, reference, [item]))

    def _concatenation(self, syntax: Syntax) -> Node:
        start, end = span(syntax)
        parameters = [Parameter(start, start, Name(start, start, name)) for name in ("<sum>", "<item>")]
        joined = method_call(start, end, Name(start, start, "<sum>"), "concat", Name(start, start, "<item>"))
        return self.function(syntax, "", lambda: (parameters, None, returned(joined)), is_lambda=True)

    def _is_static(self, name: str) -> bool:
        return re.search(rb"static [^\n=(;]* " + re.escape(name.encode()) + rb"\(", self.source) is not None

    def on_method_invocation(self, syntax: Syntax) -> Node:
        name, owner = self.field_text(syntax, "name"), self.optional(syntax, "object")
        word, given = syntax.child_by_field_name("name") or syntax, self.given(syntax)
        if owner is None:
            return self.call(syntax, self.name(word), self.each(given))
        if name == "collect" and len(given) == 1 and given[0].type == "method_invocation":
            return self._collected(syntax, owner, given[0])
        if isinstance(owner, Name) and (kind := library.LITERALS.get(f"{owner.id}.{name}")):
            return self._literal(syntax, kind, f"{owner.id}.{name}", self.each(given))
        if name == "remove" and len(given) == 1 and self._is_position(given[0]):
            name = "removeAt"  # The overload that takes a position.
        callee = Field(syntax.start_byte, word.end_byte, owner, name)
        if name in library.ALSO_OF_OPTIONALS and not self._is_stream(owner, syntax):
            return Call(*span(syntax), callee, self.each(given))
        if name in ("removeAll", "retainAll", "containsAll") and len(given) == 1:
            return self._each_looked_up(syntax, name, owner, self.lower(given[0]))
        if name in _COMPILING and given and given[0].type == "string_literal":
            pattern = function_call(*span(syntax), "Pattern.compile", self.lower(given[0]))
            return Call(*span(syntax), callee, [pattern, *self.each(given[1:])])
        if name == "startPage":
            self.meanings = {**self.meanings, _PAGING: self.name}
        call = self.formatted(self._call_with_callbacks(syntax, callee, given), ("String.format",))
        return paged(clamped(call, "clamp", "Math.min", "Math.max"), self.source, _PAGING in self.meanings)

    def _each_looked_up(self, syntax: Syntax, name: str, owner: Node, other: Node) -> Node:
        """`a.removeAll(b)` asks `b` for each element of `a`; `a.containsAll(b)` asks `a` for each of `b`."""
        start, end = span(syntax)
        walked, asked, step = (other, owner, "allMatch") if name == "containsAll" else (owner, other, "removeIf")
        held = Assign(asked.start, asked.end, Name(asked.start, asked.end, "<asked>"), asked, declares=True)
        is_plain = isinstance(asked, Name | Field)
        table = asked if is_plain else Name(asked.start, asked.end, "<asked>")
        test = self.callback(table, lambda item: method_call(start, end, table, "contains", item))
        loop = self.call(syntax, Field(start, end, walked, step), [test])
        return loop if is_plain else Block(start, end, [held, loop])

    def given(self, syntax: Syntax) -> list[Syntax]:
        listed = syntax.child_by_field_name("arguments")
        return self.named(listed) if listed else []

    def _call_with_callbacks(self, syntax: Syntax, callee: Field, given: Sequence[Syntax]) -> Node:
        def argument(each: Syntax) -> Node:
            if each.type == "lambda_expression":
                return self.on_lambda_expression(each, takes_entry=callee.name == "forEach")
            is_callback = each.type == "method_reference" and f".{callee.name}" in library.ITERATIONS
            if callee.name == "reduce" and self.text(each) == "String::concat":
                return self._concatenation(each)
            return self._reference_as_callback(each) if is_callback else self.lower(each)

        args = [argument(each) for each in given]
        if callee.name == "toMap" and len(args) > 1:  # The keys are no work; the values may be.
            return Block(*span(syntax), [args[0], *args[2:], self.call(syntax, callee, args[1:2])])
        types = arguments(self, syntax.child_by_field_name("type_arguments"))
        return self.call(syntax, callee, args, type_args=types)

    def _collected(self, syntax: Syntax, stream: Node, collector: Syntax) -> Node:
        """`collect(toSet())` as the method `toSet()` of the stream."""
        name, given = self.field_text(collector, "name"), self.given(collector)
        if name == "toCollection" and given and given[0].type == "method_reference":
            return Call(*span(syntax), self.lower(given[0]), [stream], form="new")
        if name == "groupingBy" and len(given) > 1:
            grouped = self._call_with_callbacks(syntax, Field(*span(syntax), stream, name), given[:1])
            return Block(*span(syntax), [*self.each(given[1:]), grouped])
        name = name.replace("Unmodifiable", "").replace("Immutable", "").replace("Concurrent", "")
        return self._call_with_callbacks(syntax, Field(*span(syntax), stream, name), given)

    def _literal(self, syntax: Syntax, kind: Kind, name: str, items: Sequence[Node]) -> Node:
        if name in ("Arrays.asList", "Stream.of") and len(items) == 1 and not isinstance(items[0], Constant):
            return function_call(*span(syntax), name, *items)  # One argument may be a whole array.
        if kind is Kind.MAP:
            items = [Pair(k.start, v.end, k, v) for k, v in zip(items[::2], items[1::2], strict=False)]
        return Collection(*span(syntax), kind, items)

    def _is_position(self, value: Syntax) -> bool:
        text = self.text(value)
        return bool(_POSITION.fullmatch(text)) or (text.isidentifier() and self.declared_type(text, value) == "int")

    def _is_stream(self, node: Node, syntax: Syntax) -> bool:
        """`Optional` and `Mono` have `map` and `filter` too, and run them once."""
        if isinstance(node, Loop):
            return node.iteration is not None and node.iteration.returns is Kind.STREAM
        if isinstance(node, Call) and node.name in library.STREAM_STEPS and node.receiver:
            return self._is_stream(node.receiver, syntax)
        if isinstance(node, Call):
            root = node.receiver.id if isinstance(node.receiver, Name) else ""
            return node.name == "lines" or bool(_STREAM_NAME.search(node.name + root))
        declaration = self.declaration(node.id, syntax) if isinstance(node, Name) else None
        if declaration is None:
            return isinstance(node, Collection)
        kind, first = self.field_text(declaration, "type"), declaration.child_by_field_name("declarator")
        shown = self.field_text(first, "value") if first and kind == "var" else kind.partition("<")[0]
        return bool(_STREAM_NAME.search(shown))

    def on_explicit_constructor_invocation(self, syntax: Syntax) -> Node:
        return Unknown(*span(syntax), self.each(self.given(syntax)))
