"""The same report from any number of processes, and no loss when one of them dies."""

import os
import subprocess
import sys

import pytest

from benchmarks.speed import generated
from scanners.engine.workers import map_shared
from tests.repos import write
from tests.snippets import report_of

TASKS = list(range(40))


def ignore(done):
    pass


@pytest.fixture
def worker_started():
    """`wait()` holds the parent until a worker has called `tell()`, so that the parent cannot take every task."""

    class Latch:
        reading, writing = os.pipe()
        is_open = False

        def tell(self):
            os.write(self.writing, b"!")

        def wait(self):
            self.is_open = self.is_open or bool(os.read(self.reading, 1))

    yield Latch()
    os.close(Latch.reading)
    os.close(Latch.writing)


def test_results_come_in_order_and_from_workers(worker_started):
    parent = os.getpid()

    def work(task):
        worker_started.wait() if os.getpid() == parent else worker_started.tell()
        return task * 2, os.getpid()

    doubled, processes = zip(*map_shared(work, TASKS, 3, ignore), strict=True)
    assert list(doubled) == [task * 2 for task in TASKS]
    assert set(processes) - {parent}


def test_the_share_of_a_dead_worker_is_done_again(worker_started):
    parent = os.getpid()

    def work(task):
        if os.getpid() != parent:
            worker_started.tell()
            os._exit(1)
        worker_started.wait()
        return task

    assert map_shared(work, TASKS, 2, ignore) == TASKS


def test_it_goes_on_alone_when_it_may_not_fork(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    told = []
    assert map_shared(str, TASKS, 4, told.append) == list(map(str, TASKS))
    assert told == list(range(1, len(TASKS) + 1))


def test_an_interrupt_leaves_no_worker_behind():
    parent, (reading, writing) = os.getpid(), os.pipe()
    workers = []

    def work(task):
        if os.getpid() != parent:
            os.write(writing, b"%d" % os.getpid())
            os.read(os.pipe()[0], 1)
        workers.append(int(os.read(reading, 20)))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        map_shared(work, TASKS, 2, ignore)
    with pytest.raises(ProcessLookupError):
        os.kill(workers[0], 0)


def project():
    return dict([*generated.files(130), *generated.call_depth(30), ("shop/broken.py", b"\0\0\1")])


def test_the_report_does_not_depend_on_the_number_of_jobs():
    alone = report_of(project(), jobs=1)
    assert len(alone.shown) > 130
    assert alone.unread
    shared = report_of(project(), jobs=3)
    assert shared == alone
    assert [row.target for row in shared.rows] == [row.target for row in alone.rows]


def test_the_report_is_the_same_when_trees_are_dropped_to_save_memory(monkeypatch):
    kept = report_of(project())
    monkeypatch.setattr("scanners.engine.tree._MOST_LOWERED_BYTES", 200_000)
    assert report_of(project()) == kept


def test_the_report_does_not_depend_on_the_hash_seed(tmp_path):
    write(tmp_path, project())
    command = [sys.executable, "-m", "bot", "scan", tmp_path, "--all", "--no-proof", "--format", "json", "--jobs", "2"]
    first, second = (
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True).stdout for seed in "12"
    )
    assert b'"finding"' in first
    assert first == second
