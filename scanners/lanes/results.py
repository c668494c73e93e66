"""For languages whose bodies give their last value: makes that result an explicit return."""

from scanners.lanes.tree import Block, Class, Exit, Function, If, Import, Loop, Node, Switch, Try


def returning(node: Node) -> Node:
    """The node, with a return around the value of each of its last branches."""
    if isinstance(node, Block):
        if node.statements:
            node.statements = [*node.statements[:-1], returning(node.statements[-1])]
    elif isinstance(node, If):
        node.then = returning(node.then)
        node.otherwise = node.otherwise and returning(node.otherwise)
    elif isinstance(node, Switch):
        node.arms = [returning(arm) for arm in node.arms]
    elif isinstance(node, Try):
        node.body = returning(node.body)
        node.handlers = [returning(handler) for handler in node.handlers]
    elif _has_value(node):
        return Exit(node.start, node.end, "return", node)
    return node


def _has_value(node: Node) -> bool:
    if isinstance(node, Loop):
        return isinstance(node.body, Function)
    return node.start < node.end and not isinstance(node, Exit | Import | Class)
