"""Flask and Quart, with their extensions for resources and logins."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("flask quart"),
    roots=r"\b(Flask|Quart)\(\)$",
    never_mounts=words("add_url_rule"),
    passes=words("as_view"),
    class_paths=r"\.route\(\)$",
    layers=words("before_request"),
    global_guards=words("before_app_request"),
    authenticated=r"^flask_(login|security|jwt_extended|httpauth)\.\S*_(required|accepted)\b|\bverify_jwt_in_request\b",
    body_limit=r"MAX_CONTENT_LENGTH['\"]?\]? *= *(\d[\d *_]*)",
)
