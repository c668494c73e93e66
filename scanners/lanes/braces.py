"""What the lowerings of Go, Java, Kotlin and C# share."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering, number
from scanners.lanes.module import Module
from scanners.lanes.normal import unary
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Constant,
    Details,
    Exit,
    Field,
    Function,
    If,
    Loop,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Template,
    This,
    TypeRef,
    Unknown,
)

_OPERATORS = {"&&": "and", "||": "or", "!": "not", "===": "==", "!==": "!=", "?:": "??", "!in": "not in"}

Meanings = Mapping[str, Callable[[Syntax], Node]]
"""Names that stand for something else at this point, such as a receiver's name for `This`."""


def span(syntax: Syntax) -> tuple[int, int]:
    return syntax.start_byte, syntax.end_byte


def child(syntax: Syntax | None, *types: str) -> Syntax | None:
    return next((each for each in syntax.children if each.type in types), None) if syntax else None


def children(syntax: Syntax | None, *types: str) -> list[Syntax]:
    return [each for each in syntax.children if each.type in types] if syntax else []


def operator(text: str) -> str:
    return _OPERATORS.get(text, text)


def method_call(start: int, end: int, receiver: Node, name: str, *args: Node) -> Call:
    return Call(start, end, Field(start, end, receiver, name), args)


def function_call(start: int, end: int, name: str, *args: Node) -> Call:
    return Call(start, end, Name(start, start, name), args)


def prepended(statements: Sequence[Node], body: Node) -> Node:
    if not statements:
        return body
    return Block(
        min(body.start, statements[0].start),
        body.end,
        [*statements, *(body.statements if isinstance(body, Block) else [body])],
    )


def returned(value: Node) -> Node:
    return value if isinstance(value, Exit) else Exit(value.start, value.end, "return", value)


