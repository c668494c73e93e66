"""Python's expressions, lowered to the shared tree."""

from __future__ import annotations

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering, number
from scanners.lanes.normal import unary
from scanners.lanes.tables import Iteration, Kind, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Details,
    Emit,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Slice,
    Spread,
    Template,
    This,
    Unknown,
)

_COMPARISONS = {"is": "==", "is not": "!=", "<>": "!="}
_COMPREHENSIONS = {
    "list_comprehension": Iteration(Walk.MAP, Kind.LIST),
    "set_comprehension": Iteration(Walk.MAP, Kind.SET),
    "dictionary_comprehension": Iteration(Walk.MAP, Kind.MAP),
    "generator_expression": Iteration(Walk.MAP, Kind.STREAM),
}
_LITERALS = {"list": Kind.LIST, "set": Kind.SET, "dictionary": Kind.MAP}
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_KEYED = {"sorted": Iteration(Walk.ORDER, Kind.LIST), "min": Iteration(Walk.BEST), "max": Iteration(Walk.BEST)}


class Expressions(Lowering):
    skipped = frozenset({"comment", "line_continuation", "pass_statement", "global_statement", "nonlocal_statement"})
    transparent = frozenset({"parenthesized_expression"})
    receiver = ""  # The name that the method being lowered gives its own object.

    def parameters(self, syntax: Syntax | None) -> list[Parameter]:
        raise NotImplementedError

    def target(self, syntax: Syntax | None, parent: Syntax) -> Node:
        if syntax is None:
            return Unknown(parent.start_byte, parent.start_byte)
        if syntax.type not in _PATTERNS:
            return self.lower(syntax)
        parts = [
            (None, self.inner(part)) if part.type == "list_splat_pattern" else (position, self.target(part, syntax))
            for position, part in enumerate(self.named(syntax))
        ]
        return Pattern(syntax.start_byte, syntax.end_byte, parts)

    def on_identifier(self, syntax: Syntax) -> Node:
        name = self.name(syntax)
        return This(name.start, name.end) if name.id == self.receiver else name

    def on_attribute(self, syntax: Syntax) -> Node:
        return Field(
            syntax.start_byte, syntax.end_byte, self.field(syntax, "object"), self.field_text(syntax, "attribute")
        )

    def on_subscript(self, syntax: Syntax) -> Node:
        start, end, owner = syntax.start_byte, syntax.end_byte, self.field(syntax, "value")
        keys = syntax.children_by_field_name("subscript")
        if len(keys) != 1:
            return Index(start, end, owner, Collection(owner.end, end, Kind.TUPLE, self.each(keys)))
        if keys[0].type != "slice":
            return Index(start, end, owner, self.lower(keys[0]))
        bounds: list[Node | None] = [None]
        for part in keys[0].children:
            if part.type == ":":
                bounds.append(None)
            elif part.type not in self.skipped:
                bounds[-1] = self.lower(part)
        return Slice(start, end, owner, bounds[0], bounds[1] if len(bounds) > 1 else None)

    def on_call(self, syntax: Syntax) -> Node:
        callee, arguments = self.field(syntax, "function"), syntax.child_by_field_name("arguments")
        if arguments is None or arguments.type == "generator_expression":
            return self.call(syntax, callee, [self.lower(arguments)] if arguments else [])
        lowered = self._items(arguments)
        args = [each for each in lowered if type(each) is not Pair]
        named = [each for each in lowered if type(each) is Pair]
        builtin = callee.id if type(callee) is Name else ""
        if builtin == "super":
            return This(syntax.start_byte, syntax.end_byte, inherited=True)
        if builtin == "isinstance" and len(args) == 2:
            return Binary(syntax.start_byte, syntax.end_byte, "is-a", args[0], args[1])
        key = next((each.value for each in named if each.name == "key"), None)
        if isinstance(key, Function) and builtin in _KEYED and len(args) == 1:
            return Loop(syntax.start_byte, syntax.end_byte, key, args[0], iteration=_KEYED[builtin], method=builtin)
        if isinstance(key, Function) and isinstance(callee, Field) and callee.name == "sort":
            by_key = self.call(syntax, callee, [key])
            return by_key if isinstance(by_key, Loop) else self.call(syntax, callee, args, named)
        return self.call(syntax, callee, args, named)

    def on_keyword_argument(self, syntax: Syntax) -> Node:
        key = self.word(syntax.child_by_field_name("name") or syntax)
        return Pair(syntax.start_byte, syntax.end_byte, key, self.field(syntax, "value"))

    def on_pair(self, syntax: Syntax) -> Node:
        return Pair(syntax.start_byte, syntax.end_byte, self.field(syntax, "key"), self.field(syntax, "value"))

    def on_list_splat(self, syntax: Syntax) -> Node:
        return Spread(syntax.start_byte, syntax.end_byte, self.inner(syntax))

    on_dictionary_splat = on_parenthesized_list_splat = on_list_splat

    def on_list(self, syntax: Syntax) -> Node:
        kind = _LITERALS.get(syntax.type, Kind.TUPLE)
        return Collection(syntax.start_byte, syntax.end_byte, kind, self._items(syntax))

    on_set = on_dictionary = on_tuple = on_expression_list = on_list

    def _items(self, syntax: Syntax) -> list[Node]:
        items = self.each(syntax.named_children)
        return [_respread(each) if self.source.startswith(b"*", each.start) else each for each in items]

    def on_list_comprehension(self, syntax: Syntax) -> Node:
        start, end, value = syntax.start_byte, syntax.end_byte, self.field(syntax, "body")
        body: Node = Emit(value.start, value.end, value)
        for clause in reversed(self.named(syntax)[1:]):
            if clause.type == "if_clause":
                body = If(clause.start_byte, end, self.inner(clause), body)
            elif clause.type == "for_in_clause":
                target = self.target(clause.child_by_field_name("left"), clause)
                body = Loop(clause.start_byte, end, body, self.field(clause, "right"), target)
        if isinstance(body, Loop):
            body.start, body.iteration = start, _COMPREHENSIONS[syntax.type]
        return body

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def on_lambda(self, syntax: Syntax) -> Node:
        receiver = self.receiver

        def details() -> Details:
            outer, self.receiver = self.receiver, receiver
            try:
                body = self.field(syntax, "body")
                parameters = self.parameters(syntax.child_by_field_name("parameters"))
            finally:
                self.receiver = outer
            return parameters, None, Exit(body.start, body.end, "return", body)

        return self.function(syntax, "", details, is_lambda=True)

    def on_conditional_expression(self, syntax: Syntax) -> Node:
        parts = self.each(syntax.named_children)
        if len(parts) != 3:
            return Unknown(syntax.start_byte, syntax.end_byte, parts)
        return If(syntax.start_byte, syntax.end_byte, parts[1], parts[0], parts[2])

    def on_named_expression(self, syntax: Syntax) -> Node:
        return Assign(syntax.start_byte, syntax.end_byte, self.field(syntax, "name"), self.field(syntax, "value"))

    def on_binary_operator(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator")
        return Binary(syntax.start_byte, syntax.end_byte, op, self.field(syntax, "left"), self.field(syntax, "right"))

    on_boolean_operator = on_binary_operator

    def on_comparison_operator(self, syntax: Syntax) -> Node:
        operands = self.named(syntax)
        result: Node | None = None
        for left, op, right in zip(operands, syntax.children_by_field_name("operators"), operands[1:], strict=False):
            spelled = _COMPARISONS.get(op.type, op.type)
            comparison = Binary(left.start_byte, right.end_byte, spelled, self.lower(left), self.lower(right))
            result = Binary(result.start, comparison.end, "and", result, comparison) if result else comparison
        return result or Unknown(syntax.start_byte, syntax.end_byte)

    def on_not_operator(self, syntax: Syntax) -> Node:
        return unary(syntax.start_byte, syntax.end_byte, "not", self.field(syntax, "argument"))

    def on_unary_operator(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator")
        return unary(syntax.start_byte, syntax.end_byte, op, self.field(syntax, "argument"))

    def on_yield(self, syntax: Syntax) -> Node:
        value = self.inner(syntax)
        if any(child.type == "from" for child in syntax.children):
            value = Spread(value.start, value.end, value)
        return Emit(syntax.start_byte, syntax.end_byte, value, is_yield=True)

    def on_string(self, syntax: Syntax) -> Node:
        start, end, children = syntax.start_byte, syntax.end_byte, syntax.named_children
        if any(child.type == "interpolation" for child in children):
            inside = children[1:-1]
            parts = [
                self.field(each, "expression") if each.type == "interpolation" else self.word(each) for each in inside
            ]
            return Template(start, end, parts)
        is_bytes = self.source[start] in b"bB"
        return Constant(
            start, end, self.text(children[1]) if len(children) > 2 else "", Kind.BYTES if is_bytes else None
        )

    def on_concatenated_string(self, syntax: Syntax) -> Node:
        return Template(syntax.start_byte, syntax.end_byte, self.each(syntax.named_children))

    def on_integer(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, number(self.text(syntax)))

    on_float = on_integer

    def on_true(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, None if syntax.type == "none" else syntax.type == "true")

    on_false = on_none = on_true


def _respread(item: Node) -> Node:
    """The grammar sometimes reads `*row.ids` as a field of `*row`. This puts the star back in front of the whole."""
    spine: list[Node] = [item]
    while isinstance(last := spine[-1], Field | Index | Slice | Call):
        spine.append(last.callee if isinstance(last, Call) else last.owner)
    if len(spine) == 1 or not isinstance(last, Spread):
        return item
    setattr(spine[-2], "callee" if isinstance(spine[-2], Call) else "owner", last.value)
    for each in spine[:-1]:
        each.start = last.value.start
    return Spread(last.start, item.end, item)
