"""An operation whose cost grows with a collection."""

from dataclasses import dataclass
from typing import Literal

from scanners.lanes.tables import Kind
from scanners.lanes.tree import Node

SCANNED_KINDS = (Kind.LIST, Kind.TUPLE, Kind.DEQUE, Kind.STREAM, None)


@dataclass(frozen=True, slots=True)
class Operation:
    cost: Literal["scan", "join", "shift", "rebuild", "copy"]
    shape: str
    node: Node
    subject: Node
    key: Node | None = None  # What is looked for; for a rebuild, all that its result depends on.
    is_keyed: bool = True  # It is found by equality, so an index would serve.
