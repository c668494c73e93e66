"""How grave a row is: by its class, by who can reach it, and by whether any cap exists."""

from scanners.lanes.serving import Access
from scanners.model import CLASSES, SEVERITIES, Severity
from scanners.usage.entries import Entry
from scanners.verdict.judgement import Judgement


def grade(defect: str, shape: str, entry: Entry | None, judgement: Judgement) -> Severity:
    if entry is not None and (entry.side == "browser" or (entry.access is Access.ADMIN and not judgement.is_grave)):
        return "low"
    if shape == "compile":
        return "low"
    side = entry.side if entry else "library"
    is_exposed = side == "request" and (
        CLASSES[defect].is_high_on_requests or (entry is not None and entry.access is Access.OPEN)
    )
    severity: Severity = "high" if is_exposed or (judgement.is_grave and side != "library") else "medium"
    return SEVERITIES[SEVERITIES.index(severity) - judgement.is_capped]
