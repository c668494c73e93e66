"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words(
        "new create create! build find_or_create_by find_or_create_by! find_or_initialize_by "
        "first_or_create create_or_find_by insert upsert"
    ),
    bulk_inserts=words("insert_all insert_all! upsert_all import import!"),
    admin_sites=r"^ActiveAdmin\.register\(\)$",
)
