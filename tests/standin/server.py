"""The stand-in's server. It runs in a thread of its own, so tests drive it without awaiting."""

import asyncio
import hashlib
import json
import re
import secrets
import socket
import threading
import time
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import aiohttp
import jwt
import yaml
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standin import app_routes, check_routes, comment_routes, git_routes, graphql_route  # noqa: F401
from tests.standin.calls import ROUTES, Call, Refused, found, reply
from tests.standin.deliveries import Attempt, signed
from tests.standin.faults import Fault
from tests.standin.git import Git, NoSuchObject
from tests.standin.state import APP_ID, Repo

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "app.yaml").read_text())


@cache
def key_pair(_name="app"):
    key = rsa.generate_private_key(65537, 2048)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())
    return key.private_bytes(*form).decode(), key.public_key()


@dataclass
class Exchange:
    method: str
    template: str
    path: str
    query: dict
    data: Any
    status: int = 0
    answer: Any = None

    def __str__(self):
        return f"{self.method} {self.path}"


class StandIn:
    def __init__(self, folder, enterprise=False):
        self.folder = Path(folder)
        self.private_key, self._public_key = key_pair()
        self.secret = secrets.token_hex(20)
        self.permissions, self.events = dict(MANIFEST["default_permissions"]), list(MANIFEST["default_events"])
        self.hook = {"url": "https://bot.example/webhook", "content_type": "json", "secret": "********"}
        self.webhook_url = None
        self.tree_limit = 100_000
        self.unmodified = 0
        self.repositories, self.tokens, self.downloads, self.manifest_codes, self.renamed = {}, {}, {}, {}, {}
        self.requests, self.attempts, self.registered, self._faults = [], [], [], []
        self._late = []
        self._prefix = "/api/v3" if enterprise else ""
        self._listeners = [socket.create_server(("127.0.0.1", 0), backlog=512) for _ in range(2)]
        self.origin, self.download_origin = (f"http://127.0.0.1:{each.getsockname()[1]}" for each in self._listeners)
        self.url = self.origin + self._prefix
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self._call(self._start()).result()
        return self

    def __exit__(self, *_):
        for fault in self._faults:
            fault.release()
        self._call(self._stop()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def repository(self, files=None, name="acme/shop", installation=1, git=None, main=None):
        """A new repository with these files on main, or one over the commit `main` of an existing `git`."""
        git = git or Git.create(self.folder / f"{name}.git")
        self.repositories[name] = Repo(git, name, installation, main or git.commit(None, files or {}, "Start"))
        return self.repositories[name]

    def uninstall(self, installation):
        self.repositories = {
            name: repo for name, repo in self.repositories.items() if repo.installation != installation
        }
        self.tokens = {text: token for text, token in self.tokens.items() if token.installation != installation}

    def visible_repository(self, token, name):
        repo = self.repositories.get(name)
        covered = repo and repo.installation == token.installation and repo.id in (token.repositories or [repo.id])
        return repo if covered else None

    def fault(self, pattern, status=None, **how):
        self._faults.append(Fault(pattern, status, **how))
        return self._faults[-1]

    def calls(self, pattern=""):
        return [each for each in self.requests if re.search(pattern, str(each))]

    def deliver(self, event):
        """The status that the App answered with, or 0."""
        return self.deliver_later(event).result().status

    def deliver_later(self, event):
        return self._call(self._deliver(event))

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    async def _deliver(self, event):
        headers, body = signed(event, self.secret)
        started = time.perf_counter()
        try:
            async with self._session.post(self.webhook_url, headers=headers, data=body) as response:
                status = response.status
        except (aiohttp.ClientError, TimeoutError):
            status = 0
        self.attempts.append(Attempt(event, status, time.perf_counter() - started))
        return self.attempts[-1]

    async def _start(self):
        connector = aiohttp.TCPConnector(force_close=True, limit=0)
        self._session = aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout(total=10))
        app = web.Application(middlewares=[_refusals], client_max_size=1 << 26)
        for method, template, needs, function in ROUTES:
            prefix = {"/codeload": "", "/graphql": self._prefix.removesuffix("/v3")}.get(template, self._prefix)
            app.router.add_route(method, prefix + template, partial(self._answer, template, needs, function))
        for page in ("/settings/apps/new", "/organizations/{org}/settings/apps/new"):
            app.router.add_post(page, partial(app_routes.registration_page, self))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, handler_cancellation=True)
        await self._runner.setup()
        for listener in self._listeners:
            await web.SockSite(self._runner, listener).start()

    async def _stop(self):
        await self._session.close()
        await self._runner.cleanup()

    async def _answer(self, template, needs, function, request):
        body = await request.read()
        call = Call(self, request, json.loads(body) if body else None)
        exchange = Exchange(request.method, template, request.path, dict(request.query), call.data)
        self.requests.append(exchange)
        fault = next((each for each in self._faults if each.claims(str(exchange))), None)
        if fault and fault.late:
            self._late.append(asyncio.create_task(self._land(fault, call, needs, function)))
        if fault and not fault.after:
            await fault.strike()
        moved = self._moved(request)
        response = self._perform(call, needs, function) if moved is None else moved
        exchange.status = response.status
        if response.content_type == "application/json":
            exchange.answer = response.body
            response = _conditional(request, response)
            self.unmodified += response.status == 304
        if fault and fault.after:
            await fault.strike()
        return response

    async def _land(self, fault, call, needs, function):
        await fault.released()
        self._perform(call, needs, function)

    def _moved(self, request):
        name = "{owner}/{repo}".format_map({"owner": "", "repo": "", **request.match_info})
        if name not in self.renamed:
            return None
        location = str(request.url).replace(name, self.renamed[name], 1)
        return web.Response(status=301 if request.method == "GET" else 307, headers={"location": location})

    def _perform(self, call, needs, function):
        if "user-agent" not in call.request.headers:
            raise Refused(403, "Request forbidden by administrative rules.")
        credential = call.request.headers.get("authorization", "").partition(" ")[2]
        if needs == "jwt":
            self._check_jwt(credential)
        elif needs:
            self._check_token(call, credential, needs)
        result = function(call)
        return result if isinstance(result, web.Response) else reply(result)

    def _check_jwt(self, text):
        try:
            claims = jwt.decode(text, self._public_key, ["RS256"], issuer=str(APP_ID), options={"require": ["iat"]})
        except jwt.InvalidTokenError as error:
            raise Refused(401, "A JSON web token could not be decoded") from error
        if claims["exp"] > time.time() + 600:
            raise Refused(401, "'Expiration time' claim ('exp') is too far in the future")

    def _check_token(self, call, text, needs):
        call.token = self.tokens.get(text)
        if call.token is None or call.token.expires < time.time():
            raise Refused(401, "Bad credentials")
        if needs != "token":
            call.repo = found(self.visible_repository(call.token, f"{call['owner']}/{call['repo']}"))
            permission, level = needs.split(":")
            if self.permissions.get(permission) not in (level, "write"):
                raise Refused(403, "Resource not accessible by integration")


def _conditional(request, response):
    if request.method != "GET" or response.status != 200:
        return response
    response.headers["etag"] = etag = f'W/"{hashlib.sha256(response.body).hexdigest()}"'
    return web.Response(status=304) if request.headers.get("if-none-match") == etag else response


@web.middleware
async def _refusals(request, handler):
    try:
        return await handler(request)
    except Refused as refusal:
        return reply({"message": str(refusal)}, refusal.status, refusal.headers)
    except NoSuchObject:
        return reply({"message": "Not Found"}, 404)
