"""Koa and its router."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("koa"),
    roots=r"^koa\(\)$",
    passes=words("middleware"),
    body_limit=r"jsonLimit *: *['\"]?(\d[\w *]*)",
    default_body_limit=r'"koa-body\w*"',
)
