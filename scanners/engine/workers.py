"""Shares a list of tasks among forked processes, each of which starts with all that its parent had loaded."""

from __future__ import annotations

import mmap
import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_FREE, _TAKEN = b"\0", b"\1"


def map_shared(
    work: Callable[[Task], Result], tasks: Sequence[Task], processes: int, progress: Callable[[int], None]
) -> list[Result]:
    """Each task's result, in order. This process takes a share, and redoes that of a worker which was lost."""
    results: dict[int, Result] = {}
    if processes > 1 and tasks and hasattr(os, "fork"):
        with mmap.mmap(-1, len(tasks)) as claims, ExitStack() as workers:
            answers = []
            for start in (len(tasks) * each // processes for each in range(1, processes)):
                with suppress(OSError):  # No more processes are to be had.
                    share = ((position, work(tasks[position])) for position in _claimed(claims, start))
                    answers.append(workers.enter_context(_forked(share)))
            for position in _claimed(claims, 0):
                results[position] = work(tasks[position])
                progress(claims[:].count(_TAKEN))
            for answer in answers:
                with suppress(EOFError, pickle.UnpicklingError):
                    results.update(pickle.load(answer))
    for position, task in enumerate(tasks):
        if position not in results:
            results[position] = work(task)
            progress(len(results))
    return [results[position] for position in range(len(tasks))]


def _claimed(claims: mmap.mmap, start: int) -> Iterator[int]:
    """Runs of neighbouring tasks, since neighbours need the same facts. With no lock, a task may be done twice."""
    position: int | None = start
    while position is not None:
        while position < len(claims) and claims[position] == _FREE[0]:
            claims[position] = _TAKEN[0]
            yield position
            position += 1
        states = claims[:]
        longest = max(states.split(_TAKEN), key=len)
        position = states.find(longest) + len(longest) // 2 if longest else None


@contextmanager
def _forked(items: Iterator[object]) -> Iterator[BinaryIO]:
    """A pipe on which a child process sends the list of the items. The child does not outlive the block."""
    parent, (reading, writing) = os.getpid(), os.pipe()
    with open(reading, "rb") as answer:
        with open(writing, "wb") as pipe:
            child = os.fork()
            if child == 0:
                try:
                    answer.close()
                    _send(items, pipe, parent)
                finally:
                    os._exit(0)
        try:
            yield answer
        finally:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _send(items: Iterator[object], pipe: BinaryIO, parent: int) -> None:
    done = []
    for item in items:
        if os.getppid() != parent:
            return
        done.append(item)
    pickle.dump(done, pipe)
    pipe.flush()
