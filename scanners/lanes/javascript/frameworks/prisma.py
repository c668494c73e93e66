"""Prisma."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("prisma @prisma/client"),
    queries=r"\.(\$queryRaw|\$queryRawUnsafe)\(\)$",
    lookups=r"\.findUnique(Or\w+)?\(\)$",
    cursor_options=words("cursor"),
)
