"""Kotlin's calls and lambdas. What the compiler inlines, such as `let` and `forEach`, is inlined here too."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Meanings, child, children, clamped, function_call, method_call, returned, span
from scanners.lanes.java.repositories import paged
from scanners.lanes.kotlin import library
from scanners.lanes.kotlin.expressions import Expressions
from scanners.lanes.kotlin.types import arguments, type_in
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Collection,
    Constant,
    Details,
    Emit,
    Exit,
    Field,
    If,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Spread,
    TypeRef,
    Unary,
    Unknown,
)

_STORE = re.compile(rb"(?i)repo|dao|store")
_READ_IN_FULL = re.compile(rb"\s*\.(?:toList|toSet|last|count|joinToString)\b")
_IT = re.compile(rb"\bit\b")
_SCOPE_FUNCTIONS = frozenset({"let", "also", "use", "useLines", "run", "apply", "with"})
_RUN_IN_PLACE = re.compile(
    r"run|runBlocking|withContext|coroutineScope|synchronized|withLock|\w*[tT]ransaction|dbQuery"
)
_BUILDER_METHODS = ("add", "addAll", "put", "putAll", "contains", "remove", "append", "appendLine", "getOrPut")
_NEW_CONTAINERS = ("ArrayList", "ArrayDeque", "LinkedList", "HashSet", "LinkedHashSet", "TreeSet")
_INTO = ("mapTo", "mapNotNullTo", "flatMapTo", "filterTo", "filterNotTo", "associateTo", "associateByTo", "groupByTo")
_CURSOR_STEPS = ("hasNext", "next")


@dataclass(frozen=True)
class _Site:
    """A call's syntax, with its parentheses and its trailing lambda joined."""

    syntax: Syntax
    given: Sequence[Syntax]
    block: Syntax | None
    label: str
    types: tuple[TypeRef, ...]
    is_safe: bool  # Called with `?.`.


