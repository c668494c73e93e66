"""JavaScript's hooks. The patched built-ins count only while a call in the flagged code is open."""

from tree_sitter import Node as Syntax

from scanners.proof.instrument import Instrumenter

_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_CHAINED = ("member_expression", "subscript_expression", "call_expression", "non_null_expression")
_SUSPENDING = ("await_expression", "yield_expression")
_EQUALITIES = {"===": "__same__", "!==": "!__same__", "==": "__alike__", "!=": "!__alike__"}
_REPLACED = {"decorator": "", "super": "__super__", "meta_property": "__meta__", "import": "__import__"}
_PIVOTS = {
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression", "for_in_statement"), "right"),
    **dict.fromkeys(("expression_statement", "return_statement", "spread_element"), ""),
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "parenthesized_expression"), ""),
    **dict.fromkeys(("if_statement", "while_statement", "do_statement", "for_statement"), "condition"),
    **dict.fromkeys(("variable_declarator", "pair"), "value"),
}


class JavaScriptInstrumenter(Instrumenter):
    parts = _PIVOTS

    def widened(self, pivot: Syntax) -> Syntax:
        """A call is still open while it is awaited or delegated to."""
        while self.marks.watch == "descend" and pivot.parent and pivot.parent.type in _SUSPENDING:
            pivot = pivot.parent
        return pivot

    def watched(self, text: str) -> str:
        if self.marks.watch == "descend":
            return self.call("returned", text, "__descend__(), ")
        return super().watched(text)

    def call(self, hook: str, text: str, first: str = "") -> str:
        return " " + super().call(hook, text, first)

    def is_value(self, node: Syntax, role: str) -> bool:
        parent = node.parent.type if node.parent else ""
        is_assigned = role == "left" and parent.endswith(("assignment_expression", "for_in_statement"))
        return not (
            is_assigned
            or role in ("name", "pattern", "parameter")
            or "shorthand" in node.type
            or parent.endswith(("parameters", "pattern"))
        )

    def render(self, node: Syntax, role: str) -> str:
        operator = self.source(node.child_by_field_name("operator")) if node.type == "binary_expression" else ""
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if self.observe and operator in _EQUALITIES and left and right and node not in self.pivots:
            text = f" {_EQUALITIES[operator]}(({self.render(left, 'left')}), ({self.render(right, 'right')}))"
            return self.place(node, role, text)
        return super().render(node, role)

    def rewrite(self, node: Syntax, role: str, text: str) -> str:
        if node.is_named and node.type in _REPLACED:
            return _REPLACED[node.type]
        if node.type == "private_property_identifier":
            return text[1:]
        if self._ends_chain(node, role) and self.is_metered(node) and self.is_value(node, role):
            return self.call("leave", text, "__enter__(), ")
        return text

    def place(self, node: Syntax, role: str, text: str) -> str:
        parent = node.parent
        if parent is None or not node.is_named or node.type == "comment":
            return text
        if role == "body" and parent.type in _LOOPS:
            hook = "__hit__();" if self.counts_rounds(parent) else "__step__();" * self.is_metered(parent)
            return f"{{{hook}{'__branch__(0, 1);' * self.observe} {text}\n}}"
        if role == "body" and parent.type in _FUNCTIONS and node.type == "statement_block":
            return "{" + "__step__();" * self.is_metered(parent) + "__branch__(0, 1);" * self.observe + text[1:]
        if self.is_metered(parent):
            if role == "body" and parent.type in _FUNCTIONS:
                return self.call("step", text)
            if parent.type == "spread_element" or (role == "value" and self._takes_rest(parent)):
                return self.call("copied", text)
        return self._observed(node, role, parent, text) if self.observe else text

    def _observed(self, node: Syntax, role: str, parent: Syntax, text: str) -> str:
        operator = self.source(parent.child_by_field_name("operator"))
        if role == "condition" and node.type != "empty_statement":
            return f"({self.branch(node, text)})"
        if (
            role == "left" and operator in ("&&", "||", "??") and parent.type == "binary_expression"
        ) or operator == "!":
            return self.branch(node, text)
        if role == "object" and node.next_sibling and node.next_sibling.type == "optional_chain":
            return self.call("peek", text) if node.type == "identifier" else text
        if operator == "typeof":
            return self.call("typed", text)
        if role == "right" and parent.type == "for_in_statement" and operator == "in":
            return self.call("keysOf", text)
        if role == "value" and parent.type == "switch_statement" and node.next_named_sibling:
            cases = [each.child_by_field_name("value") for each in node.next_named_sibling.named_children]
            literals = [self.source(each) for each in cases if each and each.type in ("string", "number")]
            return f"(__switched__({', '.join([text, *literals])}))"
        return text

    def _ends_chain(self, node: Syntax, role: str) -> bool:
        """Whether this is the whole of a chain with a call in it. Wrapping a part would break `?.` and `this`."""
        parent = node.parent.type if node.parent else ""
        if node.type not in _CHAINED or (parent in _CHAINED and role != "index"):
            return node.type == "new_expression"
        is_changed = parent == "update_expression" or self.source(node.prev_sibling) == "delete"
        return "(" in self.source(node) and not is_changed

    def _takes_rest(self, declarator: Syntax) -> bool:
        pattern = declarator.child_by_field_name("name")
        return bool(pattern and any(part.type == "rest_pattern" for part in pattern.children))
