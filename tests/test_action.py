"""Runs the Action's own scripts on the checkout that a runner would have."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.reference import DOCS, ROOT
from tests.repos import ISOLATED_GIT, Repo
from tests.samples import CLEAN, SLOW

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SCRIPTS = {step["name"]: step["run"] for step in ACTION["runs"]["steps"] if "run" in step}
FETCH = "Fetch the change and its merge base"


@pytest.fixture
def runner(tmp_path):
    """Runs a step in a one-commit checkout of a fork's pull request. The base has moved on since it was opened."""

    def start(commits_since):
        origin = Repo(tmp_path / "origin")
        origin.commit(CLEAN)
        origin.git("switch", "--quiet", "--detach")
        head = origin.commit(SLOW)
        origin.git("update-ref", "refs/pull/1/head", head)
        origin.git("switch", "--quiet", "main")
        for number in range(commits_since):
            origin.git("commit", "--quiet", "--allow-empty", "--message", number)
        base = origin.git("rev-parse", "HEAD")
        origin.git("switch", "--quiet", "--detach")
        origin.git("merge", "--quiet", "--no-ff", "--no-edit", head)
        origin.git("update-ref", "refs/pull/1/merge", "HEAD")
        checkout = Repo(tmp_path / "checkout")
        checkout.git("remote", "add", "origin", origin.path.as_uri())
        checkout.git("fetch", "--quiet", "--depth=1", "origin", "refs/pull/1/merge")
        checkout.git("switch", "--quiet", "--detach", "FETCH_HEAD")
        (tmp_path / "complexity-bot").symlink_to(Path(sys.executable).parents[1])
        environment = {
            **os.environ,
            **ISOLATED_GIT,
            "BASE": base,
            "HEAD": head,
            "TOKEN": "unused",
            "FAIL_ON": "",
            "SARIF_FILE": "",
            "RUNNER_TEMP": str(tmp_path),
            "GITHUB_SERVER_URL": "https://example.invalid",
            "GITHUB_REPOSITORY": "o/r",
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        }

        def step(name, **inputs):
            command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", SCRIPTS[name]]
            return subprocess.run(command, cwd=checkout.path, env=environment | inputs, capture_output=True, text=True)

        return step, head

    return start


@pytest.mark.parametrize("commits_since", [2, 105])
def test_a_pull_request_is_annotated_from_a_shallow_checkout(runner, tmp_path, commits_since):
    step, head = runner(commits_since)
    fetched = step(FETCH)
    assert fetched.returncode == 0, fetched.stderr
    checked = step("Check")
    assert checked.returncode == 1, checked.stderr
    assert checked.stdout.startswith("::warning file=roster.py,line=2,")
    assert f"https://example.invalid/o/r/blob/{head}/roster.py#L2" in (tmp_path / "summary.md").read_text()


def test_any_other_event_scans_the_tree(runner, tmp_path):
    step, _ = runner(0)
    sarif = tmp_path / "rows.sarif"
    assert step("Check", BASE="", HEAD="", FAIL_ON="never", SARIF_FILE=str(sarif)).returncode == 0
    assert [result["ruleId"] for result in json.loads(sarif.read_text())["runs"][0]["results"]] == ["CX-1"]


def test_no_script_has_an_expression_pasted_into_it():
    assert not [name for name, script in SCRIPTS.items() if "${{" in script]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_example_workflows_pass_actionlint(tmp_path):
    examples = re.findall(r"```yaml\n(name:.*?)```", (DOCS / "ci.md").read_text(), re.DOTALL)
    files = {
        f".github/workflows/{number}.yml": text.replace("OWNER/complexity-bot@main", "./")
        for number, text in enumerate(examples)
    }
    Repo(tmp_path).write(files | {"action.yml": (ROOT / "action.yml").read_text()})
    linted = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert examples
    assert linted.returncode == 0, linted.stdout
