"""Shows that the depth of the calls follows that of the input."""

from dataclasses import replace

from scanners.model import Run
from scanners.proof.oracle import Evidence, Expectation, ratio
from scanners.proof.remedy import Remedy
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial
from scanners.proof.walking import CHAIN, Walking


class Depth(Walking):
    watch = "descend"
    starts = (Trial(CHAIN, links="chain"),)
    not_shown = "the flagged call ran, but its depth did not follow that of made-up input"

    def progress(self, trial: Trial, reply: Reply) -> int:
        return 0 if reply.stopped else min(reply.depth, trial.n)

    def expectation(self, evidence: Evidence) -> Expectation:
        return Expectation("survives deep input", (3000 if self.site.is_python else 20_000,))

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.ended and reply.depth >= 2

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        small, large = (runner.measure(replace(trial, n=n), LARGE_FUEL // 2) for n in (20, 80))
        runs = (Run(20, small.depth), Run(80, large.depth))
        if not (small.ended and large.ended) or large.depth < 20 or ratio(runs) < 3:
            return None
        text = f"the depth follows the input's: {small.depth} nested calls at N=20, {large.depth} at N=80"
        return Evidence(replace(trial, n=80), runs, text, large)


REMEDY = Remedy(Depth, by_hand="whether to refuse deep input or to walk it with a stack is a choice for the author")
