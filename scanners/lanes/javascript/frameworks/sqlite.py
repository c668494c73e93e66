"""SQLite's drivers: sqlite3, better-sqlite3, Node's and Bun's own, and libSQL."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_CLIENT = (Form.HANDLE,)
_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="SQLite's driver",
    packages="sqlite libsql",
    reader="migrations",
    is_synchronous=True,
    presenters=("resolvers",),
    methods=spelled(
        {
            "prepare": Method(args=_SQL, on=_CLIENT, anywhere=True),
            "bind pluck raw": Method(),
            "all iterate": (Method(Form.ROWS, "read"), Method(Form.ROWS, "read", _SQL, on=_CLIENT, anywhere=True)),
            "get first run each": (Method(None, "read"), Method(None, "read", _SQL, on=_CLIENT, anywhere=True)),
            "execute": Method(Form.ROWS, "read", _SQL, on=_CLIENT, anywhere=True, inside="rows"),
        }
    ),
    types=spelled({"Database DatabaseSync": Form.HANDLE}),
    in_process=r"sqlite",
    has_wrappers=True,
    advice=Advice(
        batch_read="a join, or one query with `IN`",
        batch_write="one statement for all the rows, or at least one transaction around the loop",
        test="count the statements with the driver's `verbose` or `trace`",
        recording='// In sqlite3: db.on("trace").\n'
        "const db = new Database(file, { verbose: (query) => sql.push(query) });",
    ),
)

FRAMEWORK = Framework(packages=words("sqlite sqlite3 better-sqlite3 @libsql"), orm=ORM)
