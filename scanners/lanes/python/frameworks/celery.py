"""Celery."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("celery"),
    application=r"\n@shared_task\b|\n@\w+\.task\b",
)
