"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("Create Insert InsertOne FirstOrCreate NewInsert"),
    bulk_inserts=words("CreateInBatches InsertMany InsertMulti"),
)
