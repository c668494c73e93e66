"""How grave a row is: by what can happen, how large its data gets, and who can reach it."""

from scanners.lanes.serving import Access
from scanners.model import CLASSES, SEVERITIES, Severity
from scanners.usage.entries import Entry
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Load


def grade(defect: str, shape: str, entry: Entry | None, judgement: Judgement) -> Severity:
    """High needs a hang or a crash, a tenant's data on a request, or a route that is shown to be open."""
    if entry is not None and (entry.side == "browser" or (entry.access is Access.ADMIN and not judgement.is_grave)):
        return "low"
    if shape == "compile" or judgement.load is Load.MODEST:
        return "low"
    side, load = entry.side if entry else "library", judgement.load
    is_open = entry is not None and side == "request" and entry.access is Access.OPEN
    if load is Load.SENT and side == "request" and not is_open:
        return "low"  # Only a signed-in sender who means harm would make both lists long.
    is_exposed = load is not Load.UNPROVEN and (is_open or (side == "request" and CLASSES[defect].is_high_on_requests))
    severity: Severity = "high" if is_exposed or (judgement.is_grave and side != "library") else "medium"
    return SEVERITIES[SEVERITIES.index(severity) - judgement.is_capped]
