"""Exposed."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("org.jetbrains.exposed"),
    queries=r"(^|\.)[A-Z]\w*(\.\w*[jJ]oin\(\))*\.(selectAll|select|all|find)\(\)$",
    query_steps=words("andWhere selectAll withDistinct"),
    model=r"\b(Int|Long|UUID)Entity$",
    to_many=r"\b(referrersOn|optionalReferrersOn|via)\b",
    to_one=r"\b(referencedOn|optionalReferencedOn)\b",
)
