"""The installed command, run inside a project whose own packages have our names.

`.ci/wheel` sets COMPLEXITY_BOT to the command of a fresh installation.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scanners.settings import SETTINGS_PATH
from tests.repos import Repo
from tests.samples import CLEAN, SLOW
from tests.standin.bots import free_port, settings_for, wait_until
from tests.standin.server import StandIn

COMMAND = os.environ.get("COMPLEXITY_BOT") or Path(sys.executable).with_name("complexity-bot")
NAMESAKES = {
    f"{name}/__init__.py": "raise SystemExit('scanned code ran')\n" for name in ("bot", "handlers", "scanners")
}
PROJECT = CLEAN | NAMESAKES | {SETTINGS_PATH: "assume-reachable: true\n"}


@pytest.fixture
def inside(tmp_path):
    """Arguments for running a process there."""
    repo = Repo(tmp_path / "project")
    repo.commit(PROJECT)
    repo.write(SLOW)
    inherited = {name: os.environ[name] for name in ("PATH", "HOME", "XDG_CACHE_HOME") if name in os.environ}
    return {"cwd": repo.path, "env": inherited | {"PYTHONPATH": "."}}


def test_check_counts_a_finding(inside):
    done = subprocess.run([COMMAND, "check", "--format", "json"], capture_output=True, text=True, **inside)
    assert done.returncode == 1, done.stderr
    assert [row["proof"]["kind"] for row in json.loads(done.stdout)["rows"]] == ["counted"]


def test_the_manual_is_in_the_package(inside):
    assert subprocess.check_output([COMMAND, "explain", "CX-1"], text=True, **inside).startswith("# CX-1")


def test_serve_checks_a_pull_request(inside, tmp_path):
    with StandIn(tmp_path / "github") as github:
        port = free_port()
        github.webhook_url = f"http://127.0.0.1:{port}/webhook"
        inside["env"] |= settings_for(github, tmp_path / "data", PORT=port)
        pull = github.repository(PROJECT).open_pull(SLOW)
        with subprocess.Popen([COMMAND, "serve"], **inside) as server:
            try:
                event = pull.event("opened")
                wait_until(lambda: server.poll() is not None or github.deliver(event) == 202, pause=0.2)
                assert server.poll() is None
                wait_until(lambda: pull.runs and pull.runs[0].status == "completed")
            finally:
                server.terminate()
    assert pull.runs[0].title == "1 new finding"
    assert "at N=" in pull.runs[0].summary
