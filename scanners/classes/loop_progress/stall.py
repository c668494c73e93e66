"""What an RC-4 candidate holds, and the circumstances under which a loop is tried."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from scanners.classes.loop_progress.terms import Term
from scanners.lanes.tree import Node


@dataclass(frozen=True)
class Stall:
    """A way for a loop to go round with no progress."""

    shape: str
    evidence: Node
    message: str
    fix: str
    doubt: str = ""
    input: Node | None = None  # The value that must come from outside for it to happen.
    text: Node | None = None  # The text that must come from outside for it to happen.
    needs_zero: bool = True  # Whether a lower bound on that value rules it out.
    is_cut_short: bool = False  # No stall was found, but not every path was tried.


class Trust(IntEnum):
    """What unknown calls are taken to do."""

    NONE = 0  # They may change whatever they can reach, and answer differently each time.
    ASIDE = 1  # The loop's own step moves it on, so they are beside the point.
    STEADY = 2  # They also give the same answer to the same question.


@dataclass(frozen=True)
class Case:
    """One supposition, such as that a search finds nothing. With none, the loop is taken as it stands."""

    stall: Stall | None = None  # What to report if the loop then stalls.
    values: Mapping[Hashable, Term] = field(default_factory=dict)  # By `form_of`. A node stands for its value.
    starts: Mapping[Hashable, Term] = field(default_factory=dict)  # By variable.
    trust: Trust = Trust.NONE
    has_happened: bool = False  # The variables already hold what follows from `values`.
