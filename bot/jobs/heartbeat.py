"""Notices dead workers and takes over their jobs. DBOS leaves that to us.

A beat is a counter, timed by whoever watches it, so the machines' clocks need not agree.
"""

import os
import time

from bot import logs
from bot.jobs.queue import Queue
from bot.jobs.store import RETIRED, Store


class Heartbeat:
    def __init__(self, store: Store, queue: Queue, worker: str, timeout: float) -> None:
        self._store = store
        self._queue = queue
        self._worker = worker
        self._timeout = timeout
        self._seen: dict[str, tuple[int, float]] = {}
        self._last_beat = time.monotonic()

    def is_healthy(self) -> bool:
        return time.monotonic() - self._last_beat < self._timeout

    def beat(self) -> None:
        if not self._store.beat(self._worker):
            # Another worker now runs this one's jobs, and going on would double their writes.
            logs.warning("stopping at once: the other workers took this one for dead")
            os._exit(1)
        if not self.is_healthy():
            self._seen.clear()  # The database was out of reach, so the others' silence proves nothing.
        self._last_beat = time.monotonic()

    def take_over_dead(self) -> None:
        busy = self._queue.busy_workers()  # First: a worker joins before it takes a job.
        beats, now = self._store.beats(), time.monotonic()
        self._seen = {
            worker: self._seen[worker] if worker in self._seen and self._seen[worker][0] == count else (count, now)
            for worker, count in beats.items()
        }
        dead = busy - beats.keys()
        for worker, (count, since) in self._seen.items():
            silent = now - since > self._timeout and worker != self._worker
            if count == RETIRED or (silent and self._store.retire(worker, count)):
                dead.add(worker)
        for worker in dead:
            self._store.bury(worker)
            logs.info("took over from a worker", worker=worker, jobs=self._queue.take_over(worker))
