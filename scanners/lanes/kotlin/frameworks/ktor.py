"""Ktor's server and client."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words
from scanners.lanes.tree import Function, Name


def _answers_a_call(block: Function) -> bool:
    return any(each.id == "call" for each in block.body.find(Name))


FRAMEWORK = Framework(
    packages=words("io.ktor"),
    entries=(
        EntryRule(
            "request", "route", registrar=r"^(get|post|put|patch|delete|webSocket|handle)$", test=_answers_a_call
        ),
    ),
    application=r"embeddedServer\(|routing \{|EngineMain\b",
    groups=words("route"),
    authenticated=r"^authenticate\b",
    inputs=r"(^|\.)call\.(receive\w*\(\)|(request\.)?(queryP|p)arameters(\[\]|\.\w+\(\))?)$",
    records=r"\.bodyAsText\(\)$|(?i:client)\.\w+\(\)\.body\(\)$",
    code_sized=r"\.environment\.config\b",
)
