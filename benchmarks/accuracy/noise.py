"""Checks ordinary commits, and lists their rows to be read."""

import subprocess

from benchmarks.accuracy.product import clone_of, share, shown_rows
from scanners.lanes import EXTENSIONS

SOURCES = [f"*.{extension}" for extensions in EXTENSIONS.values() for extension in extensions]


def describe(origin, row):
    return f"{origin} {row['path']}:{row['line']} {row['status']} {row['class']} {row['message']}"


def replay(clones, repositories, commits):
    checked = loud = 0
    for repository in repositories:
        clone = clone_of(clones, repository)
        listing = ["git", "-C", clone, "rev-list", "--first-parent", "--min-parents=1", f"-n{commits}", "HEAD", "--"]
        for commit in subprocess.run([*listing, *SOURCES], capture_output=True, text=True, check=True).stdout.split():
            shown = shown_rows("check", f"{commit}^..{commit}", "--repo", clone)
            checked, loud = checked + 1, loud + bool(shown)
            for row in shown:
                print(describe(f"{repository}@{commit[:10]}", row), flush=True)
    print(f"commits with a row: {share(loud, checked)}")
