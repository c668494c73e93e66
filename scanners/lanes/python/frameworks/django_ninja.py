"""Django Ninja."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("ninja django-ninja"),
    routing=words("add_router"),
    guard_fields=words("auth"),
    guard_methods=words("authenticate"),
    authenticated=r"^ninja\.security\.|^auth=(?!None)",
    anonymous=r"^auth=None$",
)
