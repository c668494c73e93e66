"""Reads an expression that makes a new container from an old one and some more."""

from collections.abc import Sequence
from dataclasses import dataclass

from scanners.fixes.safety import need
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import source_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Call, Cast, Collection, Constant, Function, If, Node, Pair, Spread


@dataclass(frozen=True)
class Copy:
    """An expression that makes a new container from an old one and some more."""

    node: Node
    old: Node
    kind: Kind | None  # None where the operator does not show it.
    additions: list[tuple[Node, bool]]  # Each with whether it is a container of additions.


def copy_at(site: Site) -> Copy:
    node: Node | None = site.operation
    node = node.value if isinstance(node, Assign) and not node.op else node.parent if isinstance(node, Spread) else node
    if isinstance(node, If):
        node = node.then
    if isinstance(node, Call) and node.name == "set" and len(node.args) == 2:
        node = node.args[1]
    if isinstance(node, Collection) and class_of(node.parent):
        node = node.parent
    if isinstance(node, Call) and class_of(node):
        return _copy_of_class(node)
    if isinstance(node, Collection) and node.items and isinstance(node.items[0], Spread):
        return Copy(node, node.items[0].value, node.kind, _added(node.items[1:]))
    if isinstance(node, Call) and node.callee.text == "Object.assign" and len(node.args) == 3:
        need(node.args[0].text == "{}")
        return Copy(node, node.args[1], Kind.MAP, _parts(node.args[2]))
    if isinstance(node, Binary) and node.op in ("+", "|") and site.is_python:
        return Copy(node, node.left, Kind.LIST if node.op == "+" else None, _parts(node.right))
    if isinstance(node, Call) and node.receiver and node.name in ("concat", "union") and len(node.args) == 1:
        need(site.is_python == (node.name == "union") and not isinstance(node.args[0], Spread))
        return Copy(node, node.receiver, Kind.SET if site.is_python else Kind.LIST, _parts(node.args[0]))
    raise NoFix


def class_of(value: Node | None) -> str:
    """The class, if the value is JavaScript's `new Map(...)` or `new Set(...)`."""
    if isinstance(value, Cast):
        return class_of(value.value)
    return value.name if isinstance(value, Call) and value.form == "new" and value.name in ("Map", "Set") else ""


def entry_of(pair: Pair, style: Style) -> str:
    """What follows a container's name to reach the pair's key: `.name` or `[key]`."""
    need(not isinstance(pair.value, Function))
    is_bare = not style.is_python and isinstance(pair.key, Constant) and pair.key.text.isidentifier()
    return f".{pair.key.text}" if is_bare else f"[{source_of(pair.key, False)}]"


def _copy_of_class(call: Call) -> Copy:
    """`new Map([...old, [key, value]])` and `new Set([...old, item])`"""
    items = call.args[0].items if len(call.args) == 1 and isinstance(call.args[0], Collection) else ()
    if not (items and isinstance(items[0], Spread)):
        raise NoFix
    return Copy(call, items[0].value, Kind.MAP if call.name == "Map" else Kind.SET, _added(items[1:]))


def _added(items: Sequence[Node]) -> list[tuple[Node, bool]]:
    return [(each.value, True) if isinstance(each, Spread) else (each, False) for each in items]


def _parts(addition: Node) -> list[tuple[Node, bool]]:
    if isinstance(addition, Collection) and len(addition.items) == 1 and not isinstance(addition.items[0], Spread):
        return [(addition.items[0], False)]
    return [(addition, True)]
