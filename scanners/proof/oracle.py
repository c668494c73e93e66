"""What every oracle does: it knows which input shows its class of defect, and what to say about the counts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from scanners.fixes.interference import Read
from scanners.fixes.site import Site
from scanners.fixes.values import trail
from scanners.lanes.tree import Call, If, Loop, Node
from scanners.model import Run
from scanners.proof.cut import Cut
from scanners.proof.instrument import Watch
from scanners.proof.runner import Reply, Runner, Trial
from scanners.proof.shapes import Choice, Shapes

PROBED_ROUNDS = 150  # A loop that is still going after this many is worth a longer run.


class NotApplicable(Exception):
    """No run could show this row's defect honestly. The message says why."""


class NotShown(Exception):
    """No input showed the defect. The message says how far the best one got."""

    def __init__(self, reason: str, hits: int = 0, final: bool = False) -> None:
        super().__init__(reason)
        self.hits = hits
        self.final = final  # A smaller scope could only show it by leaving out what prevents it.


@dataclass(frozen=True)
class Evidence:
    trial: Trial  # The input, at the last size run.
    runs: tuple[Run, ...]
    text: str  # The counts, with no full stop.
    reply: Reply


@dataclass(frozen=True)
class Expectation:
    """What a failing-first test asserts: that the code ends at one size, or that its cost at two is in proportion."""

    goal: str  # For the test's name: "scales linearly".
    sizes: tuple[int, ...]
    costs: Literal["", "comparisons", "copies"] = ""


class Oracle:
    watch: Watch = "hit"
    counts_work = False  # It counts what the operation does, and not only how often it runs.
    watches_subject = False
    needs_list = False  # The count rests on the subject's being a list.
    starts: Sequence[Trial]
    not_shown: str  # Why there is no count although the flagged line ran.

    def __init__(self, site: Site) -> None:
        self.site = site

    def progress(self, trial: Trial, reply: Reply) -> int:
        """How close a small run came. The search goes on from the closest."""
        return min(reply.hits, trial.n)

    def awkward(self, shapes: Shapes, key: str) -> Iterable[Choice]:
        """Values worth trying for an input, beyond those that the code compares it with."""
        return ()

    def watched(self) -> Sequence[Node]:
        """The code whose runs are recorded; the operation's own comes first."""
        return [self.site.operation]

    def steady(self) -> Iterable[Read]:
        """What must not change behind the run's back, for the defect to be what it showed."""
        return ()

    def assumptions(self, evidence: Evidence, stubbed: Sequence[Call], cut: Cut) -> Iterable[str]:
        """The invented behaviour that the defect showed with, each in words that can follow "if"."""
        return ()

    def expectation(self, evidence: Evidence) -> Expectation | None:
        """None if no test could tell the defect from its fix."""
        return None

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        raise NotImplementedError

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        """Runs at full size. None unless the defect shows."""
        raise NotImplementedError

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        """Runs patched code on the same input. None unless the defect is gone."""
        return None


def costly_part(site: Site) -> Node:
    """The operation; or for a built-in that is passed by name, as in `reduce(add, lists)`, the call that applies it."""
    is_passed = site.target.shape == "fold" and re.fullmatch(r"[\w.]+", site.operation.text)
    return site.loop if site.loop and is_passed and site.loop.holds(site.operation) else site.operation


def ratio(runs: Sequence[Run]) -> float:
    return runs[-1].count / max(1, runs[-2].count)


def times(runs: Sequence[Run]) -> str:
    return f"{ratio(runs):.1f}×"


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def steering(site: Site, calls: Sequence[Call], onward: Iterable[Node] = ()) -> list[Call]:
    """Those of the calls whose answer reaches a test in the repeated code, or one of the `onward` values."""
    repeated = site.loop or site.function or site.operation
    tests = (each.test for each in repeated.walk() if isinstance(each, If | Loop) and each.test)
    reached = {value.node for root in (*tests, *onward) for each in root.walk() for value in trail(site.project, each)}
    return [each for each in calls if each in reached]
