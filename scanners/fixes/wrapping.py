"""Breaks the lines that a patch makes too long for their file, as Black and Prettier would."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node as Syntax

from scanners.fixes.edits import Edit, Patch
from scanners.fixes.style import Style
from scanners.fixes.syntax import indent_at, parsed_as
from scanners.lanes.layout import Layout
from scanners.lanes.module import Module

_SETTINGS = {
    "python": ("pyproject.toml", "ruff.toml", ".ruff.toml", "setup.cfg", ".flake8", "tox.ini", ".editorconfig"),
    "javascript": (
        *(
            ".prettierrc",
            ".prettierrc.json",
            ".prettierrc.js",
            ".prettierrc.yml",
            ".prettierrc.yaml",
            "prettier.config.js",
        ),
        *("prettier.config.mjs", "biome.json", "package.json", ".editorconfig"),
    ),
}
_WIDTH = re.compile(r"""(?m)^[^#\n]*?\b(?:(?:max[-_])?line[-_]length|printWidth|lineWidth)["']?\s*[=:]\s*(\d+)""")
_USUAL_WIDTHS = {"python": (88, 100, 120), "javascript": (80, 100, 120)}
_LISTS = ("arguments", "argument_list", "parameters", "formal_parameters", "array", "list", "object", "dictionary")
_BRACKETED = (
    *_LISTS,
    "tuple",
    "parenthesized_expression",
    "generator_expression",
    *(f"{each}_comprehension" for each in ("list", "set", "dictionary")),
)
_HEADS = ("if_statement", "for_in_statement", "else_clause")
_MOST_BREAKS = 12


def line_width(layout: Layout, module: Module) -> int:
    """What the nearest settings say; or else the narrowest usual width that nearly all of the file keeps to."""
    folder = module.path
    while folder:
        folder = posixpath.dirname(folder)
        for path in (posixpath.join(folder, name) for name in _SETTINGS[module.lane.name]):
            if layout.has(path) and (found := _WIDTH.search(layout.text(path))) and 60 <= int(found[1][:4]) < 1000:
                return int(found[1])
    lengths = sorted(map(len, module.source.decode().splitlines()))
    longest = lengths[len(lengths) * 49 // 50]
    return next((each for each in _USUAL_WIDTHS[module.lane.name] if longest <= each), longest)


def wrapped(module: Module, patched: bytes, width: int) -> bytes:
    """Only new lines are touched. Each break is made inside brackets, or by adding braces, so it changes no meaning."""
    step, left = Style(module.main.body).step, set(module.source.split(b"\n"))
    for _ in range(_MOST_BREAKS):
        found = next(
            (each for each in re.finditer(rb"(?m)^.+$", patched) if each[0] not in left and _length(each[0]) > width),
            None,
        )
        if found is None:
            break
        edits = _break(parsed_as(module, patched), patched, found.start(), found.end(), step, width)
        left.add(found[0])
        patched = Patch(module.path, patched, edits, "").apply()
    return patched


def _length(line: bytes) -> int:
    return len(line.decode().rstrip().expandtabs(4))


def _break(root: Syntax, source: bytes, start: int, end: int, step: str, width: int) -> list[Edit]:
    indent, inside = indent_at(source, end), list(_on_line(root, start, end))
    comment = next((each for each in inside if each.type == "comment"), None)
    if comment and _length(source[start : comment.start_byte]) <= width:
        return []  # A formatter leaves such a line as it is.
    deeper = f"\n{indent}{step}"
    for head in (each for each in inside if each.type in _HEADS and each.parent and root.type == "program"):
        body = head.child_by_field_name("consequence") or head.named_children[-1]
        if body.type != "statement_block" and body.prev_sibling and not comment:
            return [
                Edit(body.prev_sibling.end_byte, body.start_byte, f" {{{deeper}"),
                Edit(body.end_byte, body.end_byte, f"\n{indent}}}"),
            ]
    if chained := _break_chain(inside, source[start:end], indent, deeper):
        return chained
    pairs = [each for each in inside if each.type in _BRACKETED and each.named_child_count]
    fitting = [each for each in pairs if _length(source[start : each.start_byte + 1]) <= width]
    if not fitting:
        return []
    last_links = [each for each in fitting if each.type == "argument_list" and any(_dots_after_calls(each.parent))]
    pair = max(fitting, key=lambda each: each.end_byte - each.start_byte)
    pair = max(
        (each for each in last_links if each.start_byte >= pair.end_byte), key=lambda each: each.end_byte, default=pair
    )
    if pair.type == "arguments" and (last := pair.named_children[-1]).type == "object" and last in fitting:
        pair = last  # A last argument that is a record keeps its brace beside the call's bracket.
    opening, *middle, closing = pair.children
    result = middle[-1].child_by_field_name("body") if middle[-1].type == "arrow_function" else None
    if result and result.prev_sibling and result.type not in ("statement_block", "parenthesized_expression", "array"):
        kept, rest = (
            source[start : result.start_byte],
            deeper.encode()[1:] + source[result.start_byte : result.end_byte],
        )
        if max(_length(kept), _length(rest) + 1) <= width:  # A callback's head stays on the line of its call.
            return [
                Edit(result.prev_sibling.end_byte, result.start_byte, deeper),
                Edit(
                    result.end_byte,
                    closing.start_byte,
                    f"{',' * _has_trailing_commas(root, source, closing)}\n{indent}",
                ),
            ]
    edits = [
        Edit(opening.end_byte, middle[0].start_byte, deeper),
        Edit(middle[-1].end_byte, closing.start_byte, f"\n{indent}"),
    ]
    is_too_long = _length(deeper.encode()[1:] + source[middle[0].start_byte : middle[-1].end_byte]) > width
    if is_too_long or (root.type == "program" and pair.type in _LISTS):
        for before, after in pairwise(middle):
            if before.type == "," or after.type in ("for_in_clause", "if_clause"):
                edits.append(Edit(before.end_byte, after.start_byte, deeper))
        is_last_bare = middle[-1].type != "," and not re.match(rb"\.\.\.|\*", source[middle[-1].start_byte :])
        if pair.type in _LISTS and _has_trailing_commas(root, source, closing) and is_last_bare:
            edits[1] = Edit(edits[1].start, edits[1].end, f",{edits[1].text}")
    return edits


def _has_trailing_commas(root: Syntax, source: bytes, closing: Syntax) -> bool:
    """Before that kind of bracket: a style may have them in records, and not in calls."""
    return root.type != "program" or re.search(rb",\s*\n\s*" + re.escape(closing.type.encode()), source) is not None


def _break_chain(inside: list[Syntax], line: bytes, indent: str, deeper: str) -> list[Edit]:
    """A long chain of Python's method calls gets a line to itself, and then a line for each call."""
    for chain in (each for each in inside if each.type == "call" and each.parent):
        dots = list(_dots_after_calls(chain))
        holder = chain.parent.type if chain.parent else ""
        if len(dots) > 1 and holder in ("assignment", "return_statement"):
            return [
                Edit(chain.start_byte, chain.start_byte, f"({deeper}"),
                Edit(chain.end_byte, chain.end_byte, f"\n{indent})"),
            ]
        if len(dots) > 1 and holder in _BRACKETED and len(line.strip(b" \t\r,")) == chain.end_byte - chain.start_byte:
            return [Edit(each, each, f"\n{indent}") for each in dots]
    return []


def _dots_after_calls(node: Syntax | None) -> Iterator[int]:
    while node is not None and node.type in ("call", "attribute"):
        inner = node.child_by_field_name("function" if node.type == "call" else "object")
        if node.type == "attribute" and inner and inner.type == "call":
            yield inner.end_byte
        node = inner


def _on_line(root: Syntax, start: int, end: int) -> Iterator[Syntax]:
    """The nodes that start and end on the line, outermost first. None inside a string."""
    pending = [root]
    for each in pending:
        if start <= each.start_byte and each.end_byte <= end:
            yield each
        if "string" not in each.type:
            pending += [child for child in each.named_children if child.start_byte < end and start < child.end_byte]
