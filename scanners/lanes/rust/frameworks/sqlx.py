"""sqlx."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled, words

ORM = Orm(
    name="sqlx",
    reader="migrations",
    methods=spelled(
        {
            "bind persistent": Method(),
            "fetch_all": Method(Form.ROWS, "read", anywhere=True),
            "fetch_one fetch_optional": Method(None, "read", anywhere=True),
            "execute": Method(None, "write"),
        }
    ),
    functions={f"sqlx.{each}": Method(args=(Role.SQL,)) for each in ("query", "query_as", "query_scalar")},
    builds_in_place=True,
    advice=Advice(
        batch_read="a join, or one query with `= ANY($1)`",
        batch_write="one statement over `UNNEST($1)`, or `QueryBuilder::push_values`",
        test="count the events that `sqlx::query` logs",
    ),
)

FRAMEWORK = Framework(packages=words("sqlx"), orm=ORM)
