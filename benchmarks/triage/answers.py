"""Puts model-labelled questions to `investigate`, and prints each conclusion beside the expected answer.

A question is met when each of its deciding `lines` holds one of the first ten places that the answer cites. Whether a
conclusion is wrong is for a reader to say.
"""

from collections import Counter

from scanners.settings import Rubric
from scanners.triage.investigation import investigate
from scanners.triage.reading import read

FIRST = 10


def score(clones, cases):
    met, asked = Counter(), Counter()
    for case in cases:
        answer = investigate(read(case["question"], clones.code(case["repository"], case["commit"])), Rubric(), None)
        missed = [each for each in case["lines"] if not _is_cited(each, _first_cites(answer))]
        asked[case["kind"]] += 1
        met[case["kind"]] += not missed
        print("MISS" if missed else "met ", case["question"], *missed)
        print("     expected:", case["answer"])
        print("     answered:", *(each.claim.text for each in answer.conclusions), flush=True)
    print(f"{met.total()} of {asked.total()}:", ", ".join(f"{kind} {met[kind]}/{asked[kind]}" for kind in asked))


def _first_cites(answer):
    claims = []
    for each in answer.conclusions:
        claims += [each.claim, *(claim for part in each.parts if part.leads for claim in part.claims)]
    return list(dict.fromkeys(cite for claim in claims for cite in claim.cites))[:FIRST]


def _is_cited(lines, cites):
    path, _, numbers = lines.partition(":")
    first, _, last = numbers.partition("-")
    return any(each.path == path and int(first) <= each.line <= int(last or first) for each in cites)
