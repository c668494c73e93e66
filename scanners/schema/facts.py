"""The layer of facts about the stored data."""

from scanners.index.files import Index
from scanners.lanes.tree import Field
from scanners.schema.relations import Relations
from scanners.usage.facts import UsageFacts


class SchemaFacts(UsageFacts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.relations = Relations(self)

    def holds_related_rows(self, field: Field) -> bool:
        return self.relations.is_to_many(field.name, field.module.lane)
