"""Reads a macro's or attribute's arguments, which the grammar leaves as tokens, as a list of expressions."""

from itertools import pairwise

import tree_sitter_rust
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Unparsable, parse

LANGUAGE = Language(tree_sitter_rust.language())


def reparsed(source: bytes, tokens: Syntax) -> Syntax:
    """The tokens parsed as an array, at their own offsets. What is still no expression becomes an error node."""
    start = tokens.start_byte
    text = bytearray(source[start : tokens.end_byte] + b";")
    pending = [tokens]
    while pending:
        group = pending.pop()
        children = group.children
        is_json = len(children) > 2 and children[1].type == "string_literal" and children[2].type == ":"
        if group is tokens or is_json:
            text[group.start_byte - start], text[group.end_byte - start - 1] = b"[]"
        for before, token in pairwise(children):
            at, kind = token.start_byte - start, token.type
            if kind == "token_tree" and before.type != "!":
                pending.append(token)
                after = token.end_byte - start
                if before.type == "=>" and group is tokens and text[after : after + 1].isspace():
                    text[after] = ord(",")  # The arms of `select!` need none.
            elif (kind == ":" and is_json) or (kind in (":", "=>") and group is tokens):
                text[at : token.end_byte - start] = b",".ljust(len(kind))
            elif kind in ("%", "?") and before.type in ("(", ",", "="):  # The sigils of `tracing`.
                text[at] = ord(" ")
    try:
        root = parse(LANGUAGE, bytes(text), start)
    except Unparsable:  # A macro need not hold Rust at all.
        return tokens
    while root.type in ("source_file", "expression_statement") and root.named_child_count == 1:
        root = root.named_children[0]
    return root
