"""SQLite: `sqlite_stat1`, which exists once ANALYZE or `PRAGMA optimize` has run."""

import re
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from bot.sizes.catalog import KEY_NAME, Listed

NAME = "sqlite"
_STEPS_BETWEEN_CHECKS = 10_000
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
_ESTIMATES = "SELECT tbl, max(CAST(stat AS INTEGER)) FROM sqlite_stat1 GROUP BY tbl"
_COLUMNS = "SELECT name FROM pragma_table_info(?)"
_CONSTRAINTS = 'SELECT "from", "table" FROM pragma_foreign_key_list(?) GROUP BY id HAVING count(*) = 1'


def engine(url: sa.URL, seconds: int) -> sa.Engine:
    address = f"{Path(url.database or '').absolute().as_uri()}?mode=ro"
    return sa.create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True, timeout=seconds))


def limit(connection: sa.Connection, seconds: float) -> None:
    driver, deadline = cast(sqlite3.Connection, connection.connection.driver_connection), time.monotonic() + seconds
    driver.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_CHECKS)
    driver.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")


def tables(connection: sa.Connection) -> Iterator[Listed]:
    ask = connection.exec_driver_sql
    names = ask(_TABLES).scalars().all()
    estimates = {name: rows for name, rows in ask(_ESTIMATES)} if "sqlite_stat1" in names else {}  # noqa: C416
    for name in (each for each in names if not each.startswith("sqlite_")):
        keys = {column: "" for column in ask(_COLUMNS, (name,)).scalars() if re.search(KEY_NAME, column)}
        keys.update((column, parent) for column, parent in ask(_CONSTRAINTS, (name,)))
        yield Listed(None, name, estimates.get(name), keys)
