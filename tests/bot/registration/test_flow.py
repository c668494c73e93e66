import json
import os
import re
import shutil
import stat
import subprocess
import sys

import aiohttp
import pytest
from dotenv import dotenv_values
from yarl import URL

from bot.config import load_config
from bot.registration.manifest import web_origin
from tests.cli import run
from tests.standin.bots import PROJECT
from tests.standin.server import MANIFEST

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
DRIVER = PROJECT / "tests/standin/register.cjs"


@pytest.fixture
def setup(github, tmp_path):
    environment = os.environ | {"GH_API_URL": github.url, "PYTHONPATH": str(PROJECT)}
    command = [sys.executable, "-m", "bot", "setup", "--no-browser"]
    (tmp_path / ".env").write_text("PORT=9000")
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.url = re.search(r"http\S+", process.stdout.readline())[0]
            yield process
        finally:
            process.kill()


@pytest.mark.skipif(
    not (CHROMIUM and (DRIVER.parent / "node_modules/playwright-core").exists()),
    reason="`setup` was not tried in a browser: install Chromium and run `make test-tools`",
)
def test_a_browser_registers_the_app_and_the_credentials_are_saved_for_the_owner_only(github, setup, tmp_path):
    seen = json.loads(subprocess.check_output(["node", DRIVER, CHROMIUM, setup.url], timeout=120))
    assert "cannot deliver to this machine" in seen["mistake"]
    assert seen["install"].endswith("/apps/complexity-bot/installations/new")
    assert setup.wait(30) == 0

    ((path, manifest),) = github.registered
    assert (path, manifest["hook_attributes"]) == (
        "/organizations/acme/settings/apps/new",
        {"url": "https://bot.example/webhook"},
    )
    assert manifest.items() >= MANIFEST.items()
    config = load_config(dotenv_values(tmp_path / ".env"))
    assert (config.private_key.strip(), config.secret) == (github.private_key.strip(), github.secret)
    assert (config.api_url, config.port) == (github.url, 9000)
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600


async def test_a_wrong_state_or_code_saves_nothing_and_the_flow_can_go_on(github, setup, tmp_path):
    github.manifest_codes["good"] = {}
    start = URL(setup.url)
    callback, state = start.with_path("/callback"), start.query["state"]
    refused = [
        start.with_query(None),
        callback % {"code": "good", "state": "é"},
        callback % {"code": "old", "state": state},
    ]
    async with aiohttp.ClientSession() as session:
        assert [(await session.get(url)).status for url in refused] == [400] * 3
        assert (tmp_path / ".env").read_text() == "PORT=9000"
        assert (await session.get(callback % {"code": "good", "state": state})).status == 200


def test_an_existing_key_is_never_overwritten(github, tmp_path):
    (tmp_path / ".env").write_text(f"GH_API_URL={github.url}\nGH_PRIVATE_KEY=precious\n")
    result = run("setup", "--no-browser", cwd=tmp_path)
    assert (result.code, "holds an App's key already" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("api", "web"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com"),
        ("https://api.acme.example/api/v3", "https://api.acme.example"),
    ],
)
def test_the_web_host_follows_from_the_api(api, web):
    assert str(web_origin(api)) == web
