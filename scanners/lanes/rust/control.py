"""Rust's bindings, branches, loops and exits, lowered to the shared tree."""

from __future__ import annotations

from functools import reduce

from tree_sitter import Node as Syntax

from scanners.lanes.binding import bound_names
from scanners.lanes.rust.expressions import Expressions
from scanners.lanes.rust.types import type_of
from scanners.lanes.tree import Assign, Binary, Block, Exit, If, Loop, Name, Node, Switch, Unary, Unknown

_PLACES = ("identifier", "self")


class Control(Expressions):
    def on_block(self, syntax: Syntax) -> Node:
        block, parts = self.block(syntax), self.named(syntax)
        if parts and self.source[parts[-1].end_byte - 1] == ord(";") and not isinstance(block.statements[-1], Exit):
            block.statements = [*block.statements, Block(block.end, block.end, [])]  # After a `;` it has no value.
        return block

    def _bound(self, syntax: Syntax) -> Node:
        pattern = syntax.child_by_field_name("pattern")
        return self.pattern(pattern) if pattern else Unknown(syntax.start_byte, syntax.start_byte)

    def on_let_declaration(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        type_ = type_of(self, syntax.child_by_field_name("type"), self.own_type)
        binding = Assign(start, end, self._bound(syntax), self.optional(syntax, "value"), declares=True, type=type_)
        if otherwise := self.optional(syntax, "alternative"):
            binding.end = otherwise.start
            return If(start, end, Unary(start, binding.end, "not", binding), otherwise, is_unless=True)
        return binding

    on_let_condition = on_let_declaration

    def on_let_chain(self, syntax: Syntax) -> Node:
        return reduce(
            lambda left, right: Binary(left.start, right.end, "and", left, right), self.each(syntax.named_children)
        )

    def on_if_expression(self, syntax: Syntax) -> Node:
        start, end, test = syntax.start_byte, syntax.end_byte, self.field(syntax, "condition")
        branch = If(start, end, test, self.field(syntax, "consequence"), self.optional(syntax, "alternative"))
        # The names of an `if let` end with it.
        return Block(start, end, [branch]) if self.field_text(syntax, "condition").startswith("let") else branch

    def _label(self, syntax: Syntax) -> str:
        return next((self.text(child) for child in syntax.named_children if child.type == "label"), "")

    def on_while_expression(self, syntax: Syntax) -> Node:
        test, body = self.optional(syntax, "condition"), self.field(syntax, "body")
        return Loop(syntax.start_byte, syntax.end_byte, body, test=test, label=self._label(syntax))

    on_loop_expression = on_while_expression

    def on_for_expression(self, syntax: Syntax) -> Node:
        source, body = self.field(syntax, "value"), self.field(syntax, "body")
        return Loop(syntax.start_byte, syntax.end_byte, body, source, self._bound(syntax), label=self._label(syntax))

    def on_match_expression(self, syntax: Syntax) -> Node:
        """Each arm binds its names from the subject, which is given a name of its own unless it is one."""
        value, body = syntax.child_by_field_name("value") or syntax, syntax.child_by_field_name("body")
        subject, holder = self.field(syntax, "value"), f"<match {syntax.start_byte}>"
        is_place = value.type in _PLACES or isinstance(subject, Name)
        arms: list[Node] = []
        for arm in self.named(body) if body else ():
            matched = arm.child_by_field_name("pattern") or arm
            parts = self.each(matched.children_by_field_name("condition"))
            target = self.pattern(matched.children[0]) if matched.children else None
            if target and any(bound_names(target)):
                again = self.lower(value) if is_place else Name(subject.start, subject.end, holder)
                parts.insert(0, Assign(target.start, target.end, target, again, declares=True))
            arms.append(Block(arm.start_byte, arm.end_byte, [*parts, self.field(arm, "value")]))
        if not is_place:
            subject = Assign(
                subject.start, subject.end, Name(subject.start, subject.end, holder), subject, declares=True
            )
        return Switch(syntax.start_byte, syntax.end_byte, subject, arms, exhaustive=True)

    def on_return_expression(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "return", self.inner(syntax) if self.named(syntax) else None)

    def on_break_expression(self, syntax: Syntax) -> Node:
        value = self.inner(syntax) if self.named(syntax) else None
        return Exit(syntax.start_byte, syntax.end_byte, "break", value, self._label(syntax))

    def on_continue_expression(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "continue", label=self._label(syntax))
