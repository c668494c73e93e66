"""Kysely."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_ANY = (Form.HANDLE, Form.MODEL, Form.QUERY)
_TABLE = (Role.TABLE,)

ORM = Orm(
    name="Kysely",
    packages="kysely",
    reader="kysely",
    presenters=("resolvers",),
    methods=spelled(
        {
            "selectFrom": Method(args=_TABLE, on=_ANY, plain=True),
            "insertInto replaceInto mergeInto updateTable deleteFrom": Method(args=_TABLE, on=_ANY, writes=True),
            "select": Method(args=(Role.COLUMNS,)),
            "where": Method(args=(Role.FILTER,)),
            "values": Method(args=(Role.DATA,)),
            "limit top fetch": Method(args=(Role.LIMIT, Role.IGNORED)),
            "groupBy distinct distinctOn": Method(args=(Role.GROUP,)),
            "$if $call": Method(limit="some"),
            "selectAll set innerJoin leftJoin orderBy offset returning returningAll onConflict forUpdate": Method(),
            "as compile": Method(None),
            "execute stream": (
                Method(Form.ROWS, "read"),
                Method(None, on=(Form.HANDLE,)),
            ),
            "executeTakeFirst executeTakeFirstOrThrow": Method(Form.ROW, "read", plain=True),
            "transaction connection with withRecursive withSchema": Method(Form.HANDLE, on=(Form.HANDLE,)),
            "()": Method(args=(Role.SQL,), on=(), anywhere=True, limit="some"),
        }
    ),
    types=spelled({"Kysely Transaction": Form.HANDLE}),
    key_lists=words("in"),
    transactions=words("execute"),
    own_names=spelled(
        {
            "selectFrom insertInto updateTable deleteFrom": Form.HANDLE,
            "executeTakeFirst executeTakeFirstOrThrow": Form.QUERY,
        }
    ),
    filters_are_records=True,
    in_process=r"new SqliteDialect",
    over_network=r'"(pg|postgres|mysql2|tedious)": ',
    advice=Advice(
        batch_read='a join, `jsonArrayFrom`, or one query with `.where(column, "in", ids)`',
        batch_write='one `.values(array)`, or an update or delete with `"in"`',
        count="`fn.countAll()`",
        exists="`.limit(1).executeTakeFirst()`",
        aggregate="`fn.sum()`, `fn.max()` or `fn.min()`",
        limit="`.limit(...)`",
        filter="`.where(...)`",
        test="count the calls of Kysely's `log` option",
        recording="const db = new Kysely({ dialect, log: (event) => void sql.push(event.query.sql) });",
    ),
)

FRAMEWORK = Framework(packages=words("kysely nestjs-kysely"), orm=ORM)
