"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("insert insert_into"),
    bulk_inserts=words("insert_many"),
)
