"""Nuxt, Nitro and h3, whose files are routes."""

import re

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_HANDLER = r"\b(define\w*EventHandler|eventHandler)$"


def _url(path: str) -> str:
    return re.sub(r"^(.*/)?server/(routes/)?|(/index)?(\.(get|post|put|patch|delete))?\.\w+$", "", path)


FRAMEWORK = Framework(
    packages=words("nuxt nitropack h3"),
    entries=(
        EntryRule("request", "route", registrar=_HANDLER, path=r"(^|/)server/(api|routes)/", url=_url),
        EntryRule("request", "route", registrar=_HANDLER),
        EntryRule("job", "task", registrar=r"\bdefineTask$"),
    ),
    application=r"defineEventHandler\(",
    guard_files=r"(^|/)server/middleware/",
    carriers=words("defineEventHandler eventHandler"),
    authenticated=r"\brequireUserSession\b",
)
