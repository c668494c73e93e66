"""Keeps what was worked out about each file's bytes between runs. Any fault in it costs only time."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

Answers = dict[str, Any]
"""A file's answers, by question, as JSON values."""

_NAME = "files-1.sqlite"
_MOST_BYTES = 100_000_000
_WAIT_SECONDS = 1  # For another run's write. Longer, and working the answers out again is quicker.
_SECONDS_PER_DAY = 86_400
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (key TEXT PRIMARY KEY, used INTEGER, checksum INTEGER, answers BLOB);
"""
_SIZES = ("page_count", "freelist_count", "page_size")
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class FileCache:
    """By blob hash. It holds no connection between calls, so a fork may share it."""

    def __init__(self, folder: str, most_bytes: int = _MOST_BYTES) -> None:
        self._path = Path(folder, _NAME)
        self._most_bytes = most_bytes

    def load(self, digests: Sequence[str]) -> dict[str, Answers]:
        found, today = {}, _today()
        with self._database() as database:
            wanted = "key IN (SELECT ? || value FROM json_each(?))", (_analyser_version(), json.dumps(digests))
            rows = database.execute(f"SELECT key, used, checksum, answers FROM files WHERE {wanted[0]}", wanted[1])
            is_stale = False
            for key, used, checksum, answers in rows:
                if isinstance(answers, bytes) and checksum == _checksum(key, answers):
                    found[key.removeprefix(_analyser_version())] = json.loads(answers)
                    is_stale |= used != today
            if is_stale:
                database.execute(f"UPDATE files SET used = {today} WHERE {wanted[0]}", wanted[1])
        return found

    def store(self, by_digest: Mapping[str, Answers]) -> None:
        keyed = ((_analyser_version() + digest, json.dumps(each).encode()) for digest, each in by_digest.items())
        rows = [(key, _today(), _checksum(key, answers), answers) for key, answers in keyed]
        with self._database() as database:
            database.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", rows)
            while _bytes_in_use(database) > self._most_bytes and _drop_oldest_quarter(database):
                pass

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Where the file cannot be opened, an empty database stands in for it."""
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            database = sqlite3.connect(self._path, timeout=_WAIT_SECONDS)
            database.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            self._discard_if_damaged(error)
            database = sqlite3.connect(":memory:")
            database.executescript(_SCHEMA)
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error as error:
            self._discard_if_damaged(error)

    def _discard_if_damaged(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
            with suppress(OSError):
                self._path.unlink()


def _bytes_in_use(database: sqlite3.Connection) -> int:
    pages, free, size = (database.execute(f"PRAGMA {each}").fetchone()[0] for each in _SIZES)
    return int((pages - free) * size)


def _drop_oldest_quarter(database: sqlite3.Connection) -> int:
    oldest = "SELECT rowid FROM files ORDER BY used, rowid LIMIT (SELECT count(*) / 4 + 1 FROM files)"
    return database.execute(f"DELETE FROM files WHERE rowid IN ({oldest})").rowcount


def _checksum(key: object, answers: bytes) -> int:
    return zlib.crc32(answers, zlib.crc32(str(key).encode()))


def _today() -> int:
    return int(time.time()) // _SECONDS_PER_DAY


@cache
def _analyser_version() -> str:
    """A hash of the code that answers the questions. Those that rest on a lane's pattern have it in their name."""
    here = Path(__file__).parent
    code = b"".join(path.read_bytes() for path in (*sorted(here.glob("*.py")), here.parent / "text.py"))
    return f"{zlib.crc32(code):08x}:"
