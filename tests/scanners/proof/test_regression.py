"""The tests that a proof hands over are run here, on this suite's own snippets, before and after the patch."""

import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from tests.scanners.proof.cases import COUNTABLE, FIXABLE
from tests.scanners.proof.harness import TOOLS, Case, needs_tools, patched, proved

SAMPLE = ["py membership", "py dict copy", "py sum", "py front insert", "py sort", "py recursion by id", "py overlap"]


def passes(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_it.py"]
    done = subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        text=True,
        env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert "1 passed" in done.stdout or "E       assert" in done.stdout, done.stdout
    return done.returncode == 0


@pytest.mark.parametrize("name", SAMPLE)
def test_the_test_fails_first_and_passes_with_the_patch(name, tmp_path):
    case, _ = FIXABLE[name]
    row = proved(case)
    (tmp_path / "test_it.py").write_text(row.proof.test)
    (tmp_path / case.path).write_text(case.source)
    assert not passes(tmp_path)
    patched(case, row, tmp_path)
    assert passes(tmp_path)


def test_a_module_whose_package_exports_a_function_of_its_name_is_still_found(tmp_path):
    case, _ = FIXABLE["py membership"]
    name = re.search(r"def (\w+)", case.source)[1]
    case = replace(case, path=f"shop/{name}.py", others={"shop/__init__.py": f"from shop.{name} import {name}\n"})
    (tmp_path / "shop").mkdir()
    for path, text in (case.files | {"test_it.py": proved(case).proof.test}).items():
        (tmp_path / path).write_text(text)
    assert not passes(tmp_path)


@needs_tools
def test_vitest_fails_first_and_passes_with_the_patch(tmp_path):
    (tmp_path / "node_modules").symlink_to(TOOLS)
    for number, name in enumerate(["ts includes", "js array fold", "ts chain of lookups", "ts overlap"]):
        case, _ = FIXABLE[name]
        row = proved(case)
        for version in ("before", "after"):
            folder = tmp_path / f"{version}{number}"
            source = patched(case, row, folder) if version == "after" else case.source
            folder.mkdir(exist_ok=True)
            (folder / case.path).write_text(source)
            (folder / "app.test.ts").write_text(row.proof.test)
    command = ["node", TOOLS / "vitest/vitest.mjs", "run", "--reporter=json", "--maxWorkers=1", "--no-isolate"]
    files = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)["testResults"]
    outcomes = Counter(
        (Path(each["name"]).parent.name[:-1], one["status"]) for each in files for one in each["assertionResults"]
    )
    assert outcomes == {("before", "failed"): 4, ("after", "passed"): 4}


def test_a_route_is_tested_through_its_framework():
    source = """
        from flask import Flask, jsonify, request

        app = Flask(__name__)

        @app.post("/known")
        def known():
            codes = list(request.get_json()["codes"])
            return jsonify([desk["id"] for desk in request.get_json()["desks"] if desk["code"] in codes])
        """
    test = proved(Case("app.py", source, "CX-1", "membership", 'desk["code"] in codes', "codes")).proof.test
    assert "test_client().post(" in test and len(test.splitlines()) <= 25


def test_a_route_that_sorts_in_every_round_is_timed_on_shorter_lists():
    source = """
        import { Router } from 'express';
        export const router = Router();
        router.post('/', (req, res) => {
          const sizes = [...req.body.sizes];
          res.json(sizes.map((size) => [...sizes].sort((a, b) => a - b).indexOf(size)));
        });
        """
    test = proved(Case("app.js", source, "CX-4", "sort", "[...sizes].sort((a, b) => a - b)", "sizes")).proof.test
    assert "best(9000)" in test and len(test.splitlines()) <= 25


def test_a_decorated_function_gets_no_test():
    case, _ = FIXABLE["py membership"]
    row = proved(replace(case, source=f"from shop import signed_in\n\n@signed_in\n{case.source}"))
    assert row.fix.verified and row.proof.test is None


def test_code_that_cannot_be_imported_gets_no_test():
    assert proved(COUNTABLE["py loop alone"]).proof.test is None
