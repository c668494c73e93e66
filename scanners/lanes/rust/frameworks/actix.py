"""actix-web."""

from scanners.lanes.framework import Framework
from scanners.lanes.rust.frameworks.common import BODY, INJECTED
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("actix-web"),
    entries=(
        EntryRule(
            "request",
            "route",
            registrar=r"\bweb\.(get|post|put|patch|delete|head|resource)\(\)\S*\.to$",
            inputs=BODY,
            not_inputs=INJECTED,
        ),
    ),
    application=r"HttpServer::new\(",
    roots=r"\bApp\.new\(\)$",
    groups=words("scope resource"),
    guarding=words("wrap"),
    layers=words("wrap"),
    carriers=words("from_fn"),
    authenticated=r"\bHttpAuthentication\.",
)
