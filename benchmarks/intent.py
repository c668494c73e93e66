"""Runs the intent analyst on a seeded sample of a repository's functions, and lists every ACCIDENTAL tag to be read.

    python benchmarks/intent.py DIR [--functions 15] [--seed 1] [--reports FILE]

Each function is analysed from a cold start. The sample takes one function of five lines or more from each file.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from bot.sources.project import locate
from scanners.cost.facts import Project
from scanners.intent import analyse
from scanners.intent.render import intent_markdown

LEAST_LINES = 5


def sample(snapshot, size, seed):
    project, chance = Project.of(snapshot), random.Random(seed)
    paths = sorted(path for files in project.index.files.values() for path in files)
    chance.shuffle(paths)
    targets = []
    for module in filter(None, map(project.index.module, paths)):
        units = [each for each in module.units if each.name and each.end_line - each.line >= LEAST_LINES - 1]
        targets += [f"{module.path}:{chance.choice(units).line}"] if units else []
        if len(targets) == size:
            break
    return targets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--functions", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reports", type=Path, help="Save the reports here.")
    arguments = parser.parse_args()
    snapshot = locate(arguments.folder).snapshot
    tags, seconds, pages = Counter(), [], []
    for target in sample(snapshot, arguments.functions, arguments.seed):
        start = time.process_time()
        intent = analyse(snapshot, target)
        seconds.append(time.process_time() - start)
        pages.append(intent_markdown(intent))
        for each in intent.constructs:
            tags[each.judgement.tag + " by flow" * each.judgement.by_flow] += 1
            if each.judgement.tag == "ACCIDENTAL":
                print(f"{each.place} {each.kind} {each.name}: {each.judgement.reason}")
    if arguments.reports:
        arguments.reports.write_text("\n".join(pages))
    unknown_rows = [page.count("| UNKNOWN |") for page in pages]
    print(f"{len(pages)} functions: {dict(sorted(tags.items()))}")
    print(f"UNKNOWN rows per report: median {statistics.median(unknown_rows):g}, most {max(unknown_rows)}")
    print(f"lines per report: median {statistics.median(page.count(chr(10)) for page in pages):g}")
    print(f"CPU seconds: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
