"""Real fixes: undoing one should be reported, and making it should leave nothing to report."""

import json
from collections import Counter

from benchmarks.accuracy.product import SHOWN, answers, clone_of, rows, share

STAGES = ("no candidate", "untraced", "closed", "not new", "shown")


def score(manifest, clones, lanes, flags):
    cases = [json.loads(line) for line in manifest.read_text("utf-8").splitlines()]
    total = Counter()
    for case in (each for each in cases if not lanes or each["lane"] in lanes):
        options = ["--repo", clone_of(clones, case["repo"]), *flags]
        stage, row = furthest_stage(case, options)
        outcome = [stage]
        if stage == "shown":
            outcome += ["confirmed"] * (row["status"] == "finding") + after_the_fix(case, options)
        total.update(["cases", *outcome])
        why = f" ({row['reason']})" if stage in ("untraced", "closed") else ""
        print(f"{case['repo']}@{case['fix'][:10]} {case['class']}: {', '.join(outcome)}{why}", flush=True)
    print(" → ".join(f"{stage} {total[stage]}" for stage in STAGES))
    print(f"shown {share(total['shown'], total['cases'])}, confirmed {share(total['confirmed'], total['cases'])}")
    print(f"quiet after the fix {share(total['quiet'], total['quiet'] + total['still reported'])}")


def furthest_stage(case, options):
    """How far the defect got when its fix was undone, and the row that got there."""
    places = [(each["path"], *each["lines"]) for each in (case, case.get("other")) if each]
    undone = rows("check", f"{case['fix']}..{case['fix']}^", "--all", *options)
    hits = [row for row in undone if any(answers(row, classes_of(case), *place) for place in places)]
    best = max(hits, key=lambda row: (STAGES.index(stage_of(row)), row["status"] == "finding"), default=None)
    return stage_of(best), best


def stage_of(row):
    if row is None:
        return "no candidate"
    if row["status"] in SHOWN:
        return "shown" if row["new"] else "not new"
    return "untraced" if row["status"] == "unreviewed" else "closed"


def after_the_fix(case, options):
    if not case["fixed_lines"]:
        return []
    left = (row for row in rows("check", f"{case['fix']}^..{case['fix']}", *options) if row["status"] in SHOWN)
    remains = any(answers(row, classes_of(case), case["path"], *case["fixed_lines"]) for row in left)
    return ["still reported" if remains else "quiet"]


def classes_of(case):
    return [case["class"], *case["also"]]
