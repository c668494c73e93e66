"""The server's side of an analysis: sends the call, fetches what the child asks for, and watches the clock."""

import asyncio
import errno
import json
import pickle
import signal
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

from pydantic import TypeAdapter

from bot import logs, metrics
from bot.cache import RepositoryCache
from bot.github.client import Client
from bot.github.contents import Contents
from bot.isolation.channel import LENGTH, frame
from bot.isolation.child import Call
from bot.isolation.spawner import Spawner
from handlers.limits import MEGABYTE, RESULT_BYTES
from handlers.repository import AnalysisFailed, Revision, TryLater

T = TypeVar("T")

_ERRANDS = 2  # Calls at once that read no commit, such as parsing a command. They wait for no scan.


@dataclass(frozen=True)
class Pool:
    spawner: Spawner
    slots: asyncio.Semaphore
    seconds: float
    memory: int
    errands: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_ERRANDS))


class _Slot:
    """A place among those that may compute, which its holder can leave and take again."""

    def __init__(self, slots: asyncio.Semaphore) -> None:
        self._slots = slots
        self._held = False

    async def take(self) -> None:
        self._held = await self._slots.acquire()

    def leave(self) -> None:
        if self._held:
            self._held = False
            self._slots.release()

    async def __aenter__(self) -> "_Slot":
        await self.take()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.leave()


@dataclass(frozen=True)
class ChildAnalyst:
    pool: Pool
    client: Client
    cache: RepositoryCache

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        call = Call(function, arguments, self.cache, self.pool.memory)
        is_scan = any(isinstance(each, Revision) for each in arguments)
        if is_scan:
            self.cache.touch()
        try:
            async with _Slot(self.pool.slots if is_scan else self.pool.errands) as slot:
                result = await self._supervise(call, slot)
        except AnalysisFailed as failure:
            metrics.ANALYSES.labels("failed").inc()
            logs.warning("analysis failed", function=function.__name__, cause=failure)
            raise
        metrics.ANALYSES.labels("done").inc()
        return cast(T, _result_type(function).validate_python(result))

    async def _supervise(self, call: Call, slot: _Slot) -> object:
        child = self.pool.spawner.spawn()
        with child.lifeline:
            reader, writer = await asyncio.open_unix_connection(sock=child.connection)
            try:
                return await self._converse(call, slot, reader, writer)
            except (asyncio.IncompleteReadError, ConnectionError):
                raise AnalysisFailed(await self._cause_of_death(child.lifeline)) from None
            finally:
                writer.transport.abort()

    async def _converse(
        self, call: Call, slot: _Slot, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> object:
        """While it waits for GitHub, a scan holds no slot and its time does not count."""
        contents = Contents(self.client, self.cache)
        seconds_left = self.pool.seconds
        answer: object = call
        while True:
            writer.write(frame(pickle.dumps(answer)))
            started = time.monotonic()
            try:
                message = await asyncio.wait_for(_receive(reader), seconds_left)
            except TimeoutError:
                raise AnalysisFailed(f"the scan took longer than its limit of {self.pool.seconds:g} s") from None
            seconds_left -= time.monotonic() - started
            if message[0] == "result":
                return message[1]
            slot.leave()
            answer = await _answer(contents, message)
            await slot.take()

    async def _cause_of_death(self, lifeline: socket.socket) -> str:
        lifeline.setblocking(False)
        try:
            code = int(await asyncio.wait_for(asyncio.get_running_loop().sock_recv(lifeline, 16), 5))
        except (ValueError, OSError):
            raise TryLater("the process that starts scans has ended") from None
        if code == errno.ENOMEM:
            return f"the scan needed more than its {self.pool.memory // MEGABYTE:,} MB of memory"
        if code == -signal.SIGKILL:
            return "the scan was killed, most likely because the machine ran out of memory"
        return f"the scan crashed ({signal.strsignal(-code) if code < 0 else f'exit code {code}'})"


async def _receive(reader: asyncio.StreamReader) -> Any:
    (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
    if length > RESULT_BYTES:
        raise AnalysisFailed(f"the scan's result is larger than {RESULT_BYTES // MEGABYTE} MB")
    return json.loads(await reader.readexactly(length))


async def _answer(contents: Contents, message: Any) -> object:
    match message:
        case ["tree", str(commit)]:
            await contents.fetch_tree(commit)
            return None
        case ["blobs", str(commit), dict(sizes), bool(cold)]:
            return await contents.fetch_blobs(commit, sizes, cold)
        case ["commits", str(commit), str(path), int(limit)]:
            return await contents.recent_commits(commit, path, limit)
        case ["error", str(name), str(traceback)]:
            logs.warning("analysis raised an error", error=name, traceback=traceback)
            raise AnalysisFailed(f"the scan crashed ({name})")
    raise AnalysisFailed("the scan sent a message that makes no sense")


@cache
def _result_type(function: Callable[..., object]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(function)["return"])
