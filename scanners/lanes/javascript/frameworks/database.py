"""Database drivers, and the spellings that JavaScript's query builders share."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    queries=r"\.(findMany|findAll|findAndCount|getMany|findBy|findByIds)\(\)$"
    r"|(^|\.)([A-Z]\w*[a-z]|\w*(?i:repo|repository|model)|em|manager|collection\(\)|getRepository\(\))\.(find|aggregate|distinct)\(\)$"
    r"|(^|\.)(knex|db|trx|tx)(\(\)|\.(select|selectFrom|selectDistinct|from|table)\(\))(\.\w+\(\))*$"
    r"|(^|\.)(pool|client|db|connection|conn|dataSource|knex|manager)\.(query|raw|all|execute)\(\)$"
    r"|\.prepare\(\)\.all\(\)$",
    lookups=r"\.(findFirst|findOne|findById|getOne|first|executeTakeFirst)(Or\w+)?\(\)$",
    query_steps=words(
        "where andWhere orderBy select from join leftJoin innerJoin populate exec execute skip offset sort "
        "groupBy distinct whereIn toArray cursor stream batchSize iterate"
    ),
    limits=words("take limit first"),
    cursor_inclusive=r"^\$?[gl]te$|^[<>]=$",
    cursor_strict=r"^\$?[gl]t$|^[<>]$",
    removals=r"\.(delete|deleteOne|deleteMany|destroy|update|updateOne|updateMany|save|remove|del)\(\)$",
    model=r"\bModel$",
    writes=r"\.(update|updateOne|updateMany|upsert|set|findOneAndUpdate|save|assign)\(\)$",
)
