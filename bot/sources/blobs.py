"""Reads git blobs through one long-lived `git cat-file` for each process."""

import contextlib
import os
import subprocess
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import IO, cast

from bot.sources import MAX_FILE_BYTES, TOO_LARGE
from bot.sources.git import Git
from scanners.snapshot import Missing, Unreadable

_BATCH = 60  # Requests that fit the smallest pipe buffer, so that writing them cannot block.


class Blobs:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._readers: dict[int, _Reader] = {}  # By process id: a fork must not share its parent's pipes.
        self._prefetched: dict[str, bytes | Unreadable] = {}

    def read(self, sha: str) -> bytes:
        content = self._prefetched.pop(sha, None)
        if content is None:
            content = self._reader().read([sha])[0]
        if isinstance(content, Unreadable):
            raise content
        return content

    def prefetch(self, shas: Iterable[str]) -> None:
        wanted = [sha for sha in dict.fromkeys(shas) if sha not in self._prefetched]
        done = 0
        while done < len(wanted):
            batch = wanted[done : done + _BATCH]
            contents = self._reader().read(batch)
            self._prefetched.update(zip(batch, contents, strict=False))
            done += len(contents)

    def _reader(self) -> "_Reader":
        pid = os.getpid()
        return self._readers.get(pid) or self._readers.setdefault(pid, _Reader(self._git))


class _Reader:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._lock = threading.Lock()
        self._start()

    def _start(self) -> None:
        self._process = self._git.start("cat-file", "--batch", errors=subprocess.DEVNULL)
        self._stop = weakref.finalize(self, _stop, self._process, os.getpid())

    def read(self, shas: Sequence[str]) -> list[bytes | Unreadable]:
        """The answers to the first of these, at least one. It ends early where git had to be restarted."""
        with self._lock:
            requests, answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
            with contextlib.suppress(BrokenPipeError):
                requests.write("".join(f"{sha}\n" for sha in shas).encode())
                requests.flush()
            contents: list[bytes | Unreadable] = []
            try:
                for sha in shas:
                    contents.append(_answer(answers, sha))
            except Unreadable as error:
                self._stop()
                self._start()
                contents.append(error)
            return contents


def _answer(answers: IO[bytes], sha: str) -> bytes | Unreadable:
    """Raises `Unreadable` when the stream cannot be used further, and returns it when it can."""
    header = answers.readline().split()
    if not header:  # Git dies on an object that a partial clone was promised.
        raise Missing(f"missing git object {sha}")
    if len(header) < 3:
        return Missing(f"missing git object {sha}")
    if (size := int(header[2])) > MAX_FILE_BYTES:
        raise Unreadable(TOO_LARGE)
    content = answers.read(size)
    if answers.read(1) != b"\n":
        raise Missing(f"damaged git object {sha}")
    return content


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        # Forks hold the pipe open too, so closing it would not end git.
        with contextlib.suppress(BrokenPipeError), process:
            process.kill()
