"""Counts how often one result is computed again."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scanners.classes.invariant_recompute.fix import fix_invariant, invariant_value
from scanners.fixes.interference import Read, reads_of
from scanners.fixes.site import Site
from scanners.lanes.tree import Field, Function, Loop, Name, Node, Parameter
from scanners.model import Run
from scanners.proof.growth import SIZE, SMALL, Growth, affordable, in_proportion
from scanners.proof.oracle import Evidence, Expectation, NotApplicable, Oracle, ratio
from scanners.proof.remedy import Remedy
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial

_SLICED = re.compile(r"\.slice\([^)]|\w\[[^\[\]]*:[^\[\]]*\]")


class Invariant(Oracle):
    watch = "repeated"
    counts_work = watches_subject = True
    starts = (Trial(SMALL), Trial(SMALL, links="tree"))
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

    def watched(self) -> Sequence[Node]:
        return [self.site.operation, invariant_value(self.site)]

    def steady(self) -> Iterable[Read]:
        return reads_of(self.site.project, self.site.operation)

    def expectation(self, evidence: Evidence) -> Expectation:
        return in_proportion("comparisons", self.site.is_python)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        # Tied keys or empty collections would make any work look invariant.
        is_real = trial.keys != "tied" and (self.site.target.shape == "compile" or reply.work > 3 * reply.hits)
        return is_real and reply.repeats >= max(trial.n // 2, 0.9 * reply.hits)

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        size = affordable(*(runner.measure(replace(trial, n=n), LARGE_FUEL // 8) for n in (SMALL, 4 * SMALL)))
        trials = [replace(trial, n=n) for n in (size, 4 * size)]
        small, large = (runner.measure(each, LARGE_FUEL) for each in trials)
        if small.ended and large.failure and size >= SIZE // 2:  # Compiling a pattern can cost more than its length.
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


def _goes_over_changing_data(site: Site) -> bool:
    """Whether the work reads a collection that the loop changes, or a moving part of one, so no result repeats."""
    subject, loop, variance = site.subject, site.loop, site.project.variance
    if not (subject and loop and loop.holds(subject)):
        return False
    is_part = bool(_SLICED.search(site.operation.text)) and variance.varies(site.operation, loop)
    return is_part or (isinstance(subject, Name | Field) and variance.is_changed_in(subject, loop))


def _oracle(site: Site) -> Oracle:
    repeats_no_result = site.target.shape in ("inner-loop", "pass") or _goes_over_changing_data(site)
    return Growth(site) if repeats_no_result else Invariant(site)


REMEDY = Remedy(_oracle, (fix_invariant,), "a patch is written only for one expression that is the same in every round")
