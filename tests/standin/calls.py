"""What the stand-in's routes share."""

import json
from dataclasses import dataclass
from typing import Any

from aiohttp import web

ROUTES = []


class Refused(Exception):
    def __init__(self, status, message, headers=None):
        super().__init__(message)
        self.status, self.headers = status, headers or {}


def route(method, template, needs=None):
    """`needs` is "jwt", a permission such as "checks:write", "token" for any, or None for no credentials."""

    def register(function):
        ROUTES.append((method, template, needs, function))
        return function

    return register


def require(condition, message):
    if not condition:
        raise Refused(422, f"Validation Failed: {message}")


def found(value):
    if value is None:
        raise Refused(404, "Not Found")
    return value


def reply(data, status=200, headers=None):
    text = json.dumps(data, separators=(",", ":"))
    return web.Response(text=text, status=status, headers=headers, content_type="application/json")


@dataclass
class Call:
    github: Any
    request: web.Request
    data: Any
    token: Any = None
    repo: Any = None

    def __getitem__(self, name):
        return self.request.match_info[name]

    @property
    def query(self):
        return self.request.query

    def page(self, items, wrap=lambda page: page):
        size, number = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        more = len(items) > size * number
        headers = {"link": f'<{self.request.url.update_query(page=number + 1)}>; rel="next"'} if more else {}
        return reply(wrap(items[size * (number - 1) : size * number]), headers=headers)
