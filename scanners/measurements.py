"""The sizes of a production database, as `complexity-bot sizes` stores them in the repository."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, get_args

from scanners.text import decode

SIZES_PATH = ".github/complexity-sizes.json"
VERSION = 1
_MOST_ROWS = 10**15

Bound = Literal["about", "at_least", "at_most"]


@dataclass(frozen=True)
class Group:
    """The most rows that share one value of a key. Statistics may give only a floor or a ceiling."""

    column: str
    rows: int
    bound: Bound = "about"
    parent: str = ""  # The table that the key refers to; empty if no constraint says.


@dataclass(frozen=True)
class MeasuredTable:
    name: str
    rows: int
    groups: tuple[Group, ...] = ()


@dataclass(frozen=True)
class Measurements:
    date: date
    database: str
    tables: tuple[MeasuredTable, ...]
    unmeasured: tuple[tuple[str, str], ...] = ()  # Each table with the reason. It is unknown, not empty.


def rounded_up(count: int) -> int:
    """To one significant figure, so that the file tells little about a business and seldom changes."""
    unit: int = 10 ** (len(str(count)) - 1)
    return -(-count // unit) * unit


def dump(sizes: Measurements) -> str:
    """One line for each table, so that a diff shows which ones grew."""
    head = {"version": VERSION, "date": sizes.date.isoformat(), "database": sizes.database}
    parts = [f'  "{key}": {json.dumps(value)}' for key, value in head.items()]
    tables = {each.name: _stored(each) for each in sizes.tables}
    for key, entries in (("tables", tables), ("unmeasured", dict(sizes.unmeasured))):
        lines = ",".join(f"\n    {json.dumps(name)}: {json.dumps(entries[name])}" for name in sorted(entries))
        parts.append(f'  "{key}": {{{lines}\n  }}' if lines else f'  "{key}": {{}}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _stored(table: MeasuredTable) -> dict[str, Any]:
    groups = {
        each.column: {each.bound: each.rows, **({"parent": each.parent} if each.parent else {})}
        for each in table.groups
    }
    return {"rows": table.rows, **({"largest_group": groups} if groups else {})}


def load(content: bytes) -> Measurements:
    """Raises `ValueError`, with words that follow the file's name."""
    try:
        stored = json.loads(decode(content))
        version = _count(stored["version"])
        if version == VERSION:
            return Measurements(
                date.fromisoformat(stored["date"]),
                str(stored["database"]),
                tuple(_table(*each) for each in stored["tables"].items()),
                tuple((name, str(reason)) for name, reason in stored.get("unmeasured", {}).items()),
            )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("is not a file that `complexity-bot sizes` wrote") from None
    raise ValueError(f"is of version {version}, but this release reads version {VERSION}")


def _table(name: str, stored: Any) -> MeasuredTable:
    groups = []
    for column, group in stored.get("largest_group", {}).items():
        (bound,) = (each for each in get_args(Bound) if each in group)
        groups.append(Group(column, _count(group[bound]), bound, str(group.get("parent", ""))))
    return MeasuredTable(name, _count(stored["rows"]), tuple(groups))


def _count(value: object) -> int:
    if type(value) is not int or not 0 <= value <= _MOST_ROWS:
        raise ValueError(value)
    return value
