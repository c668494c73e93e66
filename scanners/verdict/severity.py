"""How grave a row is: by its class, by who can reach it, and by whether any cap exists."""

from scanners.facts.entries import Entry
from scanners.model import SEVERITIES, Severity
from scanners.verdict.judgement import Judgement

_HIGH_ON_ANY_REQUEST = ("CX-1", "CX-5", "CX-6", "RC-3")


def grade(defect: str, shape: str, entry: Entry | None, judgement: Judgement) -> Severity:
    if entry is not None and (entry.side == "browser" or (entry.audience == "admin" and not judgement.is_grave)):
        return "low"
    if shape == "compile":
        return "low"
    side = entry.side if entry else "library"
    is_exposed = side == "request" and (
        defect in _HIGH_ON_ANY_REQUEST or (entry is not None and entry.audience == "no login seen")
    )
    severity: Severity = "high" if is_exposed or (judgement.is_grave and side != "library") else "medium"
    return SEVERITIES[SEVERITIES.index(severity) - judgement.is_capped]
