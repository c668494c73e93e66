"""The layer of facts about how large things get."""

from scanners.index.files import Index
from scanners.schema.facts import SchemaFacts
from scanners.size.tracing import Sizes


class SizeFacts(SchemaFacts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.sizes = Sizes(self)
