"""Scores what a linked issue is told against what its fix changed. The fix's subject stands for the issue's title.

    python benchmarks/triage/places.py --clones DIR [MANIFEST]
    python benchmarks/triage/places.py --clones DIR --sample OWNER/NAME >> MANIFEST

The clones are named `owner+name`. Each title is read at the parent of its commit.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

from bot.sources.git import Git
from bot.sources.revision import GitSnapshot
from scanners.engine.code import Code
from scanners.index.texts import role_of
from scanners.settings import Rubric
from scanners.triage.assessor import assess
from scanners.triage.criteria import DEFAULTS
from scanners.triage.reading import read, score

SAMPLED = 20
LEAST_WORDS = 5
MOST_FILES = 15
UPKEEP = re.compile(r"(?i)^(chore|docs?|ci|build|tests?|style|dev|revert|merge|release|bump|translat)|\bdeps\b|lint")


def clone_of(repository, clones):
    clone = clones / repository.replace("/", "+")
    return clone / "repo" if (clone / "repo").is_dir() else clone


def git(clone, *arguments):
    return subprocess.check_output(["git", "-C", clone, *arguments], text=True, errors="replace").splitlines()


def changed(clone, commit, kinds):
    paths = git(clone, "diff-tree", "-r", "--name-only", f"--diff-filter={kinds}", f"{commit}^", commit)
    return {path for path in paths if role_of(path) in ("code", "template")}


def sample(clone, size=SAMPLED):
    """The latest commits whose subject is a sentence about the product, and that edit its source."""
    for line in git(clone, "log", "--no-merges", "--format=%H %s", "-3000"):
        commit, _, subject = line.partition(" ")
        is_title = len(re.findall(r"[A-Za-z]{2,}", subject)) >= LEAST_WORDS and not UPKEEP.search(subject)
        if size and is_title and 0 < len(changed(clone, commit, "MD")) <= MOST_FILES:
            size -= 1
            yield commit, subject


def level_of(files):
    return "simple" if files <= 2 else "standard" if files <= 10 else "complex"


def score_titles(manifest, clones):
    cases = [json.loads(line) for line in manifest.read_text().splitlines()]
    hits, bands, levels, actual, right = Counter(), Counter(), Counter(), Counter(), 0
    for case in cases:
        clone, commit = clone_of(case["repository"], clones), case["commit"]
        (title,), (parent,) = git(clone, "log", "-1", "--format=%s", commit), git(clone, "rev-parse", f"{commit}^")
        reading = read(title, Code(GitSnapshot(Git.around(clone), parent)))
        is_hit = bool({each.path for each in reading.places} & changed(clone, commit, "MD"))
        band, level = score(reading, Rubric()).band, assess(reading, DEFAULTS).complexity
        true_level = level_of(len(changed(clone, commit, "AMD")))
        hits[case["repository"]] += is_hit
        bands[band], levels[level], actual[true_level] = bands[band] + 1, levels[level] + 1, actual[true_level] + 1
        right += level == true_level
        print("hit " if is_hit else "miss", commit[:8], f"{band:6} {level:8} {true_level:8}", title, flush=True)
    print(f"a changed file is among the three places for {hits.total()} of {len(cases)}: {dict(hits)}")
    print(f"bands {dict(bands)}; levels {dict(levels)}")
    print(f"the level is that of the files changed for {right}; those were {dict(actual)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("manifest", type=Path, nargs="?", default=Path(__file__).with_name("titles.jsonl"))
    parser.add_argument("--clones", type=Path, required=True)
    parser.add_argument("--sample", metavar="OWNER/NAME")
    arguments = parser.parse_args()
    if arguments.sample:
        for commit, _ in sample(clone_of(arguments.sample, arguments.clones)):
            print(json.dumps({"repository": arguments.sample, "commit": commit}))
    else:
        score_titles(arguments.manifest, arguments.clones)
