"""Checks a deployment, and says how to mend what is wrong."""

import asyncio
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Literal, NamedTuple

from gidgethub import GitHubException

from bot.config import Config, ConfigError, load_config
from bot.github.app import GitHubApp
from bot.github.transport import Transport
from bot.jobs.store import open_store
from bot.registration.manifest import read_manifest
from handlers.repository import Json, TryLater
from scanners.proof import engines


class Verdict(NamedTuple):
    state: Literal["ok", "warn", "FAIL"]
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.state:<5} {self.subject:<14} {self.text}"


def examine(values: Mapping[str, str]) -> list[Verdict]:
    try:
        config = load_config(values)
    except ConfigError as error:
        return [Verdict("FAIL", "settings", str(error)), _proof_engine()]
    return [*asyncio.run(_github(config)), _database(config), _proof_engine()]


async def _github(config: Config) -> list[Verdict]:
    transport = Transport(config.api_url, config.api_timeout)
    client = GitHubApp(transport, config.app_id, config.private_key)
    try:
        app = await client.getitem("/app")
        return [Verdict("ok", "key", f"signs for {app['slug']}"), *_grants(app), await _webhook(client), _reach(app)]
    except TryLater as error:
        return [Verdict("FAIL", "key", f"not checked: {error}. Check GH_API_URL ({config.api_url}) and the network.")]
    except (GitHubException, LookupError, TypeError, ValueError) as error:
        advice = "Check GH_APP_ID, GH_API_URL and this machine's clock, or make a new key in the App's settings."
        return [Verdict("FAIL", "key", f"GitHub did not accept it ({error}). {advice}")]
    finally:
        await transport.close()


def _grants(app: Json) -> Iterator[Verdict]:
    manifest, where = read_manifest(), "in the App's settings, under Permissions & events"
    lacking = [
        f"{name}: {level}"
        for name, level in manifest["default_permissions"].items()
        if app["permissions"].get(name) not in (level, "write")
    ]
    if lacking:
        yield Verdict(
            "FAIL", "permissions", f"grant {', '.join(lacking)} {where}; each installation must then approve."
        )
    else:
        yield Verdict("ok", "permissions", "as in app.yaml")
    if unheard := [event for event in manifest["default_events"] if event not in app["events"]]:
        yield Verdict("FAIL", "events", f"subscribe to {', '.join(unheard)} {where}.")
    else:
        yield Verdict("ok", "events", "as in app.yaml")


async def _webhook(client: GitHubApp) -> Verdict:
    try:
        hook = await client.getitem("/app/hook/config")
    except GitHubException:
        hook = {}
    if not (hook.get("url") and hook.get("secret")):
        return Verdict("FAIL", "webhook", "in the App's settings, make it active, with its URL and GH_SECRET.")
    latest = await client.getitem("/app/hook/deliveries?per_page=1")
    status = latest[0]["status_code"] if latest else None
    if status is None or 200 <= status < 300:
        return Verdict("ok", "webhook", hook["url"] + ("" if latest else ", no deliveries yet"))
    advice = "Make GH_SECRET match the App's secret." if status == 401 else "It must lead to /webhook of `serve`."
    return Verdict("FAIL", "webhook", f"the last delivery to {hook['url']} got {status or 'no answer'}. {advice}")


def _reach(app: Json) -> Verdict:
    if count := app.get("installations_count"):
        return Verdict("ok", "installations", str(count))
    return Verdict("warn", "installations", f"none yet. Install it at {app['html_url']}/installations/new")


def _database(config: Config) -> Verdict:
    try:
        config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=config.data_dir).close()
        with closing(open_store(config)):
            place = (
                "PostgreSQL" if config.database_url else f"SQLite in {config.data_dir}, which must be a lasting disk"
            )
    except OSError as error:
        return Verdict("FAIL", "database", f"{config.data_dir}: {error.strerror}. Set DATA_DIR to a writable folder.")
    except ConfigError as error:
        return Verdict("FAIL", "database", f"{error}. Check that it is up, and that this user may create tables.")
    return Verdict("ok", "database", place)


def _proof_engine() -> Verdict:
    if engines.ready(None):
        return Verdict("ok", "proof engine", "built")
    command = f"{sys.executable} -m scanners.proof.engines"
    return Verdict("warn", "proof engine", f"not built, so `serve` builds it as it starts. To do it now: {command}")
