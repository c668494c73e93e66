"""The oracles that compare counts across sizes: growth, cost per element, invariant work and generation."""

from dataclasses import replace

from scanners.fixes.site import Site
from scanners.model import Run
from scanners.proof.oracle import Evidence, NotApplicable, NotShown, Oracle, ratio, times
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial

QUADRATIC, LINEAR = 12, 5  # Times the count at N, at 4N.
_SIZE = 200
_SMALL = 12


class Growth(Oracle):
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
            site.loop and site.operation.holds(site.loop)
        )

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, trial.n) + min(reply.work // trial.n, trial.n // 2)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped in ("", "tests") and self._exercised(trial, reply) and reply.work >= 3 * trial.n

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        options = [replace(trial, keys=keys) for keys in dict.fromkeys((trial.keys, "disjoint", "tied"))]
        previews = [(each, self._counts(runner, each, _SMALL)) for each in options]
        steep = [(each, runs) for each, runs in previews if runs and ratio(runs[0]) >= 7]
        # Tied keys come last, because they can make the result itself quadratic, which no fix can help.
        for chosen, (runs, _) in sorted(steep, key=lambda each: (each[0].keys == "tied", -each[1][0][1].count))[:1]:
            size = _SIZE if ratio(runs) < 30 else _SIZE // 8
            counted = self._counts(runner, chosen, size) or self._counts(runner, chosen, size // 4)
            if counted and ratio(counted[0]) >= QUADRATIC:
                runs, last = counted
                return Evidence(replace(chosen, n=runs[1].n), runs, self.describe(runs), last)
            if counted and ratio(counted[0]) < ratio(runs) * 0.7:
                raise NotShown("its count levels off as N grows, as it would under a cap", final=True)
        return None

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        # With disjoint keys nothing is found, which would flatter a fix that is slow when something is.
        trials = dict.fromkeys([replace(before.trial, keys="matching"), before.trial])
        found = None
        for trial in trials:
            replies = [runner.measure(replace(trial, n=run.n), LARGE_FUEL) for run in before.runs]
            runs = tuple(Run(run.n, reply.work) for run, reply in zip(before.runs, replies, strict=True))
            if not all(reply.ended and reply.work for reply in replies) or ratio(runs) > LINEAR:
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

    def _counts(self, runner: Runner, trial: Trial, size: int) -> tuple[tuple[Run, ...], Reply] | None:
        runs = []
        for each in (replace(trial, n=size, most_hits=10**9), replace(trial, n=4 * size, most_hits=10**9)):
            reply = runner.measure(each, LARGE_FUEL if size > _SMALL else LARGE_FUEL // 8)
            if not (reply.ended and self._exercised(each, reply)):
                return None
            runs.append(Run(each.n, reply.work))
        return tuple(runs), reply


class CostPerElement(Growth):
    def describe(self, runs: tuple[Run, ...]) -> str:
        return f"{super().describe(runs)}: the cost per element rises from {_each(runs[0])} to {_each(runs[1])}"

    def describe_fixed(self, runs: tuple[Run, ...]) -> str:
        return f"{times(runs)}, and {_each(runs[1])} per element"


def _each(run: Run) -> str:
    return f"{round(run.count / run.n):,}"


class Invariant(Oracle):
    watch = "repeated"
    starts = (Trial(_SMALL), Trial(_SMALL, links="tree"))
    not_shown = "the flagged line ran, but did not repeat one result for every element of made-up input"

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        # Tied keys or empty collections would make any work look invariant.
        is_real = trial.keys != "tied" and (self.site.target.shape == "compile" or reply.work > 3 * reply.hits)
        return is_real and reply.repeats >= max(trial.n // 2, 0.9 * reply.hits)

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        for size in (_SIZE, _SIZE // 8):
            trials = [replace(trial, n=n) for n in (size, 4 * size)]
            small, large = (runner.measure(each, LARGE_FUEL) for each in trials)
            runs = (Run(size, small.repeats), Run(4 * size, large.repeats))
            if large.ended and self.is_promising(trials[1], large) and ratio(runs) >= 3:
                text = f"one result computed {small.repeats:,} times at N={size}, {large.repeats:,} at N={4 * size}"
                cost = f" ({large.work:,} operations)" if large.work > 8 * large.hits else ""
                return Evidence(trials[1], runs, text + cost, large)
            if large.ended:
                break
        return None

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
