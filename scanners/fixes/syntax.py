"""The grammar's own tree, for the places where the exact text matters: whole statements, and instrumenting."""

from collections.abc import Iterator
from functools import lru_cache

import tree_sitter_python
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.javascript.grammars import parse_script
from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.tree import Assign, Binary, Cast, Function, If, Node

_STATEMENT_LISTS = ("module", "block", "program", "statement_block", "switch_case", "switch_default")


@lru_cache(maxsize=8)
def parsed(module: Module) -> Syntax:
    return parsed_as(module, module.source)


def parsed_as(module: Module, source: bytes) -> Syntax:
    """Another version of the module's file."""
    if module.lane.name == "python":
        return parse(Language(tree_sitter_python.language()), source)
    return parse_script(module.path, source)


def syntax_at(module: Module, start: int, end: int) -> Syntax:
    return parsed(module).named_descendant_for_byte_range(start, end) or parsed(module)


def statements(module: Module, start: int, end: int) -> list[Syntax]:
    """The fewest neighbouring statements that cover the range."""
    text = module.source[start:end]
    start, end = end - len(text.lstrip()), start + len(text.rstrip())
    node = syntax_at(module, start, max(start, end))
    while node.parent is not None and node.type not in _STATEMENT_LISTS:
        node = node.parent
    return [each for each in node.named_children if each.start_byte < max(end, start + 1) and start < each.end_byte]


def statement_range(module: Module, start: int, end: int) -> tuple[int, int]:
    found = statements(module, start, end)
    return (found[0].start_byte, found[-1].end_byte) if found else (start, end)


def line_start(source: bytes, offset: int) -> int:
    return source.rfind(b"\n", 0, offset) + 1


def indent_at(source: bytes, offset: int) -> str:
    """The white space that the offset's line starts with."""
    line = source[line_start(source, offset) : offset]
    return line[: len(line) - len(line.lstrip(b" \t"))].decode()


def source_of(node: Node, as_operand: bool = True) -> str:
    """The node's text, with the `await` that the shared tree leaves out, and in brackets if an operand needs them."""
    syntax = syntax_at(node.module, node.start, node.end)
    needs_brackets = isinstance(node, Assign | Binary | Cast | If)
    while syntax.parent and syntax.parent.type in ("await", "await_expression", "non_null_expression"):
        syntax = syntax.parent
        needs_brackets |= syntax.type != "non_null_expression"
    text = node.module.source[min(node.start, syntax.start_byte) : max(node.end, syntax.end_byte)].decode()
    return f"({text})" if needs_brackets and as_operand else text


def dedented(node: Node) -> str:
    """Its text, with its later lines as they would be if its first had no indent."""
    return source_of(node, False).replace(f"\n{indent_at(node.module.source, node.start)}", "\n")


def spans_lines_as_text(node: Node) -> bool:
    """Whether it holds a string that another indent would change."""
    inside = descendants(syntax_at(node.module, node.start, node.end))
    return any("string" in each.type and each.start_point[0] != each.end_point[0] for each in inside)


def annotation_syntax(declared: Node) -> Syntax | None:
    """The type that a parameter, a field or a variable is declared with, without TypeScript's colon."""
    syntax = syntax_at(declared.module, declared.start, declared.end)
    holders = (syntax, *syntax.named_children)
    found = next(filter(None, (each.child_by_field_name("type") for each in holders)), None)
    return found.named_children[0] if found and found.type == "type_annotation" else found


def annotation_of(declared: Node) -> str:
    """Its text, after the `?` of an optional field or parameter."""
    found = annotation_syntax(declared)
    holder = found.parent.parent if found and found.parent else None
    is_optional = holder is not None and any(each.type == "?" for each in holder.children)
    return "?" * is_optional + (text_of(found, declared.module) if found else "")


def text_of(syntax: Syntax, module: Module) -> str:
    return module.source[syntax.start_byte : syntax.end_byte].decode()


def is_async(function: Function) -> bool:
    return any(each.type == "async" for each in syntax_at(function.module, function.start, function.end).children)


def above_comments(source: bytes, start: int) -> int:
    """Where the comments right above a statement start. Such a one, as a linter's directive, must stay with it."""
    indent = indent_at(source, start)
    marks = tuple(f"{indent}{mark}".encode() for mark in ("#", "//", "/*", " *"))
    while start > len(indent) and source.startswith(marks, above := line_start(source, start - len(indent) - 1)):
        start = above + len(indent)
    return start


def descendants(syntax: Syntax) -> Iterator[Syntax]:
    """It and all inside it, in the order of the text."""
    pending = [syntax]
    while pending:
        each = pending.pop()
        yield each
        pending += reversed(each.children)
