"""Rust's calls and macros, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.rust.control import Control
from scanners.lanes.rust.library import FREE_METHODS, METHODS, WRAPPERS
from scanners.lanes.rust.macros import reparsed
from scanners.lanes.rust.types import arguments_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Collection,
    Constant,
    Exit,
    Field,
    If,
    Loop,
    Name,
    Node,
    Slice,
    Spread,
    Switch,
    Template,
    Unary,
    Unknown,
)

_PANICS = ("panic", "unreachable", "unimplemented", "todo", "bail", "err")
_ASSERTIONS = ("assert", "ensure")
_ARITHMETIC = re.compile(r"(?:saturating|checked|wrapping)_(add|sub|mul|div)")
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
_ON_OPTIONS = ("map", "and_then", "is_some_and", "is_ok_and", "is_none_or", "map_or")
_FUTURES = ("async_block", "call_expression")
_RUNNERS = ("run", "interact", "transaction", "block", "spawn_blocking", "block_in_place")
_STREAMS = {name for name, api in METHODS.items() if not isinstance(api, tuple) and api.returns is Kind.STREAM}
_CONSUMED = re.compile(
    rb"\s*\.(%s)\b" % "|".join([*_STREAMS, "collect", "try_collect", "sum", "count", "any", "all"]).encode()
)
_CAPTURE = re.compile(rb"(?<!\{)\{([a-z_]\w*)(?::[^{}]*)?\}")


class Calls(Control):
    def on_call_expression(self, syntax: Syntax) -> Node:
        function, listed = syntax.child_by_field_name("function") or syntax, syntax.child_by_field_name("arguments")
        callee, given = self.field(syntax, "function"), self.named(listed) if listed else []
        type_args = arguments_of(self, function.child_by_field_name("type_arguments"), self.own_type)
        is_method = (function.child_by_field_name("function") or function).type == "field_expression"
        if is_method and isinstance(callee, Field):
            if callee.name in (*_ON_OPTIONS, "filter") and not self._is_stream(syntax, callee.owner):
                return self._on_option(syntax, callee, given)
            if callee.name in _RUNNERS and (body := self._run_at_once(given)):
                return Block(syntax.start_byte, syntax.end_byte, [callee.owner, body])
            method = self._method(syntax, callee, args := self.each(given))
            call = method or self.call(syntax, callee, args, type_args=type_args)
            if callee.name in ("collect", "try_collect") and type_args:
                return Cast(call.start, call.end, call, type_args[0])
            return call
        if self.text(function).rpartition("::")[2] in _RUNNERS and (body := self._run_at_once(given)):
            return body
        args = self.each(given)
        if self.text(function).endswith("spawn") and len(given) == 1 and given[0].type in _FUTURES:
            details = (), None, args[0]
            args = [self.function(given[0], "", lambda: details, is_lambda=True)]
        if len(args) == 1 and _wraps(callee):
            return args[0]
        return self.call(syntax, callee, args, type_args=type_args)

    def _run_at_once(self, given: Sequence[Syntax]) -> Node | None:
        """The body of a closure whose value the call gives back: `conn.transaction(|conn| ...)`."""
        is_closure = len(given) == 1 and given[0].type == "closure_expression"
        return self.field(given[0], "body") if is_closure else None

    def _method(self, syntax: Syntax, callee: Field, args: Sequence[Node]) -> Node | None:
        """Methods that are wrappers or operators."""
        start, end, owner, name = syntax.start_byte, syntax.end_byte, callee.owner, callee.name
        if name in FREE_METHODS:
            return owner
        if name in ("is_some", "is_none") and not args:
            return Binary(start, end, "!=" if name == "is_some" else "==", owner, Constant(end, end, None))
        if (arithmetic := _ARITHMETIC.fullmatch(name)) and len(args) == 1:
            return Binary(start, end, _SIGNS[arithmetic[1]], owner, args[0])
        if name in ("min", "max", "clamp") and args:
            if name == "clamp":
                owner, name = Call(start, end, Name(start, start, "max"), [owner, *args[:-1]]), "min"
            return Call(start, end, Name(start, start, name), [owner, args[-1]])
        if (
            name == "join"
            and args
            and not (isinstance(args[0], Constant) and not re.search(r"\w\w", str(args[0].value)))
        ):
            return Unknown(start, end, [owner, *args])  # A path, not a list.
        if name == "truncate" and len(args) == 1 and isinstance(owner, Name | Field):
            kept = self.field(syntax.child_by_field_name("function") or syntax, "value")
            return Assign(start, end, owner, Slice(start, end, kept, None, args[0]))
        if name == "split_at" and len(args) == 1 and isinstance(owner, Name) and isinstance(args[0], Name):
            rest = Slice(start, end, Name(owner.start, owner.end, owner.id), Name(end, end, args[0].id), None)
            return Collection(start, end, Kind.TUPLE, [Slice(start, end, owner, None, args[0]), rest])
        if name == "concat" and isinstance(owner, Collection):
            return Collection(start, end, Kind.LIST, [Spread(part.start, part.end, part) for part in owner.items])
        if name in ("then", "then_some") and len(args) == 1 and isinstance(owner, Binary):
            return If(start, end, owner, args[0])
        return None

    def _is_stream(self, syntax: Syntax, receiver: Node) -> bool:
        """`map` and `filter` are methods of `Option` too; a collection has neither."""
        if isinstance(receiver, Loop):
            return receiver.iteration is not None and receiver.iteration.returns is not None
        if isinstance(receiver, Call) and (receiver.name in _STREAMS or receiver.name == "Range"):
            return True
        return _CONSUMED.match(self.source, syntax.end_byte) is not None

    def _on_option(self, syntax: Syntax, callee: Field, given: Sequence[Syntax]) -> Node:
        """`option.map(|name| value)` as `if let Some(name) = option { value }`."""
        start, end, closure = syntax.start_byte, syntax.end_byte, given[-1] if given else syntax
        listed = closure.child_by_field_name("parameters") if closure.type == "closure_expression" else None
        names = self.named(listed) if listed else []
        if len(names) != 1 or callee.name == "filter" or re.search(r"\breturn\b", self.text(closure)):
            return Call(start, end, callee, self.each(given))
        target = self.pattern(names[0].child_by_field_name("pattern") or names[0])
        test = Assign(start, callee.owner.end, target, callee.owner, declares=True)
        otherwise = self.lower(given[0]) if len(given) > 1 else None
        return Block(start, end, [If(start, end, test, self.field(closure, "body"), otherwise)])

    def on_macro_invocation(self, syntax: Syntax) -> Node:
        start, end, callee = syntax.start_byte, syntax.end_byte, self.field(syntax, "macro")
        tokens, name = syntax.named_children[-1], self.field_text(syntax, "macro").rpartition("::")[2]
        if tokens.type != "token_tree":
            return Unknown(start, end)
        listed = reparsed(self.source, tokens)
        if name in ("vec", "smallvec") and listed.type == "array_expression":
            vector = self.lower(listed)
            vector.start = start
            return vector
        args = self.each(listed.named_children)
        if name != "select":
            args = [each.value or each if isinstance(each, Assign) else each for each in args]  # `name = value`
        if name in _PANICS:
            return Exit(start, end, "throw", Unknown(start, end, args))
        if name in _ASSERTIONS and args:
            failure = Exit(args[0].end, end, "throw", Unknown(args[0].end, end, args[1:]))
            return If(start, end, Unary(args[0].start, args[0].end, "not", args[0]), failure, is_unless=True)
        if name == "format" and args:
            captures = _CAPTURE.finditer(self.source, args[0].start, args[0].end)
            return Template(start, end, [*args, *(Name(*each.span(1), each[1].decode()) for each in captures)])
        if name == "select":
            return Switch(start, end, Call(start, callee.end, Name(start, callee.end, name), []), args, False)
        if args and isinstance(args[-1], Block):  # It wraps statements, and gives their value.
            return Block(start, end, args)
        return Call(start, end, callee, args)


def _wraps(callee: Node) -> bool:
    """`Some(x)`, `Box::new(x)`."""
    if isinstance(callee, Field) and callee.name in ("new", "pin") and isinstance(callee.owner, Name):
        return callee.owner.id in ("Box", "Rc", "Arc", "RefCell", "Mutex", "RwLock")
    return isinstance(callee, Name) and callee.id in WRAPPERS
