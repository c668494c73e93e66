"""tRPC and oRPC."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("@trpc @orpc"),
    entries=(
        EntryRule(
            "request",
            "tRPC procedure",
            registrar=r"(?i)(procedure|trpc|orpc).*\.(query|mutation|handler)$|\.input\(\)\S*\.(query|mutation|handler)$",
            inputs=r"\binput\b",
        ),
    ),
    application=r"initTRPC\.\w+\(",
    roots=r"\binitTRPC\b\S*\.create\(\)$",
    carriers=words("middleware"),
)
