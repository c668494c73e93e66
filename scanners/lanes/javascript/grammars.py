"""Picks the grammar for a file, and finds the scripts inside Vue and Svelte components."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import blank, parse

_SCRIPT_START = re.compile(rb"""<script\b((?:[^>"']|"[^"]*"|'[^']*'){0,400})>""")
_USING = re.compile(rb"\b(?:await )?using(?= +[\w$]+(?: +of\b| *[=:]))")  # It binds a name as `const` does.
_BARE_AMPERSAND = re.compile(rb"(?<!&)&(?!&)")


@cache
def _language(name: str) -> Language:
    if name == "javascript":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript

    return Language(
        tree_sitter_typescript.language_tsx() if name == "tsx" else tree_sitter_typescript.language_typescript()
    )


def parse_script(path: str, source: bytes) -> Syntax:
    """The syntax tree, with the offsets of the whole file."""
    root = _parse_as(path, source)
    if root.has_error and (mended := _USING.sub(lambda match: b"const".rjust(len(match[0])), source)) != source:
        root, source = _parse_as(path, mended), mended
    if root.has_error and (gaps := list(_grammar_gaps(root, source))):
        blanked = bytearray(source)
        for start, end in gaps:
            blanked[start:end] = blank(source[start:end])
        return _parse_as(path, bytes(blanked))
    return root


def _grammar_gaps(root: Syntax, source: bytes) -> Iterator[tuple[int, int]]:
    """Valid code that the grammars refuse and no rule needs: a template tag's types, and a bare `&` in markup."""
    pending = [root]
    while pending:
        parent = pending.pop()
        # A node's own `parent` and `prev_sibling` each search all its siblings.
        for before, node in pairwise([None, *parent.children]):
            assert node is not None
            if node.is_missing and before and source.startswith(b"`", before.end_byte):
                while before.type != "type_arguments" and before.child_count:
                    before = before.children[-1]
                yield from [(before.start_byte, before.end_byte)] if before.type == "type_arguments" else ()
            elif node.is_error and parent.type in ("string", "jsx_element"):
                yield from (each.span() for each in _BARE_AMPERSAND.finditer(source, node.start_byte, node.end_byte))
            elif node.has_error:
                pending.append(node)


def _parse_as(path: str, source: bytes) -> Syntax:
    extension = path.rpartition(".")[2].lower()
    if extension in ("vue", "svelte"):
        return parse(_language("tsx" if b'lang="tsx"' in source else "typescript"), _scripts_only(source))
    if extension in ("ts", "mts", "cts", "tsx"):
        return parse(_language("tsx" if extension == "tsx" else "typescript"), source)
    root = parse(_language("javascript"), source)
    if root.has_error and not (typed := parse(_language("tsx"), source)).has_error:
        return typed  # Flow's annotations mostly read as TypeScript's.
    return root


def _scripts_only(source: bytes) -> bytes:
    """The component with everything outside its script blocks blanked."""
    blanked = bytearray(blank(source))
    end = 0
    while opening := _SCRIPT_START.search(source, end):
        end = source.find(b"</script", opening.end())
        end = len(source) if end < 0 else end
        if b"json" not in opening[1]:
            blanked[opening.end() : end] = source[opening.end() : end]
    return bytes(blanked)
