"""One JSON object a line on stderr, carrying the delivery that the line is about."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

_about: ContextVar[Mapping[str, object]] = ContextVar("about", default=MappingProxyType({}))
_logger = logging.getLogger("complexity-bot")

# Nothing of ours logs a credential; this guards against a library's error message that does.
_CREDENTIAL = re.compile(r"\b(?:gh[a-z]_[\w.-]{16,}|eyJ[\w-]+\.[\w-]+\.[\w-]+)|(?<=token=)[\w.-]+")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **_about.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return _CREDENTIAL.sub("[removed]", json.dumps(line, default=str))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.getLogger().handlers = [handler]
    library = logging.getLogger("dbos")  # It adds a handler of its own unless it finds one.
    library.handlers, library.propagate = [handler], False
    _logger.setLevel(logging.INFO)


@contextmanager
def about(**fields: object) -> Iterator[None]:
    token = _about.set({**_about.get(), **fields})
    try:
        yield
    finally:
        _about.reset(token)


def info(message: str, **fields: object) -> None:
    _logger.info(message, extra={"fields": fields})


def warning(message: str, **fields: object) -> None:
    _logger.warning(message, extra={"fields": fields})


def exception(message: str, **fields: object) -> None:
    _logger.exception(message, extra={"fields": fields})
