"""The layer of facts about how large things get."""

from scanners.index.files import Index
from scanners.schema.facts import SchemaFacts
from scanners.size.extents import Extents
from scanners.size.tracing import Sizes


class SizeFacts(SchemaFacts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.extents = Extents(self)
        self.sizes = Sizes(self, self.extents)
        # How a table grows depends on the loops that fill it, so those are sized without that evidence.
        self.unweighed = Sizes(self, None)
