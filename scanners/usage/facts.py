"""The layer of facts about who runs the code."""

from collections.abc import Sequence

from scanners.index.files import Index
from scanners.lanes.tree import Call, Function
from scanners.resolve.facts import CodeFacts
from scanners.usage.dispatch import Dispatch
from scanners.usage.entries import Entries
from scanners.usage.reach import Reachability


class UsageFacts(CodeFacts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.entries = Entries(self)
        self.reach = Reachability(self, self.entries)

    def indirect_calls(self, function: Function) -> Sequence[Call]:
        return self.shared(Dispatch).calls(function)
