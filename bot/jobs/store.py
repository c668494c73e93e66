"""The App's own tables, beside the queue's: notes, locks, the ledger, heartbeats and removals. Every call blocks."""

import json
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from bot.config import Config, ConfigError
from handlers.repository import Json

LOCK_SECONDS = 600  # In case a live holder could not reach the database to release it.
OUTAGES = (OperationalError, InterfaceError, sa.exc.TimeoutError)
"""What a call raises while the database is away, full or overworked."""

_FORMAT = 1  # A new table does not change it, so that older workers can still start.
_LEDGER_SECONDS = 14 * 86_400  # By then GitHub has marked an open run as stale.
_MIGRATION_LOCK = 0x636F6D70

_MAY_USE_QUEUE = """
SELECT CASE
    WHEN to_regnamespace('dbos') IS NULL THEN has_database_privilege(current_database(), 'CREATE')
    WHEN NOT has_schema_privilege('dbos', 'USAGE') THEN false
    WHEN to_regclass('dbos.workflow_status') IS NULL THEN has_schema_privilege('dbos', 'CREATE')
    ELSE has_table_privilege(to_regclass('dbos.workflow_status'), 'INSERT')
END"""

_tables = sa.MetaData()


def _table(name: str, keys: dict[str, Any], **values: Any) -> sa.Table:
    columns = [sa.Column(key, kind, primary_key=True, autoincrement=False) for key, kind in keys.items()]
    return sa.Table(f"complexity_bot_{name}", _tables, *columns, *(sa.Column(*each) for each in values.items()))


_SCOPE = {"installation": sa.BigInteger, "repository": sa.BigInteger}
_format = _table("format", {"version": sa.Integer})
_notes = _table("notes", {**_SCOPE, "key": sa.Text}, value=sa.Text, at=sa.Double)
_locks = _table("locks", {"key": sa.Text}, worker=sa.Text, at=sa.Double)
_ledger = _table(
    "ledger", {**_SCOPE, "key": sa.Text}, job=sa.JSON, subject=sa.JSON, looks=sa.Integer, due=sa.Double, at=sa.Double
)
_workers = _table("workers", {"id": sa.Text}, beats=sa.BigInteger)
_removals = _table("removals", _SCOPE, at=sa.Double)

Scope = tuple[int, int]
"""An installation and a repository."""

RETIRED = -1
"""The count of beats of a worker that has stopped, or has been given up for dead."""


class Removal(NamedTuple):
    installation: int
    repository: int  # 0 for all of them.
    at: float


class LedgerEntry(NamedTuple):
    """Something that a job set out to create on GitHub, and may have left open or created twice."""

    installation: int
    repository: int
    key: str
    job: Json
    subject: Json
    looks: int  # How often the reconciler has looked.
    due: float
    at: float

    @property
    def scope(self) -> Scope:
        return self.installation, self.repository


def open_store(config: Config) -> "Store":
    try:
        store = Store(config.store_url)
        store.prepare()
    except DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        place = "DATABASE_URL" if config.database_url else f"the job database in {config.data_dir}"
        raise ConfigError(f"{place} cannot be used: {cause}") from error
    except (ArgumentError, ValueError):
        raise ConfigError("DATABASE_URL must be like postgresql://USER:PASSWORD@HOST:5432/NAME") from None
    return store


