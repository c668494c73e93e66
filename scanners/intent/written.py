"""What stands at a place where a name is written, also where the tree has no node for the name."""

from collections.abc import Sequence

from scanners.intent.dialect import dialect_of
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Block, Class, Constant, Field, Name, Node, Pair
from scanners.triage.census import is_comment, nodes_at


def name_offset(node: Name | Field) -> int:
    return node.start if isinstance(node, Name) else node.end - len(node.name.encode())


def innermost(around: Sequence[Node]) -> Node | None:
    return min(reversed(around), key=lambda each: each.end - each.start, default=None)


def is_prose(module: Module, offset: int) -> bool:
    """Whether the offset is in a comment or a docstring, and not in a doctest."""
    return is_prose_in(innermost(nodes_at(module, offset)), module, offset)


def is_prose_in(node: Node | None, module: Module, offset: int) -> bool:
    source = module.source
    if isinstance(node, Constant):
        return isinstance(node.parent, Block) and b">>>" not in source[source.rfind(b"\n", 0, offset) + 1 : offset]
    is_in_class_docstring = isinstance(node, Class) and source.count(b'"""', node.start, offset) % 2 == 1
    return is_in_class_docstring or is_comment(source, offset)


def unseen_uses(variable: Variable) -> bool:
    """Whether the variable's name is written where the tree has no node for it, as in a destructuring default."""
    holder, name = variable.function, variable.name
    module = holder.home
    seen = {name_offset(each) for each in module.mentions(name)}
    offsets = (each for each in word_offsets(module.source, name.encode(), holder.start, holder.end))
    for offset in (each for each in offsets if each not in seen and not is_prose(module, each)):
        node = innermost(nodes_at(module, offset))
        if isinstance(node, Constant) and dialect_of(node).is_modelled:
            continue  # There, a string that can read a variable is a `Template`.
        is_key = isinstance(node, Constant) and isinstance(node.parent, Pair) and node.parent.key is node
        is_typed_key = module.source.startswith((b": ", b"?:"), offset + len(name.encode()))
        is_declared_key = is_typed_key and not isinstance(node, Constant)
        if not (is_key or is_declared_key or (isinstance(node, Constant) and node.value == name)):
            return True
    return False
