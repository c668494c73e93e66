"""PHP's calls, lowered to the shared tree. Functions that are operators elsewhere become operators."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from tree_sitter import Node as Syntax

from scanners.lanes.php.expressions import Expressions
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Binary,
    Call,
    Collection,
    Constant,
    Exit,
    Field,
    If,
    Index,
    Name,
    Node,
    Pair,
    Slice,
    Spread,
    This,
    Unary,
    Unknown,
)

_THROWS = ("abort", "die", "exit", "wp_die")
_GUARDS = {"abort_if": True, "throw_if": True, "abort_unless": False, "throw_unless": False}


class Calls(Expressions):
    class_name = ""  # Of the method being lowered.

    def arguments(self, syntax: Syntax | None, sigil: str = "$") -> tuple[list[Node], list[Pair]]:
        args, named = [], []
        for argument in self.named(syntax) if syntax else ():
            parts, name = self.named(argument), argument.child_by_field_name("name")
            value = _as_callable(self.lower(parts[-1])) if parts else Unknown(argument.start_byte, argument.end_byte)
            if name and len(parts) > 1:
                key = Constant(name.start_byte, name.end_byte, sigil + self.text(name))  # As the parameter is named.
                named.append(Pair(argument.start_byte, argument.end_byte, key, value))
            else:
                args.append(value)
        return args, named

    def _called(self, syntax: Syntax, callee: Node) -> Node:
        listed = syntax.child_by_field_name("arguments")
        if listed and listed.named_children and listed.named_children[0].type == "variadic_placeholder":
            return callee  # `$this->render(...)` only names the method.
        args, named = self.arguments(listed)
        special = self._built_in(syntax, callee.id, args) if isinstance(callee, Name) and not named else None
        if isinstance(callee, Field) and not named:
            special = self.framework_method(syntax, callee, args)
        return special or self.call(syntax, callee, args, named)

    def framework_method(self, syntax: Syntax, callee: Field, args: Sequence[Node]) -> Node | None:
        raise NotImplementedError

    def on_function_call_expression(self, syntax: Syntax) -> Node:
        return self._called(syntax, self.field(syntax, "function"))

    def on_member_call_expression(self, syntax: Syntax) -> Node:
        owner = self.field(syntax, "scope" if syntax.type == "scoped_call_expression" else "object")
        return self._called(syntax, self.member(syntax, owner, syntax.child_by_field_name("name")))

    on_nullsafe_member_call_expression = on_scoped_call_expression = on_member_call_expression

    def on_object_creation_expression(self, syntax: Syntax) -> Node:
        parts = [
            each
            for part in syntax.named_children
            for each in (part.children if part.type == "anonymous_class" else [part])
        ]
        listed = next((child for child in parts if child.type == "arguments"), None)
        made = self.inner(syntax)
        if isinstance(made, This) and self.class_name:  # `new static`
            made = Name(made.start, made.end, self.class_name)
        return self.call(syntax, made, *self.arguments(listed), form="new")

    def _built_in(self, syntax: Syntax, name: str, args: Sequence[Node]) -> Node | None:
        start, end = syntax.start_byte, syntax.end_byte
        if name in _THROWS:
            return Exit(start, end, "throw", Unknown(start, end, args))
        if not args:
            return None
        first = args[0]
        if name in _GUARDS:
            test = first if _GUARDS[name] else Unary(first.start, first.end, "not", first)
            failure = Exit(first.end, end, "throw", Unknown(first.end, end, args[1:]))
            return If(start, end, test, failure, is_unless=not _GUARDS[name])
        if name == "isset":
            tests = [_is_set(start, end, each) for each in args]
            return reduce(lambda left, right: Binary(start, end, "and", left, right), tests)
        if name in ("array_key_exists", "key_exists") and len(args) == 2:
            return Binary(start, end, "in", first, args[1])
        if name == "compact" and all(isinstance(_value(each), str) for each in args):
            pairs = [Pair(each.start, each.end, each, Name(each.start, each.end, f"${_value(each)}")) for each in args]
            return Collection(start, end, Kind.MAP, pairs)
        if name == "empty":
            return Unary(start, end, "not", first)
        if name == "is_null":
            return Binary(start, end, "==", first, Constant(end, end, None))
        if name in ("app", "resolve") and isinstance(first, Name) and first.id[:1].isupper():
            return Call(start, end, first, args[1:], form="new")
        if name in ("call_user_func", "call_user_func_array"):
            rest = [Spread(each.start, each.end, each) for each in args[1:]] if name.endswith("array") else args[1:]
            return Call(start, end, first, rest)
        if name == "array_slice" and len(args) > 2:  # Its third argument is a length, not an end.
            rest_of = Slice(start, args[1].end, first, args[1], None) if _value(args[1]) != 0 else first
            return Call(start, end, Field(start, start, rest_of, "take"), args[2:3])
        if name in ("array_map", "array_walk", "array_filter"):
            position = int(name != "array_map")
            if position < len(args) and isinstance(function := _value(args[position]), str):
                named = Name(args[position].start, args[position].end, function)
                return self.call(syntax, Name(start, start, name), [*args[:position], named, *args[position + 1 :]])
        return None


def _value(node: Node) -> str | float | None:
    return node.value if isinstance(node, Constant) else None


def _is_set(start: int, end: int, value: Node) -> Node:
    if isinstance(value, Index):
        return Binary(start, end, "in", value.key, value.owner)
    return Binary(start, end, "!=", value, Constant(end, end, None))


def _as_callable(node: Node) -> Node:
    """`[$this, 'render']` and `[Pages::class, 'show']` name a method."""
    if isinstance(node, Collection) and len(node.items) == 2:
        owner, method = node.items[0], _value(node.items[1])
        is_class = isinstance(owner, Name) and owner.id[:1].isupper() and not owner.id.isupper()
        if isinstance(method, str) and method.isidentifier() and (is_class or isinstance(owner, This)):
            return Field(node.start, node.end, owner, method)
    return node
