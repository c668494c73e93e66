"""MySQL's and MariaDB's drivers."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_CLIENT = (Form.HANDLE,)

ORM = Orm(
    name="MySQL's driver",
    packages="mysql mariadb",
    reader="migrations",
    presenters=("resolvers",),
    methods=spelled(
        {
            "query execute": Method(Form.ROWS, "read", (Role.SQL, Role.IGNORED), on=_CLIENT, anywhere=True, inside=0),
            "getConnection promise": Method(Form.HANDLE, on=_CLIENT),
        }
    ),
    functions={
        f"{package}.{name}": Method(Form.HANDLE)
        for package in ("mysql", "mysql2", "mysql2/promise", "mariadb")
        for name in ("createPool", "createConnection")
    },
    types=spelled({"Pool PoolConnection Connection": Form.HANDLE}),
    has_wrappers=True,
    advice=Advice(
        batch_read="a join, or one query with `IN (?)`",
        batch_write="one `INSERT ... VALUES ?` of all the rows, or `IN (?)`",
        test="count the calls of the pool's `query` and `execute`",
        recording='for (const name of ["query", "execute"]) {\n'
        "  const send = pool[name].bind(pool);\n"
        "  pool[name] = (text, ...rest) => (sql.push(text.sql ?? text), send(text, ...rest));\n"
        "}",
    ),
)

FRAMEWORK = Framework(packages=words("mysql mysql2 mariadb"), orm=ORM)
