"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("create insert insertOne upsert findOrCreate findCreateFind build insertInto"),
    bulk_inserts=words("createMany createManyAndReturn bulkCreate insertMany batchInsert createEach"),
)
