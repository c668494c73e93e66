"""No safe fix changes a result or adds a type error, on seeded random programs and input that the trial never saw.

The programs are this suite's own, so both versions run under the real CPython, Node, mypy and tsc.
"""

import json
import os
import random
import re
import subprocess
import sys

import pytest

from tests.scanners.fixes.programs import PYTHON, TYPESCRIPT
from tests.scanners.proof.harness import TOOLS, needs_tools, patched, proved

SEEDS = int(os.environ.get("PROPERTY_SEEDS", 12))

PYTHON_DRIVER = """
import importlib, json, sys
from model import KNOWN, Owner, Row

def rows(given):
    return [Row(**each | {name: each[name] and Owner(**each[name]) for name in ("owner", "boss")}) for each in given]

def attempt(work, first, ids, second):
    KNOWN[:] = [0]
    given = rows(first), list(ids), rows(second)
    try:
        return repr((work(*given), given))
    except Exception as error:
        return type(error).__name__

names, inputs = json.load(sys.stdin)
print(json.dumps({name: [attempt(importlib.import_module(name).work, *each) for each in inputs] for name in names}))
"""
NODE_DRIVER = """
const { KNOWN, Row } = require('./model');
const rows = (given) => structuredClone(given).map((each) => Object.assign(new Row(), each));

function attempt(work, first, ids, second) {
  KNOWN.splice(0, Infinity, 0);
  const given = [rows(first), [...ids], rows(second)];
  try {
    return JSON.stringify([work(...given), given]);
  } catch (error) {
    return error.name;
  }
}

const [names, inputs] = JSON.parse(require('fs').readFileSync(0));
const results = names.map((name) => [name, inputs.map((each) => attempt(require(`./${name}`).work, ...each))]);
console.log(JSON.stringify(Object.fromEntries(results)));
"""
MYPY = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull]
TSC = [
    "node",
    TOOLS / "typescript/bin/tsc",
    "--strict",
    "--target",
    "es2022",
    "--lib",
    "es2022",
    "--module",
    "commonjs",
]


def inputs(dice):
    def row():
        small = {name: dice.randrange(5) for name in ("id", "size")}
        owner, boss = ({"id": dice.randrange(5)} for _ in range(2))
        return small | {"tag": dice.choice([None, 0, 1, 2]), "owner": dice.choice([None, *[owner] * 5]), "boss": boss}

    def some(make):
        return [make() for _ in range(dice.randrange(7))]

    return [[some(row), some(lambda: dice.randrange(5)), some(row)] for _ in range(100)]


@pytest.mark.parametrize(
    ("language", "checker", "driver"),
    [
        pytest.param(PYTHON, MYPY, [sys.executable, "-c", PYTHON_DRIVER], id="python"),
        pytest.param(TYPESCRIPT, TSC, ["node", "-e", NODE_DRIVER], id="typescript", marks=needs_tools),
    ],
)
def test_no_safe_fix_changes_a_result_or_adds_a_type_error(language, checker, driver, tmp_path):
    shown, folder = {}, tmp_path / "programs"
    folder.mkdir()
    (folder / f"model{language.suffix}").write_text(language.model)
    for seed in range(SEEDS):
        case = language.program(random.Random(seed))
        row = proved(case)
        assert row.fix.verified or row.fix.check or row.fix.reason
        if row.fix.verified:
            shown[seed] = case.source + row.fix.patch
            (folder / f"before{seed}{language.suffix}").write_text(case.source)
            (folder / f"after{seed}{language.suffix}").write_text(patched(case, row, tmp_path))
    assert SEEDS // 6 <= len(shown) < SEEDS  # Neither so strict that it shows nothing, nor blind.

    checked = subprocess.run([*checker, *sorted(os.listdir(folder))], cwd=folder, capture_output=True, text=True)
    assert checked.returncode in (0, 1, 2) and not checked.stderr and not re.search("(?m)^model", checked.stdout)
    faulty = set(re.findall(r"(?m)^(\w+)\.\w+\S* error", checked.stdout))
    names = [f"{version}{seed}" for seed in shown for version in ("before", "after")]
    given = json.dumps([names, inputs(random.Random(0))])
    results = json.loads(subprocess.run(driver, cwd=folder, input=given, capture_output=True, text=True).stdout)

    typed = [seed for seed in shown if f"before{seed}" not in faulty]
    wrong = [f"{seed} adds a type error:\n{shown[seed]}" for seed in typed if f"after{seed}" in faulty]
    wrong += [
        f"{seed} differs:\n{shown[seed]}" for seed in shown if results[f"before{seed}"] != results[f"after{seed}"]
    ]
    assert typed and not wrong, "\n".join([*wrong, checked.stdout])
    print(f"{len(shown)} of {SEEDS} safe, {len(typed)} of them well typed before")
