"""Django's ORM."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

_MANAGER = (
    r"(\.objects|\._default_manager|\._base_manager|"
    r"[\w)]\.\w+_set(?=\.(all|filter|exclude|order_by|values)\b)|\.get_queryset\(\)|\.queryset)"
)
_STEPS = r"(\.\w+\(\))*"

FRAMEWORK = Framework(
    packages=words("django"),
    queries=rf"{_MANAGER}{_STEPS}$|\.(values_list|select_related|prefetch_related|exclude|get_descendants|get_list_or_404)\(\)$",
    lookups=rf"\.(earliest|latest)\(\)$|\bget_object(_or_404)?\(\)$|{_MANAGER}{_STEPS}"
    r"\.(a?get|a?create|get_or_create|update_or_create|aggregate|exists|update|delete)\(\)$",
    query_steps=words(
        "exclude values_list annotate select_related only defer prefetch_related "
        "iterator using select_for_update in_bulk"
    ),
    removals=r"\.bulk_update\(\)$",
    model=r"\b(MPTTModel|MP_Node)$",
    to_many=r"ManyToManyField|GenericRelation",
    to_one=r"OneToOneField",
    tree_library=r"(?i)mptt|treebeard|tree_queries|\b(MP|NS|AL)_Node$",
    writes=r"\.update_or_create\(\)$",
)
