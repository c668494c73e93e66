"""Active Record, with Sequel and Mongoid, which are spelled alike."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

_MODEL = r"^(?!(File|Dir|ENV|Rails|Time|Date|JSON|YAML|CSV|I18n|[A-Z_]+)\b)([A-Z]\w*\.)*[A-Z]\w*"
_RELATION = "where|order|reorder|joins|left_joins|includes|preload|eager_load|unscoped|find_each|find_by_sql|exclude"

FRAMEWORK = Framework(
    queries=rf"{_MODEL}\.(all|select|distinct|ids|dataset|select_map)\(\)$|\.({_RELATION}|pluck)\(\)$|\.where\(\)\.not\(\)$"
    r"|\.(select_all|select_rows|select_values|exec_query)\(\)$|^DB\[\](\.\w+\(\))*$",
    lookups=rf"{_MODEL}(\.\w+(\(\))?)*\.(find|create!?)\(\)$|\.(find_by(?!_sql)\w*!?|find_or_\w+!?|find_sole_by|sole)\(\)$"
    r"|\.(maximum|minimum|average|exists\?|pick|update_all|delete_all)\(\)$",
    query_steps=words(
        f"{_RELATION.replace('|', ' ')} all not or select distinct group having offset pluck ids load reload readonly "
        "references lock with_deleted in_batches find_in_batches"
    ),
    limits=words("limit per per_page page paginate"),
    cursor_inclusive=r"^[<>]=$|^[gl]teq$",
    cursor_strict=r"^[<>]$|^[gl]t$",
    removals=r"\.(delete|destroy|update|save)(_all|_columns?|_by)?!?(\(\))?$",
    model=r"\b(ApplicationRecord|ActiveRecord\.Base|Sequel\.Model|Mongoid\.Document)$",
    to_many=r"\b(has_many|has_and_belongs_to_many|embeds_many|one_to_many|many_to_many)\b",
    to_one=r"\b(belongs_to|has_one|many_to_one)\b",
    scopes=r"\bscope[ (]+:(\w+)\b(?![^\n]*\blimit\b)",
    refusals=r"\berrors\.add\(\)$",
    tree_library=r"has_ancestry|closure_tree|acts_as_nested_set|NestedSet",
    writes=r"\.(update|update_all|update_columns?|update_attributes?|assign_attributes|create|upsert)!?\(\)$",
)
