"""Database drivers, and the spellings that query builders share."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

_DATABASE = r"(^|\.)(?i:\w*db|tx|conn|pool|orm|session|engine|query|q|o)(\(\))?"

FRAMEWORK = Framework(
    queries=r"\.(Query|Queryx|NamedQuery)Context\(\)$|^pgx\.CollectRows\(\)$"
    rf"|{_DATABASE}(\.\w+\(\))*\.(Query|Queryx|NamedQuery|Select|SelectContext|Find|Scan|Pluck|Rows|All|QueryRows)\(\)$"
    r"|\.(Where|Model|Table|Preload|Order|Raw|Joins|Query|NewSelect|QueryTable)\(\)(\.\w+\(\))*\.(Find|Scan|Pluck|All|AllX)\(\)$"
    r"|(^|\.)(?i:queries|q)\.List\w+\(\)$|(^|\.)((?i:coll\w*)|Collection\(\))\.(Find|Aggregate)\(\)$",
    lookups=r"\.QueryRow\w*\(\)(\.\w*Scan\(\))?$|\.FindOne\(\)(\.Decode\(\))?$"
    rf"|{_DATABASE}(\.\w+\(\))*\.(First|Last|Take|Get|GetContext|Only)\(\)$|(^|\.)rows?\.(Struct)?Scan\(\)$",
    query_steps=words("Where Or Not Order OrderBy Offset Preload Joins Model Table WithContext Find Scan Pluck All"),
    limits=words("Limit SetLimit"),
    cursor_inclusive=r"^\$[gl]te$|(GTE|LTE|Gte|Lte|[GL]tOrEq)$",
    cursor_strict=r"^\$[gl]t$|(GT|LT|Gt|Lt)$",
    removals=r"\.(Delete\w*|Update\w*|Save|Exec|ExecContext)\(\)$",
    writes=r"\.(Update|Updates|UpdateColumns?|Save|Create)\(\)$",
    relations_by_name=r"\b(gorm|bun|db|orm):\"|\bgorm\.Model\b",
)
