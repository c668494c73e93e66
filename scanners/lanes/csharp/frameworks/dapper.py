"""Dapper."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import words

_CALLS = {
    "Query": Form.ROWS,
    **dict.fromkeys(("QueryFirst", "QueryFirstOrDefault", "QuerySingle", "QuerySingleOrDefault", "ExecuteScalar")),
    "Execute": None,
}

ORM = Orm(
    name="Dapper",
    reader="migrations",
    methods={
        name + ending: Method(gives, "read", (Role.SQL, Role.IGNORED), on=(), anywhere=True)
        for name, gives in _CALLS.items()
        for ending in ("", "Async")
    },
    advice=Advice(
        batch_read="a join, or one query with `IN @ids`",
        batch_write="one statement with `IN @ids`",
        test="count the commands of MiniProfiler's `ProfiledDbConnection`",
    ),
)

FRAMEWORK = Framework(packages=words("Dapper"), orm=ORM)
