"""The result of a scan, as plain values."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["finding", "unconfirmed", "unreviewed", "hardening", "refuted", "suppressed"]
Severity = Literal["low", "medium", "high"]
Role = Literal["loop", "operation", "source", "cap", "entry", "call"]

SEVERITIES: tuple[Severity, ...] = ("low", "medium", "high")
SHOWN: tuple[Status, ...] = ("finding", "unconfirmed")


@dataclass(frozen=True)
class DefectClass:
    id: str
    section: int
    title: str
    short_title: str  # As in the coverage block.
    cwe: tuple[int, ...]
    oracle: str


CLASSES = {
    each.id: each
    for each in (
        DefectClass("CX-1", 1, "linear lookup in a loop", "linear lookup in a loop", (407, 1067), "V590"),
        DefectClass("CX-2", 2, "copy-per-iteration accumulation", "copy-per-iteration", (407, 1046), "V591"),
        DefectClass("CX-3", 3, "O(n) container operation in a loop", "O(n) container op", (407,), "V592"),
        DefectClass("CX-4", 4, "loop-invariant recompute", "invariant recompute", (1176,), "V593"),
        DefectClass("CX-5", 5, "nested-loop join", "nested-loop join", (407,), "V590"),
        DefectClass("CX-6", 6, "combinatorial generation", "combinatorial generation", (407, 770), "V594"),
        DefectClass("RC-1", 7, "recursion depth set by input", "recursion depth", (674,), "V595"),
        DefectClass("RC-2", 8, "traversal that can meet a cycle", "cycles", (835, 674), "V596"),
        DefectClass("RC-3", 9, "exponential recursion", "exponential recursion", (407,), "V597"),
        DefectClass("RC-4", 10, "loop progress not guaranteed", "loop progress", (835,), "V598"),
    )
}


@dataclass(frozen=True)
class Place:
    role: Role
    path: str
    line: int
    note: str = ""


@dataclass(frozen=True)
class Run:
    n: int
    count: int


@dataclass(frozen=True)
class Proof:
    kind: Literal["counted", "static", "none"] = "none"
    text: str = ""  # The counts, or what was not run and why.
    conditional: bool = False  # The count rests on an assumed type.
    runs: tuple[Run, ...] = ()
    fixed_runs: tuple[Run, ...] = ()
    test: str | None = None  # A failing-first test to paste into the project.


@dataclass(frozen=True)
class Fix:
    text: str
    patch: str | None = None  # A unified diff.
    verified: bool = False


@dataclass(frozen=True)
class Span:
    """A byte range in `scanners.text.utf8` of a file."""

    path: str
    start: int
    end: int


@dataclass(frozen=True)
class Target:
    """Where the parts of a row are in the source, for the proof and the fix."""

    lane: str
    shape: str  # The form within its class; each rule's module lists its own.
    function: Span | None  # The named function around the loop or the recursion; None at a file's top level.
    loop: Span | None  # The loop statement, comprehension or callback call that repeats the work.
    operation: Span  # The costly expression, recursive call or SQL text. It may lie in a helper.
    subject: Span | None = None  # The collection scanned, copied or shifted.
    subject_kind: str | None = None  # A `Kind` value; None if the code does not show it.
    helpers: tuple[Span, ...] = ()  # The functions on the way from the loop to the operation, or round the cycle.
    cap: int | None = None  # The largest cited cap; for CX-6, the one applied after generation.


@dataclass(frozen=True)
class Row:
    """One candidate and its verdict. Its texts are plain, with code between backticks, and hold scanned source."""

    defect: str  # A key of CLASSES.
    status: Status
    severity: Severity
    path: str
    line: int
    end_line: int
    fingerprint: str
    message: str  # One sentence: what is done, and how often.
    fix: Fix
    function: str = ""
    sizes: str = ""  # The cap on each side or its absence, and the arithmetic.
    entry: str = ""  # "GET /teams (authenticated)"; empty if none was traced.
    reason: str = ""  # The unproven link, the precedent that closed the row, or the suppression's reason.
    settling_test: str = ""
    related: tuple[Place, ...] = ()  # Loops and operations first; then sources and caps; then entry and calls in order.
    proof: Proof = Proof()
    new: bool | None = None  # None in a whole-tree scan.
    edited: bool = False  # The change touched this row's own loop, recursion or CTE.
    target: Target | None = field(default=None, compare=False, repr=False)  # Never serialised.


@dataclass(frozen=True)
class Coverage:
    defect: str
    state: Literal["checked", "n/a", "blocked", "unreviewed"]
    detail: str


@dataclass(frozen=True)
class Unread:
    """A file, or a function in it, that the scan could not read."""

    path: str
    reason: str


@dataclass(frozen=True)
class Report:
    rows: tuple[Row, ...]  # Every candidate, of every status, the gravest first.
    coverage: tuple[Coverage, ...]  # All ten classes.
    lanes: str  # The lanes line, after "lanes: ".
    context: str  # The context line, after "Context: ".
    unread: tuple[Unread, ...] = ()
    notes: tuple[str, ...] = ()  # Such as the N+1 count, or a limit that was hit.
    triggered: bool = True  # False when a change touches nothing that any class looks at.

    @property
    def blocked(self) -> bool:
        return any(each.state == "blocked" for each in self.coverage)

    @property
    def shown(self) -> list[Row]:
        """The findings and unconfirmed rows that are the author's to answer."""
        return [row for row in self.rows if row.status in SHOWN and row.new is not False]

    def fails(self, threshold: Severity) -> bool:
        floor = SEVERITIES.index(threshold)
        return any(row.status == "finding" and SEVERITIES.index(row.severity) >= floor for row in self.shown)


def blocked_report(cause: str) -> Report:
    """The report of a scan that could not run."""
    return Report((), tuple(Coverage(defect, "blocked", cause) for defect in CLASSES), "none ran", cause)
