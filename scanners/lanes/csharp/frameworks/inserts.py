"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("Add AddAsync Insert InsertAsync"),
    bulk_inserts=words("AddRange AddRangeAsync InsertMany BulkInsert BulkInsertAsync"),
)
