"""sqlx, Diesel, SeaORM and the database drivers."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    queries=r"\.(fetch_all|load|load_iter|get_results|query_map)\(\)$|\.find\w*\(\)(\.\w+\(\))*\.all\(\)$"
    r"|\b(client|conn|db|tx)\.query\(\)$",
    lookups=r"\.(fetch_one|fetch_optional|get_result|query_row|query_one|query_opt|find_one|one)\(\)$"
    r"|\.(table|filter\(\)|find\(\)|select\(\))(\.\w+\(\))*\.first\(\)$|\.(find_by_id|get_by_id)\(\)$",
    query_steps=words("bind filter order order_by order_by_asc select inner_join left_join offset load fetch_all"),
    limits=words("limit paginate"),
    cursor_inclusive=r"^([gl]e|[gl]te|[<>]=)$",
    cursor_strict=r"^([gl]t|[<>])$",
    removals=r"\.(execute|delete|delete_many|update|update_many|save|exec)\(\)$",
    model=r"\b(Queryable|FromRow|DeriveEntityModel|Identifiable|Selectable)$",
    writes=r"\.(set|values|update)\(\)$",
)
