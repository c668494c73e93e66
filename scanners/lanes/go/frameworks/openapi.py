"""Servers built on an OpenAPI description: go-swagger, oapi-codegen, Huma and Fuego."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/go-openapi oapi-codegen huma fuego"),
    entries=(
        EntryRule("request", "route", registrar=r"^(huma|fuego)\.", inputs=r"^1 "),
        EntryRule(
            "request",
            "operation",
            owner=".",
            public=True,
            returns=r"\bmiddleware\.Responder\b|ResponseObject\b",
            inputs=r"(Params|RequestObject)$",
        ),
    ),
)
