"""Real fixes: undoing one should be reported, and making it should leave nothing to report."""

import json
from collections import Counter
from pathlib import Path

from benchmarks.accuracy.product import answers, clone_of, new_rows, rows, share

CASES = [json.loads(line) for line in Path(__file__).with_name("history.jsonl").read_text("utf-8").splitlines()]


def score(clones, lanes, plain):
    total = Counter()
    for case in (each for each in CASES if not lanes or each["lane"] in lanes):
        outcome = judge(case, ["--repo", clone_of(clones, case["repo"]), *([] if plain else ["--assume-reachable"])])
        total.update(["cases", *outcome])
        print(f"{case['repo']}@{case['fix'][:10]} {case['class']}: {', '.join(outcome) or 'missed'}", flush=True)
    print(f"shown {share(total['shown'], total['cases'])}, confirmed {share(total['confirmed'], total['cases'])}")
    print(f"quiet after the fix {share(total['quiet'], total['quiet'] + total['still reported'])}")


def judge(case, options):
    fix, classes = case["fix"], [case["class"], *case["also"]]
    places = [(each["path"], *each["lines"]) for each in (case, case.get("other")) if each]
    undone = new_rows("check", f"{fix}..{fix}^", *options)
    statuses = {row["status"] for row in undone for place in places if answers(row, classes, *place)}
    outcome = ["shown"] * bool(statuses) + ["confirmed"] * ("finding" in statuses)
    if statuses and case["fixed_lines"]:
        left = rows("check", f"{fix}^..{fix}", *options)
        remains = any(answers(row, classes, case["path"], *case["fixed_lines"]) for row in left)
        outcome.append("still reported" if remains else "quiet")
    return outcome
