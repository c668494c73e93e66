"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("insert persist insertInto"),
    bulk_inserts=words("saveAll batchInsert insertBatch"),
)
