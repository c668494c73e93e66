"""The store as a handler sees it: one repository's notes and locks, and the ledger of one attempt."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bot.jobs.store import LOCK_SECONDS, OUTAGES, Scope, Store
from handlers.events import Job
from handlers.repository import Json, TryLater

T = TypeVar("T")

_PAUSE = 0.2
_TRIES = 100
_OUTAGE_PAUSE = 0.5
_OUTAGE_SECONDS = 30


@dataclass(frozen=True)
class StoredNotes:
    store: Store
    worker: str
    scope: Scope

    async def get(self, key: str) -> Any:
        return await _patiently(lambda: self.store.get(self.scope, key))

    async def put(self, key: str, value: Any) -> None:
        await _patiently(lambda: self.store.put(self.scope, key, value))

    @asynccontextmanager
    async def lock(self, key: str) -> AsyncIterator[None]:
        """A long wait gives the job's slot back, since the holder may be a dead worker not yet noticed."""
        claim = (f"{self.scope[0]}/{self.scope[1]}/{key}", self.worker, time.time())
        try:
            for _ in range(_TRIES):
                if await _patiently(lambda: self.store.acquire(*claim)):
                    break
                await asyncio.sleep(_PAUSE)
            else:
                raise TryLater("another job holds a lock that this one needs")
            yield
        finally:  # Also after an error in taking it: the database may have granted it first.
            await _patiently(lambda: self.store.release(*claim), LOCK_SECONDS)


@dataclass(frozen=True)
class StoredLedger:
    store: Store
    job: Job
    first_look: float  # Seconds until the reconciler may look.
    _entered: list[str] = field(default_factory=list)

    async def enter(self, subject: Json) -> None:
        job = self.job
        key = f"{job.delivery}/{json.dumps(subject, sort_keys=True)}"
        scope, due = (job.installation, job.repository), time.time() + self.first_look
        if await _patiently(lambda: self.store.enter(scope, key, job.stored(), subject, due)):
            self._entered.append(key)

    async def clear(self) -> None:
        """After an attempt that went well. What an earlier one entered stays: its writes may yet land."""
        if self._entered:
            await _patiently(lambda: self.store.strike((self.job.installation, self.job.repository), self._entered))


async def _patiently(call: Callable[[], T], seconds: float = _OUTAGE_SECONDS) -> T:
    """Waits out a database that is away or full, so that the work done so far is kept."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return await asyncio.to_thread(call)
        except OUTAGES:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(_OUTAGE_PAUSE)
