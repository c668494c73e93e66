"""Express, with Passport and the usual login middleware."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("express"),
    roots=r"^express\(\)$",
    authenticated=r"^passport\.authenticate\(\)(?! session)|^express-(jwt|basic-auth)\b"
    r"|\b(ensureLoggedIn|requiresAuth)\b",
    identifying=r"^passport\.(initialize|session)\(\)|^express-(session|openid-connect\.auth)\b|\bclerkMiddleware\b",
    body_limit=r"(?:json|urlencoded|useBodyParser)\([^)\n]*\blimit *: *['\"]?(\d[\w *]*)",
    default_body_limit=r'"express"',
)
