"""Functions for the child process to run. It imports them by name, so they cannot live in a test module."""

import os
import signal
import time
from pathlib import Path

from scanners.snapshot import Commit, History, Snapshot, Unreadable


def read_all(snapshot: Snapshot) -> dict[str, str]:
    def read(path):
        try:
            return snapshot.read(path).decode("latin-1")
        except Unreadable as reason:
            return f"unreadable: {reason}"

    return {path: read(path) for path in snapshot.paths()}


def read_in_bulk(snapshot: Snapshot) -> dict[str, str]:
    snapshot.prefetch(snapshot.paths())
    return read_all(snapshot)


def list_paths(snapshot: Snapshot) -> list[str]:
    return list(snapshot.paths())


def read_from_forks(snapshot: Snapshot) -> list[int]:
    pids = []
    for path in snapshot.paths():
        if not (pid := os.fork()):
            os._exit(len(snapshot.read(path)))
        pids.append(pid)
    return [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in pids]


def history_of(history: History, path: str) -> tuple[Commit, ...]:
    return tuple(history.recent_commits(path, 2))


def environment() -> dict[str, str]:
    return dict(os.environ)


def open_sockets() -> int:
    return sum(each.is_socket() for each in Path("/dev/fd").iterdir() if int(each.name) > 2)


def hang(pid_file: Path) -> None:
    pid_file.write_text(str(os.getpid()))
    time.sleep(600)


def crash() -> None:
    os.kill(os.getpid(), signal.SIGSEGV)


def allocate() -> int:
    return len([bytearray(1 << 20) for _ in range(1024)])


def raise_error() -> None:
    raise KeyError("text from the scanned repository")


def echo(text: str) -> str:
    return text
