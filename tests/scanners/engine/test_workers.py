"""The same report from any number of processes, and no loss when one of them dies."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from benchmarks.speed import generated
from scanners.change import FileChange
from scanners.engine import check
from scanners.engine.workers import map_shared
from scanners.options import Options
from tests.repos import write
from tests.snippets import report_of, snapshot_of

TASKS = list(range(40))


def ignore(done):
    pass


def test_results_come_in_order_and_from_workers():
    doubled, processes = zip(*map_shared(lambda task: (task * 2, os.getpid()), TASKS, 3, ignore), strict=True)
    assert list(doubled) == [task * 2 for task in TASKS]
    assert os.getpid() not in processes


def test_the_share_of_a_dead_worker_is_done_again():
    parent = os.getpid()
    assert (
        map_shared(lambda task: os._exit(1) if task == 20 and os.getpid() != parent else task, TASKS, 2, ignore)
        == TASKS
    )


def test_it_goes_on_alone_when_it_may_not_fork(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    told = []
    assert map_shared(str, TASKS, 4, told.append) == list(map(str, TASKS))
    assert told == list(range(1, len(TASKS) + 1))


def test_an_interrupt_leaves_no_worker_behind(request):
    # A shell starts its background jobs with interrupts ignored.
    request.addfinalizer(
        partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
    )
    parent = os.getpid()

    def work(task):
        if task == 0:
            time.sleep(0.2)  # Until all the tasks are handed out.
            os.kill(parent, signal.SIGINT)
        signal.pause()

    with pytest.raises(KeyboardInterrupt):
        map_shared(work, TASKS, 2, ignore)
    assert not multiprocessing.active_children()


def project():
    return dict([*generated.files(130), *generated.call_depth(30), ("shop/broken.py", b"\0\0\1")])


def test_the_report_does_not_depend_on_the_number_of_jobs():
    alone = report_of(project(), jobs=1)
    assert len(alone.shown) > 130
    assert alone.unread
    shared = report_of(project(), jobs=3)
    assert shared == alone
    assert [row.target for row in shared.rows] == [row.target for row in alone.rows]


def test_a_check_is_shared_among_jobs_too(monkeypatch):
    head, forks, fork = dict(generated.files(90)), [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(1) or fork())
    changes = [FileChange(path, None, None) for path in head]
    alone, shared = (check(snapshot_of(head), snapshot_of({}), changes, Options(proof=False, jobs=n)) for n in (1, 2))
    assert len(forks) == 2
    assert len(alone.shown) >= 90
    assert shared == alone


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
