"""Slim."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("slim"),
    layers=words("add addMiddleware"),
)
