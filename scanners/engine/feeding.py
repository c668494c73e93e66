"""Which of a function's calls can be handed something that a change affects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from scanners.lanes.tree import Assign, Block, Call, Field, Function, If, Loop, Name, Node


def fed_calls(unit: Function, names: Iterable[str]) -> list[Call]:
    """The calls that hold one of the names, or a name that gets its value from one, in the order of the source."""
    mentions = unit.home.named_in(unit)
    known = set(names) & mentions.keys()
    pending: list[Node] = [node for name in known for node in mentions[name]]
    carrying: set[Node] = set()
    while pending:
        node = pending.pop()
        above, is_new = node.parent, node not in carrying
        carrying.add(node)
        if not is_new or above is None or isinstance(above, Block):
            continue
        pending.append(above)
        for name in {each for part in _filled(above, node) for each in _names_in(part)} - known:
            known.add(name)
            pending += mentions.get(name, ())
    return [node for node in unit.home.nodes_of(unit) if isinstance(node, Call) and node in carrying]


def _filled(node: Node, part: Node) -> Iterator[Node | None]:
    """What takes a value from this part of the node, or is capped by it."""
    if isinstance(node, Assign) and part is node.value:
        yield node.target
    elif isinstance(node, Loop) and part in (node.source, node.seed):
        yield from node.body.parameters if isinstance(node.body, Function) else (node.target, node.key)
    elif isinstance(node, Call):
        callbacks = (each for each in node.args if isinstance(each, Function) and part is node.callee)
        yield from (each for callback in callbacks for each in callback.parameters)
        if isinstance(node.parent, Block):  # Run for its effect, as are `kept.append(item)` and `check(items)`.
            yield node.receiver
            yield from (each for each in node.args if isinstance(each, Name | Field))
    elif isinstance(node, If) and part is node.test:
        yield part


def _names_in(node: Node | None) -> Iterator[str]:
    for each in node.walk() if node else ():
        if isinstance(each, Name | Field):
            yield each.id if isinstance(each, Name) else each.name
