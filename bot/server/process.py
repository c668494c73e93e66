"""The life of a `serve` or `worker` process: start, run until signalled, drain."""

import asyncio
import fcntl
import gc
import os
import signal
import socket
import sys
import uuid
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from aiohttp import web
from sqlalchemy.exc import DBAPIError

from bot import logs
from bot.config import Config, ConfigError
from bot.github.app import GitHubApp
from bot.github.client import Clients
from bot.github.redelivery import Redeliveries
from bot.github.transport import Transport
from bot.isolation.spawner import Spawner, clean_python, hide_from_children
from bot.jobs.chores import Chores
from bot.jobs.heartbeat import Heartbeat
from bot.jobs.notes import StoredNotes
from bot.jobs.queue import Queue
from bot.jobs.reconciler import Reconciler
from bot.jobs.runner import Runner
from bot.jobs.store import Store, open_store
from bot.server.routes import Webhook, application
from scanners.proof import engines

_DRAIN_SECONDS = 20  # Hosts commonly kill a process 30 s after asking it to stop.
_PRUNE_SECONDS = 300
_WORKER_NICENESS = 5  # On a shared host, the process that GitHub is waiting for goes first.
_ONLY_WORKER = "local"


def run(config: Config, *, webhooks: bool) -> None:
    if not (webhooks or config.database_url):
        raise ConfigError("`worker` needs DATABASE_URL: SQLite serves one process, and `serve` runs jobs itself")
    if not webhooks:
        os.nice(_WORKER_NICENESS)
    with ExitStack() as stack:
        stack.enter_context(_data_dir(config))
        port = config.port if webhooks else config.worker_port
        listener = stack.enter_context(_listen(config.host, port)) if webhooks or port else None
        logs.start_logging()
        hide_from_children()
        spawner = stack.enter_context(closing(Spawner()))
        store = stack.enter_context(closing(open_store(config)))
        if not engines.ready(None):
            logs.warning("building the proof engines; until that ends, findings come without counts or fixes")
            clean_python("from scanners.proof.engines import build; build(None)")
        asyncio.run(_live(config, spawner, store, listener, webhooks))


@contextmanager
def _data_dir(config: Config) -> Iterator[None]:
    try:
        config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (config.data_dir / "lock").open("w")
    except OSError as error:
        raise ConfigError(f"DATA_DIR {config.data_dir} cannot be written: {error.strerror}") from error
    with lock:
        try:
            if not config.database_url:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(f"another process uses {config.data_dir}; several need DATABASE_URL") from None
        yield


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ConfigError(f"cannot listen on {host}:{port}: {error.strerror}") from error


async def _live(config: Config, spawner: Spawner, store: Store, listener: socket.socket | None, webhooks: bool) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    worker = f"{socket.gethostname()}-{uuid.uuid4().hex[:8]}" if config.database_url else _ONLY_WORKER
    transport = Transport(config.api_url, config.api_timeout)
    app = GitHubApp(transport, config.app_id, config.private_key)
    runner = Runner.assemble(config, Clients(app), spawner, store, worker)
    queue = Queue(config.store_url, worker, runner.attempt)
    heartbeat = Heartbeat(store, queue, worker, config.worker_timeout)
    transport.may_write = heartbeat.is_healthy
    chores = Chores(runner, queue, config.cache_bytes)
    store.join(worker)
    await queue.start()
    gc.freeze()  # A full collection would walk all that was imported, and hold up deliveries meanwhile.

    redeliveries = Redeliveries(app, StoredNotes(store, worker, (0, 0)), soon=config.worker_timeout / 2)
    webhook = Webhook(config, queue.accept, heartbeat.is_healthy, redeliveries.note_failure) if webhooks else None
    site = web.AppRunner(
        application(heartbeat.is_healthy, webhook, config.data_dir), access_log=None, shutdown_timeout=3
    )
    await site.setup()
    if listener:
        await web.SockSite(site, listener, backlog=1024).start()
    logs.info("started", worker=worker, port=listener and listener.getsockname()[1])

    tick = config.tick
    # DBOS shuts the loop's own threads down with itself, and the beat must outlast the drain.
    with ThreadPoolExecutor(2) as threads:
        in_thread = partial(asyncio.get_running_loop().run_in_executor, threads)
        beating = _every(tick, lambda: in_thread(heartbeat.beat))
        routines = [
            _every(tick, lambda: asyncio.to_thread(heartbeat.take_over_dead)),
            _every(tick, Reconciler(runner, queue).sweep),
            _every(tick, chores.sweep),
            _every(_PRUNE_SECONDS, lambda: asyncio.to_thread(chores.prune)),
        ]
        if webhooks:
            routines.append(_every(tick, redeliveries.look_if_due))
        await stopping.wait()
        logs.info("draining", jobs=queue.running)
        for routine in routines:
            routine.cancel()
        await site.cleanup()
        await in_thread(queue.stop, _DRAIN_SECONDS)
        beating.cancel()
    with suppress(DBAPIError):
        store.retire(worker)
    logs.info("stopped", unfinished=queue.running)
    if queue.running:  # They are left as a crash would leave them, for the next worker.
        sys.stderr.flush()
        os._exit(0)
    await transport.close()


def _every(seconds: float, action: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
    """Acts at once, and then after each pause."""

    async def routine() -> None:
        while True:
            try:
                await action()
            except Exception as error:
                logs.warning("a routine task failed, and will be tried again", cause=f"{type(error).__name__}: {error}")
            await asyncio.sleep(seconds)

    return asyncio.create_task(routine())
