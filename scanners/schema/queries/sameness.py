"""Tells when a call sends the very same statements again, which an ORM with a query cache answers by itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scanners.lanes.tree import Binary, Call, Collection, Constant, Field, Index, Name, Node, Pair, Template, This
from scanners.schema.queries.values import Frame, Given, Instance, Stored

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation


def varying_with(node: Node, inputs: Iterable[Node], frame: Frame, evaluation: Evaluation, *more: Node) -> Node:
    """What must run again for the node to be given something else: the node itself, unless all its inputs are
    fixed or belong to objects from one place. `more` are the makers of further inputs."""
    makers = list(more)
    for leaf in (each for given in inputs for each in _leaves(given)):
        values = [each for each in evaluation.value(leaf, frame) if not isinstance(each, Given)]
        objects = [each for each in values if isinstance(each, Stored | Instance)]
        if not objects or len(objects) < len(values):
            return node
        makers += [each.made for each in objects if not each.is_class]
    varying = [each for each in dict.fromkeys(makers) if each is not each.module.main]
    return node if len(varying) > 1 else next(iter(varying), node.module.main)


def _leaves(node: Node) -> Iterator[Node]:
    """What an expression is worked out from, without what is the same throughout a request."""
    if isinstance(node, Constant) or (isinstance(node, Name) and node.variable is None and node.id[:1].isupper()):
        return
    named = node.callee if isinstance(node, Call) else node
    if node.module.is_template and isinstance(named, Field) and isinstance(named.owner, This):
        is_local = named is node and not named.name.startswith("@")
        yield from [node] if is_local else (each for part in node.children()[1:] if part for each in _leaves(part))
    elif isinstance(node, Binary | Call | Collection | Field | Index | Pair | Template):
        yield from (leaf for each in node.children() if each for leaf in _leaves(each))
    else:
        yield node
