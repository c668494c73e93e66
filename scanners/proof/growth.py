"""The oracle that compares counts at N and 4N items."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from scanners.fixes.interference import Read, reads_of
from scanners.fixes.site import Site
from scanners.model import Run
from scanners.proof.oracle import Evidence, Expectation, NotApplicable, NotShown, Oracle, costly_part, ratio, times
from scanners.proof.runner import LARGE_FUEL, SMALL_FUEL, Reply, Runner, Trial
from scanners.proof.search import choices_for

QUADRATIC, LINEAR = 12, 5  # Times the count at N, at 4N.
SIZE = 200
SMALL = 12
_STEEP, _CUBIC = 7, 30  # Ratios at SMALL, where the linear part still weighs.


class Growth(Oracle):
    linear = LINEAR
    counts_work = watches_subject = True
    costs: Literal["comparisons", "copies"] = "comparisons"
    not_shown = "the flagged line ran, but its count did not grow quadratically on made-up input"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        cap = site.target.cap
        if cap is not None and cap <= 4 * SIZE:
            raise NotApplicable(
                f"past the cap of {cap:,} the work grows in proportion, and a smaller N would hide that"
            )
        layouts = ("pairs", "tree") if site.loop and site.loop.source else ("tree", "chain", "pairs")
        self.starts = [Trial(SMALL, links=links) for links in layouts]
        # `sum(lists, [])` and its kin run once, and loop inside.
        self._runs_once = site.target.shape in ("sum", "pairwise") or bool(
            site.loop and costly_part(site).holds(site.loop)
        )

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, trial.n) + min(reply.work // trial.n, trial.n // 2)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped in ("", "tests") and self._exercised(trial, reply) and reply.work >= 3 * trial.n

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        if reply.stopped and not runner.measure(trial, SMALL_FUEL // 2).ended:
            return None
        options = dict.fromkeys((trial, replace(trial, keys="disjoint")))
        steep = [counts for each in options if (counts := self._counts(runner, each, SMALL)) and counts.ratio >= _STEEP]
        # A walk over nested input may meet many more than N records, which makes N hard to read. Tied keys come
        # last, because they can make the result itself quadratic, which no fix can help.
        worst = max(steep, key=lambda each: (each.large.hits <= 4 * each.trial.n, each.large.work), default=None)
        preview = worst or self._counts(runner, replace(trial, keys="tied"), SMALL)
        if preview is None or preview.ratio < _STEEP:
            return None
        preview = self._without_third_factor(runner, preview, reply)
        counts = self._counts(runner, preview.trial, affordable(preview.small, preview.large))
        if counts and counts.ratio >= QUADRATIC:
            return Evidence(counts.trial, counts.runs, self.describe(counts.runs), counts.large)
        if counts and counts.ratio < 0.7 * preview.ratio:
            raise NotShown("its count levels off as N grows, as it would under a cap", final=True)
        return None

    def _without_third_factor(self, runner: Runner, preview: "_Counts", reply: Reply) -> "_Counts":
        """Shrinks a collection that multiplies the count further, since only made-up input says that it is large."""
        if preview.ratio <= _CUBIC and preview.large.hits <= 3 * preview.trial.n:
            return preview
        sizes = [each for each in choices_for(runner, preview.trial, reply) if each.aspect == "size"]
        for choice in [each for each in sizes if each.value == (2 if preview.ratio > _CUBIC else 0)][:4]:
            counts = self._counts(runner, replace(preview.trial, choices=(*preview.trial.choices, choice)), SMALL)
            if counts and _STEEP <= counts.ratio <= _CUBIC and counts.large.work < preview.large.work:
                return counts
        return preview

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        # With disjoint keys nothing is found, which would flatter a fix that is slow when something is.
        trials = dict.fromkeys([replace(before.trial, keys="matching"), before.trial])
        found = None
        for trial in trials:
            replies = [runner.measure(replace(trial, n=run.n), LARGE_FUEL) for run in before.runs]
            runs = tuple(Run(run.n, reply.work) for run, reply in zip(before.runs, replies, strict=True))
            if not all(reply.ended and reply.work for reply in replies) or ratio(runs) > self.linear:
                return None
            found = Evidence(trial, runs, self.describe_fixed(runs), replies[-1])
        return found

    def steady(self) -> Iterable[Read]:
        subject = self.site.subject
        return [next(reads_of(self.site.project, subject, True))] if subject else []

    def expectation(self, evidence: Evidence) -> Expectation:
        return in_proportion(self.costs, self.site.is_python)

    def describe(self, runs: tuple[Run, ...]) -> str:
        small, large = runs
        return f"{small.count:,} operations at N={small.n}, {large.count:,} at N={large.n} ({times(runs)})"

    def describe_fixed(self, runs: tuple[Run, ...]) -> str:
        return times(runs)

    def _exercised(self, trial: Trial, reply: Reply) -> bool:
        return reply.hits >= (1 if self._runs_once else trial.n // 2)

    def _counts(self, runner: Runner, trial: Trial, size: int) -> "_Counts | None":
        replies = []
        for each in (replace(trial, n=size, most_hits=10**9), replace(trial, n=4 * size, most_hits=10**9)):
            replies.append(runner.measure(each, LARGE_FUEL if size > SMALL else LARGE_FUEL // 8))
            if not (replies[-1].ended and self._exercised(each, replies[-1])):
                return None
        return _Counts(each, *replies)


@dataclass(frozen=True)
class _Counts:
    trial: Trial  # At the larger size.
    small: Reply
    large: Reply

    @property
    def runs(self) -> tuple[Run, ...]:
        return Run(self.trial.n // 4, self.small.work), Run(self.trial.n, self.large.work)

    @property
    def ratio(self) -> float:
        return ratio(self.runs)


def affordable(small: Reply, large: Reply) -> int:
    """The largest N whose run at 4N should fit its fuel, judged from runs at SMALL and four times that."""
    power = max(2.0, math.log(max(1, large.fuel) / max(1, small.fuel), 4))
    squared = max(large.fuel - 4 * small.fuel, large.fuel / 20) * 4 / 3  # What is not linear in the larger run.
    sizes = (SIZE, SIZE // 2, SIZE // 4)
    fitting = (n for n in sizes if large.fuel * n / SMALL + squared * (n / SMALL) ** power < LARGE_FUEL / 2)
    return next(fitting, SIZE // 8)


def in_proportion(costs: Literal["comparisons", "copies"], is_python: bool) -> Expectation:
    """A short copy is lost among the rest, above all in Python, where a test sees it by the memory that it takes."""
    size = 40 if costs == "comparisons" else 400 if is_python else 100
    return Expectation("scales linearly", (size, 4 * size), costs)
