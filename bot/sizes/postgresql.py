"""PostgreSQL: the planner's statistics. `most_common_vals` holds users' data, and is never selected."""

import math
from collections.abc import Iterator

import sqlalchemy as sa

from bot.sizes.catalog import KEY_NAME, Listed
from scanners.measurements import Group

NAME = "postgresql"
_SAMPLE = 30_000  # The rows that ANALYZE reads by default.
_SEEN_OFTEN = 10  # Met fewer times in the sample, a value may be common by chance.
_OF_OTHER_CLIENTS = ("schema", "pgbouncer", "connection_limit", "pool_timeout", "pool")

# From the catalog alone, so that no table's lock is awaited. A partitioned table is the sum of its parts.
_TABLES = """
SELECT t.oid, n.nspname, t.relname, (
    SELECT CASE WHEN bool_or(l.reltuples >= 0) THEN sum(greatest(l.reltuples, 0)) END
    FROM pg_class l WHERE l.relkind <> 'p' AND l.oid IN (
        WITH RECURSIVE parts(oid) AS (
            SELECT t.oid UNION SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = parts.oid
        ) SELECT oid FROM parts
    )
)
FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE t.relkind IN ('r', 'p', 'm') AND NOT t.relispartition AND n.nspname !~ '^(pg_|information_schema$)'
"""
_KEYS = """
SELECT t.oid, a.attname, coalesce(parent.relname, ''), s.most_common_freqs[1], s.n_distinct, s.null_frac
FROM pg_class t
JOIN pg_namespace n ON n.oid = t.relnamespace
JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'f' AND k.conkey = ARRAY[a.attnum] AND k.conparentid = 0
LEFT JOIN pg_class parent ON parent.oid = k.confrelid
LEFT JOIN pg_stats s ON (s.schemaname, s.tablename, s.attname) = (n.nspname, t.relname, a.attname)
WHERE t.relkind IN ('r', 'p', 'm') AND (k.oid IS NOT NULL OR a.attname ~ :key_name)
ORDER BY s.inherited
"""


def engine(url: sa.URL, seconds: int) -> sa.Engine:
    url = url.set(drivername="postgresql+psycopg").difference_update_query(_OF_OTHER_CLIENTS)
    arguments = {"connect_timeout": seconds, "application_name": "complexity-bot sizes"}
    return sa.create_engine(url, connect_args=arguments, execution_options={"postgresql_readonly": True})


def limit(connection: sa.Connection, seconds: float) -> None:
    # LOCAL, because a pooler may hand the session on to the application.
    connection.exec_driver_sql(f"SET LOCAL statement_timeout = {math.ceil(seconds * 1000)}")
    connection.exec_driver_sql("SET LOCAL row_security = off")  # A count must fail, not miss the rows that are hidden.


def tables(connection: sa.Connection) -> Iterator[Listed]:
    found = {
        oid: Listed(schema, name, None if rows is None else round(rows))
        for oid, schema, name, rows in connection.execute(sa.text(_TABLES))
    }
    for oid, column, parent, share, distinct, nulls in connection.execute(sa.text(_KEYS), {"key_name": KEY_NAME}):
        if table := found.get(oid):
            table.keys[column] = parent
            if table.rows and distinct is not None:
                table.groups[column] = _largest_group(column, table.rows, share, distinct, nulls)
    return iter(found.values())


def _largest_group(column: str, rows: int, share: float | None, distinct: float, nulls: float) -> Group:
    values = -distinct * rows if distinct < 0 else distinct
    largest = share * rows if share else rows * (1 - nulls) / max(values, 1)
    one_sampled_row = max(1, rows / _SAMPLE)
    if largest >= _SEEN_OFTEN * one_sampled_row:
        return Group(column, round(largest))
    return Group(column, math.ceil(largest + 3 * one_sampled_row), "at_most")