class Store:
    def __init__(self, url: str) -> None:
        self._is_sqlite = url.startswith("sqlite")
        arguments = {"timeout": 30} if self._is_sqlite else {"connect_timeout": 10}
        self._engine = sa.create_engine(
            url, connect_args=arguments, pool_size=2, max_overflow=2, pool_pre_ping=not self._is_sqlite
        )
        # A worker that froze inside a transaction would hold its own row against those who come to replace it.
        self._autocommit = self._engine.execution_options(isolation_level="AUTOCOMMIT")

    def prepare(self) -> None:
        with self._engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")  # Reads then never hold up an acknowledgement.
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                if not connection.scalar(sa.text(_MAY_USE_QUEUE)):
                    raise ConfigError(
                        "the user in DATABASE_URL may not create or use the queue's schema, `dbos`: "
                        "GRANT CREATE ON DATABASE to it, or make it the owner of that schema and its tables"
                    )
            _tables.create_all(connection)
            connection.execute(self._insert(_format).values(version=_FORMAT).on_conflict_do_nothing())
            newest = connection.scalar(sa.select(sa.func.max(_format.c.version)))
        if newest != _FORMAT:
            raise ConfigError("the database was written by a newer complexity-bot; upgrade this one")

    def close(self) -> None:
        self._engine.dispose()

    def get(self, scope: Scope, key: str) -> Any:
        where = (_notes.c.installation == scope[0], _notes.c.repository == scope[1], _notes.c.key == key)
        rows = self._read(sa.select(_notes.c.value).where(*where))
        return json.loads(rows[0][0]) if rows else None

    def put(self, scope: Scope, key: str, value: Any) -> None:
        keys = {"installation": scope[0], "repository": scope[1], "key": key}
        self._upsert(_notes, keys, value=json.dumps(value), at=time.time())

    def acquire(self, key: str, worker: str, at: float) -> bool:
        """`at` tells one claim of a worker's from another, so that this and `release` are safe to repeat."""
        claim = {"worker": worker, "at": at}
        free = (_locks.c.at < at - LOCK_SECONDS) | ((_locks.c.worker == worker) & (_locks.c.at == at))
        insert = self._insert(_locks).values(key=key, **claim)
        return self._write(insert.on_conflict_do_update(index_elements=["key"], set_=claim, where=free)) == 1

    def release(self, key: str, worker: str, at: float) -> None:
        self._write(_locks.delete().where(_locks.c.key == key, _locks.c.worker == worker, _locks.c.at == at))

    def enter(self, scope: Scope, key: str, job: Json, subject: Json, due: float) -> bool:
        """False if the ledger had this entry already."""
        entry = LedgerEntry(*scope, key, job, subject, 0, due, time.time())
        return self._write(self._insert(_ledger).values(entry._asdict()).on_conflict_do_nothing()) == 1

    def strike(self, scope: Scope, keys: Sequence[str]) -> None:
        self._write(_ledger.delete().where(_in_ledger(scope, keys)))

    def due(self, now: float, most: int) -> list[LedgerEntry]:
        query = _ledger.select().where(_ledger.c.due <= now).order_by(_ledger.c.due).limit(most)
        return [LedgerEntry(*row) for row in self._read(query)]

    def postpone(self, entry: LedgerEntry, due: float) -> bool:
        """False if another worker was first."""
        unchanged = (_in_ledger(entry.scope, [entry.key]), _ledger.c.due == entry.due)
        return self._write(_ledger.update().where(*unchanged).values(due=due)) == 1

    def count_look(self, entry: LedgerEntry) -> None:
        self._write(_ledger.update().where(_in_ledger(entry.scope, [entry.key])).values(looks=entry.looks + 1))

    def join(self, worker: str) -> None:
        self._write(_locks.delete().where(_locks.c.worker == worker))
        self._upsert(_workers, {"id": worker}, beats=0)

    def beat(self, worker: str) -> bool:
        """False if the others have given this worker up."""
        alive = (_workers.c.id == worker, _workers.c.beats != RETIRED)
        return self._write(_workers.update().where(*alive).values(beats=_workers.c.beats + 1)) == 1

    def beats(self) -> dict[str, int]:
        return {row.id: row.beats for row in self._read(_workers.select())}

    def retire(self, worker: str, beats: int | None = None) -> bool:
        """With `beats`, only if the worker has not beaten since."""
        unchanged = sa.true() if beats is None else _workers.c.beats == beats
        return self._write(_workers.update().where(_workers.c.id == worker, unchanged).values(beats=RETIRED)) == 1

    def bury(self, worker: str) -> None:
        self._write(_locks.delete().where(_locks.c.worker == worker))
        self._write(_workers.delete().where(_workers.c.id == worker))

    def record_removal(self, installation: int, repository: int) -> None:
        self._upsert(_removals, {"installation": installation, "repository": repository}, at=time.time())

    def removals(self) -> list[Removal]:
        return [Removal(*row) for row in self._read(_removals.select())]

    def delete_notes(self, removal: Removal) -> None:
        for table in (_notes, _ledger):
            repository = table.c.repository == removal.repository if removal.repository else sa.true()
            where = (table.c.installation == removal.installation, repository, table.c.at <= removal.at)
            self._write(table.delete().where(*where))

    def prune(self, notes_before: float, removals_before: float) -> None:
        self._write(_notes.delete().where(_notes.c.at < notes_before))
        self._write(_removals.delete().where(_removals.c.at < removals_before))
        self._write(_ledger.delete().where(_ledger.c.at < time.time() - _LEDGER_SECONDS))

    def _insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    def _upsert(self, table: sa.Table, keys: dict[str, Any], **values: Any) -> None:
        insert = self._insert(table).values(**keys, **values)
        self._write(insert.on_conflict_do_update(index_elements=list(keys), set_=values))

    def _read(self, query: sa.Executable) -> list[Any]:
        with self._autocommit.connect() as connection:
            return list(connection.execute(query))

    def _write(self, statement: sa.Executable) -> int:
        with self._autocommit.connect() as connection:
            return connection.execute(statement, execution_options={"preserve_rowcount": True}).rowcount


def _in_ledger(scope: Scope, keys: Sequence[str]) -> sa.ColumnElement[bool]:
    return (_ledger.c.installation == scope[0]) & (_ledger.c.repository == scope[1]) & _ledger.c.key.in_(keys)
