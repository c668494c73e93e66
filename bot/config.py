"""The operator's settings, from the environment and `.env`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from handlers.limits import MEGABYTE

ENV_FILE = Path(".env")
DEFAULT_API_URL = "https://api.github.com"

_BEATS_PER_TIMEOUT = 6


class ConfigError(Exception):
    """A setting is missing or wrong. The message names it and says how to mend it."""


@dataclass(frozen=True)
class Config:
    app_id: str
    private_key: str = field(repr=False)
    secret: str = field(repr=False)
    api_url: str
    api_timeout: int
    host: str
    port: int
    worker_port: int
    data_dir: Path
    database_url: str = field(repr=False)  # Empty for SQLite.
    allowed_accounts: frozenset[str]  # In lower case; empty for all.
    scan_processes: int
    scan_seconds: int
    scan_memory: int
    cache_bytes: int
    worker_timeout: int

    @property
    def store_url(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'jobs.sqlite'}"

    @property
    def tick(self) -> float:
        """Seconds between heartbeats, and between the sweeps that look after the queue."""
        return self.worker_timeout / _BEATS_PER_TIMEOUT

    def allows(self, account: str) -> bool:
        return not self.allowed_accounts or account.lower() in self.allowed_accounts


def environment() -> dict[str, str]:
    """The variables that are set and not blank. The process's own win over those in `.env`."""
    from dotenv import dotenv_values

    try:
        stored = dotenv_values(ENV_FILE, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ConfigError(f"{ENV_FILE} cannot be read: {error}") from error
    return {name: value for source in (stored, os.environ) for name, value in source.items() if value and value.strip()}


def load_config(values: Mapping[str, str], *, needs_secret: bool = True) -> Config:
    required = ["GH_APP_ID", "GH_PRIVATE_KEY", *["GH_SECRET"] * needs_secret]
    if missing := [name for name in required if name not in values]:
        raise ConfigError(f"{', '.join(missing)} must be set; `complexity-bot setup` registers an App and writes .env")
    return Config(
        app_id=values["GH_APP_ID"].strip(),
        private_key=_private_key(values["GH_PRIVATE_KEY"]),
        secret=values.get("GH_SECRET", ""),
        api_url=api_url(values),
        api_timeout=_number(values, "GH_TIMEOUT", 30),
        host=values.get("HOST", "0.0.0.0"),
        port=_number(values, "PORT", 8080, least=0, most=65535),
        worker_port=_number(values, "WORKER_PORT", 0, least=0, most=65535),
        data_dir=_data_dir(values),
        database_url=_database_url(values.get("DATABASE_URL", "").strip()),
        allowed_accounts=frozenset(values.get("ALLOWED_ACCOUNTS", "").lower().replace(",", " ").split()),
        scan_processes=_number(values, "SCAN_PROCESSES", 2),
        scan_seconds=_number(values, "SCAN_SECONDS", 300),
        scan_memory=_number(values, "SCAN_MEMORY_MB", 2048) * MEGABYTE,
        cache_bytes=_number(values, "CACHE_MB", 2048) * MEGABYTE,
        worker_timeout=_number(values, "WORKER_TIMEOUT", 60),
    )


def api_url(values: Mapping[str, str]) -> str:
    url = values.get("GH_API_URL", DEFAULT_API_URL).strip().rstrip("/")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ConfigError(f"GH_API_URL must be like {DEFAULT_API_URL} or https://HOST/api/v3")
    return url


def _data_dir(values: Mapping[str, str]) -> Path:
    if "DATA_DIR" in values:
        return Path(values["DATA_DIR"]).expanduser().absolute()
    return Path(values.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "complexity-bot"


def _number(values: Mapping[str, str], name: str, default: int, least: int = 1, most: int = 10**9) -> int:
    text = values.get(name, str(default)).strip()
    if not (text.isdecimal() and least <= int(text) <= most):
        raise ConfigError(f"{name} must be a whole number from {least} to {most:,}, not {text!r}")
    return int(text)


def _private_key(text: str) -> str:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    # Many hosts take one line only, and `docker run --env-file` keeps the quotes.
    pem = text.strip().strip("'\"").replace("\\n", "\n")
    try:
        key = load_pem_private_key(pem.encode(), None, unsafe_skip_rsa_key_validation=True)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise ConfigError("GH_PRIVATE_KEY must be the text of the App's .pem file, from its BEGIN line to its END line")
    return pem


def _database_url(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if url and scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise ConfigError("DATABASE_URL must start with postgresql://; leave it unset for SQLite in DATA_DIR")
    return url and f"postgresql+psycopg://{rest}"
