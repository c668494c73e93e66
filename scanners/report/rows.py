"""One row in plain words, as every format gives it. The text is not yet escaped, unless a function says so."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from scanners.model import CLASSES, Place, Row, Status
from scanners.report.escape import plain, plain_block
from scanners.report.wording import is_counted

_REASON_LABELS: dict[Status, str] = {
    "finding": "Note",
    "unconfirmed": "Not confirmed",
    "unreviewed": "Not settled",
    "hardening": "Harmless today",
    "refuted": "Closed",
    "suppressed": "Suppressed",
}


@dataclass(frozen=True)
class Detail:
    label: str
    text: str
    code: str = ""  # Lines to show as they are, under the text.


class Places:
    """Names the places of one row briefly: its own file is implied, and another's folder is given once."""

    def __init__(self, row: Row) -> None:
        self._own = row.path
        paths = {row.path, *(place.path for place in row.related)}
        self._names = Counter(PurePosixPath(path).name for path in paths)
        self._cited = re.compile(rf"(?<![\w/.-])({'|'.join(map(re.escape, sorted(paths)))}):(\d+)")
        self._given: set[str] = set()

    def name(self, path: str, line: int) -> str:
        if path == self._own:
            return f"line {line}"
        name = PurePosixPath(path).name
        is_known = path in self._given and self._names[name] == 1
        self._given.add(path)
        return f"{name if is_known else path}:{line}"

    def trail(self, places: Sequence[Place]) -> list[str]:
        """Another file is named only when it changes."""
        return [
            f":{place.line}" if before and before.path == place.path != self._own else self.name(place.path, place.line)
            for before, place in zip([None, *places], places, strict=False)
        ]

    def within(self, text: str) -> str:
        return self._cited.sub(lambda match: self.name(match[1], int(match[2])), text)


def kind(row: Row) -> str:
    words: str = CLASSES[row.defect].title
    return words[0].upper() + words[1:]


def grade(row: Row) -> str:
    """The severity, and whatever qualifies it."""
    return ", ".join([row.severity, *[row.status] * (row.status != "finding"), *["not new"] * (row.new is False)])


def title(row: Row) -> str:
    return f"{kind(row)} ({grade(row)})"


def remedy(row: Row) -> list[Detail]:
    fix = row.fix
    facts = [("Fix (verified)" if fix.verified else "Fix", fix.text), ("Before applying", fix.check)]
    return [Detail(label, text) for label, text in facts if text and row.status != "refuted"]


def evidence(row: Row, places: Places) -> list[Detail]:
    facts = [
        (_REASON_LABELS[row.status], row.reason),
        ("Reached by", row.entry),
        ("Sizes", row.sizes),
        ("Proof", row.proof.text),
    ]
    return [Detail(label, places.within(text)) for label, text in facts if text]


def settling_test(row: Row) -> list[Detail]:
    """Its first line is prose, and any others are code."""
    if (is_counted(row) and row.proof.test) or row.status == "refuted" or not row.settling_test:
        return []
    words, _, code = row.settling_test.partition("\n")
    return [Detail("To test" if is_counted(row) else "To confirm", words, code.strip("\n"))]


def details(row: Row, places: Places, with_test: bool = False) -> list[Detail]:
    """What to do, then why. A row that is in doubt always says how to settle it."""
    is_tested = with_test or (row.status != "finding" and not is_counted(row))
    return [*remedy(row), *evidence(row, places), *settling_test(row) * is_tested]


def way_in(row: Row) -> list[Place]:
    """From the entry point through its calls, without the row's own line."""
    steps = (place for place in row.related if place.role in ("entry", "call"))
    by_line = {(place.path, place.line): place for place in steps}
    by_line.pop((row.path, row.line), None)
    return list(by_line.values())


def other_sites(row: Row) -> list[Place]:
    """The other lines that take part in the same defect."""
    return [each for each in row.related if each.role == "operation" and (each.path, each.line) != (row.path, row.line)]


def message(row: Row) -> str:
    """As escaped plain lines, for an annotation."""
    lines = ["Not new: the base has this too, so it cannot fail the check."] * (row.new is False)
    lines.append(plain(row.message))
    for each in details(row, Places(row)):
        lines += [plain(f"{each.label}: {each.text}"), *[plain_block(each.code)] * bool(each.code)]
    return "\n".join(lines)
