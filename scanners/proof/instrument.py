"""Rewrites cut-out code so that it reports to the meter. Only the flagged code is counted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node as Syntax

from scanners.fixes.syntax import syntax_at
from scanners.lanes.module import Module
from scanners.model import Span

Watch = Literal["hit", "descend", "repeated", "generated", "rounds"]
KEPT_DECORATORS = re.compile(r"@?(?:staticmethod|classmethod|property|(?:functools\.)?(?:lru_)?cache)(?![\w.])")


@dataclass(frozen=True)
class Marks:
    operation: Span
    watch: Watch  # What is recorded each time the operation runs. For "rounds" it is a loop, and each round counts.
    metered: tuple[Span, ...]
    subject: Span | None
    siblings: tuple[Span, ...] = ()  # Other calls that are recorded as the operation is.


class Instrumenter:
    """Renders one file's syntax with hooks. With `observe`, also with those that show how input is used."""

    # For a statement that is flagged, the part to watch: a field, or "" for its first child.
    parts: Mapping[str, str]

    def __init__(self, module: Module, marks: Marks, observe: bool) -> None:
        self.module, self.marks, self.observe = module, marks, observe
        self.operation = self._flagged(marks.operation)
        flagged = filter(None, [self.operation, *map(self._flagged, marks.siblings)])
        self.pivots = [
            self.widened(pivot) for each in flagged if marks.watch != "rounds" and (pivot := self._pivot(each))
        ]
        self.subject = self._exactly(marks.subject)
        self.renames: Mapping[Span, str] = {}
        self._metered = [(span.start, span.end) for span in marks.metered if span.path == module.path]

    def text(self, start: int, end: int) -> str:
        """The instrumented text of a node, or of neighbouring statements."""
        node = syntax_at(self.module, start, end)
        if (node.start_byte, node.end_byte) == (start, end):
            return self.render(node, "")
        return self._joined(node, start, end)

    def render(self, node: Syntax, role: str) -> str:
        text = self.rewrite(node, role, self._joined(node, node.start_byte, node.end_byte))
        if self.renames and node.is_named and "shorthand" not in node.type:
            text = self.renames.get(Span(self.module.path, node.start_byte, node.end_byte), text)
        if node == self.subject and self.is_value(node, role):
            text = self.call("subject", text)
        if node in self.pivots:
            text = self.watched(text)
        return self.place(node, role, text)

    def rewrite(self, node: Syntax, role: str, text: str) -> str:
        """Changes what a node does itself."""
        raise NotImplementedError

    def place(self, node: Syntax, role: str, text: str) -> str:
        """Changes a node for the role that it has in its parent."""
        raise NotImplementedError

    def is_value(self, node: Syntax, role: str) -> bool:
        """Whether the node is read, as opposed to assigned or declared."""
        raise NotImplementedError

    def widened(self, pivot: Syntax) -> Syntax:
        """The node to wrap in order to watch an expression."""
        raise NotImplementedError

    def call(self, hook: str, text: str, first: str = "") -> str:
        return f"__{hook}__({first}({text}))"

    def watched(self, text: str) -> str:
        before = "__descend__(), " if self.marks.watch == "descend" else "__hit__(), "
        return self.call(self.marks.watch if self.marks.watch in ("repeated", "generated") else "done", text, before)

    def branch(self, node: Syntax, text: str) -> str:
        return self.call("branch", text, f"{node.start_byte + node.end_byte}, ") if self.observe else text

    def is_metered(self, node: Syntax) -> bool:
        return any(start <= node.start_byte < end for start, end in self._metered)

    def counts_rounds(self, loop: Syntax) -> bool:
        return self.marks.watch == "rounds" and loop == self.operation

    def source(self, node: Syntax | None) -> str:
        return self.module.source[node.start_byte : node.end_byte].decode() if node else ""

    def _joined(self, node: Syntax, start: int, end: int) -> str:
        parts, done = [], start
        for position, child in enumerate(node.children):
            if start <= child.start_byte and child.end_byte <= end:
                gap = self.module.source[done : child.start_byte].decode()
                parts += [gap, self.render(child, node.field_name_for_child(position) or "")]
                done = child.end_byte
        return "".join([*parts, self.module.source[done:end].decode()])

    def _exactly(self, span: Span | None) -> Syntax | None:
        node = syntax_at(self.module, span.start, span.end) if span and span.path == self.module.path else None
        return node if span and node and (node.start_byte, node.end_byte) == (span.start, span.end) else None

    def _flagged(self, span: Span) -> Syntax | None:
        if span.path != self.module.path:
            return None
        node = syntax_at(self.module, span.start, span.end)
        # A comprehension's inner loop reaches from its clause to the end of the comprehension.
        clauses = (each for each in node.children if each.type == "for_in_clause" and each.start_byte == span.start)
        return next(clauses, node)

    def _pivot(self, node: Syntax) -> Syntax | None:
        """The expression that runs once each time the flagged code does."""
        pivot: Syntax | None = node
        while pivot is not None and pivot.type in self.parts:
            role = self.parts[pivot.type]
            pivot = pivot.child_by_field_name(role) if role else next(iter(pivot.named_children), None)
        is_reference = pivot and pivot.type in ("identifier", "attribute", "member_expression")
        if pivot and is_reference and pivot.parent and pivot.parent.type in ("arguments", "argument_list"):
            return pivot.parent.parent  # A function passed by name runs inside the call that it is passed to.
        return pivot


class Verbatim(Instrumenter):
    """Adds no hook. It still follows renames, and leaves out TypeScript's decorators."""

    def __init__(self, module: Module) -> None:
        super().__init__(module, Marks(Span("", 0, 0), "hit", (), None), observe=False)

    def rewrite(self, node: Syntax, role: str, text: str) -> str:
        return "" if node.type == "decorator" and self.module.lane.name != "python" else text

    def place(self, node: Syntax, role: str, text: str) -> str:
        return text
