"""The layer of facts about who runs the code."""

from scanners.index.files import Index
from scanners.resolve.facts import CodeFacts
from scanners.usage.entries import Entries
from scanners.usage.reach import Reachability


class UsageFacts(CodeFacts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.entries = Entries(self)
        self.reach = Reachability(self)
