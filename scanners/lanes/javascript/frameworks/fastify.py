"""Fastify."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("fastify"),
    roots=r"^fastify(\.[fF]astify)?\(\)$",
    layers=words("addHook"),
    guard_fields=words("preHandler onRequest preValidation"),
    authenticated=r"\.jwtVerify\(\)",
    body_limit=r"bodyLimit *: *['\"]?(\d[\w *]*)",
    default_body_limit=r'"fastify"',
)
