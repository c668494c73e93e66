"""The calls by which ORMs add rows. Constructing a model counts as one too."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    inserts=words("create acreate get_or_create aget_or_create update_or_create aupdate_or_create insert insert_one"),
    bulk_inserts=words("bulk_create abulk_create bulk_insert_mappings bulk_save_objects insert_many"),
    admin_sites=r"\badmin\w*\.(site\.)?register\(\)$|\b(ModelAdmin|(Tabular|Stacked)Inline)$",
)
