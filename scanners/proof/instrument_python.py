"""Python's hooks. Built-ins cannot be patched, so each costly expression is wrapped where it stands."""

from tree_sitter import Node as Syntax

from scanners.lanes.module import Module
from scanners.proof.instrument import KEPT_DECORATORS, Instrumenter, Marks

_LOOPS = ("for_statement", "for_in_clause")
_TESTS = ("if_statement", "elif_clause", "while_statement")
_TARGETS = ("pattern_list", "tuple_pattern", "list_pattern", "delete_statement", "as_pattern_target", "parameters")
_PIVOTS = {
    **dict.fromkeys(("assignment", "augmented_assignment", *_LOOPS), "right"),
    **dict.fromkeys(("expression_statement", "return_statement", "list_splat", "dictionary_splat", "block"), ""),
    **dict.fromkeys(_TESTS, "condition"),
    "delete_statement": "",
    "pair": "value",
    "keyword_argument": "value",
    "if_clause": "",
}


class PythonInstrumenter(Instrumenter):
    parts = _PIVOTS

    def __init__(self, module: Module, marks: Marks, observe: bool, loose: bool) -> None:
        super().__init__(module, marks, observe)
        self._loose = loose  # The code was cut out of a function, whose variables are now globals.

    def widened(self, pivot: Syntax) -> Syntax:
        is_stored = pivot.type == "subscript" and not self.is_value(pivot, "")
        return (is_stored and pivot.child_by_field_name("value")) or pivot

    def call(self, hook: str, text: str, first: str = "") -> str:
        return f"({super().call(hook, text, first)})"  # In brackets, to stand in for those of `any(x for ...)`.

    def is_value(self, node: Syntax, role: str) -> bool:
        parent = node.parent
        if parent is None or parent.type in _TARGETS or role == "name":
            return False
        is_binding = parent.type in ("assignment", "augmented_assignment", *_LOOPS)
        return not (is_binding and parent.child_by_field_name("left") == node)

    def rewrite(self, node: Syntax, role: str, text: str) -> str:
        kind = node.type
        if kind == "decorator":
            return text if KEPT_DECORATORS.match(self.source(node)) else ""
        if kind == "nonlocal" and self._loose:
            return "global"
        if not node.is_named or not self.is_metered(node):
            return text
        if kind == "list_comprehension" and self.marks.watch == "generated":
            return self.call("generated", text, "True, ")
        if kind == "binary_operator" and self.source(node.child_by_field_name("operator")) in ("+", "|", "-"):
            return self.call("copied", text)
        return self.call("copied", text) if self._is_slice(node) and self.is_value(node, role) else text

    def place(self, node: Syntax, role: str, text: str) -> str:
        parent = node.parent
        if parent is None or not node.is_named or node.type in ("comment", "line_continuation"):
            return text
        if role == "right" and parent.type in _LOOPS:
            return self._iterated(parent, text)
        if role == "condition" and parent.type == "while_statement":
            hook = "__hit__() and " if self.counts_rounds(parent) else "__step__() and " * self.is_metered(parent)
            return f" {hook}({self.branch(node, text)})"
        if (role == "condition" and parent.type in _TESTS) or parent.type == "if_clause":
            return " " + self.branch(node, text)
        if parent.type == "await":
            return " " + self.call("awaited", text)
        if parent.type == "raise_statement":
            return " " + self.call("raised", text)
        if self._is_caught(node, parent):
            return " " + self.call("caught", text)
        if self.observe and node.next_sibling and node.next_sibling.type in ("is", "is not"):
            return self.call("peek", text)
        return self._counted(node, role, parent, text) if self.is_metered(parent) else text

    def _iterated(self, loop: Syntax, text: str) -> str:
        if loop.children[0].type == "async":
            return " " + self.call("streamed", text)
        if self.counts_rounds(loop):
            return " " + self.call("rounds", text)
        return " " + self.call("each", text) if self.is_metered(loop) else text

    def _counted(self, node: Syntax, role: str, parent: Syntax, text: str) -> str:
        if parent.type == "call" and role == "function":
            return self.call("costed", text)
        if parent.type == "lambda" and role == "body":
            return self.call("step", text)
        if self.marks.watch == "generated" and role == "value" and self._is_slice(parent):
            return self.call("generated", text, "True, ")  # A helper may apply the cap itself, too late.
        if parent.type in ("list_splat", "dictionary_splat"):
            return self.call("copied", text)
        if parent.type == "comparison_operator" and node.prev_sibling and node.prev_sibling.type in ("in", "not in"):
            return " " + self.call("Scanned", text) if node.next_sibling is None else text
        if parent.type == "subscript" and role == "value" and not self.is_value(parent, ""):
            moves_rest = self._is_slice(parent) or (parent.parent and parent.parent.type == "delete_statement")
            return self.call("shifted", text) if moves_rest else text
        left = parent.child_by_field_name("left")
        if role == "right" and parent.type == "augmented_assignment" and "(" not in self.source(left):
            return self.call("added", text, f"{self.source(left)}, ")
        takes_rest = left and any(part.type == "list_splat_pattern" for part in left.children)
        return self.call("copied", text) if role == "right" and takes_rest else text

    def _is_slice(self, node: Syntax) -> bool:
        return node.type == "subscript" and any(part.type == "slice" for part in node.children)

    def _is_caught(self, node: Syntax, parent: Syntax) -> bool:
        if parent.type == "as_pattern" and parent.children[0] == node and parent.parent:
            parent = parent.parent
        return parent.type == "except_clause" and node.type not in ("as_pattern", "block")
