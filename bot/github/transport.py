"""HTTP to the one configured API host, with outages and rate limits told apart from refusals."""

import asyncio
import time
import urllib.request
from collections.abc import Callable, Mapping
from typing import IO, NamedTuple

import aiohttp
from yarl import URL

from bot import metrics
from handlers.repository import TryLater

_API_VERSION = "2022-11-28"
_READ_PAUSES = (0.2, 1.0)
_REDIRECTS = (301, 302, 307, 308)
_MOST_REDIRECTS = 3
_DEFAULT_WAIT = 60
_LONGEST_WAIT = 3660
_DOWNLOAD_SECONDS = 600


class Unavailable(TryLater):
    """GitHub failed or did not answer. A write may have been applied all the same."""


class RateLimited(TryLater):
    def __init__(self, seconds: float) -> None:
        super().__init__("GitHub's rate limit was reached")
        self.seconds = seconds


class ForeignHost(Exception):
    """A request with credentials was about to leave for another host."""


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Transport:
    def __init__(self, api_url: str, timeout: float) -> None:
        self.api_url = api_url
        self.may_write: Callable[[], bool] = lambda: True
        self._timeout = timeout
        self._origin = URL(api_url).origin()
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=timeout), cookie_jar=aiohttp.DummyCookieJar()
        )

    @property
    def graphql_url(self) -> str:
        """Enterprise Server keeps GraphQL beside /api/v3, not under it."""
        return self.api_url.removesuffix("/v3") + "/graphql"

    async def close(self) -> None:
        await self._session.close()

    async def send(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        """A read is tried again after a short pause. A write is not: its job must first look whether it landed."""
        if method != "GET" and not self.may_write():
            raise Unavailable("this worker lost its database, and another may have its jobs")
        for pause in _READ_PAUSES if method == "GET" else ():
            try:
                return await self._follow(method, url, headers, body)
            except Unavailable:
                await asyncio.sleep(pause)
        return await self._follow(method, url, headers, body)

    async def download(self, url: str, into: IO[bytes], limit: int) -> None:
        """Saves at most about `limit` bytes of a link that GitHub gave out. No credentials are sent."""
        timeout = aiohttp.ClientTimeout(total=_DOWNLOAD_SECONDS, sock_connect=self._timeout, sock_read=self._timeout)
        link = URL(url, encoded=True)
        try:
            async with self._session.get(link, timeout=timeout, proxy=_proxy(link), raise_for_status=True) as response:
                async for chunk in response.content.iter_any():
                    into.write(chunk)
                    if into.tell() > limit:
                        return
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"a download from GitHub failed ({type(error).__name__})") from None

    async def _follow(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        """Follows a renamed repository with the method kept. A redirect to elsewhere is the caller's to handle."""
        target = URL(url, encoded=True)
        if target.origin() != self._origin:
            raise ForeignHost(f"refused to send credentials to {target.host}")
        for _ in range(_MOST_REDIRECTS):
            response = await self._once(method, target, headers, body)
            moved = target.join(URL(response.headers.get("location", ""), encoded=True))
            if response.status not in _REDIRECTS or response.status == 302 or moved.origin() != self._origin:
                break
            target = moved
        return response

    async def _once(self, method: str, url: URL, headers: Mapping[str, str], body: bytes) -> Response:
        headers = {**headers, "x-github-api-version": _API_VERSION}
        try:
            async with self._session.request(
                method, url, headers=headers, data=body, allow_redirects=False, proxy=_proxy(url)
            ) as reply:
                response = Response(reply.status, reply.headers, await reply.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            metrics.REQUESTS.labels("none").inc()
            raise Unavailable(f"GitHub did not answer ({type(error).__name__})") from None
        metrics.REQUESTS.labels(f"{response.status // 100}xx").inc()
        if response.status >= 500 or response.status == 408:
            raise Unavailable(f"GitHub answered {response.status}")
        if _is_rate_limit(response):
            raise RateLimited(wait_seconds(response.headers, time.time()))
        return response


def _proxy(url: URL) -> str | None:
    """From HTTPS_PROXY and NO_PROXY. aiohttp's own `trust_env` would add the passwords in ~/.netrc too."""
    proxy = urllib.request.getproxies().get("https") if url.scheme == "https" else None
    return None if proxy is None or urllib.request.proxy_bypass(url.host or "") else proxy


def _is_rate_limit(response: Response) -> bool:
    spent = response.headers.get("x-ratelimit-remaining") == "0"
    if response.status == 403:
        return spent or "retry-after" in response.headers or b"rate limit" in response.body.lower()
    # GraphQL says it with a 200.
    return response.status == 429 or (response.body.startswith(b'{"errors"') and b'"RATE_LIMIT' in response.body)


def wait_seconds(headers: Mapping[str, str], now: float) -> float:
    after, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
    if after.isdecimal():
        wait = float(after)
    elif headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        wait = int(reset) - now + 1
    else:
        wait = _DEFAULT_WAIT
    return min(max(wait, 1), _LONGEST_WAIT)
