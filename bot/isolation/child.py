"""The life of one child process: take a call, make it within the memory limit, send the result."""

import errno
import os
import resource
import socket
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.cache import RepositoryCache
from bot.isolation.channel import Channel
from handlers.repository import Revision
from scanners.options import Options

_NICENESS = 5  # Deliveries are acknowledged first.


@dataclass(frozen=True)
class Call:
    function: Callable[..., object]
    arguments: tuple[object, ...]
    cache: RepositoryCache
    memory: int


def serve(connection: socket.socket) -> None:
    from bot.isolation.snapshot import CommitSnapshot

    channel = Channel(connection)
    call: Call = channel.receive()
    _confine(call.memory)
    revisions = {each for each in call.arguments if isinstance(each, Revision)}
    snapshots = {each: CommitSnapshot(each.sha, call.cache, channel) for each in revisions}
    arguments = [snapshots[each] if isinstance(each, Revision) else each for each in call.arguments]
    arguments = [
        replace(each, cache_dir=call.cache.answers) if isinstance(each, Options) else each for each in arguments
    ]
    try:
        channel.send("result", call.function(*arguments))
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            os._exit(errno.ENOMEM)  # There may be no room to say more.
        # The error's own text may quote scanned source, which does not belong in a log.
        channel.send("error", type(error).__name__, "".join(traceback.format_tb(error.__traceback__, limit=-30)))


def _confine(memory: int) -> None:
    os.nice(_NICENESS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        # Not RLIMIT_AS: the proof's sandbox reserves gigabytes of addresses that it never uses.
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        try:
            with open("/proc/self/oom_score_adj", "w") as file:
                file.write("1000")  # If the machine runs out first, the kernel picks this process.
        except OSError:
            pass
