"""Runs a command in a new process and reads what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

PRODUCT = (sys.executable, "-m", "bot")


class Cost(NamedTuple):
    cpu: float  # Seconds, user and system, with its child processes.
    wall: float
    megabytes: float  # The peak resident size of its largest process.


def measure(*command, runs=1, env=None, passes=(0,)):
    """The least of each cost over the runs, since other work on the machine only ever adds."""
    return Cost(*map(min, zip(*(_once(command, env, passes) for _ in range(runs)), strict=True)))


def product(*arguments, runs=1, cache="", command=PRODUCT):
    """With no folder for a `cache`, each run is cold."""
    return measure(*command, *arguments, runs=runs, env=os.environ | {"COMPLEXITY_BOT_CACHE": cache}, passes=(0, 1))


def _once(command, env, passes):
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in passes:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command[:6]))} failed:\n{errors.read().decode(errors='replace')}")
    resident_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, wall, resident_bytes / 1e6)


def heading(title):
    print(f"\n{title:58}{'CPU s':>8}{'wall s':>8}{'MB':>6}", flush=True)


def show(label, cost, remark=""):
    print(f"  {label:56}{cost.cpu:8.2f}{cost.wall:8.2f}{cost.megabytes:6.0f}  {remark}".rstrip(), flush=True)
