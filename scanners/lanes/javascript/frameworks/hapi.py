"""hapi."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("@hapi/hapi hapi"),
    entries=(EntryRule("request", "route", key=r"(^|\.)handler$"),),
    guard_fields=words("auth"),
    authenticated=r"^auth=(?!False)",
    anonymous=r"^auth=False$",
)
