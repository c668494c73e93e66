"""What holds in Kotlin whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework

FRAMEWORK = Framework(
    entries=(
        EntryRule("request", "route", registrar=r"^(GET|POST|PUT|PATCH|DELETE)$"),
        EntryRule("job", "worker", registrar=r"(^|\.)launch$", text=r"\bwhile ?\((true|isActive)\)"),
        EntryRule("job", "scheduled job", registrar=r"(^|\.)(fixedRateTimer|timer)$"),
    ),
    queries=r"\.executeAsList\(\)$",
    lookups=r"\.(findByIdOrNull|executeAsOne\w*)\(\)$",
    inputs=r"\.awaitBody\w*\(\)$",
    records=r"\.readLines\(\)$",
    code_sized=r"(^|\.)[A-Z]\w*[a-z]\w*\.entries$|^enum(Values|Entries)\(\)",
)
