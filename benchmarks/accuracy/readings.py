"""Draws findings from whole trees to be read against the code, and scores what the reader wrote of them.

A reader adds `label` (worth, pedantic or false), `entry_right` and `why` to each drawn line.
"""

import json
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.accuracy.product import answers, clone_of, rows, share

GROUPS = ("database", "others")
KEPT = ("path", "line", "class", "severity")


def draw(clones, repositories, wanted):
    """Up to so many warnings of the database classes, and as many of the others, from each repository's HEAD."""
    for repository in repositories:
        clone = clone_of(clones, repository)
        commit = _git(clone, "rev-parse", "HEAD")
        found = [row for row in _scanned(clone, commit) if _is_warning(row)]
        for group in GROUPS:
            pool = [row for row in found if _group_of(row) == group]
            for row in random.Random(0).sample(pool, min(wanted, len(pool))):
                print(json.dumps({"repo": repository, "commit": commit, **{key: row[key] for key in KEPT}}), flush=True)


def score(manifest, clones):
    """As they were read; with clones, only those that are still warnings."""
    readings = [json.loads(line) for line in manifest.read_text("utf-8").splitlines()]
    left = list(_still_warned(readings, clones)) if clones else readings
    for group in GROUPS:
        _tell(group, [each for each in left if _group_of(each) == group])
    if clones:
        print("worth fixing, and kept:", share(_labels(left)["worth"], _labels(readings)["worth"]))


def _still_warned(readings, clones):
    by_tree = defaultdict(list)
    for each in readings:
        by_tree[each["repo"], each["commit"]].append(each)
    for (repository, commit), listed in by_tree.items():
        found = list(filter(_is_warning, _scanned(clone_of(clones, repository), commit)))
        for each in listed:
            if any(answers(row, [each["class"]], each["path"], each["line"], each["line"]) for row in found):
                yield each


def _tell(title, readings):
    labels, count = _labels(readings), len(readings)
    right = sum(each["entry_right"] for each in readings)
    print(f"{title}: worth fixing {share(labels['worth'], count)}, false {share(labels['false'], count)}", end="")
    print(f", right entry point and login {share(right, count)}")


def _labels(readings):
    return Counter(each["label"] for each in readings)


def _group_of(row):
    return "database" if row["class"].startswith("DB-") else "others"


def _is_warning(row):
    return row["status"] == "finding" and row["severity"] != "low"


def _scanned(clone, commit):
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        _git(scratch, "clone", "--quiet", "--shared", "--no-checkout", clone.resolve(), tree)
        _git(tree, "read-tree", commit)
        subprocess.run(["git", "-C", tree, "checkout-index", "-a"], capture_output=True)  # It may lack large files.
        return rows("scan", tree)


def _git(folder, *arguments):
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True, check=True).stdout.strip()
