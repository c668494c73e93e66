"""A row's target as nodes of the shared tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from scanners.cost.facts import Project
from scanners.lanes.module import Module
from scanners.lanes.tree import Block, Emit, Exit, Function, Loop, Node
from scanners.model import Span, Target

N = TypeVar("N", bound=Node)


@dataclass(frozen=True)
class Site:
    project: Project
    target: Target
    operation: Node
    loop: Loop | None
    subject: Node | None
    function: Function | None

    @property
    def is_python(self) -> bool:
        return self.target.lane == "python"


def locate(project: Project, target: Target) -> Site | None:
    def find(span: Span | None, kind: type[N]) -> N | None:
        module = project.index.module(span.path) if span else None
        return node_at(module, span.start, span.end, kind) if span and module else None

    # A template is no module of the index. There, the unit that fills it stands in.
    operation = find(target.operation, Node) or unit_at(project, target.unit)
    if operation is None:
        return None
    loop, function = find(target.loop, Loop), find(target.function, Function)
    if target.shape == "nested-loops" and loop:  # The product is all the loops together.
        loop = [loop, *(each for each in loop.ancestors() if isinstance(each, Loop))][-1]
    return Site(project, target, operation, loop, find(target.subject, Node), function)


def unit_at(project: Project, span: Span | None) -> Function | None:
    if span is None or (module := project.index.module(span.path)) is None:
        return None
    return module.unit_at(span.start) if span.end else module.main


def nodes_around(module: Module, start: int, end: int) -> Iterator[Node]:
    """The nodes that hold the range, outermost first."""
    unit = module.unit_at(start)
    nodes = [unit, *module.nodes_of(unit)] if unit and end <= unit.end else []
    for node in (*module.nodes_of(module.main), *nodes):
        if node.start <= start and end <= node.end:
            yield node


def node_at(module: Module, start: int, end: int, kind: type[N]) -> N | None:
    """The smallest node of the kind around the range, passing over wrappers that have no text of their own."""
    found = [node for node in nodes_around(module, start, end) if isinstance(node, kind)]
    return min(found, key=lambda node: (node.end - node.start, isinstance(node, Block | Emit | Exit)), default=None)


def is_statement_list(node: Node | None) -> bool:
    """Whether the node is a block as written, where a statement can be added."""
    if not isinstance(node, Block):
        return False
    source = node.module.source
    if node.module.lane.name == "python" or node.parent is node.module.main:
        return True
    return source.startswith((b"{", b"case", b"default"), node.start)


def statement_of(node: Node) -> Node:
    """The statement that holds the node, which for a callback's bare expression is outside the callback."""
    while node.parent is not None and not is_statement_list(node.parent):
        node = node.parent
    return node
