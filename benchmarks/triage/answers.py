"""Puts the model-labelled questions of answers.jsonl to `investigate`, and prints each conclusion beside its answer.

    python benchmarks/triage/answers.py --clones DIR

A question is met when each of its deciding `lines` holds one of the first ten places that the answer cites. Whether a
conclusion is wrong is for a reader to say.
"""

import argparse
import json
from collections import Counter
from functools import lru_cache
from pathlib import Path

from places import clone_of

from bot.sources.git import Git
from bot.sources.revision import GitSnapshot
from scanners.engine.code import Code
from scanners.settings import Rubric
from scanners.triage.investigation import investigate
from scanners.triage.reading import read

FIRST = 10


@lru_cache(maxsize=1)
def code_of(clone, commit):
    return Code(GitSnapshot(Git.around(clone), commit))


def first_cites(answer):
    claims = []
    for each in answer.conclusions:
        claims += [each.claim, *(claim for part in each.parts if part.leads for claim in part.claims)]
    return list(dict.fromkeys(cite for claim in claims for cite in claim.cites))[:FIRST]


def is_cited(lines, cites):
    path, _, numbers = lines.partition(":")
    first, _, last = numbers.partition("-")
    return any(each.path == path and int(first) <= each.line <= int(last or first) for each in cites)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clones", type=Path, required=True)
    clones, met, asked = parser.parse_args().clones, Counter(), Counter()
    for case in map(json.loads, Path(__file__).with_name("answers.jsonl").read_text().splitlines()):
        code = code_of(clone_of(case["repository"], clones), case["commit"])
        answer = investigate(read(case["question"], code), Rubric(), None)
        missed = [each for each in case["lines"] if not is_cited(each, first_cites(answer))]
        asked[case["kind"]] += 1
        met[case["kind"]] += not missed
        print("MISS" if missed else "met ", case["question"], *missed)
        print("     expected:", case["answer"])
        print("     answered:", *(each.claim.text for each in answer.conclusions), flush=True)
    print(f"{met.total()} of {asked.total()}:", ", ".join(f"{kind} {met[kind]}/{asked[kind]}" for kind in asked))


if __name__ == "__main__":
    main()
