"""The drivers that take SQL as text: those of the DB-API, asyncpg and `databases`."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

_DRIVERS = "sqlite3 aiosqlite psycopg psycopg2 asyncpg aiopg pymysql MySQLdb aiomysql pyodbc oracledb"
_HANDLE = (Form.HANDLE,)
_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="a SQL driver",
    packages=_DRIVERS.lower(),
    reader="migrations",
    methods=spelled(
        {
            "cursor": Method(Form.HANDLE, named=Role.IGNORED, on=_HANDLE, anywhere=True),
            "acquire connection": Method(Form.HANDLE, named=Role.IGNORED, on=_HANDLE),
            "execute fetch fetch_all": Method(Form.ROWS, "read", _SQL, on=_HANDLE, anywhere=True),
            "fetchrow fetchval fetch_one fetch_val": Method(None, "read", _SQL, on=_HANDLE, anywhere=True),
            "executemany execute_many": Method(None, "write", (Role.SQL, Role.KEYS), on=_HANDLE, anywhere=True),
            "fetchall": Method(Form.ROWS, on=(Form.ROWS,)),
            "commit": Method(None, "write", on=_HANDLE),
        }
    ),
    # A wrapper whose code is not found is known by being given SQL.
    patterns={r"^_?(exec|query|fetch|select|run)": Method(None, "read", _SQL, on=(), anywhere=True)},
    functions=spelled(
        {
            " ".join(f"{each}.connect" for each in (*_DRIVERS.split(), "mysql.connector")): Method(
                Form.HANDLE, named=Role.IGNORED
            ),
            "psycopg.sql.SQL psycopg2.sql.SQL": Method(args=(Role.SQL,)),
        }
    ),
    in_process=r"import (aio)?sqlite",
    over_network=r"(?i)psycopg|asyncpg|postgres|mysql|mariadb|odbc|oracle",
    advice=Advice(
        batch_read="a join, or one query with `IN`",
        batch_write="one statement for all the rows, or `executemany`",
        test="count the calls of the cursor's `execute`",
        recording="spy = mock.Mock(wraps=connection.cursor())\n"
        "exercise(cursor=spy)\n"
        "sql = [call.args[0] for call in spy.execute.call_args_list]",
    ),
)

FRAMEWORK = Framework(packages=words(f"{_DRIVERS} mysqlclient mysql.connector mysql-connector-python"), orm=ORM)
