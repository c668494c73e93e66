"""Ktor's server and client."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("io.ktor"),
    entries=(
        EntryRule("request", "route", registrar=r"^(get|post|put|patch|delete|webSocket|handle)$", text=r"\bcall\b"),
    ),
    application=r"\bembeddedServer\(|\brouting \{|\bEngineMain\b",
    authenticated=r"\bauthenticate ?[({]|\bprincipal<",
    inputs=r"(^|\.)call\.(receive\w*\(\)|(request\.)?(queryP|p)arameters(\[\]|\.\w+\(\))?)$",
    records=r"\.bodyAsText\(\)$|(?i:client)\.\w+\(\)\.body\(\)$",
    code_sized=r"\.environment\.config\b",
)
