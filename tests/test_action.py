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
from tests.repos import ISOLATED_GIT, Repo, write
from tests.samples import CLEAN, SLOW

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SCRIPTS = {step["name"]: step["run"] for step in ACTION["runs"]["steps"] if "run" in step}
FETCH = "Fetch what the checkout lacks"


@pytest.fixture
def runner(tmp_path):
    """Runs a step in a one-commit checkout of a fork's pull request. The base has moved on since it was opened."""

    def start(commits_since, left_out=""):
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
        if left_out:
            origin.git("config", "uploadpack.allowFilter", "true")
            checkout.git("sparse-checkout", "set", "--no-cone", "/docs/")
        only = [f"--filter={left_out}"] if left_out else []
        checkout.git("fetch", "--quiet", "--depth=1", *only, "origin", "refs/pull/1/merge")
        checkout.git("switch", "--quiet", "--detach", "FETCH_HEAD")
        checkout.git("config", "remote.origin.uploadpack", "env -u GIT_TEST_ASSUME_DIFFERENT_OWNER git upload-pack")
        (tmp_path / "complexity-bot").symlink_to(Path(sys.executable).parents[1])
        environment = {
            **os.environ,
            **ISOLATED_GIT,
            "BASE": base,
            "HEAD": head,
            "TOKEN": "unused",
            "FAIL_ON": "",
            "SARIF_FILE": "",
            "PYTHON": sys.executable,
            "RUNNER_OS": "Linux",
            "GITHUB_ACTION_PATH": str(ROOT),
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
    [result] = json.loads(sarif.read_text())["runs"][0]["results"]
    assert result["ruleId"] == "CX-1"
    assert re.fullmatch(r"[0-9a-f]{16}:1", result["partialFingerprints"]["primaryLocationLineHash"])


@pytest.mark.parametrize(
    ("left_out", "event"), [("blob:none", {}), ("tree:0", {}), ("blob:none", {"BASE": "", "HEAD": ""})]
)
def test_a_sparse_partial_checkout_that_another_user_owns_is_read_whole(runner, left_out, event):
    step, _ = runner(2, left_out)
    container = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", **event}
    fetched = step(FETCH, **container)
    assert fetched.returncode == 0, fetched.stderr
    checked = step("Check", **container)
    assert checked.stdout.startswith("::warning file=roster.py,line=2,"), checked.stderr


@pytest.mark.parametrize(("system", "folder", "libraries"), [("Windows", "Scripts", ""), ("Linux", "bin", "/py/lib")])
def test_the_command_is_started_as_each_runner_needs(runner, tmp_path, system, folder, libraries):
    step, _ = runner(0)
    command = tmp_path / "temp/complexity-bot" / folder / "complexity-bot"
    write(command.parent, {command.name: '#!/bin/sh\nprintf %s "$LD_LIBRARY_PATH"'})
    command.chmod(0o755)
    machine = {"RUNNER_OS": system, "RUNNER_TEMP": str(tmp_path / "temp"), "PYTHON": "/py/bin/python"}
    checked = step("Check", **machine, LD_LIBRARY_PATH="")
    assert (checked.returncode, checked.stdout) == (0, libraries)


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
