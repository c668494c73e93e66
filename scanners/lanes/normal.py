"""Normal forms, so that two spellings of one meaning are one tree."""

from __future__ import annotations

from collections.abc import Hashable

from scanners.lanes.tree import Binary, Call, Cast, Constant, Field, Function, Index, Name, Node, This, Unary, Unknown

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
"""The operator that says the same with the sides swapped."""
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "in": "not in", "not in": "in"}


def unary(start: int, end: int, op: str, value: Node) -> Node:
    """A negated comparison is the opposite comparison."""
    if op == "not" and isinstance(value, Binary) and value.op in OPPOSITE:
        return Binary(start, end, OPPOSITE[value.op], value.left, value.right)
    return Unary(start, end, op, value)


def orient(comparison: Binary) -> None:
    """Puts the side that is being tested on the left, and its limit on the right. Between equals, the lesser."""
    between = comparison.module.source[comparison.left.end : comparison.right.start]
    comparison.written = between.strip(b"() \t\r\n").decode(errors="replace")
    left, right = _liveliness(comparison.left), _liveliness(comparison.right)
    if left < right or (left == right and comparison.op in (">", ">=")):
        comparison.left, comparison.right = comparison.right, comparison.left
        comparison.op = MIRRORED[comparison.op]


def _liveliness(side: Node) -> int:
    """From 0 up: a literal, a name from outside the function, one of its inputs, its own value, one reassigned."""
    most = 0
    pending: list[Node | None] = [side]
    while pending:
        part = pending.pop()
        if part is None or isinstance(part, Function):  # Looking into a function would lower it.
            continue
        pending += part.children()
        if isinstance(part, This):
            most = max(most, 2)
        elif isinstance(part, Name):
            variable = part.variable
            if variable is None or variable.is_top_level or variable.function is not part.scope:
                most = max(most, 1)
            elif len(variable.definitions) > 1:
                return 4
            else:
                most = max(most, 2 if all(each.source == "parameter" for each in variable.definitions) else 3)
    return most


def root_of(node: Node) -> Node:
    """`a` in `a.b[0].c()`."""
    while isinstance(node, Field | Index | Call):
        node = node.callee if isinstance(node, Call) else node.owner
    return node


def said_by(node: Node) -> str:
    """The name or the literal that the node itself stands for; empty for any other node."""
    if isinstance(node, Constant):
        return str(node.value)
    return node.id if isinstance(node, Name) else node.name if isinstance(node, Field) else ""


def form_of(node: Node | None) -> Hashable:
    """Equal for two expressions that differ only in layout, comments and wrappers. Variables count by identity."""
    match node:
        case None:
            return None
        case Name():
            return node.variable or node.id
        case Constant():
            return Constant, node.value
        case Cast():
            return form_of(node.value)
        case Function() | Unknown(parts=[]):
            return node
        case Field():
            return form_of(node.owner), node.name
        case Binary() | Unary():
            return node.op, *map(form_of, node.children())
    return type(node), *map(form_of, node.children())
