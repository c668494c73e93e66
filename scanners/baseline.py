"""The rows that a codebase has accepted, so that only new ones fail a scan."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from scanners.model import CLASSES, SHOWN, Report, Row
from scanners.text import decode

SCHEMA = 1
_KEYS = ("fingerprint", "status", "path")
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*"|\}')

_PACKS = sorted({each.pack for each in CLASSES.values()} - {""})


class Baseline(Counter[tuple[str, str, str]]):
    """How many rows are accepted, by fingerprint, status and path."""

    packs: frozenset[str] = frozenset()  # Those that the release which recorded it had.


def record(report: Report) -> str:
    """A baseline file: one sorted line for each row, with no line number, so that it changes only when they do."""
    # A row that another stands for comes forward when that one is fixed, and is no newer for that.
    behind = (replace(row, status="finding") for row in report.rows if row.crowd and row.cause == "same-cause")
    rows = sorted((row.path, row.function, row.defect, row.status, row.fingerprint) for row in (*report.shown, *behind))
    lines = [
        json.dumps(dict(zip(("path", "function", "class", "status", "fingerprint"), row, strict=True))) for row in rows
    ]
    body = ",".join(f"\n  {line}" for line in lines)
    return f'{{"schema": {SCHEMA}, "packs": {json.dumps(_PACKS)}, "rows": [{body}\n]}}\n'


def load(content: bytes) -> Baseline:
    """Reads a baseline file, or a scan's JSON report. Raises `ValueError`, with the line and the cause."""
    objects: list[dict[str, Any]] = []  # In the order of their closing braces.

    def noted(each: dict[str, Any]) -> dict[str, Any]:
        objects.append(each)
        return each

    try:
        text = decode(content)
        stored = json.loads(text, object_hook=noted)
    except json.JSONDecodeError as error:
        is_conflict = error.doc.startswith(("<<<<<<<", "=======", ">>>>>>>"), error.pos)
        cause = "a merge conflict is not resolved" if is_conflict else f"bad JSON at column {error.colno} ({error.msg})"
        raise ValueError(f"not a baseline file: line {error.lineno}: {cause}") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not a baseline file: {error}") from None
    if not isinstance(stored, dict) or "schema" not in stored:
        raise ValueError('not a baseline file: it has no "schema"')
    if stored["schema"] != SCHEMA:
        raise ValueError(f"a baseline of schema {stored['schema']}, but this release reads schema {SCHEMA}")
    rows = stored.get("rows")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError('not a baseline file: "rows" must be a list of objects')
    for row in rows:
        if lacking := next((key for key in _KEYS if not isinstance(row.get(key), str)), None):
            line = _closing_line(text, next(number for number, each in enumerate(objects) if each is row))
            raise ValueError(f'not a baseline file: line {line}: the row needs a string for "{lacking}"')
    accepted = Baseline((_shared(row["fingerprint"]), row["status"], row["path"]) for row in rows)
    # A report names its classes instead.
    covered = (
        CLASSES[name].pack for each in objects if "state" in each and (name := str(each.get("class"))) in CLASSES
    )
    packs = stored.get("packs", [])
    if not isinstance(packs, list):
        raise ValueError('not a baseline file: "packs" must be a list')
    accepted.packs = frozenset([*map(str, packs), *covered])
    return accepted


def _closing_line(text: str, number: int) -> int:
    braces = [token.start() for token in _STRING_OR_BRACE.finditer(text) if token[0] == "}"]
    return text.count("\n", 0, braces[number]) + 1


def apply(report: Report, baseline: Baseline) -> Report:
    """Marks each row new or not. A row is new if the baseline lacks it, or has it only as unconfirmed."""
    unused: dict[tuple[str, str], list[str]] = defaultdict(list)
    for fingerprint, status, path in baseline.elements():
        unused[fingerprint, status].append(path)

    unknown = {each.id for each in CLASSES.values() if each.pack and each.pack not in baseline.packs}

    def is_accepted(row: Row, may_have_moved: bool) -> bool:
        if row.defect in unknown:
            return True
        for paths in (unused[_shared(row.fingerprint), status] for status in (row.status, "finding")):
            if row.path in paths or (paths and may_have_moved):
                paths.remove(row.path if row.path in paths else paths[0])
                return True
        return False

    # Rows that stayed in their file are matched first, so that of several copies the added one is new.
    stayed = [row.status in SHOWN and is_accepted(row, False) for row in report.rows]
    rows = (
        replace(row, new=not (has_stayed or is_accepted(row, True))) if row.status in SHOWN else row
        for row, has_stayed in zip(report.rows, stayed, strict=True)
    )
    excused = sorted({row.defect for row in report.rows if row.status in SHOWN and row.defect in unknown})
    note = (
        f"The baseline is older than {', '.join(excused)}, whose rows do not fail. Record them with --update-baseline."
    )
    return replace(report, rows=tuple(rows), notes=(*report.notes, *[note] * bool(excused)))


def _shared(fingerprint: str) -> str:
    """Without the number that tells copies apart, which follows their order."""
    return fingerprint.partition("-")[0]
