"""Starts the nursery with an environment that holds no secret, and asks it for children."""

import ctypes
import os
import socket
import subprocess
import sys
from typing import NamedTuple

_PASSED_ON = ("HOME", "PATH", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH", "PYTHONHOME")
_PR_SET_DUMPABLE = 4


class Child(NamedTuple):
    connection: socket.socket
    lifeline: socket.socket  # Closing it kills the child. It yields the exit code.


def hide_from_children() -> None:
    """On Linux, closes this process's memory and environment to other processes of the same user, unless root."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def clean_python(statement: str, *descriptors: int) -> subprocess.Popen[bytes]:
    """Runs a statement in a new interpreter that imports what this one does, and knows nothing else of it."""
    path = [os.path.abspath(each) for each in sys.path]
    return subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-c", f"import sys; sys.path[:] = {path!r}; {statement}"],
        env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        cwd="/",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=descriptors,
        process_group=0,  # Out of reach of Ctrl-C. A session of its own would make `nice` count for nothing.
    )


class Spawner:
    def __init__(self) -> None:
        self._start()

    def spawn(self) -> Child:
        (connection, its_connection), (lifeline, its_lifeline) = socket.socketpair(), socket.socketpair()
        with its_connection, its_lifeline:
            descriptors = [its_connection.fileno(), its_lifeline.fileno()]
            try:
                socket.send_fds(self._control, [b"."], descriptors)
            except ConnectionError:
                self.close()
                self._start()
                socket.send_fds(self._control, [b"."], descriptors)
        return Child(connection, lifeline)

    def close(self) -> None:
        self._control.close()
        self._nursery.wait()

    def _start(self) -> None:
        self._control, its_control = socket.socketpair()
        with its_control:
            descriptor = its_control.fileno()
            self._nursery = clean_python(f"from bot.isolation.nursery import main; main({descriptor})", descriptor)
