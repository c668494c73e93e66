"""PDO, mysqli and WordPress's `$wpdb`. No manifest need name them, so a call counts only if it is given SQL."""

from scanners.lanes.framework import Framework
from scanners.lanes.orm import Advice, Form, Method, Orm, Role
from scanners.lanes.tables import spelled

_SQL = (Role.SQL, Role.IGNORED)

ORM = Orm(
    name="PDO",
    reader="migrations",
    methods=spelled(
        {
            "prepare": Method(args=_SQL, on=(), anywhere=True),
            "query get_results get_col": Method(Form.ROWS, "read", _SQL, on=(), anywhere=True),
            "exec get_row get_var": Method(None, "read", _SQL, on=(), anywhere=True),
            "execute": Method(None, "read"),
            "fetchAll fetch_all": Method(Form.ROWS, on=(Form.QUERY, Form.ROWS)),
        }
    ),
    builds_in_place=True,
    advice=Advice(batch_read="a join, or one query with `IN`", batch_write="one statement with many rows"),
)

FRAMEWORK = Framework(orm=ORM)
