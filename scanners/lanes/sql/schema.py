"""Finds the foreign keys by which a table refers to itself."""

import re
from dataclasses import dataclass

from scanners.lanes.sql.masking import NAME, QUALIFIED_NAME, bare, mask

_TABLE = re.compile(
    r"\b(?:create\s+(?:\w+\s+)?|alter\s+)table\s+(?:if\s+(?:not\s+)?exists\s+|only\s+)*" + QUALIFIED_NAME, re.I
)
_REFERENCE = re.compile(rf"\breferences\s+{QUALIFIED_NAME}", re.I)
_FOREIGN_KEY = re.compile(rf"\bforeign\s+key\s*(?:{NAME}\s*)?\((?:[^()]*,)?\s*({NAME})\s*\)\s*$", re.I)
_COLUMN = re.compile(rf"[\s\0]*(?:add\s+(?:column\s+)?(?:if\s+not\s+exists\s+)?)?({NAME})", re.I)


@dataclass(frozen=True)
class SelfReference:
    table: str
    column: str
    offset: int  # Of the column's name, in bytes.


def self_references(source: bytes) -> list[SelfReference]:
    """From the DDL in a SQL file, or in a program's long strings."""
    if b"references" not in source.lower():
        return []
    text = source.decode("latin-1")
    tables = list(_TABLE.finditer(text))
    found = []
    for table, following in zip(tables, [*tables[1:], None], strict=False):
        if text[text.rfind("\n", 0, table.start()) + 1 : table.start()].lstrip().startswith(("--", "#", "//")):
            continue
        statement = mask(text[table.end() : following.start() if following else None]).partition(";")[0]
        for reference in _REFERENCE.finditer(statement):
            if bare(reference[1]).lower() == bare(table[1]).lower() and (
                column := _column(statement, reference.start())
            ):
                found.append(SelfReference(bare(table[1]), bare(column[1]), table.end() + column.start(1)))
    return found


def _column(statement: str, reference: int) -> re.Match[str] | None:
    """The column whose definition, or whose constraint, ends at `reference`."""
    if constraint := _FOREIGN_KEY.search(statement, 0, reference):
        return constraint
    depth = 0
    for at in reversed(range(reference)):
        depth += {")": 1, "(": -1}.get(statement[at], 0)
        if depth < 0 or (depth == 0 and statement[at] == ","):
            return _COLUMN.match(statement, at + 1)
    return _COLUMN.match(statement)
