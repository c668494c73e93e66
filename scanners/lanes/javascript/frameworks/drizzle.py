"""Drizzle. Its client has a type for every driver, so a query is known by the table that it names."""

from scanners.lanes.framework import Framework
from scanners.lanes.javascript.query_forms import limit_step
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.query_forms import QueryForms
from scanners.lanes.tables import spelled, words

_OPTIONS = (Role.OPTIONS,)
_CLIENT = (Form.HANDLE,)
_SQL = (Role.SQL,)

ORM = Orm(
    name="Drizzle",
    packages="drizzle",
    reader="drizzle",
    presenters=("resolvers",),
    methods=spelled(
        {
            "findMany": Method(Form.ROWS, "read", _OPTIONS),
            "findFirst": Method(Form.ROW, "read", _OPTIONS),
            "select": Method(args=(Role.COLUMNS,), plain=True),
            "selectDistinct selectDistinctOn groupBy": Method(args=(Role.GROUP,), plain=True),
            "from": Method(args=(Role.TABLE,), anywhere=True, plain=True),
            "insert update delete": Method(args=(Role.TABLE,), on=_CLIENT, anywhere=True, writes=True),
            "$count": Method(args=(Role.TABLE, Role.FILTER), on=_CLIENT, anywhere=True, limit=1),
            "where having": Method(args=(Role.FILTER,)),
            "values": Method(args=(Role.DATA,)),
            "limit": Method(args=(Role.LIMIT,)),
            "set leftJoin innerJoin rightJoin fullJoin orderBy offset returning onConflictDoNothing onConflictDoUpdate "
            "onDuplicateKeyUpdate for $dynamic prepare": Method(),
            "as toSQL getSQL": Method(None),
            "execute all": (Method(Form.ROWS, "read"), Method(None, "read", _SQL, on=_CLIENT, anywhere=True)),
            "run get": (Method(None, "read"), Method(None, "read", _SQL, on=_CLIENT, anywhere=True)),
            "()": Method(args=_SQL, on=(), anywhere=True),
        }
    ),
    options={"where": Role.FILTER, "limit": Role.LIMIT},
    key_lists=words("inArray in"),
    equalities=words("eq"),
    filters_are_records=True,
    runs_when_awaited=True,
    builds_in_place=True,
    in_process=r"drizzle-orm/(better-sqlite3|bun-sqlite|expo-sqlite|sql-js)",
    over_network=r"drizzle-orm/(pg-core|mysql-core|d1)",
    forms=QueryForms(limit=limit_step, no_reduction=words("union unionAll for")),
    advice=Advice(
        batch_read="`with` on the list's query, a join, or one query with `inArray`",
        batch_write="one `.values(array)`, or an `update` or `delete` with `inArray`",
        count="`db.$count()`",
        exists="`.limit(1)`",
        aggregate="`sum()`, `max()` or `min()`",
        limit="`.limit(...)`",
        filter="`.where(...)`",
        test="count the calls of `logQuery` in Drizzle's `logger`",
        recording="const db = drizzle(client, { logger: { logQuery: (query) => sql.push(query) } });",
    ),
)

FRAMEWORK = Framework(packages=words("drizzle-orm"), orm=ORM)
