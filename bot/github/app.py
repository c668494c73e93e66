"""The App's identity: its JWT, and the narrowed tokens that the JWT buys."""

import asyncio
import time
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple
from weakref import WeakValueDictionary

import jwt
from cachetools import TLRUCache, TTLCache
from gidgethub import BadRequest, abc

from bot.github.transport import Response, Transport, Unavailable

USER_AGENT = "complexity-bot"

_CLOCK_DRIFT = 60
_JWT_SECONDS = 540
_JWT_REUSE_SECONDS = 300
_TOKEN_MARGIN = 300
_TOKENS_KEPT = 4096


class AccessLost(Exception):
    """The installation was removed or suspended, or no longer covers the repository."""


class Token(NamedTuple):
    text: str
    expires: float
    minted: float  # By the monotonic clock.


class GitHubApp(abc.GitHubAPI):
    """A client for the /app routes."""

    def __init__(self, transport: Transport, app_id: str, private_key: str) -> None:
        super().__init__(USER_AGENT, base_url=transport.api_url)
        self.transport = transport
        self._issuer = app_id
        self._key = private_key
        self._login = ""
        self._jwts: TTLCache[None, str] = TTLCache(1, _JWT_REUSE_SECONDS)
        self._tokens = TLRUCache[tuple[int, int], Token](
            _TOKENS_KEPT, lambda _key, token, _now: token.expires - _TOKEN_MARGIN, time.time
        )
        self._minting = WeakValueDictionary[tuple[int, int], asyncio.Lock]()

    async def login(self) -> str:
        if not self._login:
            self._login = f"{(await self.getitem('/app'))['slug']}[bot]"
        return self._login

    async def token(self, installation: int, repository: int, *, rejected: Token | None = None) -> Token:
        """A token for this one repository, other than `rejected`."""
        key = installation, repository
        async with self._minting.setdefault(key, asyncio.Lock()):
            token = self._tokens.get(key)
            if token is None or token == rejected:
                token = self._tokens[key] = await self._mint(installation, repository)
            return token

    async def _mint(self, installation: int, repository: int) -> Token:
        url = f"/app/installations/{installation}/access_tokens"
        try:
            data = await self.post(url, data={"repository_ids": [repository]})
        except BadRequest as error:
            if error.status_code == 401:
                raise Unavailable("GitHub rejected the App's key; run `complexity-bot doctor`") from error
            raise AccessLost(str(error)) from error
        return Token(data["token"], datetime.fromisoformat(data["expires_at"]).timestamp(), time.monotonic())

    def _jwt(self) -> str:
        signed = self._jwts.get(None)
        if signed is None:
            now = int(time.time())
            claims = {"iat": now - _CLOCK_DRIFT, "exp": now + _JWT_SECONDS, "iss": self._issuer}
            signed = self._jwts[None] = jwt.encode(claims, self._key, algorithm="RS256")
        return signed

    async def _request(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        return await self.transport.send(method, url, {**headers, "authorization": f"Bearer {self._jwt()}"}, body)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
