"""Ruby's branches, loops and exits, lowered to the shared tree."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.normal import unary
from scanners.lanes.ruby.expressions import Expressions
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Block, Collection, Exit, If, Loop, Node, Switch, Try, Unknown

_CLAUSES = ("rescue", "else", "ensure")


class Control(Expressions):
    in_callback = False  # `next` gives the block's value, where in a plain loop it goes on to the next round.

    def body(self, syntax: Syntax | None, parent: Syntax) -> Node:
        return self.lower(syntax) if syntax else Block(parent.end_byte, parent.end_byte, [])

    def loop_body(self, syntax: Syntax) -> Node:
        outer, self.in_callback = self.in_callback, False
        try:
            return self.body(syntax.child_by_field_name("body"), syntax)
        finally:
            self.in_callback = outer

    def on_then(self, syntax: Syntax) -> Node:
        return self._sequence(syntax, self.named(syntax))

    on_else = on_do = on_block_body = on_ensure = on_then

    def _sequence(self, syntax: Syntax, children: Sequence[Syntax]) -> Block:
        ordered = list(children)
        for position in range(1, len(ordered)):  # A heredoc's text is part of the statement before it.
            if ordered[position].type == "heredoc_body":
                ordered[position - 1 : position + 1] = ordered[position], ordered[position - 1]
        return Block(syntax.start_byte, syntax.end_byte, self.statements(ordered))

    def on_parenthesized_statements(self, syntax: Syntax) -> Node:
        return self.inner(syntax) if len(self.named(syntax)) == 1 else self.block(syntax)

    def on_body_statement(self, syntax: Syntax) -> Node:
        children = self.named(syntax)
        body = self._sequence(syntax, [child for child in children if child.type not in _CLAUSES])
        clauses = {kind: self.each(child for child in children if child.type == kind) for kind in _CLAUSES}
        if not any(clauses.values()):
            return body
        body.statements = [*body.statements, *clauses["else"]]
        tried = Try(body.start, body.end, body, clauses["rescue"], next(iter(clauses["ensure"]), None))
        return Block(body.start, body.end, [tried])

    on_begin = on_body_statement

    def on_rescue(self, syntax: Syntax) -> Node:
        variable = syntax.child_by_field_name("variable")
        bound = [self.target(name) for name in variable.named_children] if variable else []
        bindings = [Assign(name.start, name.end, name, Unknown(name.start, name.start)) for name in bound]
        body = self.body(syntax.child_by_field_name("body"), syntax)
        return Block(syntax.start_byte, syntax.end_byte, [*bindings, body])

    def on_rescue_modifier(self, syntax: Syntax) -> Node:
        return Try(syntax.start_byte, syntax.end_byte, self.field(syntax, "body"), [self.field(syntax, "handler")])

    def _condition(self, syntax: Syntax) -> Node:
        test = self.field(syntax, "condition")
        return unary(test.start, test.end, "not", test) if syntax.type.startswith(("unless", "until")) else test

    def on_if(self, syntax: Syntax) -> Node:
        test, then = self._condition(syntax), self.body(syntax.child_by_field_name("consequence"), syntax)
        otherwise = self.optional(syntax, "alternative")
        return If(syntax.start_byte, syntax.end_byte, test, then, otherwise, is_unless=syntax.type == "unless")

    on_elsif = on_unless = on_conditional = on_if

    def on_if_modifier(self, syntax: Syntax) -> Node:
        then, is_unless = self.field(syntax, "body"), syntax.type == "unless_modifier"
        return If(syntax.start_byte, syntax.end_byte, self._condition(syntax), then, is_unless=is_unless)

    on_unless_modifier = on_if_modifier

    def on_while(self, syntax: Syntax) -> Node:
        test = self._condition(syntax)
        return Loop(syntax.start_byte, syntax.end_byte, self.loop_body(syntax), test=test)

    on_until = on_while

    def on_while_modifier(self, syntax: Syntax) -> Node:
        body = self.loop_body(syntax)
        tests_last = self.source.startswith(b"begin", syntax.start_byte)
        return Loop(syntax.start_byte, syntax.end_byte, body, test=self._condition(syntax), tests_last=tests_last)

    on_until_modifier = on_while_modifier

    def on_for(self, syntax: Syntax) -> Node:
        source, target = self.field(syntax, "value"), self.target(syntax.child_by_field_name("pattern"))
        return Loop(syntax.start_byte, syntax.end_byte, self.loop_body(syntax), source, target)

    def on_case(self, syntax: Syntax) -> Node:
        subject = self.optional(syntax, "value")
        clauses = [child for child in syntax.named_children if child.type in ("when", "in_clause", "else")]
        exhaustive = syntax.type == "case_match" or any(clause.type == "else" for clause in clauses)
        return Switch(syntax.start_byte, syntax.end_byte, subject, self.each(clauses), exhaustive)

    on_case_match = on_case

    def on_when(self, syntax: Syntax) -> Node:
        values = self.each(syntax.children_by_field_name("pattern"))
        body = self.body(syntax.child_by_field_name("body"), syntax)
        return Block(syntax.start_byte, syntax.end_byte, [*values, body])

    def on_in_clause(self, syntax: Syntax) -> Node:
        parts = [*self._matched(syntax), *self.each(syntax.children_by_field_name("guard"))]
        body = self.body(syntax.child_by_field_name("body"), syntax)
        return Block(syntax.start_byte, syntax.end_byte, [*parts, body])

    def on_match_pattern(self, syntax: Syntax) -> Node:
        return Unknown(syntax.start_byte, syntax.end_byte, [self.field(syntax, "value"), *self._matched(syntax)])

    on_test_pattern = on_match_pattern

    def _matched(self, syntax: Syntax) -> list[Node]:
        """Binds the variables of a pattern, to values of which nothing is known."""
        bindings: list[Node] = []
        pending = syntax.children_by_field_name("pattern")
        while pending:
            part = pending.pop()
            if part.type == "identifier" or (part.type == "keyword_pattern" and part.named_child_count == 1):
                name = self.local(part.named_child(0) or part if part.named_child_count else part)
                bindings.append(Assign(name.start, name.end, name, Unknown(name.start, name.start)))
            elif part.type != "variable_reference_pattern":
                pending.extend(part.named_children)
        return bindings

    def on_return(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "return", self._given(syntax))

    def on_break(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "break", self._given(syntax))

    def on_next(self, syntax: Syntax) -> Node:
        return Exit(
            syntax.start_byte, syntax.end_byte, "return" if self.in_callback else "continue", self._given(syntax)
        )

    def _given(self, syntax: Syntax) -> Node | None:
        values = [value for arguments in self.named(syntax) for value in self.each(arguments.named_children)]
        if len(values) > 1:
            return Collection(values[0].start, values[-1].end, Kind.TUPLE, values)
        return values[0] if values else None
