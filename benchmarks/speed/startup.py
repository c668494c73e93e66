"""Measures the commands that have nothing to analyse."""

import sys
import tempfile

from benchmarks.speed.measure import against, heading, measure, product, show
from tests.repos import Repo

RUNS = 10


def start_up():
    heading("Start-up")
    bare = measure(sys.executable, "-c", "pass", runs=RUNS)
    allowed = 5 * bare.wall + 0.1
    show("python -c pass", bare)

    def report(label, *arguments):
        cost = product(*arguments, runs=RUNS)
        show(label, cost, against(f"{allowed:.2f} s", cost.wall <= allowed))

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
