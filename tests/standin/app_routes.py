"""The App itself: its registration, tokens and deliveries."""

import html
import json
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from aiohttp import web
from yarl import URL

from tests.standin.calls import Refused, found, reply, require, route
from tests.standin.state import APP_ID, APP_SLUG, timestamp

_EVENT_PERMISSIONS = {
    "check_run": "checks",
    "check_suite": "checks",
    "issue_comment": "issues",
    "merge_group": "merge_queues",
    "pull_request": "pull_requests",
    "pull_request_review_comment": "pull_requests",
}


@dataclass
class Token:
    installation: int
    repositories: list | None
    expires: float


@route("GET", "/app", "jwt")
def app(call):
    github = call.github
    about = {"id": APP_ID, "slug": APP_SLUG, "name": APP_SLUG, "html_url": f"{github.origin}/apps/{APP_SLUG}"}
    installations = len({repo.installation for repo in github.repositories.values()})
    return {**about, "permissions": github.permissions, "events": github.events, "installations_count": installations}


@route("GET", "/app/hook/config", "jwt")
def hook(call):
    return call.github.hook


@route("POST", "/app/installations/{installation_id}/access_tokens", "jwt")
def mint(call):
    installation, wanted = int(call["installation_id"]), (call.data or {}).get("repository_ids")
    covered = {repo.id for repo in call.github.repositories.values() if repo.installation == installation}
    found(covered or None)
    require(covered.issuperset(wanted or ()), "a repository is not accessible to the installation")
    text, expires = f"ghs_{APP_ID}_{secrets.token_urlsafe(60)}", time.time() + 3600
    call.github.tokens[text] = Token(installation, wanted, expires)
    return reply({"token": text, "expires_at": timestamp(datetime.fromtimestamp(expires, UTC))}, 201)


@route("GET", "/app/hook/deliveries", "jwt")
def deliveries(call):
    attempts = [each.json() for each in reversed(call.github.attempts)]
    size, start = min(int(call.query.get("per_page", 30)), 100), int(call.query.get("cursor", 0))
    link = f'<{call.request.url.update_query(cursor=start + size)}>; rel="next"'
    return reply(attempts[start : start + size], headers={"link": link} if len(attempts) > start + size else {})


@route("POST", "/app/hook/deliveries/{delivery_id}/attempts", "jwt")
def redeliver(call):
    attempt = found(next((each for each in call.github.attempts if each.id == int(call["delivery_id"])), None))
    call.github.deliver_later(attempt.event)
    return reply({}, 202)


@route("POST", "/app-manifests/{code}/conversions")
def convert(call):
    found(call.github.manifest_codes.pop(call["code"], None))
    credentials = {"pem": call.github.private_key, "webhook_secret": call.github.secret}
    return reply({**app(call), "client_id": "Iv1.standin", "client_secret": "unused", **credentials}, 201)


async def registration_page(github, request):
    """The web page, not the API: it takes a manifest from a browser, and sends the browser back with a code."""
    manifest = json.loads((await request.post())["manifest"])
    for event in manifest["default_events"]:
        if _EVENT_PERMISSIONS.get(event) not in manifest["default_permissions"]:
            raise Refused(422, f"Default events unsupported: {event}")
    require(manifest.get("url"), "url is missing")
    require(URL(manifest["hook_attributes"]["url"]).host not in ("localhost", "127.0.0.1"), "hook url is not public")
    code = secrets.token_hex(20)
    github.manifest_codes[code] = manifest
    github.registered.append((request.path, manifest))
    back = URL(manifest["redirect_url"]).update_query(code=code, state=request.query.get("state", ""))
    return web.Response(text=f'<a href="{html.escape(str(back))}">Create GitHub App</a>', content_type="text/html")
