"""Parses Ruby around the grammar's gaps: a block that is handed on with no name, and one heredoc inside another."""

import re

import tree_sitter_ruby
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import blank, least_damaged, parse

_LANGUAGE = Language(tree_sitter_ruby.language())
_BARE_BLOCK = re.compile(rb", &(?=\r?\n)")  # The grammar takes the next line for the block that is handed on.
_HEREDOC = re.compile(rb"""<<(?:[-~]|(?=['"`A-Z]))(?P<quote>['"`]?)(?P<name>\w+)(?P=quote)""")
_TOKEN = re.compile(_HEREDOC.pattern + rb"|(?P<code>(?<![\\'])#\{)|[{}]")


def parse_source(source: bytes) -> Syntax:
    # The grammar ends heredocs in the order of their openings, so an inner one can swallow code and leave no error.
    source = _without_inner_heredocs(source) if len(_HEREDOC.findall(source)) > 1 else source
    root = parse(_LANGUAGE, source)
    if root.has_error and (mended := _BARE_BLOCK.sub(lambda found: b" " * len(found[0]), source)) != source:
        return least_damaged(root, parse(_LANGUAGE, mended))
    return root


def _without_inner_heredocs(source: bytes) -> bytes:
    """With an empty string for each heredoc that an interpolation opens. Offsets are kept."""
    mended, depth, at = bytearray(source), 0, 0
    while token := _TOKEN.search(mended, at):
        at = token.end()
        if not token["name"]:
            depth += (-1 if token[0] == b"}" else 1) if depth or token["code"] else 0
        elif depth:
            last = re.compile(rb"\n[ \t]*%b(?=\r?\n|\Z)" % token["name"]).search(mended, at)
            if last is None:
                break
            text = slice(mended.index(b"\n", at), last.end())
            mended[text] = blank(bytes(mended[text]))
            mended[token.start() : at] = b"''".rjust(at - token.start())
    return bytes(mended)
