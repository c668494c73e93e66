"""Makes one attempt at a job, with everything that its handler needs."""

import asyncio
import errno
import time
from dataclasses import dataclass

from gidgethub import BadRequest

from bot import logs, metrics
from bot.cache import Cache
from bot.config import Config
from bot.github.app import AccessLost
from bot.github.client import Clients
from bot.isolation.analyst import ChildAnalyst, Pool
from bot.isolation.spawner import Spawner
from bot.jobs.notes import StoredLedger, StoredNotes
from bot.jobs.retries import Next, after_failure
from bot.jobs.store import Store
from handlers.events import Job
from handlers.jobs import handle
from handlers.repository import AnalysisFailed, Repository, TryLater


@dataclass(frozen=True)
class Runner:
    clients: Clients
    cache: Cache
    pool: Pool
    store: Store
    worker: str
    tick: float

    @classmethod
    def assemble(cls, config: Config, clients: Clients, spawner: Spawner, store: Store, worker: str) -> "Runner":
        pool = Pool(spawner, asyncio.Semaphore(config.scan_processes), config.scan_seconds, config.scan_memory)
        return cls(clients, Cache(config.data_dir), pool, store, worker, config.tick)

    def repository(self, job: Job, ledger: StoredLedger | None = None) -> Repository:
        scope = job.installation, job.repository
        client = self.clients.open(*scope, job.full_name)
        analyst = ChildAnalyst(self.pool, client, self.cache.of(*scope))
        notes = StoredNotes(self.store, self.worker, scope)
        ledger = ledger or StoredLedger(self.store, job, self.tick)
        return Repository(job.full_name, job.html_url, job.default_branch, client, analyst, notes, ledger)

    async def work(self, job: Job) -> list[Job]:
        if job.kind != "forget":
            ledger = StoredLedger(self.store, job, self.tick)
            following = await handle(job, self.repository(job, ledger))
            await ledger.clear()
            return following
        # Each worker has a cache of its own, so the deleting is left to their chores.
        repositories = job.details["repositories"]
        for repository in [0] if repositories is None else repositories:
            await asyncio.to_thread(self.store.record_removal, job.installation, repository)
        return []

    async def attempt(self, job: Job) -> list[Next]:
        """Never raises: it returns what to enqueue next."""
        started = time.monotonic()
        about = logs.about(delivery=job.delivery, job=job.kind, repository=job.full_name, attempt=job.sequence + 1)
        with about, metrics.RUNNING.track_inprogress(), metrics.JOB_TIME.labels(job.kind).time():
            try:
                following = [Next(each) for each in await self.work(job)]
            except Exception as error:
                if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                    await asyncio.to_thread(self.cache.clear)  # The only room that is ours to make.
                retry = after_failure(job, error)
                _record_failure(job, error, retry)
                return [retry] if retry else []
            metrics.JOBS.labels(job.kind, "done").inc()
            logs.info("job done", seconds=round(time.monotonic() - started, 3))
            return following


def _record_failure(job: Job, error: Exception, retry: Next | None) -> None:
    outcome = "retried" if retry and retry.job.given_up == job.given_up else "abandoned"
    metrics.JOBS.labels(job.kind, outcome).inc()
    log = logs.warning if isinstance(error, TryLater | AccessLost | BadRequest | AnalysisFailed) else logs.exception
    log(f"job {outcome}", cause=f"{type(error).__name__}: {error}", delay=retry and round(retry.delay, 1))
