"""The last layer of facts: what the code repeats. With it, all that is known of a project."""

from __future__ import annotations

from scanners.cost.costs import Costs
from scanners.cost.cycles import Cycles
from scanners.cost.traversals import Traversals
from scanners.index.files import Index
from scanners.options import Options
from scanners.size.facts import SizeFacts
from scanners.snapshot import Snapshot


class Project(SizeFacts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.costs = Costs(self)
        self.cycles = Cycles(self)
        self.traversals = Traversals(self)

    @classmethod
    def of(cls, snapshot: Snapshot, options: Options | None = None, like: Project | None = None) -> Project:
        """`like` is another revision, whose lowered files are reused where the content is the same."""
        return cls(Index(snapshot, options, like.index if like else None))
