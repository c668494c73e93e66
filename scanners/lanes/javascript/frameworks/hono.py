"""Hono and Elysia."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("hono elysia"),
    roots=r"^(hono\.Hono|elysia\.Elysia)\(\)$",
    groups=words("basePath group"),
    guard_fields=words("beforeHandle"),
    authenticated=r"^hono/(jwt|basic-auth|bearer-auth)\b",
)
