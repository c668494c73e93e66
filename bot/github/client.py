"""The client that a handler is given: one repository of one installation."""

import asyncio
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache
from gidgethub import abc, sansio

from bot import logs, metrics
from bot.github.app import USER_AGENT, GitHubApp, Token
from bot.github.transport import RateLimited, Response, Unavailable
from handlers.limits import MEGABYTE

_CREATES_CONTENT = re.compile(r"/(comments(/\d+)?|replies|reviews)$")
_WRITTEN = re.compile(r"/(check-runs|comments|reactions|replies|reviews)(/\d+)?$")
_NAMED_BY_HASH = re.compile(r"/git/(blobs|trees)/")
_INSTALLATIONS_KEPT = 256
_NEW_TOKEN_SECONDS = 6
_LOGGED_BYTES = 300
_ETAG_BYTES = MEGABYTE // 2


@dataclass
class _Installation:
    """What the clients of one installation share, and no other sees."""

    responses: LRUCache[str, Response] = field(
        default_factory=lambda: LRUCache(_ETAG_BYTES, getsizeof=lambda response: len(response.body) + 2048)
    )
    limited_until: float = 0
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_write: float = float("-inf")


class Clients:
    def __init__(self, app: GitHubApp, write_interval: float = 1.0) -> None:
        self.app = app
        self.write_interval = write_interval
        self._installations = LRUCache[int, _Installation](_INSTALLATIONS_KEPT)

    def open(self, installation: int, repository: int, full_name: str) -> "Client":
        shared = self._installations.setdefault(installation, _Installation())
        return Client(self, shared, (installation, repository), full_name)

    def forget(self, installation: int) -> None:
        self._installations.pop(installation, None)


class Client(abc.GitHubAPI):
    def __init__(self, clients: Clients, shared: _Installation, scope: tuple[int, int], full_name: str) -> None:
        self.transport = clients.app.transport
        super().__init__(USER_AGENT, base_url=self.transport.api_url)
        self._app = clients.app
        self._write_interval = clients.write_interval
        self._shared = shared
        self._scope = scope
        self.owner, _, self.name = full_name.partition("/")

    async def login(self) -> str:
        return await self._app.login()

    async def graphql(self, query: str, **variables: Any) -> Any:
        return await super().graphql(query, endpoint=self.transport.graphql_url, **variables)

    async def archive_link(self, commit: str) -> str | None:
        """Where the commit's tarball can be downloaded without credentials."""
        names = {"owner": self.owner, "repo": self.name, "commit": commit}
        url = sansio.format_url("/repos/{owner}/{repo}/tarball/{commit}", names, base_url=self.base_url)
        response = await self._authorised("GET", url, sansio.create_headers(USER_AGENT), b"")
        return response.headers.get("location") if response.status == 302 else None

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def _make_request(self, method: str, url: str, url_vars: Any, *rest: Any, **options: Any) -> Any:
        url_vars = {"owner": self.owner, "repo": self.name, **(url_vars or {})}
        return await super()._make_request(method, url, url_vars, *rest, **options)

    async def _request(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        if method == "GET":
            return await self._revalidated(url, headers)
        if not _CREATES_CONTENT.search(url):
            return await self._authorised(method, url, headers, body)
        async with self._shared.writing:
            await self.sleep(self._shared.last_write + self._write_interval - time.monotonic())
            try:
                return await self._authorised(method, url, headers, body)
            finally:
                self._shared.last_write = time.monotonic()

    async def _revalidated(self, url: str, headers: Mapping[str, str]) -> Response:
        """A 304 costs no rate limit. Lists are not kept: a full first page stays the same while a second appears."""
        kept = self._shared.responses.get(url)
        condition = {"if-none-match": kept.headers["etag"]} if kept else {}
        response = await self._authorised("GET", url, {**headers, **condition}, b"")
        if kept and response.status == 304:
            return kept
        worth_keeping = len(response.body) < _ETAG_BYTES // 4 and not _NAMED_BY_HASH.search(url)
        if response.status == 200 and "etag" in response.headers and worth_keeping and response.body[:1] == b"{":
            self._shared.responses[url] = response
        return response

    async def _authorised(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        if (wait := self._shared.limited_until - time.monotonic()) > 0:
            raise RateLimited(wait)
        token = None
        try:
            for _ in range(2):
                token = await self._app.token(*self._scope, rejected=token)
                response = await self._send(token, method, url, headers, body)
                if response.status != 401:
                    _record_refusal(method, url, response)
                    return response
        except RateLimited as limit:
            self._shared.limited_until = time.monotonic() + limit.seconds
            raise
        raise Unavailable("GitHub rejected a new token")

    async def _send(self, token: Token, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        """A new token takes a few seconds to reach all of GitHub's servers. Another would start that wait again."""
        while True:
            is_new = time.monotonic() - token.minted < _NEW_TOKEN_SECONDS
            response = await self.transport.send(method, url, {**headers, "authorization": f"token {token.text}"}, body)
            if response.status != 401 or not is_new:
                return response
            await asyncio.sleep(_NEW_TOKEN_SECONDS / 6)


def _record_refusal(method: str, url: str, response: Response) -> None:
    """Here, because a handler may well go on without the write."""
    if method != "GET" and response.status >= 400 and (written := _WRITTEN.search(url)):
        metrics.REFUSED_WRITES.labels(written[1]).inc()
        answer = response.body[:_LOGGED_BYTES].decode(errors="replace")
        logs.warning("write refused", kind=written[1], status=response.status, answer=answer)
