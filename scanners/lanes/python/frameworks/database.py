"""Database drivers, and the spellings that Python's query builders share."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

_QUERY = r"\.query(\(\))?(\.\w+\(\))*"

FRAMEWORK = Framework(
    aggregates=words("aggregate"),
    queries=rf"{_QUERY}$|\.(order_by|fetchall|fetchmany)\(\)$|^(sql\S*\.|sa\.|db\.)?select\(\)$"
    r"|[\w)]\.\w+\.(all|filter)\(\)$|\b(conn|db|pool)\w*\.fetch(_all)?\(\)$"
    r"|\b(db|collection)\b.*\.(find|aggregate)\(\)$|(^|\.)[A-Z]\w*[a-z]\.(all|filter|select|find_all)\(\)$"
    r"|^(?!numpy|torch|jax|pandas)[\w.]*\b(?!is|not|eq|getattr)\w+\(\)\.all\(\)$",
    lookups=r"\.(first|last|one|fetchone|get_one|find_one|fetchrow)\(\)$|\b(session|db)\.get\(\)$"
    rf"|{_QUERY}\.(a?get|a?create|get_or_create|update_or_create|aggregate|exists|update|delete)\(\)$",
    query_steps=words(
        "all filter where order_by values distinct join offset execute fetchall group_by sort skip to_list"
    ),
    limits=words("limit fetchmany per_page page_size maxlen"),
    cursor_inclusive=r"(^|__|\$)[gl]te$",
    cursor_strict=r"(^|__|\$)[gl]t$",
    removals=r"\.(delete|update|save|commit|delete_many|update_many)\(\)$",
    model=r"\b(Model|Document)$",
    to_one=r"ForeignKey",
    tree_library=r"(?i)ltree",
    writes=r"\.(update|create|values)\(\)$",
    relation_queries=words("remove"),
)
