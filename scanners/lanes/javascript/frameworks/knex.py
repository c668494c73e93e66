"""Knex."""

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.query_forms import limit_step
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.query_forms import QueryForms
from scanners.lanes.tables import spelled, words

_ANY = (Form.HANDLE, Form.MODEL, Form.QUERY)

ORM = Orm(
    name="Knex",
    packages="knex",
    reader="knex",
    presenters=("resolvers",),
    methods=spelled(
        {
            "()": Method(args=(Role.TABLE, Role.IGNORED), on=(Form.HANDLE,), plain=True),
            "from into table": Method(args=(Role.TABLE, Role.IGNORED), on=_ANY, plain=True),
            "select column columns pluck": Method(args=(Role.COLUMNS,), on=_ANY, plain=True),
            "first": Method(on=_ANY, limit=1, plain=True),
            "count countDistinct sum min max avg": Method(on=_ANY, limit="some", plain=True),
            "where andWhere whereRaw andWhereRaw": Method(args=(Role.FILTER,)),
            "whereIn orWhereIn": Method(args=(Role.IGNORED, Role.KEYS)),
            "limit": Method(args=(Role.LIMIT, Role.IGNORED)),
            "groupBy groupByRaw distinct distinctOn": Method(args=(Role.GROUP,), on=_ANY, plain=True),
            "insert upsert": Method(args=(Role.DATA, Role.IGNORED), on=_ANY, writes=True),
            "update del delete increment decrement truncate": Method(on=_ANY, writes=True),
            "join leftJoin innerJoin leftOuterJoin rightJoin joinRaw orderBy orderByRaw offset returning onConflict "
            "merge ignore transacting forUpdate skipLocked clone timeout": Method(),
            "with withRecursive withSchema queryBuilder": Method(on=_ANY, plain=True),
            "as toSQL toQuery toString": Method(None),
            "raw": Method(args=(Role.SQL, Role.IGNORED), on=(Form.HANDLE,), anywhere=True, limit="some"),
            "batchInsert": Method(None, "write", (Role.TABLE, Role.KEYS, Role.IGNORED), on=(Form.HANDLE,)),
            "transaction": Method(Form.HANDLE, on=(Form.HANDLE,)),
        }
    ),
    patterns={r"^(or|and)?([wW]here|[hH]aving)": Method(args=(Role.NARROW,))},
    functions=spelled({"knex knex.default knex.knex knex.Knex": Method(Form.HANDLE)}),
    types={"Knex": Form.HANDLE, "Transaction": Form.HANDLE, "QueryBuilder": Form.QUERY},
    key_lists=words("in"),
    transactions=words("transaction"),
    own_names=spelled({"whereIn whereNotIn whereNull whereNotNull whereRaw onConflict into": Form.QUERY}),
    filters_are_records=True,
    runs_when_awaited=True,
    builds_in_place=True,
    in_process=r"""client: *['"](better-)?sqlite3?['"]""",
    over_network=r'"(pg|mysql2?|tedious|oracledb)": ',
    forms=QueryForms(limit=limit_step, no_reduction=words("union unionAll forUpdate")),
    advice=Advice(
        batch_read="a join, or one query with `whereIn`",
        batch_write="one `insert` of an array (with `onConflict().merge()` for changes), or `whereIn`",
        count="`.count()`",
        exists="`.first()`",
        aggregate="`.sum()`, `.max()` or `.min()`",
        limit="`.limit(...)`",
        filter="`.where(...)`",
        test='count the events of `knex.on("query", ...)`',
        recording='knex.on("query", (query) => sql.push(query.sql));',
    ),
)

FRAMEWORK = Framework(packages=words("knex"), orm=ORM)
