"""Counts what is generated before anything stops it."""

from dataclasses import replace

from scanners.model import Run
from scanners.proof.oracle import Evidence, Oracle
from scanners.proof.remedy import Remedy
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial


class Generation(Oracle):
    watch = "generated"
    counts_work = True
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


REMEDY = Remedy(Generation, by_hand="where to stop, and what to answer then, is a choice for the author")
