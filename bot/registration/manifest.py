"""app.yaml, and the manifest that GitHub is sent."""

import ipaddress
from pathlib import Path

import yaml
from yarl import URL

from handlers.repository import Json

_PACKAGE = Path(__file__).parents[1]
_LONGEST_NAME = 34


class BadAnswer(ValueError):
    """GitHub would reject what was typed. The message says why."""


def read_manifest() -> Json:
    packaged = _PACKAGE / "app.yaml"  # A wheel carries a copy.
    return dict(yaml.safe_load((packaged if packaged.exists() else _PACKAGE.parent / "app.yaml").read_text()))


def manifest_for(name: str, address: str, public: bool, redirect_url: str) -> Json:
    if not 0 < len(name.strip()) <= _LONGEST_NAME:
        raise BadAnswer(f"The name needs 1 to {_LONGEST_NAME} characters.")
    hook = webhook_url(address)
    chosen = {"name": name.strip(), "public": public, "url": str(hook.origin()), "redirect_url": redirect_url}
    return {**read_manifest(), **chosen, "hook_attributes": {"url": str(hook)}}


def webhook_url(address: str) -> URL:
    try:
        url = URL(address.strip())
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise BadAnswer("The address must start with https://.")
    if _is_loopback(url.host):
        raise BadAnswer("GitHub cannot deliver to this machine's own address. Give a public one, or a tunnel's.")
    return url.with_path("/webhook") if url.path == "/" else url


def web_origin(api_url: str) -> URL:
    """Where the web pages of the GitHub with this API are."""
    api = URL(api_url)
    host = api.host or ""
    return api.origin().with_host(host.removeprefix("api.")) if api.path == "/" else api.origin()


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