class Calls(Expressions):
    def cursor(self, loop: Loop) -> Node | None:
        test = loop.test
        if isinstance(test, Call) and test.name in _CURSOR_STEPS and not test.args:
            return test.receiver if self.source.find(b".next", loop.start, loop.end) >= 0 else None
        return None

    def on_call_expression(self, syntax: Syntax) -> Node:
        head, trailing = syntax, child(syntax, "annotated_lambda")
        first = syntax.children[0]
        if trailing and first.type == "call_expression" and not child(first, "annotated_lambda"):
            head = syntax if child(syntax, "value_arguments") else first
        given = children(child(head, "value_arguments"), "value_argument")
        label, types = self.text(child(trailing, "label"))[:-1], arguments(self, child(head, "type_arguments"))
        operand = head.children[0]
        site = _Site(syntax, given, child(trailing, "lambda_literal"), label, types, child(operand, "?.") is not None)
        if operand.type != "navigation_expression":
            return self.postfix(syntax, operand, lambda callee: self._call(site, callee))
        name, end = self.text(operand.children[-1]), operand.end_byte
        return self.postfix(syntax, operand.children[0], lambda x: self._call(site, Field(x.start, end, x, name)))

    def _call(self, site: _Site, callee: Node) -> Node:
        name = callee.name if isinstance(callee, Field) else callee.id if isinstance(callee, Name) else ""
        receiver, start, end = callee.owner if isinstance(callee, Field) else None, callee.start, site.syntax.end_byte
        if receiver is None and (implicit := self.meanings.get(f"{name}()")):
            receiver = implicit(site.syntax)
            callee = Field(start, callee.end, receiver, name)
        if site.block and (inlined := self._inlined(site, site.block, name, receiver)):
            inlined.start = start
            return inlined
        args, named = self.arguments(site.given, as_callbacks=f".{name}" in library.ITERATIONS)
        if site.block:
            args.append(self._lambda(site.block, site.label or name))
        if receiver and name in _INTO and len(args) == 2:
            made = self.call(site.syntax, Field(start, callee.end, receiver, name.removesuffix("To")), args[1:])
            return _into(args[0], made)
        special = self._method(start, end, receiver, name, args) if receiver else self._builtin(site, start, name, args)
        node = special or self.call(site.syntax, callee, args, named, type_args=site.types)
        node.start = start
        return paged(node, self.source)

    def arguments(self, given: Sequence[Syntax], as_callbacks: bool = False) -> tuple[list[Node], list[Pair]]:
        args, named = [], []
        for each in given:
            parts = self.named(each)
            value = self.lower(parts[-1]) if parts else Unknown(*span(each))
            if as_callbacks and isinstance(value, Name | Field) and "::" in self.text(parts[-1]):
                value = self._reference_as_callback(value)
            if child(each, "=") and self.text(parts[0]) != "value":
                named.append(Pair(*span(each), self.word(parts[0]), value))
            else:
                args.append(value)
        return args, named

    def _reference_as_callback(self, reference: Name | Field) -> Node:
        start, end = reference.start, reference.end
        if isinstance(reference, Field) and isinstance(reference.owner, Name) and reference.owner.id[:1].isupper():
            name = reference.name
            return self.callback(reference, lambda item: method_call(start, end, item, name))
        return self.callback(reference, lambda item: Call(start, end, reference, [item]))

    def _method(self, start: int, end: int, receiver: Node, name: str, args: Sequence[Node]) -> Node | None:
        if name == "isNotEmpty" and not args:
            return Unary(start, end, "not", method_call(start, end, receiver, "isEmpty"))
        if name == "let" and len(args) == 1 and isinstance(args[0], Name | Field):
            return Call(start, end, args[0], [receiver])
        if name == "coerceIn" and len(args) == 2:
            return clamped(function_call(start, end, name, receiver, *args), name, "minOf", "maxOf")
        if name == "coerceAtMost" and args:
            return function_call(start, end, "minOf", receiver, args[-1])
        if name == "findAll" and args and not _STORE.search(self.source, receiver.start, receiver.end):
            return method_call(start, end, receiver, "matchesIn", *args)  # A regex's, which reads no rows.
        if name == "coerceAtLeast" and args:
            return function_call(start, end, "maxOf", receiver, args[0])
        return function_call(start, end, "Regex", receiver, *args) if name in ("toRegex", "toPattern") else None

    def _builtin(self, site: _Site, start: int, name: str, args: Sequence[Node]) -> Node | None:
        end = site.syntax.end_byte
        if name in library.LITERALS:
            kind = library.LITERALS[name]
            items = [_entry(each) for each in args] if kind is Kind.MAP else args
            return Collection(start, end, kind, items, TypeRef(library.TYPE_NAMES[kind], site.types))
        if name in ("require", "check") and args:
            fails = Unary(args[0].start, args[0].end, "not", args[0])
            return If(start, end, fails, Exit(end, end, "throw"), is_unless=True)
        if name in ("error", "TODO", "exitProcess"):
            return Exit(start, end, "throw", Unknown(start, end, args))
        if name in ("yield", "yieldAll", "emit") and len(args) == 1:
            return Emit(start, end, Spread(start, end, args[0]) if name == "yieldAll" else args[0], is_yield=True)
        return None

    def _inlined(self, site: _Site, block: Syntax, name: str, receiver: Node | None) -> Node | None:
        start, end, label = *span(site.syntax), site.label or name
        if (name in ("forEach", "forEachIndexed") and receiver) or (name == "repeat" and site.given and not receiver):
            source = receiver or function_call(start, end, "..", *self.arguments(site.given)[0])
            return self._each(site, block, source, name == "forEachIndexed", label)
        if self.source.find(f"return@{label}".encode(), block.start_byte, end) >= 0:
            return None
        if name == "generateSequence" and len(site.given) == 1 and _READ_IN_FULL.match(self.source, end):
            return self._generated(site, block)
        if name in library.BUILDERS and receiver is None:
            made = Collection(start, block.start_byte, library.BUILDERS[name], ())
            return self._scoped(site, block, made, "apply")
        if name == "with" and receiver is None and len(site.given) == 1:
            return self._scoped(site, block, self.inner(site.given[0]), "run")
        if name in _SCOPE_FUNCTIONS and receiver is not None:
            return self._scoped(site, block, receiver, name)
        if _RUN_IN_PLACE.fullmatch(name):
            first = [*([receiver] if receiver else []), *self.arguments(site.given)[0]]
            return Block(start, end, [*first, *self._lambda_statements(block)])
        return None

    def _each(self, site: _Site, block: Syntax, source: Node, indexed: bool, label: str) -> Node:
        targets = [each.target for each in self._lambda_parameters(block)]
        key = targets.pop(0) if indexed and targets else None
        with self.meaning({f"return@{label}": lambda jump: Exit(*span(jump), "continue", label=label)}):
            body = Block(*span(block), self._lambda_statements(block))
        return Loop(*span(site.syntax), body, source, targets[-1] if targets else None, key, label=label)

    def _generated(self, site: _Site, block: Syntax) -> Node:
        """`generateSequence(first) { next }`, read to its end, is a loop that stops at null."""
        start, end, at = *span(site.syntax), block.start_byte
        name = next((each.name for each in self._lambda_parameters(block)), "it")
        first = Assign(start, at, Name(start, start, name), self.inner(site.given[0]), declares=True)
        step = Assign(at, end, Name(at, at, name), Block(at, end, self._lambda_statements(block)))
        test = Binary(at, at, "!=", Name(at, at, name), Constant(at, at, None))
        return Block(start, end, [first, Loop(start, end, Block(at, end, [step]), test=test), Unknown(end, end)])

    def _scoped(self, site: _Site, block: Syntax, subject: Node, name: str) -> Node:
        start, end, at = *span(site.syntax), block.start_byte
        own, parameters = f"<{name} {at}>", self._lambda_parameters(block)
        meanings: Meanings = {}
        target = parameters[0].target if parameters else Name(at, at, own)
        if name in ("run", "apply"):

            def this(use: Syntax) -> Node:
                return Name(use.start_byte, use.start_byte + (4 if use.type == "this_expression" else 0), own)

            # A bare call with the name of the function around it is the subject's method, not recursion.
            methods = [*_BUILDER_METHODS, *(key[4:] for key in self.meanings if key.startswith("fun "))]
            target, meanings = Name(at, at, own), dict.fromkeys(["this", *(f"{each}()" for each in methods)], this)
        with self.meaning(meanings):
            body = self._lambda_statements(block)
        if site.is_safe and isinstance(target, Name):
            is_there = Binary(at, at, "!=", Name(at, at, target.id), Constant(at, at, None))
            body = [If(at, end, is_there, Block(at, end, body))]
        result = [Name(end, end, target.id)] if name in ("also", "apply") and isinstance(target, Name) else []
        return Block(start, end, [Assign(subject.start, subject.end, target, subject, declares=True), *body, *result])

    def _lambda_parameters(self, syntax: Syntax) -> list[Parameter]:
        listed, at = child(syntax, "lambda_parameters"), syntax.start_byte
        if listed is not None:
            return [Parameter(*span(each), self.target(each), type_in(self, each)) for each in self.named(listed)]
        return [Parameter(at, at, Name(at, at, "it"))] if _IT.search(self.source, at, syntax.end_byte) else []

    def _lambda_statements(self, syntax: Syntax) -> list[Node]:
        return self.statements(each for each in syntax.named_children if each.type != "lambda_parameters")

    def on_lambda_literal(self, syntax: Syntax) -> Node:
        return self._lambda(syntax, "")

    def _lambda(self, syntax: Syntax, label: str) -> Node:
        def leave(jump: Syntax) -> Node:
            """A bare `return` leaves the function around the lambda, as a throw would."""
            return Exit(*span(jump), "throw", self._result(jump))

        def details() -> Details:
            with self.meaning({"return": leave}, hidden=[f"return@{label}"]):
                body = self._lambda_statements(syntax)
            if body and not isinstance(body[-1], Assign | Exit) and not _is_plain_loop(body[-1]):
                body[-1] = returned(body[-1])
            return self._lambda_parameters(syntax), None, body[0] if len(body) == 1 else Block(*span(syntax), body)

        return self.function(syntax, "", details, is_lambda=True)

    def on_return_expression(self, syntax: Syntax) -> Node:
        label = self.field_text(syntax, "label")
        meaning = self.meanings.get(f"return@{label}" if label else "return")
        return meaning(syntax) if meaning else Exit(*span(syntax), "return", self._result(syntax))

    def _result(self, syntax: Syntax) -> Node | None:
        label = syntax.child_by_field_name("label")
        return next(iter(self.each(each for each in syntax.named_children if each != label)), None)

    def annotations(self, modifiers: Syntax | None) -> list[Node]:
        """Always calls, so that one pattern matches `@GetMapping` with or without arguments."""
        made: list[Node] = []
        for each in children(modifiers, "annotation"):
            invoked = child(each, "constructor_invocation") or each
            kind = type_in(self, invoked)
            args, named = self.arguments(children(child(invoked, "value_arguments"), "value_argument"))
            made.append(Call(*span(each), Name(*span(each), kind.name.rpartition(".")[2] if kind else ""), args, named))
        return made


def _into(destination: Node, made: Node) -> Node:
    """`mapTo(destination)`: a new set or list if the destination is one, else an addition to it."""
    if isinstance(destination, Collection) and not destination.items:
        return made if destination.kind is not Kind.SET else method_call(made.start, made.end, made, "toSet")
    if isinstance(destination, Call) and destination.name in _NEW_CONTAINERS and not destination.args:
        return Call(made.start, made.end, destination.callee, [made])
    return method_call(made.start, made.end, destination, "addAll", made)


def _entry(item: Node) -> Node:
    is_pair = isinstance(item, Collection) and item.kind is Kind.TUPLE and len(item.items) == 2
    return Pair(item.start, item.end, *item.items) if is_pair and isinstance(item, Collection) else item


def _is_plain_loop(node: Node) -> bool:
    return isinstance(node, Loop) and node.iteration is None