class Braces(Lowering):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.meanings: Meanings = {}
        self.hoisted: list[Node] = []  # Bindings that a condition makes, which go before its statement.

    @contextmanager
    def meaning(self, added: Meanings, hidden: Iterable[str] = ()) -> Iterator[None]:
        outer, hidden = self.meanings, set(hidden)
        self.meanings = {**{name: each for name, each in outer.items() if name not in hidden}, **added}
        try:
            yield
        finally:
            self.meanings = outer

    def function(self, syntax: Syntax, name: str, details: Callable[[], Details], **traits: Any) -> Function:
        meanings = self.meanings

        def in_place() -> Details:
            outer = self.meanings, self.hoisted
            self.meanings, self.hoisted = meanings, []
            try:
                parameters, result, body = details()
                return parameters, result, prepended(self.hoisted, body)
            finally:
                self.meanings, self.hoisted = outer

        return super().function(syntax, name, in_place, **traits)

    def statements(self, children: Iterable[Syntax]) -> list[Node]:
        outer, lowered = self.hoisted, []
        for each in children:
            self.hoisted = []
            nodes = super().statements((each,))
            lowered += self.hoisted + nodes
        self.hoisted = outer
        return lowered

    def body(self, syntax: Syntax | None, parent: Syntax) -> Node:
        """A branch or a loop's body, as a block whether or not it has braces."""
        if syntax is None:
            return Block(parent.end_byte, parent.end_byte, ())
        return self.lower(syntax) if syntax.type == "block" else Block(*span(syntax), self.statements((syntax,)))

    def conditional_loop(self, syntax: Syntax, condition: Syntax | None, body: Syntax | None) -> Loop:
        outer, self.hoisted = self.hoisted, []
        test = self.lower(condition) if condition else None
        bindings, self.hoisted = self.hoisted, outer
        loop = Loop(*span(syntax), prepended(bindings, self.body(body, syntax)), test=test)
        loop.tests_last = syntax.type.startswith("do_")
        if (cursor := self.cursor(loop)) is not None:
            loop.source, loop.test = cursor, None
        return loop

    def cursor(self, loop: Loop) -> Node | None:
        """What a loop such as `while (rows.next())` reads to its end."""
        return None

    def counted_loop(self, syntax: Syntax, setup: str) -> Node:
        """`for (setup; condition; update)`."""
        first = self.statements(each for each in syntax.children_by_field_name(setup) if each.is_named)
        loop = self.conditional_loop(syntax, *map(syntax.child_by_field_name, ("condition", "body")))
        steps = self.each(each for each in syntax.children_by_field_name("update") if each.is_named)
        loop.step = Block(steps[0].start, steps[-1].end, steps) if len(steps) > 1 else next(iter(steps), None)
        return Block(*span(syntax), [*first, loop])

    def labelled(self, node: Node, label: str) -> Node:
        loop = node.statements[-1] if isinstance(node, Block) and node.statements else node
        if isinstance(loop, Loop):
            loop.label = label
        return node

    def with_jumps(self, syntax: Syntax) -> Block:
        """A block in which the statements after a label that a later `goto` returns to are a loop."""
        parts = self.named(syntax)
        for position, part in enumerate(parts):
            label = self.text(part.named_child(0)) if part.type == "labeled_statement" else ""
            end = syntax.end_byte
            if label and self.source.find(f"goto {label}".encode(), part.start_byte, end) >= 0:
                with self.meaning({f"goto {label}": lambda jump: self._jump_back(jump)}):
                    body = [*self.statements(parts[position:]), Exit(end, end, "break")]
                loop = Loop(part.start_byte, end, Block(part.start_byte, end, body), label=f"goto {label}")
                return Block(*span(syntax), [*self.statements(parts[:position]), loop])
        return Block(*span(syntax), self.statements(parts))

    def _jump_back(self, syntax: Syntax) -> Node:
        return Exit(*span(syntax), "continue", label=f"goto {self.text(syntax.named_child(0))}")

    def on_goto_statement(self, syntax: Syntax) -> Node:
        """A jump ahead counts as leaving: where it lands is not followed."""
        back = self.meanings.get(f"goto {self.text(next(iter(syntax.named_children), None))}")
        return back(syntax) if back else Exit(*span(syntax), "return")

    def on_identifier(self, syntax: Syntax) -> Node:
        name = self.name(syntax)
        meaning = self.meanings.get(name.id)
        return meaning(syntax) if meaning else name

    def on_block(self, syntax: Syntax) -> Node:
        return self.block(syntax)

    def on_while_statement(self, syntax: Syntax) -> Node:
        return self.conditional_loop(syntax, *map(syntax.child_by_field_name, ("condition", "body")))

    on_do_statement = on_while_statement

    def on_if_statement(self, syntax: Syntax) -> Node:
        test, otherwise = self.field(syntax, "condition"), syntax.child_by_field_name("alternative")
        then = self.body(syntax.child_by_field_name("consequence"), syntax)
        return If(*span(syntax), test, then, self.otherwise(otherwise) if otherwise else None)

    def otherwise(self, syntax: Syntax) -> Node:
        body = self.body(syntax, syntax)
        parts = body.statements if isinstance(body, Block) else ()
        return parts[0] if len(parts) == 1 and syntax.type != "block" else body

    def on_binary_expression(self, syntax: Syntax) -> Node:
        op = operator(self.field_text(syntax, "operator"))
        return Binary(*span(syntax), op, self.field(syntax, "left"), self.field(syntax, "right"))

    def on_break_statement(self, syntax: Syntax) -> Node:
        return Exit(*span(syntax), "break", label=self.text(next(iter(self.named(syntax)), None)))

    def on_continue_statement(self, syntax: Syntax) -> Node:
        return Exit(*span(syntax), "continue", label=self.text(next(iter(self.named(syntax)), None)))

    def on_return_statement(self, syntax: Syntax) -> Node:
        return Exit(*span(syntax), "return", self.inner(syntax) if self.named(syntax) else None)

    def on_throw_statement(self, syntax: Syntax) -> Node:
        return Exit(*span(syntax), "throw", self.inner(syntax))

    def choice(self, syntax: Syntax) -> Node:
        test, then = self.field(syntax, "condition"), self.field(syntax, "consequence")
        return If(*span(syntax), test, then, self.field(syntax, "alternative"))

    def assignment(self, syntax: Syntax) -> Assign:
        op = self.field_text(syntax, "operator").removesuffix("=")
        return Assign(*span(syntax), self.field(syntax, "left"), self.field(syntax, "right"), op)

    def unary(self, syntax: Syntax, op: str, value: Node) -> Node:
        start, end = span(syntax)
        if op in ("++", "--"):
            return Assign(start, end, value, Constant(end, end, 1), op[0])
        return unary(start, end, operator(op), value)

    def declaration(self, name: str, use: Syntax) -> Syntax | None:
        """The parameter, local or field by that name, for the few things that lowering cannot leave to types."""
        scope = use.parent
        while scope is not None:
            listed = scope.child_by_field_name("parameters")
            for each in (listed or scope).named_children:
                parts = (each, *each.children_by_field_name("declarator")) if each.child_by_field_name("type") else ()
                if any(self.text(word) == name for part in parts for word in part.children_by_field_name("name")):
                    return each
            scope = scope.parent
        return None

    def declared_type(self, name: str, use: Syntax) -> str:
        declaration = self.declaration(name, use)
        return self.field_text(declaration, "type") if declaration else ""

    def numeral(self, syntax: Syntax) -> Node:
        return Constant(*span(syntax), number(self.text(syntax)))

    def keyword(self, syntax: Syntax) -> Node:
        return Constant(*span(syntax), {"true": True, "false": False}.get(self.text(syntax)))

    def quoted(self, syntax: Syntax) -> Node:
        text = self.text(syntax).lstrip("@").removesuffix("u8")
        quotes = 3 if text.startswith('"""') else 1
        return Constant(*span(syntax), text[quotes:-quotes])

    def formatted(self, call: Node, names: Container[str]) -> Node:
        """A call that fills a literal pattern in, as the template that it amounts to."""
        if not (isinstance(call, Call) and isinstance(call.receiver, Name) and call.args):
            return call
        is_template = f"{call.receiver.id}.{call.name}" in names and isinstance(call.args[0], Constant)
        return Template(call.start, call.end, call.args) if is_template else call

    def opaque(self, syntax: Syntax) -> Node:
        return Unknown(*span(syntax))

    def call(
        self,
        syntax: Syntax,
        callee: Node,
        args: Sequence[Node],
        named: Sequence[Pair] = (),
        form: Literal["call", "new", "tag"] = "call",
        type_args: tuple[TypeRef, ...] = (),
    ) -> Node:
        """Keeps the arguments that a loop has no place for, such as a second callback, in front of it."""
        node = super().call(syntax, callee, args, named, form, type_args)
        if not isinstance(node, Loop):
            return node
        used = {(each.start, each.end) for each in node.children() if each}
        others = [x for x in (*args, *named) if (x.start, x.end) not in used and not isinstance(x, Constant)]
        others = [x for x in others if not (isinstance(x, Call) and node.body in x.args)]  # A comparator around it.
        return Block(node.start, node.end, [*others, node]) if others else node

    def callback(self, reference: Node, body: Callable[[Name], Node]) -> Function:
        """The function of one element that a reference such as `Order::total` stands for."""
        start, end = reference.start, reference.end
        parameters = [Parameter(start, start, Name(start, start, "<0>"))]
        details = (parameters, None, returned(body(Name(start, start, "<0>"))))
        return Function(start, end, "", self.module, lambda: details, is_lambda=True)

    def storing(self, listed: Syntax, name: str, parameters: Callable[[], Sequence[Parameter]]) -> Function:
        """The constructor of a record, which keeps each parameter in the field of its name."""

        def stored(each: Parameter) -> Node:
            start, end = each.target.start, each.target.end
            return Assign(start, end, Field(start, end, This(start, start), each.name), Name(start, end, each.name))

        def details() -> Details:
            given = parameters()
            return given, None, Block(*span(listed), [stored(each) for each in given])

        return self.function(listed, name, details, role="constructor")


def extended_value(kind: TypeRef, start: int, end: int) -> Node:
    """An extension's receiver. The cast lets a library's type keep its methods, which `This` alone has not."""
    own = This(start, end)
    return Cast(start, end, own, kind) if kind.args or kind.name.lower() == "string" else own


def clamped(call: Node, name: str, least: str, most: str) -> Node:
    """`clamp(x, low, high)` as `least(most(x, low), high)`."""
    if not (isinstance(call, Call) and call.name == name and len(call.args) == 3):
        return call
    value, low, high = call.args
    return function_call(call.start, call.end, least, function_call(value.start, low.end, most, value, low), high)


def as_members(parameters: Sequence[Parameter]) -> list[Member]:
    return [Member(each.start, each.end, each.name, each.type, None, each.decorators) for each in parameters]
