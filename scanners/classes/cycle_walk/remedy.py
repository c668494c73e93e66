"""Shows that a walk ends on a chain and not on a cycle."""

from dataclasses import replace

from scanners.classes.cycle_walk.fix import fix_cycle
from scanners.cost.facts import Project
from scanners.fixes.site import Site
from scanners.model import Proof, Run, Target
from scanners.proof.oracle import PROBED_ROUNDS, Evidence, Expectation, NotShown, listed
from scanners.proof.remedy import Remedy
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial
from scanners.proof.walking import CHAIN, CYCLES, Walking

_ENDLESS = 1000


class Cycle(Walking):
    starts = (Trial(CHAIN, links="chain", most_hits=PROBED_ROUNDS),)
    not_shown = "the walk ran, but made-up input did not make it end on a chain and go on for ever on a cycle"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.watch = "descend" if site.target.shape == "recursion" or site.loop is None else "rounds"

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, trial.n) if reply.ended else 1

    def expectation(self, evidence: Evidence) -> Expectation:
        return Expectation("ends on a cycle", (evidence.trial.n,))

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        """The same code must end on a chain, or else the stubs are to blame."""
        return reply.ended and reply.hits >= 2

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        control, trial = runner.measure(trial), replace(trial, most_hits=_ENDLESS)
        replies = {links: runner.measure(replace(trial, links=links), LARGE_FUEL // 4) for links in CYCLES}
        endless = {links: each for links, each in replies.items() if each.stopped in ("hits", "depth")}
        if not (control.ended and endless):
            return None
        links, last = list(endless.items())[-1]
        steps = "nested calls" if last.stopped == "depth" else "calls" if self.watch == "descend" else "rounds"
        count = (last.depth if last.stopped == "depth" else last.hits) - 1
        text = (
            f"it ends on a chain of {trial.n} records, but was still going after {count:,} {steps} "
            f"on {listed([CYCLES[each][1] for each in endless])}"
        )
        runs = tuple(Run(CYCLES[each][0], count) for each in endless)
        return Evidence(replace(trial, links=links), runs, text, last)

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        replies = {links: runner.measure(replace(before.trial, links=links)) for links in CYCLES}
        if not all(each.ended for each in replies.values()):
            return None
        runs = tuple(Run(CYCLES[links][0], each.hits) for links, each in replies.items())
        return Evidence(before.trial, runs, "every cycle ends", replies["lasso"])


def _in_sql(target: Target, project: Project) -> Proof:
    from scanners.proof.sql import MOST_ROWS, Query  # Loads sqlglot.

    query = Query(target, project)
    on_chain, on_ring = query.rows(((1, 2), (2, 3), (3, 4), (0, 1))), query.rows(((1, 2), (2, 1)))
    if on_ring <= MOST_ROWS or on_chain > MOST_ROWS:
        raise NotShown("the query ran, but made-up rows did not make it end on a chain and go on for ever on a cycle")
    text = f"It ends on a chain, but was still going after {MOST_ROWS:,} rows on a two-row cycle."
    return Proof("counted", f"{text} {query.what_ran}", runs=(Run(2, MOST_ROWS),))


REMEDY = Remedy(Cycle, (fix_cycle,), "it is not clear which value tells one record of the walk from another", _in_sql)
