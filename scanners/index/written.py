"""What stands at a place where a name is written, also where the tree has no node for the name."""

import re
from collections.abc import Sequence
from posixpath import basename, dirname

from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Block, Class, Constant, Field, Name, Node

_COMMENT = re.compile(rb"^\s*(?:#[ #]|//|/\*|\* )|\s(?:#|//) ")
_LONGEST_LINE = 300


def name_offset(node: Name | Field) -> int:
    name = node.id if isinstance(node, Name) else node.name
    offsets = word_offsets(node.module.source, name.encode(), max(node.start, node.end - _LONGEST_LINE), node.end)
    return max(offsets, default=node.start)


def nodes_at(module: Module, offset: int) -> list[Node]:
    unit = module.unit_at(offset)
    regions = [unit] if unit else [each for each in module.classes if each.start <= offset < each.end]
    return [
        node
        for region in (module.main, *regions)
        for node in module.nodes_of(region)
        if node.start <= offset < node.end
    ]


def innermost(around: Sequence[Node]) -> Node | None:
    return min(reversed(around), key=lambda each: each.end - each.start, default=None)


def is_comment(source: bytes, offset: int) -> bool:
    return _COMMENT.search(source[max(0, offset - _LONGEST_LINE) : offset].rpartition(b"\n")[2]) is not None


def is_prose(module: Module, offset: int) -> bool:
    """Whether the offset is in a comment or a docstring, and not in a doctest."""
    return is_prose_in(innermost(nodes_at(module, offset)), module, offset)


def is_prose_in(node: Node | None, module: Module, offset: int) -> bool:
    source = module.source
    if isinstance(node, Constant):
        return isinstance(node.parent, Block) and b">>>" not in source[source.rfind(b"\n", 0, offset) + 1 : offset]
    is_in_class_docstring = isinstance(node, Class) and source.count(b'"""', node.start, offset) % 2 == 1
    return is_in_class_docstring or is_comment(source, offset)


def module_word(path: str) -> str:
    """The word by which an import names the file."""
    stem = basename(path).partition(".")[0]
    return basename(dirname(path)) or stem if stem in ("index", "__init__", "mod") else stem or basename(path)


def is_distinctive(name: str) -> bool:
    """Whether it is made of several words, which strangers seldom choose alike."""
    return re.search(r"[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]", name) is not None
