"""The result of a scan, as plain values."""

from dataclasses import dataclass, field
from typing import Literal

from scanners.classes import CLASSES as CLASSES
from scanners.classes.declaration import DefectClass as DefectClass

Status = Literal["finding", "unconfirmed", "unreviewed", "hardening", "refuted", "suppressed"]
Severity = Literal["low", "medium", "high"]
Role = Literal["loop", "operation", "source", "cap", "entry", "call"]

SEVERITIES: tuple[Severity, ...] = ("low", "medium", "high")
SHOWN: tuple[Status, ...] = ("finding", "unconfirmed")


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
    conditional: bool = False  # The count rests on an assumed type, or on what a stub was made to do.
    runs: tuple[Run, ...] = ()
    fixed_runs: tuple[Run, ...] = ()
    test: str | None = None  # A failing-first test to paste into the project.
    conditions: tuple[str, ...] = ()  # What a conditional count assumes. Each can follow "if".


@dataclass(frozen=True)
class Fix:
    text: str
    patch: str | None = None  # A unified diff.
    verified: bool = False  # The patch is safe: by argument, and then by trial.
    check: str = ""  # For any other patch, the one thing to check before it is applied.
    reason: str = ""  # Why there is no patch.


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
    unit: Span | None = None  # For a database row, what was analysed to find it; empty for a file's top level.
    loads: tuple[str, ...] = ()  # What the query at `subject` should load, each as "shape:dotted.path".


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
    reason: str = ""  # The unproven link, what closed the row, or the suppression's reason.
    settling_test: str = ""
    related: tuple[Place, ...] = ()  # Loops and operations first; then sources and caps; then entry and calls in order.
    proof: Proof = Proof()
    new: bool | None = None  # None in a whole-tree scan.
    edited: bool = False  # The change touched this row's own loop, recursion or CTE.
    target: Target | None = field(default=None, compare=False, repr=False)  # Never serialised.
    crowd: str = field(default="", compare=False, repr=False)  # Shared by the rows of one list. Never serialised.
    cause: str = ""  # What closed the row, as a word that programs can rely on; see `verdict.reasons.Cause`.
    evidence: str = ""  # What the sizes rest on: "measured", "stated", "growth", "name" or "none". See docs/sizes.md.
    unproven: tuple[str, ...] = ()  # The links that are missing: "reach", "size", "shape" or "control".
    precedent: int | None = None  # The recognised ground that closed the row; see `scanners.precedent`.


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
    fails: bool = True  # False for what may pass a check: a link, unchanged code, a function with a syntax error.
    line: int = 0  # With `end_line`, the part that was lost; 0 for the whole file.
    end_line: int = 0


@dataclass(frozen=True)
class LeftOut:
    """Source that was taken not to be production code."""

    path: str  # A file, or a folder with a final slash.
    reason: str
    files: int = 1


@dataclass(frozen=True)
class Report:
    rows: tuple[Row, ...]  # Every candidate, of every status, the gravest first.
    coverage: tuple[Coverage, ...]  # One for each class.
    lanes: str  # The lanes line, after "lanes: ".
    context: str  # The context line, after "Context: ".
    unread: tuple[Unread, ...] = ()
    notes: tuple[str, ...] = ()  # Such as the N+1 count, or a limit that was hit.
    triggered: bool = True  # False when a change touches nothing that any class looks at.
    left_out: tuple[LeftOut, ...] = ()

    @property
    def blocked(self) -> bool:
        return any(each.state == "blocked" for each in self.coverage)

    @property
    def shown(self) -> list[Row]:
        """The findings and unconfirmed rows that are the author's to answer."""
        return [row for row in self.rows if row.status in SHOWN and row.new is not False]

    @property
    def not_read(self) -> list[str]:
        """The files without which a change cannot pass."""
        return list(dict.fromkeys(each.path for each in self.unread if each.fails))

    @property
    def not_judged(self) -> list[Row]:
        """A row for each place in a changed loop or recursion where the scan reached no verdict."""
        shown = {(row.path, row.line) for row in self.rows if row.status in (*SHOWN, "suppressed")}
        rows = {(row.path, row.line): row for row in self.rows if row.status == "unreviewed" and row.edited}
        return [row for place, row in rows.items() if place not in shown]

    def fails(self, threshold: Severity) -> bool:
        floor = SEVERITIES.index(threshold)
        return any(row.status == "finding" and SEVERITIES.index(row.severity) >= floor for row in self.shown)


def blocked_report(cause: str) -> Report:
    """The report of a scan that could not run."""
    return Report((), tuple(Coverage(defect, "blocked", cause) for defect in CLASSES), "none ran", cause)
