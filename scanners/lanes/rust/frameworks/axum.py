"""axum."""

from scanners.lanes.framework import Framework
from scanners.lanes.rust.frameworks.common import BODY, INJECTED
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("axum"),
    entries=(
        EntryRule(
            "request",
            "route",
            registrar=r"^axum\S*\.(get|post|put|patch|delete|head|options|any)$",
            inputs=BODY,
            not_inputs=INJECTED,
        ),
        EntryRule("request", "route", decorator=r"\bdebug_handler\b", inputs=BODY, not_inputs=INJECTED),
    ),
    application=r"Router::new\(\)\s*\.(route|nest|merge)\(",
    passes=words("with_state clone"),
    layers=words("layer route_layer"),
    carriers=words("from_fn from_fn_with_state"),
)
