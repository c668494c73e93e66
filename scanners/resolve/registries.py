"""Finds what was put in a framework's shared object, such as `app.state.orders`, in whichever file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from scanners.index.patterns import chain
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Constant, Field, Index, Node, Pattern

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts


def registry_key(node: Node) -> str:
    """The entry of a shared object that the node names, if it names one."""
    if not isinstance(node, Field | Index):
        return ""
    owner = node.owner
    endings = owner.module.lane.frameworks.registries
    if not endings or not chain(owner).endswith(endings):
        return ""
    key = node.name if isinstance(node, Field) else node.key.value if isinstance(node.key, Constant) else None
    return key if isinstance(key, str) and key.isidentifier() else ""


class Registries:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._values: dict[tuple[str, str], Sequence[Node]] = {}

    def values(self, read: Node) -> Sequence[Node]:
        key, lane = registry_key(read), read.module.lane
        if key and (lane.name, key) not in self._values:
            self._values[lane.name, key] = ()
            self._values[lane.name, key] = list(self._stored(key, lane))
        return self._values.get((lane.name, key), ())

    def _stored(self, key: str, lane: Lane) -> Iterator[Node]:
        holders = "|".join(map(re.escape, lane.frameworks.registries))
        for module in self._project.index.modules_with(key, lane, rf"({holders})\W+{key}\b[^\n=(]*= "):
            units = (each for each in (module.main, *module.units) if key in each.text)
            assigns = (node for unit in units for node in module.nodes_of(unit) if isinstance(node, Assign | Pattern))
            writes = (write for each in assigns for write in self._project.variables.changes(each))
            yield from (each.value for each in writes if each.value and registry_key(each.target) == key)
