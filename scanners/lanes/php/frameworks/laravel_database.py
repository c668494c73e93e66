"""Eloquent and the `DB` facade."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_ROW = (Form.ROW,)
_ROWS = (Form.ROWS,)
_WHOLE = (Form.MODEL, Form.QUERY)
_NONE = Role.IGNORED
_KEPT = Method(on=_ROWS, named=_NONE)  # A collection's or a paginator's method, which stays with its rows.
_FACADE = {
    "table": Method(args=(Role.TABLE, _NONE), plain=True),
    "select selectOne scalar": Method(Form.ROWS, "read", (Role.SQL, _NONE)),
    "insert update delete statement": Method(None, "write", (Role.SQL, _NONE)),
    "connection": Method(Form.HANDLE),
}

ORM = Orm(
    name="Eloquent",
    packages="illuminate",
    reader="eloquent",
    presenters=("blade", "laravel_resources", "row_by_row"),
    methods=spelled(
        {
            "query newQuery": Method(on=(*_WHOLE, Form.ROW)),
            "where": (Method(args=(Role.NARROW,), named=Role.FILTER), _KEPT),
            "whereIn whereKey": (Method(args=(Role.KEYS,), named=Role.KEYS), _KEPT),
            "has doesntHave having havingRaw onlyTrashed join joinSub": Method(narrows=True),
            "when unless tap": Method(args=(Role.BUILDER,)),
            "orderBy orderByDesc orderByRaw reorder latest oldest inRandomOrder distinct leftJoin leftJoinSub offset "
            "skip withTrashed withoutTrashed withoutGlobalScope withoutGlobalScopes lockForUpdate sharedLock withPivot "
            "withCount withSum withMax withMin withAvg withExists addSelect union on clone without": Method(),
            "select selectRaw": Method(args=(Role.COLUMNS,)),
            "groupBy groupByRaw": Method(args=(Role.GROUP,)),
            "toBase": Method(plain=True),
            "with withOnly withWhereHas": Method(args=(Role.LOAD,)),
            "withRelationshipAutoloading": Method(loads=("*",), on=(Form.QUERY, Form.ROWS), in_place=True),
            "load": (
                Method(args=(Role.LOAD,), on=_ROWS, in_place=True),
                Method(Form.ROW, "read", (Role.LOAD,), on=_ROW, in_place=True),
            ),
            "loadMissing": (
                Method(args=(Role.LOAD,), on=_ROWS, in_place=True),
                Method(Form.ROW, args=(Role.LOAD,), on=_ROW, in_place=True),
            ),
            "loadCount loadSum loadExists": (Method(Form.ROW, "read", on=_ROW), _KEPT),
            "items getCollection withQueryString appends withPath onEachSide makeHidden makeVisible": _KEPT,
            "limit take": Method(args=(Role.LIMIT,)),
            "forPage": Method(args=(_NONE, Role.LIMIT), limit="page"),
            "all get cursor lazy lazyById": Method(Form.ROWS, "read"),
            "chunk chunkById": Method(Form.ROWS, hands_on=True),
            "findMany": Method(Form.ROWS, "read", (Role.KEYS, _NONE)),
            "paginate simplePaginate cursorPaginate": Method(Form.ROWS, "read", (Role.LIMIT, _NONE), limit="page"),
            "pluck lists": Method(Form.ROWS, "read", plain=True),
            "find findOrFail findOrNew": Method(Form.ROW, "read", (Role.KEY, _NONE), finds_many=True),
            "first firstOrFail firstWhere firstOrNew firstOrCreate sole": Method(Form.ROW, "read", named=_NONE),
            "count exists doesntExist sum avg min max value": Method(None, "read"),
            "create forceCreate updateOrCreate": Method(Form.ROW, "write", hooks=True),
            "createMany createManyQuietly saveMany saveManyQuietly": Method(None, "write", per_row="always"),
            "insert insertOrIgnore upsert": Method(None, "write", (Role.DATA, _NONE)),
            "insertGetId updateOrInsert attach detach sync syncWithoutDetaching updateExistingPivot": Method(
                None, "write"
            ),
            "update delete forceDelete restore increment decrement touch save": (
                Method(None, "write", on=_ROW, hooks=True),
                Method(None, "write"),
            ),
            "saveQuietly updateQuietly deleteQuietly": Method(None, "write", on=_ROW),
            "fresh refresh": Method(Form.ROW, "read", on=_ROW),
            "associate dissociate make getRelated getModel toSql": Method(None),
            "table": Method(args=(Role.TABLE, _NONE), on=(Form.HANDLE,), plain=True),
        }
    ),
    patterns={r"^(where[A-Z]|orWhere)\w*$": Method(named=_NONE, narrows=True)},
    functions={
        f"{facade}.{name}": method
        for facade in ("DB", "Illuminate.Support.Facades.DB")
        for name, method in spelled(_FACADE).items()
    },
    scopes_take_query=True,
    builds_in_place=True,
    probes=words("relationLoaded"),
    unknown_loads=r"(?i)with|load|include",
    late_loads=words("load loadMissing loadMorph setRelation"),
    batches_loads=r"::automaticallyEagerLoadRelationships\( *(?:true)? *\)",
    advice=Advice(
        load_one="`->with('{path}')`",
        load_many="`->with('{path}')`",
        batch_read="`with`, `withCount`, or one `whereIn` with `keyBy`",
        batch_write="one `insert`, `upsert`, or `whereIn(...)->update(...)`",
        count="`count()` on the query",
        exists="`exists()`",
        aggregate="`sum()`, `min()` or `max()` on the query",
        limit="`limit()` or `first()` on the query",
        filter="`where()` on the query",
        test="assert the same count under `expectsDatabaseQueryCount`",
        recording="DB::flushQueryLog();\n"
        "DB::enableQueryLog();\n"
        "$this->exercise();\n"
        "$sql = array_column(DB::getQueryLog(), 'query');",
    ),
)

FRAMEWORK = Framework(packages=words("laravel Illuminate"), orm=ORM)
