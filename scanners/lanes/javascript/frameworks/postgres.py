"""PostgreSQL's drivers: node-postgres, pg-promise, Slonik, and those whose queries are tagged templates."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_CLIENT = (Form.HANDLE,)
_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="PostgreSQL's driver",
    packages="pg postgres neondatabase slonik",
    reader="migrations",
    presenters=("resolvers",),
    methods=spelled(
        {
            "query": Method(Form.ROWS, "read", _SQL, on=_CLIENT, anywhere=True, inside="rows"),
            "any many manyOrNone unsafe": Method(Form.ROWS, "read", _SQL, on=_CLIENT, anywhere=True),
            "one oneOrNone maybeOne oneFirst maybeOneFirst anyFirst manyFirst exists none result": Method(
                None, "read", _SQL, on=_CLIENT, anywhere=True
            ),
            "connect": Method(Form.HANDLE, on=_CLIENT),
            "() sql": Method(args=_SQL, on=(), anywhere=True),
        }
    ),
    types=spelled(
        {
            "Pool PoolClient Client ClientBase IDatabase ITask": Form.HANDLE,
            "CommonQueryMethods DatabasePool DatabasePoolConnection DatabaseTransactionConnection": Form.HANDLE,
        }
    ),
    transactions=words("transaction tx task"),
    runs_when_awaited=True,
    has_wrappers=True,
    advice=Advice(
        batch_read="a join, or one query with `= ANY($1)`",
        batch_write="one statement over `unnest($1)`, or with `= ANY($1)`",
        test="count the calls of the client's `query`",
        recording="const query = pool.query.bind(pool);\n"
        "pool.query = (text, ...rest) => (sql.push(text.text ?? text), query(text, ...rest));",
    ),
)

FRAMEWORK = Framework(packages=words("pg pg-promise postgres slonik @vercel/postgres @neondatabase"), orm=ORM)
