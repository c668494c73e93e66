"""database/sql, with sqlx and pgx, which are called alike."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_BOTH = (Form.HANDLE, Form.QUERY)
_SQL = (Role.SQL,)  # A context or a destination may come first, so any argument can be the statement.


def _with_context(table: dict[str, Method]) -> dict[str, Method]:
    return spelled({" ".join(f"{name} {name}Context" for name in names.split()): each for names, each in table.items()})


ORM = Orm(
    name="database/sql",
    packages="database/sql sqlx pgx",
    reader="migrations",
    methods=_with_context(
        {
            "Query Queryx NamedQuery Select": Method(Form.ROWS, "read", _SQL, on=_BOTH, anywhere=True),
            "QueryRow QueryRowx Get": Method(None, "read", _SQL, on=_BOTH, anywhere=True),
            "Exec MustExec NamedExec": Method(None, "write", _SQL, on=_BOTH, anywhere=True),
            "Prepare Preparex PrepareNamed": Method(args=_SQL, on=(Form.HANDLE,), anywhere=True),
            "Begin BeginTx Beginx BeginTxx MustBegin Acquire": Method(Form.HANDLE, on=(Form.HANDLE,)),
        }
    ),
    types=spelled({"DB Tx Conn Pool": Form.HANDLE}),
    builds_in_place=True,
    advice=Advice(
        batch_read="a join, or one query with `IN` or `= ANY($1)`",
        batch_write="one statement with many rows, or a batch",
        test="count the statements with a wrapped driver",
        recording="// `recorded` wraps the DBTX interface that the code takes, and appends each query's text.\n"
        "exercise(recorded{db, &sql})",
    ),
)

FRAMEWORK = Framework(packages=words("database/sql github.com/jmoiron/sqlx github.com/jackc/pgx"), orm=ORM)
