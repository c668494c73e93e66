"""The scan must agree with what JavaScript's ORMs really send, and a patch must save work and keep the answer."""

import json
import os
import subprocess
from pathlib import Path
from textwrap import dedent, indent

import pytest

from bot.cli.fixing import fix_all
from scanners.engine import scan
from scanners.measurements import SIZES_PATH
from scanners.options import Options
from scanners.snapshot import MemorySnapshot
from tests.judge.script_apps import APPLICATIONS
from tests.scanners.proof.harness import TOOLS
from tests.snippets import DATABASE_CLASSES

pytestmark = pytest.mark.skipif(not (TOOLS / "sql.js").exists(), reason="`make test-tools` installs the ORMs")
TABLES = {name: {"rows": 500_000} for name in ("shops", "orders", "couriers")}


def files_of(application, endpoints):
    return {
        "package.json": json.dumps({"dependencies": dict.fromkeys(["express", application.packages], "*")}),
        SIZES_PATH: json.dumps({"version": 1, "date": "2026-01-01", "database": "postgresql", "tables": TABLES}),
        "models.ts": dedent(application.models),
        **{
            f"{name}.ts": f"{application.imports}\n\nexport async function answer(req, res) {{\n"
            f"{indent(body.removeprefix('!'), '  ')}\n}}\n"
            for name, body in endpoints.items()
        },
    }


def runs_of(files, names, folder):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    command = ["node", Path(__file__).with_name("run_scripts.cjs"), *names]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"NODE_PATH": str(TOOLS)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def defects_in(name, rows):
    return {each.defect for each in rows if each.path == f"{name}.ts"}


def disagreements(runs, defects, is_reducing):
    small, large = runs
    if large["answer"].startswith("raised"):
        yield large["answer"]
    if (large["statements"] > small["statements"]) != bool(defects - {"DB-3"}):
        yield f"{small['statements']} statements, then {large['statements']}, but the scan says {defects}"
    if (is_reducing and large["rows"] > small["rows"]) != ("DB-3" in defects):
        yield f"{small['rows']} rows, then {large['rows']}, but the scan says {defects}"


@pytest.mark.parametrize("orm", APPLICATIONS)
def test_the_scan_and_its_patches_agree_with_the_counts(orm, tmp_path):
    application = APPLICATIONS[orm]
    endpoints = {f"e{at}": body for at, body in enumerate((*application.listing, *application.reducing))}
    files = files_of(application, endpoints)
    # With no engines, the sandbox counts nothing: here the ORM does.
    options = Options(classes=DATABASE_CLASSES, engine_dir=tmp_path / "none")
    report = scan(MemorySnapshot(files), options)
    fixed = fix_all(MemorySnapshot(files), report, lambda new: scan(MemorySnapshot(files | new), options), None)
    patched = {path: new.decode() for path, (_, new) in fixed.files.items()}
    cured = [name for name in endpoints if f"{name}.ts" in patched]
    before, after = runs_of(files, endpoints, tmp_path / "before"), runs_of(files | patched, cured, tmp_path / "after")

    def faults(name, body):
        is_reducing = body in application.reducing
        yield from disagreements(before[name], defects_in(name, report.shown), is_reducing)
        if (name in cured) != body.startswith("!"):
            yield f"the patch: {[each.fix for each in report.shown if each.path == f'{name}.ts']}"
        if name in cured:
            yield from disagreements(after[name], set(), is_reducing)
            yield from defects_in(name, fixed.report.shown)
            if [each["answer"] for each in before[name]] != [each["answer"] for each in after[name]]:
                yield f"the patch changed the answer to {after[name][-1]['answer']}"

    found = [f"{fault} in: {body}" for name, body in endpoints.items() for fault in faults(name, body)]
    assert not found and not report.unread, "\n".join(found)
