"""Measures the commands that have nothing to analyse."""

import sys
import tempfile

from benchmarks.speed.measure import heading, measure, product, show
from tests.repos import Repo

RUNS = 10


def start_up():
    heading("Start-up")
    show("python -c pass", measure(sys.executable, "-c", "pass", runs=RUNS))

    def report(label, *arguments):
        show(label, product(*arguments, runs=RUNS))

    report("--help", "--help")
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        repo.commit({"app.py": "def greet():\n    return 'hello'\n"})
        for label, files in {
            "documents": {"README.md": "A shop.\n"},
            "tests": {"tests/test_app.py": "def test_nothing():\n    pass\n"},
            "a function with no loop": {"app.py": "def greet():\n    return 'good day'\n"},
        }.items():
            repo.commit(files)
            report(f"check of a change to {label}", "check", "HEAD^!", "--repo", folder)
