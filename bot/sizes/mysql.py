"""MySQL and MariaDB: `information_schema`. An index's cardinality gives the mean group, a floor for the largest."""

import math
import re
from collections.abc import Iterator

import sqlalchemy as sa

from bot.sizes.catalog import KEY_NAME, Listed
from scanners.measurements import Group

NAME = "mysql"
_TABLES = """
SELECT table_name, table_rows FROM information_schema.tables
WHERE table_schema = database() AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
"""
_COLUMNS = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = database()"
_CONSTRAINTS = """
SELECT table_name, min(column_name), min(referenced_table_name) FROM information_schema.key_column_usage
WHERE table_schema = database() AND referenced_table_name IS NOT NULL
GROUP BY table_name, constraint_name HAVING count(*) = 1
"""
# Nulls count as one value, so the mean of a column that allows them says nothing.
_CARDINALITIES = """
SELECT table_name, column_name, max(cardinality) FROM information_schema.statistics
WHERE table_schema = database() AND seq_in_index = 1 AND cardinality > 0 AND nullable = ''
GROUP BY table_name, column_name
"""


def engine(url: sa.URL, seconds: int) -> sa.Engine:
    arguments = {
        "connect_timeout": seconds,
        "read_timeout": seconds,
        "init_command": "SET SESSION TRANSACTION READ ONLY",
    }
    return sa.create_engine(url.set(drivername="mysql+pymysql"), connect_args=arguments)


def limit(connection: sa.Connection, seconds: float) -> None:
    is_mariadb = getattr(connection.dialect, "is_mariadb", False)
    milliseconds = math.ceil(seconds * 1000)
    running = f"max_statement_time = {milliseconds / 1000}" if is_mariadb else f"max_execution_time = {milliseconds}"
    connection.exec_driver_sql(f"SET SESSION {running}, lock_wait_timeout = {math.ceil(seconds)}")


def tables(connection: sa.Connection) -> Iterator[Listed]:
    found = {name: Listed(None, name, rows) for name, rows in connection.exec_driver_sql(_TABLES)}
    for name, column in connection.exec_driver_sql(_COLUMNS):
        if name in found and re.search(KEY_NAME, column):
            found[name].keys[column] = ""
    for name, column, parent in connection.exec_driver_sql(_CONSTRAINTS):
        if name in found:
            found[name].keys[column] = parent
    for name, column, distinct in connection.exec_driver_sql(_CARDINALITIES):
        if (table := found.get(name)) and table.rows and column in table.keys:
            table.groups[column] = Group(column, int(table.rows // distinct), "at_least")
    return iter(found.values())
