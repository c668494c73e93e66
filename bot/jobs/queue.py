"""The durable queue. Each attempt at a job is one DBOS workflow; no other module knows DBOS."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID, WorkflowStatus

from bot.jobs.retries import Next
from handlers.events import Job
from handlers.repository import Json

_FORMAT = "jobs-1"  # DBOS runs only the jobs of its own version, so this changes only when old jobs cannot be read.
_CHECKS, _COMMENTS = "checks", "comments"  # Apart, so that a command is not kept waiting by a row of scans.
_JOBS_PER_WORKER = 6
_JOBS_PER_INSTALLATION = 3
_POLL_SECONDS = 0.25
_WAKE_SECONDS = 0.02  # Long enough for DBOS to have freed the slot.
_PAUSE_SECONDS = 0.25
_MOST_PAUSES = 8
_MOST_CRASHES = 5
_PAGE = 500
_MOST_COUNTED = 1000
_STALLED_SECONDS = 5
_CRASHED = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"
_DROPPED = ["ERROR", "CANCELLED", _CRASHED]


class Dropped(NamedTuple):
    """A job that DBOS will not run again, though it did not end."""

    job: Job
    companions: list[Job]
    crashed: bool  # It was running each time the process died.


class Queue:
    def __init__(self, url: str, worker: str, attempt: Callable[[Job], Awaitable[list[Next]]]) -> None:
        self._worker = worker
        self._running: dict[str, str] = {}  # The queue of each, by id.
        self._unattended: dict[str, float] = {}  # Since when, by id.
        self._accepting = 0
        self._attempt = attempt
        self._stopping = False
        DBOS(
            config={
                "name": "complexity-bot",
                "system_database_url": url,
                "application_version": _FORMAT,
                "executor_id": worker,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
                "sys_db_pool_size": 6,
                "use_listen_notify": False,
            }
        )

        @DBOS.step(name="attempt")
        async def step(stored: Json) -> list[Any]:
            return [[job.stored(), delay] for job, delay in await self._attempt(Job.restore(stored))]

        @DBOS.workflow(name="job", max_recovery_attempts=_MOST_CRASHES)
        async def workflow(stored: Json, companions: list[Json]) -> None:
            job = Job.restore(stored)
            queue = self._running[_id_of(job)] = _queue_of(job)
            try:
                await self._give_way()
                for companion in companions:
                    await self.enqueue(Job.restore(companion))
                for following, delay in await step(stored):
                    await self.enqueue(Job.restore(following), delay)
            finally:
                self._running.pop(_id_of(job), None)
                asyncio.get_running_loop().call_later(_WAKE_SECONDS, self._wake, queue)

        self._workflow = workflow

    @property
    def running(self) -> int:
        return len(self._running)

    async def start(self) -> None:
        """Jobs then run on this event loop, those that this worker's last life left unfinished among them."""
        DBOS.launch()
        for name in (_CHECKS, _COMMENTS):
            await DBOS.register_queue_async(
                name,
                worker_concurrency=_JOBS_PER_WORKER,
                partition_worker_concurrency=_JOBS_PER_INSTALLATION,
                polling_interval_sec=_POLL_SECONDS,
            )

    async def accept(self, jobs: Sequence[Job]) -> None:
        """Stores a delivery's jobs in one write, as GitHub is waiting. The first enqueues the others when it starts."""
        self._accepting += 1
        try:
            await self.enqueue(jobs[0], companions=jobs[1:])
        finally:
            self._accepting -= 1

    async def enqueue(self, job: Job, delay: float = 0, companions: Sequence[Job] = ()) -> None:
        """The job is stored when this returns. Storing it a second time does nothing."""
        options = SetEnqueueOptions(queue_partition_key=str(job.installation), delay_seconds=delay or None)
        with SetWorkflowID(_id_of(job)), options:
            await DBOS.enqueue_workflow_async(
                _queue_of(job), self._workflow, job.stored(), [*map(Job.stored, companions)]
            )
        self._wake(_queue_of(job))

    def stop(self, seconds: float) -> None:
        """Takes no more jobs, and blocks until the running ones end or the time is up."""
        self._stopping = True
        DBOS.destroy(workflow_completion_timeout_sec=math.ceil(seconds))

    def take_over(self, worker: str) -> int:
        return len(DBOS.recover_workflows([worker]))

    def busy_workers(self) -> set[str]:
        return {each.executor_id for each in _listed(status="PENDING") if each.executor_id}

    def waiting(self) -> int:
        return len(_listed(status=["ENQUEUED", "DELAYED"], limit=_MOST_COUNTED))

    def alive(self, jobs: Sequence[Job]) -> set[str]:
        """Those of these jobs' deliveries that still have a job waiting or running."""
        if not jobs:
            return set()
        found = _listed(status=["ENQUEUED", "DELAYED", "PENDING"], workflow_id_prefix=[*map(_delivery_prefix, jobs)])
        return {each.workflow_id.split(":")[2] for each in found}

    def drop_stalled(self) -> None:
        """Jobs that stand as running here, and are not: DBOS could not record their start or their end."""
        pending = {each.workflow_id for each in _listed(status="PENDING", executor_id=self._worker)}
        now = time.monotonic()
        self._unattended = {id: self._unattended.get(id, now) for id in pending if id not in self._running}
        if stalled := [id for id, since in self._unattended.items() if now - since > _STALLED_SECONDS]:
            DBOS.cancel_workflows(stalled)

    def dropped(self) -> dict[str, Dropped]:
        found = {}
        for each in DBOS.list_workflows(status=_DROPPED, load_output=False):
            if each.input:
                job, companions = each.input["args"]
                crashed = each.status == _CRASHED
                found[each.workflow_id] = Dropped(Job.restore(job), [*map(Job.restore, companions)], crashed)
        return found

    def prune(self, before: float) -> None:
        self._delete(completed_before=_timestamp(before))

    def forget(self, prefix: str, before: float) -> None:
        idle = ["ENQUEUED", "DELAYED", "SUCCESS", *_DROPPED]
        self._delete(workflow_id_prefix=prefix, end_time=_timestamp(before), status=idle)

    def _delete(self, **filters: Any) -> None:
        while page := _listed(limit=_PAGE, **filters):
            DBOS.delete_workflows([each.workflow_id for each in page])

    async def _give_way(self) -> None:
        """In a burst, deliveries go first: one that waits 10 s is dropped, while a job only starts late."""
        for _ in range(_MOST_PAUSES):
            await asyncio.sleep(_PAUSE_SECONDS if self._accepting else 0)
            if not self._accepting:
                return

    def _wake(self, queue: str) -> None:
        if not self._stopping and list(self._running.values()).count(queue) < _JOBS_PER_WORKER:
            DBOS.wake_queue(queue)


def id_prefix(installation: int, repository: int | None = None) -> str:
    return f"{installation}:" + ("" if repository is None else f"{repository}:")


def _delivery_prefix(job: Job) -> str:
    return f"{id_prefix(job.installation, job.repository)}{job.delivery}:"


def _id_of(job: Job) -> str:
    return f"{_delivery_prefix(job)}{job.kind}:{job.sequence}"


def _queue_of(job: Job) -> str:
    return _CHECKS if job.kind in ("check", "suite") else _COMMENTS


def _listed(**filters: Any) -> list[WorkflowStatus]:
    return DBOS.list_workflows(load_input=False, load_output=False, **filters)


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
