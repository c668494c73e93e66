"""Compares the scan with the counts, before the patches and after them."""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bot.cli.fixing import fix_all
from scanners.engine import scan
from scanners.options import Options
from scanners.snapshot import MemorySnapshot
from tests.judge import django_apps, sqlalchemy_apps
from tests.snippets import DATABASE_CLASSES

APPLICATIONS = {
    "django": django_apps.application,
    "sqlalchemy": sqlalchemy_apps.application,
    "sqlmodel": partial(sqlalchemy_apps.application, is_sqlmodel=True),
}


@dataclass
class Judgement:
    faults: list[str] = field(default_factory=list)
    tally: Counter = field(default_factory=Counter)


def judge(orm, seed, endpoints, folder):
    names = [f"e{number}" for number in range(endpoints)]
    files = APPLICATIONS[orm](random.Random(f"{orm} {seed}"), names)
    # With no engines, the sandbox counts nothing: here the ORM does.
    options = Options(classes=DATABASE_CLASSES, assume_reachable=orm != "django", engine_dir=folder / "none")
    report = scan(MemorySnapshot(files), options)
    fixed = fix_all(MemorySnapshot(files), report, lambda new: scan(MemorySnapshot(files | new), options), None, True)
    patched = files | {path: new.decode() for path, (_, new) in fixed.files.items()}
    tests = _settling_tests(names, files, report, fixed.report)
    before, passed_before = counts_of(orm, files, names, tests, folder / "before")
    after, passed_after = counts_of(orm, patched, names, tests, folder / "after")
    judgement = Judgement([f"{each.path}: {each.reason}" for each in report.unread])
    crashed = (each for each in report.shown if re.search("could not be|failed", each.fix.check + each.fix.reason))
    judgement.faults += [f"{orm}, seed {seed}, {each.path}: {each.fix.check or each.fix.reason}" for each in crashed]
    for name in names:
        shown, left, applied = (_rows_of(name, each) for each in (_seen(report), _seen(fixed.report), fixed.rows))
        fault = _disagreement(before[name], shown, files[f"shop/{name}.py"])
        if applied and not fault:
            fault = _harm(before[name], after[name]) or _disagreement(after[name], left, files[f"shop/{name}.py"])
        if name in tests and not fault and (passed_before[name] or not passed_after[name]):
            fault = f"this settling test does not fail and then pass:\n{tests[name]}"
        judgement.faults += [_described(f"{orm}, seed {seed}, {name}: {fault}", name, files, patched)] * bool(fault)
        judgement.tally.update(["endpoints", *{each.defect for each in shown}, *["quiet"] * (not shown)])
        judgement.tally.update([*["patched"] * bool(applied), *["cured"] * bool(applied and not left)])
        judgement.tally.update(
            f"{each.defect} unpatched: {each.fix.reason}" for each in left if each.defect != "DB-1" and each.fix.reason
        )
    return judgement


def _settling_tests(names, files, before, after):
    """For each class, that of a few endpoints which the patches cure."""
    found = {}
    for name in names:
        rows = _rows_of(name, before.shown)
        if rows and not _rows_of(name, _seen(after)) and "async def" not in files[f"shop/{name}.py"]:
            found.setdefault(rows[0].defect, []).append((name, rows[0].settling_test.partition("\n")[2]))
    return {name: code for each in found.values() for name, code in each[:3]}


def counts_of(orm, files, names, tests, folder):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    command = [sys.executable, "-m", "tests.judge.running", orm, *names]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run(command, cwd=folder, env=environment, input=json.dumps(tests), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout).values()


def _seen(report):
    """Also the rows that another stands for, as when several endpoints use one method of a model."""
    return [each for each in report.rows if each in report.shown or each.cause == "same-cause"]


def _is_of(name, path):
    return re.search(rf"/{name}[_.]", path) is not None


def _rows_of(name, rows):
    return [each for each in rows if _is_of(name, each.target.unit.path)]


def _disagreement(runs, rows, source):
    small, large = runs
    if large["answer"].startswith("raised"):
        return large["answer"]
    repeats = large["statements"] > small["statements"]
    if repeats != any(each.defect != "DB-3" for each in rows):
        return f"{small['statements']} statements, then {large['statements']}, but {_listed(rows)}"
    is_listing = re.search(r"\brow\b|Serializer|Admin|\.html", source)  # Its answer needs every row.
    if (large["rows"] > small["rows"] and not is_listing) != any(each.defect == "DB-3" for each in rows):
        return f"{small['rows']} rows, then {large['rows']}, but {_listed(rows)}"
    return ""


def _harm(before, after):
    if [each["answer"] for each in before] != [each["answer"] for each in after]:
        return f"the patch changed the answer to {after[-1]['answer'][:200]}"
    is_cheaper = any(after[-1][each] < before[-1][each] for each in ("statements", "rows"))
    return "" if is_cheaper else "the patch saved nothing"


def _listed(rows):
    return "the scan " + (f"says: {' '.join(each.message for each in rows)}" if rows else "is silent")


def _described(title, name, files, patched):
    parts = [title]
    for path in (each for each in files if _is_of(name, each)):
        added = [f"+ {each}" for each in patched[path].splitlines() if each not in files[path].splitlines()]
        parts += [f"--- {path}", re.sub(r"(?m)^(from .*)?\n", "", files[path]), *added]
    return "\n".join(parts)
