"""Shows that the calls grow geometrically."""

import math
from collections.abc import Sequence
from dataclasses import replace

from scanners.classes.exponential_recursion.fix import fix_overlap
from scanners.cost.facts import Project
from scanners.lanes.tree import Call, Node
from scanners.model import Proof, Run, Target
from scanners.proof.oracle import Evidence, Expectation, NotShown, listed, ratio
from scanners.proof.remedy import Remedy
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial
from scanners.proof.walking import Walking


class CallGrowth(Walking):
    watch = "descend"
    starts = (Trial(6, links="diamond"),)
    not_shown = "the flagged call ran, but the calls did not grow geometrically on made-up input"
    # The later ones are for calls that multiply faster.
    _SIZES = ((10, 15, 20), (5, 10, 15), (3, 8, 13), (6, 9, 12), (3, 5, 7), (2, 4, 6))
    _MOST_CALLS = 40_000

    def watched(self) -> Sequence[Node]:
        operation, function = self.site.operation, self.site.function
        calls = (each for each in function.find(Call) if each.name == function.name) if function else ()
        return list(dict.fromkeys([operation, *calls]))

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, 2 * trial.n)

    def expectation(self, evidence: Evidence) -> Expectation:
        return Expectation("does not repeat its calls", (40 if self.site.is_python else 90,))

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped in ("", "tests") and reply.hits >= 3

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        for keys in dict.fromkeys((trial.keys, "disjoint", "tied")):
            chosen = replace(trial, keys=keys, most_hits=self._MOST_CALLS)
            for sizes in self._fitting(runner, chosen)[:2]:
                runs, last = self._calls(runner, chosen, sizes)
                if len(runs) < 3:
                    continue
                # A polynomial's steps shrink, and an exponential's do not.
                if ratio(runs) < max(2.3, 0.78 * ratio(runs[:2])):
                    break
                counts = ", ".join(f"{run.count:,} at N={run.n}" for run in runs[1:])
                growth = f"{ratio(runs):.1f}× for every {sizes[1] - sizes[0]} more"
                text = f"{runs[0].count:,} calls at N={sizes[0]}, {counts} ({growth})"
                return Evidence(replace(chosen, n=sizes[-1]), runs, text, last)
        return None

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        runs, last = self._calls(runner, before.trial, [run.n for run in before.runs])
        if len(runs) < 3 or runs[2].count - runs[1].count > 1.25 * (runs[1].count - runs[0].count) + 2:
            return None
        return Evidence(before.trial, runs, listed([f"{run.count:,}" for run in runs]), last)

    def _fitting(self, runner: Runner, trial: Trial) -> list[tuple[int, int, int]]:
        """The sizes whose calls should stay within the limit, judged from the largest early runs that do."""
        early, _ = self._calls(runner, trial, (3, 5))
        if len(early) < 2 or early[-1].count * ratio(early) < self._MOST_CALLS:
            later, _ = self._calls(runner, trial, (5, 7))
            early = later if len(later) == 2 else early
        if len(early) < 2:
            return []
        last, rate = early[-1], math.sqrt(ratio(early))
        return [sizes for sizes in self._SIZES if last.count * rate ** (sizes[-1] - last.n) < self._MOST_CALLS]

    def _calls(self, runner: Runner, trial: Trial, sizes: Sequence[int]) -> tuple[tuple[Run, ...], Reply]:
        runs: list[Run] = []
        for size in sizes:
            reply = runner.measure(replace(trial, n=size), LARGE_FUEL // 2)
            if not (reply.ended and reply.hits):
                break
            runs.append(Run(size, reply.hits))
        return tuple(runs), reply


def _in_sql(target: Target, project: Project) -> Proof:
    from scanners.proof.sql import Query  # Loads sqlglot.

    query = Query(target, project)
    runs = tuple(
        Run(n, query.rows([(at, at + step) for at in range(1, n + 1) for step in (1, 2) if at + step <= n + 1]))
        for n in (2, 7, 12)
    )
    if ratio(runs) < 4:
        raise NotShown("the query ran, but its rows did not grow geometrically on made-up edges")
    counts = ", ".join(f"{run.count:,} at N={run.n}" for run in runs)
    return Proof("counted", f"Rows for N nodes that share their neighbours: {counts}. {query.what_ran}", runs=runs)


REMEDY = Remedy(
    CallGrowth, (fix_overlap,), "the arguments that change are not values that a memo can be keyed by", _in_sql
)
