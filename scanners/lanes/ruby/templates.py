"""Rails' views as a shared tree: ERB, Haml, Slim, and the builders that are plain Ruby. They are parsed, never run."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import tree_sitter_embedded_template
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.ruby.indented import Indented
from scanners.lanes.ruby.lowering import Definitions
from scanners.lanes.ruby.source import parse_source
from scanners.lanes.template import PAGE, blanked
from scanners.lanes.tree import Block, Call, Class, Constant, Field, Function, Loop, Node, This

SUFFIXES = (".erb", ".haml", ".slim", ".jbuilder", ".builder", ".rsb", ".axlsx")
_ERB = Language(tree_sitter_embedded_template.language())
_COMMENT = re.compile(rb"\s*#[^\n]*")


def lower(module: Module) -> None:
    view, path, end = _View(module), module.path, len(module.source)
    indented = Indented(module.source, path.endswith(".slim")) if path.endswith((".haml", ".slim")) else None
    if indented:
        view.source = bytes(indented.ruby)
    elif path.endswith(".erb"):
        view.source = _ruby_in(module.source)
    statements = view.statements(parse_source(view.source).named_children)
    if indented:
        _move(statements, indented.place_of)
    body = Block(0, end, statements)
    module.statements = [Function(0, end, PAGE, module, lambda: ((), None, body))]


def _move(nodes: Sequence[Node], place_of: Callable[[int], int]) -> None:
    pending: list[Node | None] = list(nodes)
    moved: set[Node] = set()
    while pending:
        node = pending.pop()
        if node is not None and node not in moved:
            moved.add(node)
            node.start, node.end = place_of(node.start), place_of(node.end)
            if isinstance(node, Function) and node.lower:  # It is not linked yet, so it cannot give its children.
                parameters, _, body = node.lower()
                pending += (*parameters, body)
            elif not isinstance(node, Class):
                pending += node.children()


def _ruby_in(source: bytes) -> bytes:
    """The template's code at its own offsets, with all else blank."""
    ruby = blanked(source)
    for tag in parse(_ERB, source).named_children:
        for code in tag.named_children if tag.type in ("directive", "output_directive") else ():
            start, end = code.start_byte, code.end_byte
            if code.type == "code" and end < len(source) and not _COMMENT.fullmatch(source, start, end):
                ruby[start : end + 1] = source[start:end] + b";"
    return bytes(ruby)


class _View(Definitions):
    """`This` holds the controller's instance variables, each with its `@`, and the locals that a partial is given."""

    class_name = PAGE

    def on_instance_variable(self, syntax: Syntax) -> Node:
        if "/views/" not in f"/{self.module.path}":  # A component's template runs on the component itself.
            return super().on_instance_variable(syntax)
        start = syntax.start_byte
        return Field(start, syntax.end_byte, This(start, start), self.text(syntax))

    def on_call(self, syntax: Syntax) -> Node:
        call = super().on_call(syntax)
        if not (isinstance(call, Call) and call.args and self.field_text(syntax, "receiver") == "json"):
            return call
        block = syntax.child_by_field_name("block")
        if block and len(call.args) > 1 and (names := self._block_parameters(block)):  # `json.tags(tags) { |tag| }`
            element = self._element(block, names)
            return Loop(call.start, call.end, self.loop_body(block), call.args[0], element)
        if call.name in ("extract!", "call"):
            fields = (each for each in call.args[1:] if isinstance(each, Constant))
            owner = self.named(syntax.child_by_field_name("arguments") or syntax)[0]
            reads = [Field(each.start, each.end, self.lower(owner), str(each.value)) for each in fields]
            return Block(call.start, call.end, reads)
        return call
