"""`POST /webhook`, `GET /healthz` and `GET /metrics`."""

import asyncio
import re
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from gidgethub import BadRequest, ValidationFailure, sansio
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot import logs, metrics
from bot.config import Config
from handlers.events import Job, MalformedEvent, jobs_for
from handlers.limits import MEGABYTE, PAYLOAD_BYTES

_SIGNATURE = re.compile(r"sha256=[0-9a-f]{64}")  # gidgethub alone would accept SHA-1 too.
_STORE_SECONDS = 8  # DBOS waits for a lost database without end, and GitHub for 10 s.
_NO_DATABASE = "the database is out of reach"
_LEAST_FREE_BYTES = MEGABYTE // 4
_NAME = re.compile(r"[\w.-]{1,100}", re.ASCII)


class _Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Webhook:
    config: Config
    accept: Callable[[list[Job]], Awaitable[None]]
    is_healthy: Callable[[], bool]
    note_failure: Callable[[], None] = lambda: None

    async def receive(self, request: web.Request) -> web.Response:
        with metrics.ACKNOWLEDGEMENT.time():
            try:
                event = await self._verified(request)
                with logs.about(delivery=event.delivery_id, event=event.event):
                    outcome = await self._store(event)
            except _Refusal as refusal:
                if refusal.status >= 500:
                    self.note_failure()
                metrics.DELIVERIES.labels("refused" if refusal.status < 500 else "failed").inc()
                claimed = request.headers.get("x-github-delivery", "")[:100]
                logs.warning("delivery refused", delivery=claimed, status=refusal.status, cause=refusal)
                return web.Response(status=refusal.status, text=f"{refusal}\n")
        metrics.DELIVERIES.labels(outcome).inc()
        return web.Response(status=202 if outcome == "stored" else 200, text=f"{outcome}\n")

    async def _verified(self, request: web.Request) -> sansio.Event:
        headers = request.headers
        if not _SIGNATURE.fullmatch(headers.get("x-hub-signature-256", "")):
            raise _Refusal(401, "X-Hub-Signature-256 is missing or malformed")
        try:
            if (request.content_length or 0) > PAYLOAD_BYTES:
                raise web.HTTPRequestEntityTooLarge(PAYLOAD_BYTES, request.content_length or 0)
            event = sansio.Event.from_http(headers, await request.read(), secret=self.config.secret)
        except web.HTTPRequestEntityTooLarge:
            raise _Refusal(413, f"the payload is larger than {PAYLOAD_BYTES // MEGABYTE} MB") from None
        except ValidationFailure:
            raise _Refusal(401, "the signature does not match GH_SECRET") from None
        except (BadRequest, RecursionError, LookupError):
            raise _Refusal(400, "expected a JSON body, X-GitHub-Event and X-GitHub-Delivery") from None
        if not (isinstance(event.data, dict) and _NAME.fullmatch(event.event) and _NAME.fullmatch(event.delivery_id)):
            raise _Refusal(400, "expected a JSON object, an event's name and a delivery's id")
        return event

    async def _store(self, event: sansio.Event) -> str:
        try:
            jobs = jobs_for(event.event, event.delivery_id, event.data)
        except MalformedEvent as error:
            raise _Refusal(400, str(error)) from None
        if not jobs:
            return "ignored"
        if jobs[0].kind != "forget" and not self.config.allows(jobs[0].full_name.partition("/")[0]):
            logs.info("delivery ignored: the account is not in ALLOWED_ACCOUNTS", repository=jobs[0].full_name)
            return "ignored"
        if not self.is_healthy():
            raise _Refusal(503, _NO_DATABASE)
        try:
            async with asyncio.timeout(_STORE_SECONDS):
                await self.accept(jobs)
        except Exception:
            logs.exception("the job could not be stored")
            raise _Refusal(503, "the job could not be stored") from None
        logs.info("delivery stored", jobs=[job.kind for job in jobs])
        return "stored"


def application(is_healthy: Callable[[], bool], webhook: Webhook | None, data_dir: Path) -> web.Application:
    async def health(_: web.Request) -> web.Response:
        if shutil.disk_usage(data_dir).free < _LEAST_FREE_BYTES:
            return web.Response(status=503, text="DATA_DIR is full\n")
        if is_healthy():
            return web.Response(text="ok\n")
        return web.Response(status=503, text=f"{_NO_DATABASE}\n")

    async def figures(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"content-type": CONTENT_TYPE_LATEST})

    app = web.Application(client_max_size=PAYLOAD_BYTES + 1)
    app.router.add_get("/healthz", health)
    app.router.add_get("/metrics", figures)
    if webhook:
        app.router.add_post("/webhook", webhook.receive)
    return app
