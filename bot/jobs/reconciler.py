"""Finishes what no live job will: jobs that the queue dropped, runs left open, and writes that landed twice.

It works outside the queue, and asks only whether a job is alive, never why it is not.
"""

import asyncio
import time

from bot import logs, metrics
from bot.jobs.queue import Dropped, Queue
from bot.jobs.retries import after_failure, give_up
from bot.jobs.runner import Runner
from bot.jobs.store import LedgerEntry
from handlers.events import Job
from handlers.reconcile import reconcile
from handlers.repository import TryLater

_ENTRIES_PER_SWEEP = 50
_LOOKS = 7  # With pauses that double from ten seconds, the last comes after twenty minutes.
_LONGEST_PAUSE = 3600


class Reconciler:
    def __init__(self, runner: Runner, queue: Queue) -> None:
        self._runner = runner
        self._queue = queue
        self._revived: set[str] = set()

    async def sweep(self) -> None:
        due = await asyncio.to_thread(self._claim_due)
        jobs = [Job.restore(entry.job) for entry in due]
        # Asked on both sides of the revival, so that a job that is dropped meanwhile still counts as alive.
        alive = await asyncio.to_thread(self._queue.alive, jobs)
        await self._revive()
        alive |= await asyncio.to_thread(self._queue.alive, jobs)
        orphans = [(entry, job) for entry, job in zip(due, jobs, strict=True) if job.delivery not in alive]
        await asyncio.gather(*(self._look(entry, job) for entry, job in orphans))

    def _claim_due(self) -> list[LedgerEntry]:
        store, now = self._runner.store, time.time()
        return [
            entry for entry in store.due(now, _ENTRIES_PER_SWEEP) if store.postpone(entry, now + self._pause(entry))
        ]

    def _pause(self, entry: LedgerEntry) -> float:
        return min(self._runner.tick * 2.0 ** min(entry.looks, 20), _LONGEST_PAUSE)

    async def _revive(self) -> None:
        await asyncio.to_thread(self._queue.drop_stalled)
        dropped = await asyncio.to_thread(self._queue.dropped)
        for id in dropped.keys() - self._revived:
            await self._follow(dropped[id])
        self._revived = set(dropped)

    async def _follow(self, dropped: Dropped) -> None:
        job = dropped.job
        if dropped.crashed:
            logs.warning("job abandoned", delivery=job.delivery, cause="it was interrupted too often")
            following = give_up(job, "complexity-bot stopped several times while working on this")
        else:
            logs.warning("job revived", delivery=job.delivery, job=job.kind)
            following = after_failure(job, TryLater("complexity-bot could not write to its database"))
        for companion in dropped.companions:
            await self._queue.enqueue(companion)
        if following:
            await self._queue.enqueue(following.job)

    async def _look(self, entry: LedgerEntry, job: Job) -> None:
        store = self._runner.store
        with logs.about(delivery=job.delivery, repository=job.full_name):
            await asyncio.to_thread(store.count_look, entry)
            try:
                mended = await reconcile(self._runner.repository(job), job.delivery, entry.subject)
            except Exception as error:
                logs.warning("not reconciled, and will be tried again", cause=f"{type(error).__name__}: {error}")
                return
            for kind in mended:
                metrics.RECONCILED.labels(kind).inc()
                logs.warning("reconciled", what=kind)
            if entry.looks + 1 >= _LOOKS:
                await asyncio.to_thread(store.strike, entry.scope, [entry.key])
