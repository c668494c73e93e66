"""The analyst's results, as plain values. Texts have code between backticks, and hold a stranger's words."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from scanners.index.symbols import Cite

Tag = Literal["ESSENTIAL", "ACCIDENTAL", "UNKNOWN"]
ConstructKind = Literal[
    "parameter", "branch", "loop", "field", "helper", "layer", "cache", "flag", "step", "function", "class"
]
Verdict = Literal["mostly-accidental", "mixed", "mostly-essential"]
Ruling = Literal["KEEP", "REJECT", "WEAKEN"]
Source = Literal["Caller", "Test", "Type", "Issue", "Docs", "Census"]


class TargetError(ValueError):
    """What was asked for is not there, or is not one thing. The message offers the choices."""


class Smell(StrEnum):
    """The shapes that accidental complexity takes."""

    ONE_VALUE = "one live value"
    UNREAD = "never read"
    ONE_INSTANCE = "single instantiation"
    EXCLUDED_STATE = "excluded state"
    IMPOSSIBLE_ERROR = "impossible error"
    UNDONE_WORK = "undone work"
    TWO_REPRESENTATIONS = "two representations"
    FORWARDING = "only forwards"
    UNMEASURED_CACHE = "unmeasured cache"
    SAME_BRANCHES = "same result"
    SECOND_PASS = "second pass"
    NO_CALLER = "no such caller"


@dataclass(frozen=True)
class Ticket:
    label: str  # Such as "#12".
    text: str


@dataclass(frozen=True)
class Judgement:
    tag: Tag
    reason: str
    cites: tuple[Cite, ...] = ()
    smell: Smell | None = None
    by_flow: bool = False  # Only data flow ties the construct to what is cited; no value there singles it out.


@dataclass(frozen=True)
class Construct:
    name: str
    kind: ConstructKind
    place: Cite
    within: str  # The function or class that holds it.
    judgement: Judgement


@dataclass(frozen=True)
class Evidence:
    source: Source
    cites: tuple[Cite, ...]
    proves: str


@dataclass(frozen=True)
class Measures:
    lines: int
    complexity: int
    parameters: int
    nesting: int


BOUNDS = Measures(lines=30, complexity=5, parameters=3, nesting=3)


@dataclass(frozen=True)
class Budget:
    decisions: int
    boundary_crossings: int
    passes: int
    functions: int  # How many were measured.
    measured: Measures  # With several functions, the largest of each.


@dataclass(frozen=True)
class Intent:
    target: str
    place: Cite
    goal: str
    evidence: tuple[Evidence, ...]
    path: tuple[str, ...]
    budget: Budget
    constructs: tuple[Construct, ...]
    verdict: Verdict
    expectation: str
    banned_vocabulary: tuple[str, ...]


@dataclass(frozen=True)
class VettedCase:
    name: str
    place: Cite
    verdict: Ruling
    reason: str
    cites: tuple[Cite, ...] = ()


@dataclass(frozen=True)
class Vetting:
    target: str
    cases: tuple[VettedCase, ...]
    rejected_behavior: tuple[str, ...]
    notes: tuple[str, ...]


WITHOUT_EVIDENCE = Judgement("UNKNOWN", "No caller or test was traced to it. A test that runs it would decide.")


def essential(reason: str, first: Cite, *cites: Cite, by_flow: bool = False) -> Judgement:
    return Judgement("ESSENTIAL", reason, tuple(dict.fromkeys((first, *cites))), by_flow=by_flow)


def accidental(smell: Smell, reason: str, *cites: Cite) -> Judgement:
    return Judgement("ACCIDENTAL", reason, tuple(dict.fromkeys(cites)), smell)


def unknown(reason: str, *cites: Cite, smell: Smell | None = None) -> Judgement:
    return Judgement("UNKNOWN", reason, tuple(dict.fromkeys(cites)), smell)
