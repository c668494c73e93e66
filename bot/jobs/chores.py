"""Keeps what is stored within its bounds."""

import asyncio
import time

from bot import metrics
from bot.jobs.queue import Queue, id_prefix
from bot.jobs.runner import Runner
from bot.jobs.store import Removal

_DAY = 86_400
_JOB_SECONDS = 8 * _DAY  # Longer than GitHub keeps a delivery, so that a repeated one is still known.
_NOTE_SECONDS = 365 * _DAY
_IDLE_CACHE_SECONDS = 30 * _DAY
_REMOVAL_SECONDS = 30 * _DAY  # A worker that was away for longer drops that cache as idle.
_STRAGGLER_SECONDS = 3600


class Chores:
    def __init__(self, runner: Runner, queue: Queue, cache_bytes: int) -> None:
        self._runner = runner
        self._queue = queue
        self._cache_bytes = cache_bytes
        self._removed: set[Removal] = set()

    async def sweep(self) -> None:
        removals = set(await asyncio.to_thread(self._runner.store.removals))
        for removal in removals - self._removed:
            self._runner.clients.forget(removal.installation)
            await asyncio.to_thread(self._delete, removal)
        self._removed = removals
        metrics.WAITING.set(await asyncio.to_thread(self._queue.waiting))

    def prune(self) -> None:
        now = time.time()
        for removal in self._runner.store.removals():
            if removal.at > now - _STRAGGLER_SECONDS:  # A job that was running then may have written since.
                self._delete(removal)
        self._queue.prune(now - _JOB_SECONDS)
        self._runner.store.prune(now - _NOTE_SECONDS, now - _REMOVAL_SECONDS)
        self._runner.cache.prune(self._cache_bytes, _IDLE_CACHE_SECONDS)

    def _delete(self, removal: Removal) -> None:
        installation, repository = removal.installation, removal.repository or None
        self._queue.forget(id_prefix(installation, repository), removal.at)
        self._runner.store.delete_notes(removal)
        self._runner.cache.forget(installation, repository)
