"""Gin."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/gin-gonic/gin"),
    application=r"gin\.(Default|New)\(",
    roots=r"^gin\.(Default|New)\(\)$",
    authenticated=r"^gin\.BasicAuth\b",
)
