"""Rails' views as a shared tree: ERB, and the builders that are plain Ruby. They are parsed, never run."""

from __future__ import annotations

import re

import tree_sitter_embedded_template
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.ruby.lowering import LANGUAGE, Definitions
from scanners.lanes.template import PAGE, blanked
from scanners.lanes.tree import Block, Call, Constant, Field, Function, Loop, Node, This

SUFFIXES = (".erb", ".jbuilder", ".builder")
_ERB = Language(tree_sitter_embedded_template.language())
_COMMENT = re.compile(rb"\s*#[^\n]*")


def lower(module: Module) -> None:
    view = _View(module)
    if module.path.endswith(".erb"):
        view.source = _ruby_in(module.source)
    root, end = parse(LANGUAGE, view.source), len(module.source)
    body = Block(0, end, view.statements(root.named_children))
    module.statements = [Function(0, end, PAGE, module, lambda: ((), None, body))]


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
            names = (each for each in call.args[1:] if isinstance(each, Constant))
            owner = self.named(syntax.child_by_field_name("arguments") or syntax)[0]
            reads = [Field(each.start, each.end, self.lower(owner), str(each.value)) for each in names]
            return Block(call.start, call.end, reads)
        return call
