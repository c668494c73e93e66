"""The oracles that compare counts across sizes: growth, cost per element, invariant work and generation."""

import math
import re
from dataclasses import dataclass, replace

from scanners.fixes.site import Site
from scanners.lanes.tree import Field, Function, Loop, Name, Parameter
from scanners.model import Run
from scanners.proof.oracle import Evidence, NotApplicable, NotShown, Oracle, costly_part, ratio, times
from scanners.proof.runner import LARGE_FUEL, SMALL_FUEL, Reply, Runner, Trial
from scanners.proof.search import choices_for

QUADRATIC, LINEAR = 12, 5  # Times the count at N, at 4N.
_SIZE = 200
_SMALL = 12
_SLICED = re.compile(r"\.slice\([^)]|\w\[[^\[\]]*:[^\[\]]*\]")
_STEEP, _CUBIC = 7, 30  # Ratios at _SMALL, where the linear part still weighs.


class Growth(Oracle):
    linear = LINEAR
    not_shown = "the flagged line ran, but its count did not grow quadratically on made-up input"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        cap = site.target.cap
        if cap is not None and cap <= 4 * _SIZE:
            raise NotApplicable(
                f"past the cap of {cap:,} the work grows in proportion, and a smaller N would hide that"
            )
        layouts = ("pairs", "tree") if site.loop and site.loop.source else ("tree", "chain", "pairs")
        self.starts = [Trial(_SMALL, links=links) for links in layouts]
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
        steep = [
            counts for each in options if (counts := self._counts(runner, each, _SMALL)) and counts.ratio >= _STEEP
        ]
        # A walk over nested input may meet many more than N records, which makes N hard to read. Tied keys come
        # last, because they can make the result itself quadratic, which no fix can help.
        worst = max(steep, key=lambda each: (each.large.hits <= 4 * each.trial.n, each.large.work), default=None)
        preview = worst or self._counts(runner, replace(trial, keys="tied"), _SMALL)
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
            counts = self._counts(runner, replace(preview.trial, choices=(*preview.trial.choices, choice)), _SMALL)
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
            replies.append(runner.measure(each, LARGE_FUEL if size > _SMALL else LARGE_FUEL // 8))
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
    """The largest N whose run at 4N should fit its fuel, judged from runs at _SMALL and four times that."""
    power = max(2.0, math.log(max(1, large.fuel) / max(1, small.fuel), 4))
    squared = max(large.fuel - 4 * small.fuel, large.fuel / 20) * 4 / 3  # What is not linear in the larger run.
    sizes = (_SIZE, _SIZE // 2, _SIZE // 4)
    fitting = (n for n in sizes if large.fuel * n / _SMALL + squared * (n / _SMALL) ** power < LARGE_FUEL / 2)
    return next(fitting, _SIZE // 8)


class CostPerElement(Growth):
    linear = 8  # The cost per element may double.

    def describe(self, runs: tuple[Run, ...]) -> str:
        return f"{super().describe(runs)}: the cost per element rises from {_each(runs[0])} to {_each(runs[1])}"

    def describe_fixed(self, runs: tuple[Run, ...]) -> str:
        return f"{times(runs)}, and {_each(runs[1])} per element"


def _each(run: Run) -> str:
    return f"{round(run.count / run.n):,}"


def goes_over_changing_data(site: Site) -> bool:
    """Whether the work reads a collection that the loop changes, or a moving part of one, so no result repeats."""
    subject, loop, variance = site.subject, site.loop, site.project.variance
    if not (subject and loop and loop.holds(subject)):
        return False
    is_part = bool(_SLICED.search(site.operation.text)) and variance.varies(site.operation, loop)
    return is_part or (isinstance(subject, Name | Field) and variance.is_changed_in(subject, loop))


class Invariant(Oracle):
    watch = "repeated"
    starts = (Trial(_SMALL), Trial(_SMALL, links="tree"))
    not_shown = "the flagged line ran, but did not repeat one result for every element of made-up input"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        loop = site.loop
        parts = [loop.target, *(loop.body.parameters if isinstance(loop.body, Function) else ())] if loop else []
        own = {name.id for part in parts if part for name in part.find(Name)}
        bound = {name.id for each in site.operation.find(Parameter) for name in each.find(Name)}
        bound |= {name.id for each in site.operation.find(Loop) if each.target for name in each.target.find(Name)}
        if (
            loop
            and loop.holds(site.operation)
            and (own - bound) & set(re.findall(r"(?<![.\w$])[\w$]+", site.operation.text))
        ):
            raise NotApplicable("it reads the loop's own variable, so equal results would be the stubs' doing")

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        # Tied keys or empty collections would make any work look invariant.
        is_real = trial.keys != "tied" and (self.site.target.shape == "compile" or reply.work > 3 * reply.hits)
        return is_real and reply.repeats >= max(trial.n // 2, 0.9 * reply.hits)

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        size = affordable(*(runner.measure(replace(trial, n=n), LARGE_FUEL // 8) for n in (_SMALL, 4 * _SMALL)))
        trials = [replace(trial, n=n) for n in (size, 4 * size)]
        small, large = (runner.measure(each, LARGE_FUEL) for each in trials)
        if small.ended and large.failure and size >= _SIZE // 2:  # Compiling a pattern can cost more than its length.
            size //= 4
            trials = [replace(trial, n=size), trials[0]]
            small, large = runner.measure(trials[0], LARGE_FUEL), small
        runs = (Run(size, small.repeats), Run(4 * size, large.repeats))
        if not (large.ended and self.is_promising(trials[1], large) and ratio(runs) >= 3):
            return None
        text = f"the same result is computed {small.repeats:,} times at N={size}, {large.repeats:,} at N={4 * size}"
        cost = f" ({large.work:,} operations)" if large.work > 8 * large.hits else ""
        return Evidence(trials[1], runs, text + cost, large)

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        replies = [runner.measure(replace(before.trial, n=run.n), LARGE_FUEL) for run in before.runs]
        if not all(reply.ended and reply.hits == 1 for reply in replies):
            return None
        return Evidence(before.trial, tuple(Run(run.n, 1) for run in before.runs), "once", replies[-1])


class Generation(Oracle):
    watch = "generated"
    starts = (Trial(4),)
    not_shown = "the flagged line ran, but made-up input did not make it generate past the cap"
    _SIZES = (4, 5, 6, 7, 8, 10, 12, 14, 16, 24, 32, 48, 64, 96, 128, 192, 256)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return _generated(reply) > trial.n

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        cap = self.site.target.cap
        runs: list[Run] = []
        for size in self._SIZES:
            reply = runner.measure(replace(trial, n=size), LARGE_FUEL // 2)
            if reply.failure or reply.stopped not in ("", "hits") or (runs and _generated(reply) <= runs[-1].count):
                return None
            runs.append(Run(size, _generated(reply)))
            if len(runs) > 1 and runs[-1].count > max(min(4 * (cap or 1000), 200_000), (cap or 0) + 1, 20 * size):
                text = f"{runs[-2].count:,} results generated at N={runs[-2].n}, {runs[-1].count:,} at N={size}"
                text += f", all before the cap of {cap:,} applies" if cap else ", and nothing stopped it"
                return Evidence(replace(trial, n=size), tuple(runs[-2:]), text, reply)
        return None


def _generated(reply: Reply) -> int:
    return max(reply.generated, reply.hits)
