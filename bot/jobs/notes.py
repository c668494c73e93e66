"""The store as a handler sees it: one repository's notes and locks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from bot.jobs.store import Scope, Store
from handlers.repository import TryLater

_PAUSE = 0.2
_TRIES = 100


@dataclass(frozen=True)
class StoredNotes:
    store: Store
    worker: str
    scope: Scope

    async def get(self, key: str) -> Any:
        return await asyncio.to_thread(self.store.get, self.scope, key)

    async def put(self, key: str, value: Any) -> None:
        await asyncio.to_thread(self.store.put, self.scope, key, value)

    @asynccontextmanager
    async def lock(self, key: str) -> AsyncIterator[None]:
        """A long wait gives the job's slot back, since the holder may be a dead worker not yet noticed."""
        scoped = f"{self.scope[0]}/{self.scope[1]}/{key}"
        for _ in range(_TRIES):
            if await asyncio.to_thread(self.store.acquire, scoped, self.worker):
                break
            await asyncio.sleep(_PAUSE)
        else:
            raise TryLater("another job holds a lock that this one needs")
        try:
            yield
        finally:
            await asyncio.to_thread(self.store.release, scoped, self.worker)
