import hmac
import io
import json
from pathlib import Path

import pytest
from aiohttp.test_utils import TestClient, TestServer

from bot.config import load_config
from bot.server.routes import Webhook, application
from handlers.limits import PAYLOAD_BYTES
from tests.standin.bots import settings_for
from tests.standin.deliveries import headers_for, signed


@pytest.fixture
async def post(github, tmp_path):
    async def accept(jobs):
        if post.broken:
            raise OSError("disk full")
        post.jobs += jobs

    async def post(headers, body):
        async with client.post("/webhook", headers=headers, data=io.BytesIO(body)) as response:
            return response.status

    post.jobs, post.broken = [], False
    config = load_config(settings_for(github, tmp_path, ALLOWED_ACCOUNTS="Acme, friend"))
    async with TestClient(
        TestServer(application(lambda: True, Webhook(config, accept, lambda: True), Path()))
    ) as client:
        yield post


@pytest.fixture
def event(github):
    return github.repository().open_pull({"a.py": ""}).event("opened")


async def test_a_signed_delivery_is_stored_before_its_202(github, post, event):
    event.payload["padding"] = "x" * 2_000_000  # Above aiohttp's own limit.
    assert await post(*signed(event, github.secret)) == 202
    assert [job.kind for job in post.jobs] == ["check", "linked-issues"]
    post.broken = True
    assert await post(*signed(event, github.secret)) == 503


async def test_nothing_but_the_right_sha256_signature_is_believed(github, post, event):
    headers, body = signed(event, github.secret)
    unsigned = {name: value for name, value in headers.items() if "signature" not in name}
    sha1 = "sha1=" + hmac.new(github.secret.encode(), body, "sha1").hexdigest()
    forgeries = [
        unsigned,
        unsigned | {"x-hub-signature": sha1},
        unsigned | {"x-hub-signature-256": sha1},
        unsigned | {"x-hub-signature-256": "sha256=é"},
        signed(event, "")[0],
    ]
    assert [await post(each, body) for each in forgeries] == [401] * 5
    assert await post(headers, body + b" ") == 401
    assert post.jobs == []


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"action": "opened", "installation": {"id": 1}, "pull_request": 3}'],
    ids=range(6),
)
async def test_a_signed_but_malformed_body_is_a_400(github, post, body):
    assert await post(headers_for(body, github.secret, "pull_request", "id"), body) == 400


async def test_missing_headers_and_oversized_bodies_are_refused(github, post, event):
    headers, body = signed(event, github.secret)
    for name in ("x-github-event", "x-github-delivery"):
        assert await post({key: value for key, value in headers.items() if key != name}, body) == 400
    assert await post(headers, bytes(PAYLOAD_BYTES + 1)) == 413


async def test_other_events_and_unlisted_accounts_are_acknowledged_and_dropped(github, post):
    ping = json.dumps({"zen": "Keep it logically awesome."}).encode()
    assert await post(headers_for(ping, github.secret, "ping", "id"), ping) == 200
    event = github.repository(name="stranger/shop", installation=2).open_pull({"a.py": ""}).event("opened")
    assert await post(*signed(event, github.secret)) == 200
    assert post.jobs == []
