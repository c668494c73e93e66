"""Writes the baselines and the job database. Run it by path, from the root of a checkout of the released commit."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from history import REASON, STORED, first_push, project, roster, second_push

from scanners import manual
from scanners.model import CLASSES
from tests.repos import write
from tests.standin.bots import Process, wait_until
from tests.standin.server import StandIn


def record_baseline(folder):
    for path, text in (project() | roster("emails", "names")).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    command = ["scan", folder, "--baseline", STORED / "baseline.json", "--update-baseline"]
    subprocess.run([sys.executable, "-m", "bot", *command], check=True)


def record_examples(folder):
    """The defect on each class's page of the released manual."""
    files = {}
    for defect in CLASSES:
        language, source = re.search(r"^```(python|ts)\n(.*?)^```$", manual.page(defect), re.M | re.S).groups()
        files[f"{defect.replace('-', '').lower()}.{'py' if language == 'python' else language}"] = source
    write(folder, files)
    (STORED / "examples.json").write_text(json.dumps(files, indent=1) + "\n")
    command = ["scan", folder, "--assume-reachable", "--baseline", STORED / "examples-baseline.json"]
    subprocess.run([sys.executable, "-m", "bot", *command, "--update-baseline", "--no-proof"], check=True)


def record_jobs(folder):
    with StandIn(folder / "github") as github, Process(github, folder / "serve") as server:
        pull = first_push(github)
        github.deliver(pull.event("opened"))
        wait_until(lambda: len(server.logged("job done")) == 2)
        github.deliver(pull.comment(f"/investigate dismiss 2 {REASON}").event())
        wait_until(lambda: len(server.logged("job done")) == 4)
        github.fault(r"GET .*/pulls/\d$", times=99)
        for other in second_push(pull):
            github.deliver(other.event("opened"))
        wait_until(lambda: len(server.logged("job done")) == 7)
        github.deliver(pull.event("synchronize"))
    with closing(sqlite3.connect(server.data_dir / "jobs.sqlite")) as database:
        (STORED / "jobs.sql").write_text("\n".join(database.iterdump()) + "\n")


if __name__ == "__main__":
    assert os.environ.get("PYTHONPATH") == ".", "set PYTHONPATH=. so that the checkout's own code runs"
    with tempfile.TemporaryDirectory() as scratch:
        record_baseline(Path(scratch) / "project")
        record_examples(Path(scratch) / "examples")
        record_jobs(Path(scratch))
