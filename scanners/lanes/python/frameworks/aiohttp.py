"""aiohttp's server."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("aiohttp"),
    entries=(
        EntryRule("request", "route", registrar=r"^aiohttp\.web\.(get|post|put|patch|delete|head|route|view)$"),
        EntryRule("job", "start-up task", registrar=r"\.(cleanup_ctx|on_startup)\.append$"),
    ),
    application=r"\.add_routes\(",
    roots=r"^aiohttp\.web\.Application\(\)$",
    guard_fields=words("middlewares"),
    body_limit=r"client_max_size *= *(\d[\d *_]*)",
    default_body_limit=r"(?i)\baiohttp\b",
)
