"""Small pieces of the report's sentences."""

from collections.abc import Iterable

from scanners.index.symbols import Cite, cite
from scanners.lanes.tree import Node
from scanners.report.phrases import listed, shortened


def cites(nodes: Iterable[Node]) -> tuple[Cite, ...]:
    return tuple(dict.fromkeys(map(cite, nodes)))


def ticked(text: object) -> str:
    return f"`{shortened(str(text))}`"


def names(items: Iterable[object], most: int = 4, joint: str = "and") -> str:
    return listed(map(ticked, items), most, joint)
