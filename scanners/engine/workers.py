"""Shares a list of tasks among forked processes, each of which starts with all that its parent had loaded."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_RUNS_PER_PROCESS = 8  # Neighbouring tasks need the same facts, so they go out in long runs.
_work: Callable[[Any], Any]  # Set in each worker.


def map_shared(
    work: Callable[[Task], Result], tasks: Sequence[Task], processes: int, progress: Callable[[int], None]
) -> list[Result]:
    """Each task's result, in order. If a worker is lost, or none is to be had, this process does the rest."""
    results: list[Result] = []
    if processes > 1 and hasattr(os, "fork"):
        with suppress(BrokenProcessPool, OSError, NotImplementedError):
            for result in _from_workers(work, tasks, processes):
                results.append(result)
                progress(len(results))
    for task in tasks[len(results) :]:
        results.append(work(task))
        progress(len(results))
    return results


def _from_workers(work: Callable[[Task], Result], tasks: Sequence[Task], processes: int) -> Iterator[Result]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (work,)) as pool:
        try:
            yield from pool.map(_do, tasks, chunksize=len(tasks) // (processes * _RUNS_PER_PROCESS) + 1)
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:  # The pool would wait for their runs.
                worker.kill()
            raise


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(task: Any) -> Any:
    return _work(task)
