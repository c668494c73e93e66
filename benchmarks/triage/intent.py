"""Prints the reports of `intent` on a seeded sample of functions, to be read against the code."""

import random
import statistics
import time
from collections import Counter

from scanners.intent import analyse
from scanners.intent.render import intent_markdown

LEAST_LINES = 5


def show(clones, cases, functions, seed):
    tags, verdicts, seconds = Counter(), Counter(), []
    for revision in dict.fromkeys((case["repository"], case["commit"]) for case in cases):
        for target in _sample(clones.code(*revision).project.index, functions, random.Random(seed)):
            start = time.process_time()
            intent = analyse(clones.snapshot(*revision), target)
            seconds.append(time.process_time() - start)
            tags.update(each.judgement.tag + " by flow" * each.judgement.by_flow for each in intent.constructs)
            verdicts[intent.verdict] += 1
            print(intent_markdown(intent), flush=True)
    print(f"{len(seconds)} functions: {dict(verdicts)}; constructs: {dict(sorted(tags.items()))}")
    print(f"CPU seconds from a cold start: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")


def _sample(index, size, chance):
    """One named function from each of so many files."""
    paths = sorted(path for files in index.files.values() for path in files)
    chance.shuffle(paths)
    targets = []
    for module in filter(None, map(index.module, paths)):
        units = [each for each in module.units if each.name and each.end_line - each.line >= LEAST_LINES - 1]
        targets += [f"{module.path}:{chance.choice(units).line}"] if units else []
        if len(targets) == size:
            break
    return targets
