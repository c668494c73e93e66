"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("create forceCreate firstOrCreate firstOrNew updateOrCreate make insertGetId"),
    bulk_inserts=words("insert insertOrIgnore upsert createMany saveMany"),
)
