"""PHP's branches, loops and exits, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node as Syntax

from scanners.lanes.php.calls import Calls
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Exit,
    If,
    Loop,
    Name,
    Node,
    Switch,
    Try,
    Unary,
    Unknown,
)

_NEXT_ROW = re.compile(
    r"fetch(Associative|Numeric|Object|_assoc|_row|_array|_object)?|(mysqli|pg)_fetch_\w+|fgets|fgetcsv"
)


class Control(Calls):
    levels: tuple[str, ...] = ()  # The labels of the loops around, for `break 2`. A switch counts, and has none.

    @contextmanager
    def _level(self, syntax: Syntax) -> Iterator[str]:
        label = "" if syntax.type == "switch_statement" else f"loop {syntax.start_byte}"
        outer, self.levels = self.levels, (*self.levels, label)
        try:
            yield label
        finally:
            self.levels = outer

    def on_compound_statement(self, syntax: Syntax) -> Node:
        return self.block(syntax)

    on_colon_block = on_sequence_expression = on_compound_statement

    def on_if_statement(self, syntax: Syntax) -> Node:
        otherwise: Node | None = None
        for clause in reversed(syntax.children_by_field_name("alternative")):
            body = self.field(clause, "body")
            test = self.optional(clause, "condition")
            otherwise = If(clause.start_byte, syntax.end_byte, test, body, otherwise) if test else body
        return If(
            syntax.start_byte, syntax.end_byte, self.field(syntax, "condition"), self.field(syntax, "body"), otherwise
        )

    def _loop(self, syntax: Syntax) -> Loop:
        with self._level(syntax) as label:
            parts = self.statements(syntax.children_by_field_name("body") or ())
        start, end = syntax.start_byte, syntax.end_byte
        return Loop(start, end, parts[0] if len(parts) == 1 else Block(start, end, parts), label=label)

    def on_foreach_statement(self, syntax: Syntax) -> Node:
        loop, parts = self._loop(syntax), self.named(syntax)
        if len(parts) < 2:
            return Unknown(loop.start, loop.end, [loop.body])
        *key, target = self.named(parts[1]) if parts[1].type == "pair" else [parts[1]]
        loop.source, loop.target, loop.key = self.lower(parts[0]), self.target(target), next(map(self.lower, key), None)
        return loop

    def on_while_statement(self, syntax: Syntax) -> Node:
        loop = self._loop(syntax)
        loop.test, loop.tests_last = self.field(syntax, "condition"), syntax.type == "do_statement"
        _read_rows(loop)
        return loop

    on_do_statement = on_while_statement

    def on_for_statement(self, syntax: Syntax) -> Node:
        loop, first = self._loop(syntax), self.optional(syntax, "initialize")
        loop.test, loop.step = self.optional(syntax, "condition"), self.optional(syntax, "update")
        return self.several(syntax, [first, loop] if first else [loop])

    def on_switch_statement(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        cases = self.named(body) if body else []
        arms: list[Node] = []
        shared: list[Node] = []  # The values of cases that fall through to the next.
        with self._level(syntax):
            for case in cases:
                parts = self.statements(case.named_children)
                if len(parts) == (case.type == "case_statement") and case is not cases[-1]:
                    shared += parts
                else:
                    arms.append(Block(shared[0].start if shared else case.start_byte, case.end_byte, shared + parts))
                    shared = []
        exhaustive = any(case.type == "default_statement" for case in cases)
        return Switch(syntax.start_byte, syntax.end_byte, self.field(syntax, "condition"), arms, exhaustive, True)

    def on_match_expression(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        arms = [self.block(arm) for arm in (self.named(body) if body else ())]
        return Switch(syntax.start_byte, syntax.end_byte, self.field(syntax, "condition"), arms, exhaustive=True)

    def on_try_statement(self, syntax: Syntax) -> Node:
        clauses = self.named(syntax)
        handlers = [self.field(clause, "body") for clause in clauses if clause.type == "catch_clause"]
        final = next((self.field(clause, "body") for clause in clauses if clause.type == "finally_clause"), None)
        return Try(syntax.start_byte, syntax.end_byte, self.field(syntax, "body"), handlers, final)

    def on_return_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "return", self.inner(syntax) if self.named(syntax) else None)

    def on_throw_expression(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "throw", self.inner(syntax))

    on_exit_statement = on_goto_statement = on_throw_expression

    def on_break_statement(self, syntax: Syntax) -> Node:
        written = "".join(map(self.text, self.named(syntax)))
        count = int(written) if written.isdecimal() and len(written) < 4 else 1
        label = self.levels[-count] if 1 < count <= len(self.levels) else ""
        breaks = syntax.type == "break_statement"
        return Exit(syntax.start_byte, syntax.end_byte, "break" if breaks else "continue", label=label)

    on_continue_statement = on_break_statement

    def on_unset_statement(self, syntax: Syntax) -> Node:
        return self.several(
            syntax, [Unary(each.start, each.end, "delete", each) for each in self.each(syntax.named_children)]
        )

    def on_static_variable_declaration(self, syntax: Syntax) -> Node:
        """Its value outlives the call, so the one written here is only the first."""
        start, end, first = syntax.start_byte, syntax.end_byte, self.optional(syntax, "value")
        return Assign(start, end, self.field(syntax, "name"), Unknown(start, end, [first] if first else []))


def _read_rows(loop: Loop) -> None:
    """Turns `while ($row = $result->fetch())` into a loop over the result."""
    test = loop.test
    if isinstance(test, Binary) and test.op == "!=":
        test = (
            test.left if isinstance(test.right, Constant) else test.right if isinstance(test.left, Constant) else test
        )
    if loop.tests_last or not (isinstance(test, Assign) and isinstance(call := test.value, Call)):
        return
    if _NEXT_ROW.fullmatch(call.name) and not (
        call.receiver and any(isinstance(each, Name | Call) for each in call.args)
    ):
        loop.source, loop.target, loop.test = call.receiver or call, test.target, None
