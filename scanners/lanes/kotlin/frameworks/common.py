"""What holds in Kotlin whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tree import Function, Loop


def _loops_on(block: Function) -> bool:
    return any(each.source is None for each in block.body.find(Loop))


FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "route", registrar=r"^(GET|POST|PUT|PATCH|DELETE)$"),
        EntryRule("job", "worker", registrar=r"(^|\.)launch$", test=_loops_on),
        EntryRule("job", "scheduled job", registrar=r"(^|\.)(fixedRateTimer|timer)$"),
    ),
    queries=r"\.executeAsList\(\)$",
    lookups=r"\.(findByIdOrNull|executeAsOne\w*)\(\)$",
    inputs=r"\.awaitBody\w*\(\)$",
    records=r"\.readLines\(\)$",
    code_sized=r"(^|\.)[A-Z]\w*[a-z]\w*\.entries$|^enum(Values|Entries)\(\)",
)
