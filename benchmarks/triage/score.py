"""Scores the rubric, the assessor and `investigate` against the model-labelled cases beside this file.

    python benchmarks/triage/score.py --clones DIR [--issues DIR]

The clones are named `owner+name`. The issues' texts are not kept here: save each as `owner+name+NUMBER.md`, with its
title on the first line. An issue without its text is left out, and counted as such.
"""

import argparse
import json
from pathlib import Path

from bot.sources.git import Git
from bot.sources.revision import GitSnapshot
from scanners.engine.code import Code
from scanners.settings import Rubric
from scanners.triage.assessor import assess
from scanners.triage.criteria import DEFAULTS
from scanners.triage.investigation import investigate
from scanners.triage.reading import read, score


def cases(name):
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text().splitlines()]


def code_of(case, clones):
    clone = clones / case["repository"].replace("/", "+")
    return Code(GitSnapshot(Git.around(clone / "repo" if (clone / "repo").is_dir() else clone), case["commit"]))


def name_of(case):
    return f"{case['repository'].replace('/', '+')}+{case['issue']}"


def score_issues(labels, clones, texts):
    labelled, bands, levels = cases(labels), 0, 0
    issues = [case for case in labelled if (texts / f"{name_of(case)}.md").is_file()]
    for case in issues:
        name = name_of(case)
        reading = read((texts / f"{name}.md").read_text(), code_of(case, clones))
        scored, level = score(reading, Rubric()), assess(reading, DEFAULTS).complexity
        bands += scored.band == case["band"]
        levels += level == case["level"]
        signals = [signal.score for signal in scored.signals.by_name().values()]
        misses = [
            f"{got}, not {case[key]}" for key, got in (("band", scored.band), ("level", level)) if got != case[key]
        ]
        print(name, signals, *misses, sep="  ")
    absent = f"; {len(labelled) - len(issues)} of {len(labelled)} have no text" * (issues != labelled)
    print(f"{labels}: bands {bands}/{len(issues)}, levels {levels}/{len(issues)}{absent}")


def score_questions(clones):
    questions, wrong, missed, unsafe = cases("questions.jsonl"), 0, 0, 0
    for case in questions:
        (conclusion,) = investigate(read(case["question"], code_of(case, clones)), Rubric(), None).conclusions
        cited = [(part.title, str(cite)) for part in conclusion.parts for claim in part.claims for cite in claim.cites]
        false = {cite for title, cite in cited if title == "Uses"} - set(case["uses"])
        absent = set(case["uses"]) - {cite for _, cite in cited}
        wrong, missed = wrong + len(false), missed + len(absent)
        unsafe += case["in_use"] and conclusion.verdict in ("safe", "true", "not-found")
        print(
            case["question"],
            conclusion.verdict,
            *(f"wrong {each}" for each in false),
            *(f"missed {each}" for each in absent),
            sep="  ",
        )
    uses = sum(len(case["uses"]) for case in questions)
    print(
        f"{len(questions)} questions: {wrong} wrong citations, {missed} of {uses} uses missed, {unsafe} in "
        "use called unused"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clones", type=Path, required=True)
    parser.add_argument("--issues", type=Path)
    arguments = parser.parse_args()
    if arguments.issues:
        for labels in ("issues.jsonl", "later-issues.jsonl"):
            score_issues(labels, arguments.clones, arguments.issues)
    score_questions(arguments.clones)
