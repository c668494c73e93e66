"""GitHub's manifest flow, driven from a page on loopback."""

import asyncio
import json
import re
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from aiohttp import web
from dotenv import dotenv_values
from gidgethub import sansio

from bot.config import DEFAULT_API_URL, ENV_FILE, ConfigError
from bot.github.app import USER_AGENT
from bot.github.transport import Transport
from bot.registration import env_file, pages
from bot.registration.manifest import BadAnswer, manifest_for, read_manifest, web_origin
from handlers.repository import Json, TryLater

_WORD = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)


def register(api_url: str, address: str, owner: str, port: int, browser: bool, say: Callable[[str], None]) -> None:
    if dotenv_values(ENV_FILE, encoding="utf-8-sig").get("GH_PRIVATE_KEY"):
        raise ConfigError(f"{ENV_FILE} holds an App's key already; move it away to register another App")
    try:
        env_file.check_writable(ENV_FILE)
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ConfigError(f"cannot start: {error}") from error
    with listener:
        flow = _Flow(api_url, f"http://127.0.0.1:{listener.getsockname()[1]}", address, owner)
        say(f"Open {flow.start_url} to register the App.")
        if browser:  # A terminal browser would block the page that it asks for.
            threading.Thread(target=webbrowser.open, args=[flow.start_url], daemon=True).start()
        asyncio.run(flow.serve(listener))
    say(f"The credentials are in {ENV_FILE}. Start `complexity-bot serve`, then install the App: {flow.install_url}")


@dataclass
class _Flow:
    api_url: str
    origin: str
    address: str
    owner: str
    install_url: str = ""
    state: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    finished: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def start_url(self) -> str:
        """It holds the state too, so that no other page or user of this machine can start the flow."""
        return f"{self.origin}/?state={self.state}"

    async def serve(self, listener: socket.socket) -> None:
        app = web.Application()
        app.add_routes([web.get("/", self._ask), web.post("/", self._hand_over), web.get("/callback", self._finish)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            await self.finished.wait()
        finally:
            await runner.cleanup()

    async def _ask(self, request: web.Request) -> web.Response:
        self._check_state(request)
        name = read_manifest()["name"] + (f"-{self.owner}" if self.owner else "")
        return _form({"address": self.address, "organization": self.owner, "name": name})

    async def _hand_over(self, request: web.Request) -> web.Response:
        self._check_state(request)
        values = {name: str(value) for name, value in (await request.post()).items()}
        name, address, owner = (values.get(each, "").strip() for each in ("name", "address", "organization"))
        try:
            if owner and not _WORD.fullmatch(owner):
                raise BadAnswer("Give the organization as it stands in its address, such as acme-corp.")
            manifest = manifest_for(name, address, "public" in values, f"{self.origin}/callback")
        except BadAnswer as mistake:
            return _form(values, str(mistake))
        path = f"/organizations/{owner}" * bool(owner) + "/settings/apps/new"
        return _html(pages.hand_over(str(web_origin(self.api_url).with_path(path) % {"state": self.state}), manifest))

    async def _finish(self, request: web.Request) -> web.Response:
        self._check_state(request)
        app = await self._convert(request.query.get("code", ""))
        values = {"GH_APP_ID": str(app["id"]), "GH_PRIVATE_KEY": app["pem"], "GH_SECRET": app.get("webhook_secret")}
        if self.api_url != DEFAULT_API_URL:
            values["GH_API_URL"] = self.api_url
        env_file.add_values(ENV_FILE, {name: value for name, value in values.items() if value})
        self.install_url = f"{app['html_url']}/installations/new"
        self.finished.set()
        if not values["GH_SECRET"]:
            advice = "Set one in the App's settings, and the same as GH_SECRET in .env. The rest is saved."
            return _html(pages.failure(f"GitHub made no webhook secret. {advice}"))
        return _html(pages.done(app["name"], self.install_url, str(ENV_FILE.absolute())))

    async def _convert(self, code: str) -> Json:
        if not _WORD.fullmatch(code):
            raise _refusal("GitHub sent no code. Go back and try again.")
        transport = Transport(self.api_url, 30)
        try:
            url = f"{self.api_url}/app-manifests/{code}/conversions"
            response = await transport.send("POST", url, sansio.create_headers(USER_AGENT))
        except TryLater as error:
            raise _refusal(f"{error}. Reload this page to try again.") from None
        finally:
            await transport.close()
        if response.status != 201:
            raise _refusal(f"GitHub refused the code ({response.status}). A code works once, and for an hour.")
        return dict(json.loads(response.body))

    def _check_state(self, request: web.Request) -> None:
        if not secrets.compare_digest(request.query.get("state", "").encode(errors="replace"), self.state.encode()):
            raise _refusal("This page does not belong to the running `complexity-bot setup`. Use the link it printed.")


def _form(values: Mapping[str, str], mistake: str = "") -> web.Response:
    return _html(pages.form(values, read_manifest()["default_permissions"], mistake), 400 if mistake else 200)


def _html(page: str, status: int = 200) -> web.Response:
    return web.Response(text=page, status=status, content_type="text/html", headers={"cache-control": "no-store"})


def _refusal(message: str) -> web.HTTPException:
    return web.HTTPBadRequest(text=pages.failure(message), content_type="text/html")
