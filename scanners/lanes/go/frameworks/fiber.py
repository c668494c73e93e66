"""Fiber."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/gofiber/fiber"),
    application=r"fiber\.New\(",
    roots=r"^fiber\.New\(\)$",
    authenticated=r"^(basicauth|keyauth|jwtware|jwt)\.New\b",
    default_body_limit=r"github\.com/gofiber/fiber",
)
