"""Scores what a linked issue is told against what its fix changed. The pull request's title stands for the issue."""

import json
import re
from collections import Counter
from itertools import islice

from scanners.index.texts import role_of
from scanners.settings import Rubric
from scanners.triage import reading
from scanners.triage.assessor import assess
from scanners.triage.criteria import DEFAULTS

SAMPLED = 20
LEAST_WORDS = 4
MOST_FILES = 15
UPKEEP = re.compile(r"(?i)^(chore|docs?|ci|build|tests?|style|dev|revert|merge|release|bump|translat)|\bdeps\b|lint")
MERGED = re.compile(r"Merge pull request #\d+ [^\n]*\n\n(.+)|(.+) \(#\d+\)\n")


def choose(clones, repository):
    """The latest pull requests whose title is a sentence about the product, and that edit its source."""

    def fits(commit):
        title = _merged_title(clones, repository, commit)
        is_about_product = len(re.findall(r"[A-Za-z]{2,}", title)) >= LEAST_WORDS and not UPKEEP.search(title)
        return is_about_product and 0 < len(_changed(clones, repository, commit, "MD")) <= MOST_FILES

    for commit in islice(filter(fits, clones.git(repository, "log", "--format=%H", "-E", "--grep=#[0-9]+")), SAMPLED):
        print(json.dumps({"repository": repository, "commit": commit}))


def score(clones, cases):
    hits, bands, levels, actual, right = Counter(), Counter(), Counter(), Counter(), 0
    for repository, commit in ((case["repository"], case["commit"]) for case in cases):
        (subject,) = clones.git(repository, "log", "-1", "--format=%s", commit)
        (parent,) = clones.git(repository, "rev-parse", f"{commit}^")
        title = _merged_title(clones, repository, commit) or subject
        read = reading.read(title, clones.code(repository, parent))
        is_hit = bool({each.path for each in read.places} & _changed(clones, repository, commit, "MD"))
        band, level = reading.score(read, Rubric()).band, assess(read, DEFAULTS).complexity
        true_level = _level_of(len(_changed(clones, repository, commit, "AMD")))
        hits[repository] += is_hit
        bands[band] += 1
        levels[level] += 1
        actual[true_level] += 1
        right += level == true_level
        print("hit " if is_hit else "miss", commit[:8], f"{band:6} {level:8} {true_level:8}", title, flush=True)
    print(f"a changed file is among the three places for {hits.total()} of {len(cases)}: {dict(hits)}")
    print(f"bands {dict(bands)}; levels {dict(levels)}")
    print(f"the level is that of the files changed for {right}; those were {dict(actual)}")


def _merged_title(clones, repository, commit):
    """The title that GitHub wrote into a merged or squashed commit; empty for any other."""
    found = MERGED.match("\n".join([*clones.git(repository, "log", "-1", "--format=%B", commit), ""]))
    return found[found.lastindex] if found else ""


def _changed(clones, repository, commit, kinds):
    paths = clones.git(repository, "diff-tree", "-r", "--name-only", f"--diff-filter={kinds}", f"{commit}^", commit)
    return {path for path in paths if role_of(path) in ("code", "template")}


def _level_of(files):
    return "simple" if files <= 2 else "standard" if files <= 10 else "complex"
