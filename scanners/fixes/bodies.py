"""Edits at a statement that may be the bare body of a JavaScript `if` or loop, with no braces to add lines in."""

from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.fixes.edits import Edit
from scanners.fixes.safety import need
from scanners.fixes.site import is_statement_list
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import indent_at, syntax_at
from scanners.lanes.tree import Node

_HEADS = ("if_statement", "for_statement", "for_in_statement", "while_statement")


def is_statement(node: Node) -> bool:
    """Whether it is a whole statement, so that nothing reads its value."""
    return is_statement_list(node.parent) or _bare_body(node) is not None


def followed(style: Style, node: Node, lines: Sequence[str]) -> list[Edit]:
    """Runs the lines right after the statement."""
    if is_statement_list(node.parent):
        return [style.after(node, lines)]
    return _braced(style, node, [node.text + ";", *lines])


def rewritten(style: Style, node: Node, lines: Sequence[str]) -> list[Edit]:
    """Runs the lines in place of the statement."""
    if is_statement_list(node.parent):
        return [style.instead(node, lines)]
    if len(lines) == 1 and not lines[0].startswith(("if ", "for ")) and (body := _bare_body(node)):
        return [Edit(body.start_byte, _end(body), style.lines(lines, ""))]
    return _braced(style, node, lines)


def _bare_body(node: Node) -> Syntax | None:
    syntax = syntax_at(node.module, node.start, node.end)
    body = syntax if syntax.type == "expression_statement" else syntax.parent
    if body is None or body.type != "expression_statement" or body.parent is None or body.parent.type not in _HEADS:
        return None
    return body if body.next_sibling is None else None  # An `else` would have to move too.


def _braced(style: Style, node: Node, lines: Sequence[str]) -> list[Edit]:
    body = _bare_body(node)
    if body is None or body.parent is None or body.prev_sibling is None:
        raise NoFix
    need(body.prev_sibling.type != "comment")
    indent = indent_at(style.module.source, body.parent.start_byte)
    block = style.lines([" {", *(f"\t{line}" for line in lines), "}"], indent)
    return [Edit(body.prev_sibling.end_byte, _end(body), block)]


def _end(statement: Syntax) -> int:
    """With no semicolon, the grammar counts a comment after the statement as part of it."""
    return [each for each in statement.children if each.type != "comment"][-1].end_byte
