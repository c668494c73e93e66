"""Measures how time and memory grow when one thing about the input grows tenfold."""

import tempfile

from benchmarks.speed import generated
from benchmarks.speed.measure import heading, product, show
from tests.repos import Repo, write


def scanned(make, size, runs):
    with tempfile.TemporaryDirectory() as folder:
        lines = _write(folder, make(size))
        return lines, product("scan", folder, "--no-proof", "--jobs", "1", runs=runs)


def checked(make, size, runs):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        for project in (make(size), generated.edited(make(size))):
            lines = _write(folder, project)
            repo.commit({})
        return lines, product("check", "HEAD^!", "--repo", folder, "--no-proof", runs=runs)


# The command, the project and its smaller size.
AXES = {
    "files": (scanned, generated.files, 500),
    "functions": (scanned, generated.functions, 800),
    "methods": (scanned, generated.methods, 300),
    "rows": (scanned, generated.rows, 600),
    "lookups": (scanned, generated.lookups, 400),
    "depth": (scanned, generated.call_depth, 100),
    "changed-files": (checked, generated.files, 100),
    "changed-functions": (checked, generated.functions, 400),
}


def growth(axes, runs):
    """The cost of the least project is taken off both sizes, or start-up would hide a square."""
    heading("Growth")
    for axis in axes:
        command, make, size = AXES[axis]
        _, least = command(make, 2, runs)
        lines, small = command(make, size, runs)
        show(f"{size:,} {axis}, {lines:,} lines", small)
        lines, large = command(make, 10 * size, runs)
        cpu = (large.cpu - least.cpu) / max(small.cpu - least.cpu, 0.01)
        memory = (large.megabytes - least.megabytes) / max(small.megabytes - least.megabytes, 1)
        show(f"{10 * size:,} {axis}, {lines:,} lines", large, f"{cpu:.1f}× the CPU, {memory:.1f}× the memory")


def _write(folder, project):
    """File by file, since a child's peak memory starts from this process's."""
    lines = 0
    for path, text in project:
        write(folder, {path: text})
        lines += text.count("\n")
    return lines
