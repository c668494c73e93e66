"""How Eloquent, Doctrine, PDO and mysqli spell a query, for code whose models were not traced."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

_BUILDER = (
    "where|whereIn|whereNotIn|whereNull|whereNotNull|whereHas|whereBetween|whereDate|orderBy|orderByDesc|latest|oldest"
    "|query|newQuery|with|withTrashed|select|table"
)
_STATIC = r"^(?!\S*\.(Arr|Str|Cache|Config|Http|Route|Session|Redirect|Request|View|Log)\.)([A-Z]\w*\.)*[A-Z]\w*"

FRAMEWORK = Framework(
    queries=rf"{_STATIC}\.(all|get|pluck|cursor|lazy|findMany|{_BUILDER})\(\)$"
    rf"|\.({_BUILDER})\(\)(\.\w+\(\))*\.(get|pluck|cursor|lazy)\(\)$|^this\.(hasMany\w*|belongsToMany|morph\w*Many)\(\)$"
    r"|(?i:pdo|db|dbh|conn|connection|mysqli)(\(\))?\.(prepare|query|executeQuery)\(\)$|^(mysqli|pg)_fetch_\w+\(\)$"
    r"|\.(findAll|findBy|getResult|getArrayResult|getScalarResult|toIterable|fetchAll\w*|fetchFirstColumn|fetch_all"
    r"|get_results|get_col|createQueryBuilder|loadMultiple|result_array)\(\)$|^(get_posts|get_users|mysqli_fetch_all)\(\)$",
    lookups=r"\.(find|findOrFail|findOne\w*|first|firstOrFail|firstOrCreate|firstWhere|sole|value|getSingle\w*Result"
    r"|getOneOrNullResult|fetch|fetchOne|fetchAssociative|fetchColumn|get_row|get_var|exists|belongsTo)\(\)$|^get_post\(\)$",
    query_steps=words(
        f"{_BUILDER.replace('|', ' ')} get pluck cursor lazy orWhere andWhere whereRaw join leftJoin innerJoin "
        "distinct groupBy having offset skip addSelect addOrderBy setParameter setParameters setFirstResult getQuery "
        "getResult getArrayResult toIterable from withCount toBase "
        "fetchAll fetchAllAssociative fetchFirstColumn fetch_all get_result"
    ),
    limits=words("limit take paginate simplePaginate cursorPaginate forPage setMaxResults posts_per_page"),
    cursor_inclusive=r"^[<>]=$",
    cursor_strict=r"^[<>]$",
    removals=r"\.(delete|forceDelete|destroy|update|save|remove|flush|executeStatement)\(\)$",
    model=r"\b(Model|Authenticatable|Pivot|ActiveRecord|Entity(\(\))?|Document(\(\))?)$",
    to_many=r"\b(OneToMany|ManyToMany|hasMany\w*|belongsToMany|morphMany|morphToMany)\b",
    to_one=r"\b(ManyToOne|OneToOne|belongsTo|hasOne)\b",
    scopes=r"function scope(\w+)\(",
    tree_library=r"NodeTrait|NestedSet|Gedmo\S*\.Tree|Baum\.Node",
    writes=r"\.(update|create|fill|forceFill|updateOrCreate|insert|upsert|associate)\(\)$",
)
