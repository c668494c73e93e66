"""The oracles for recursion and for walks along references: depth, cycles and call growth."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.fixes.site import Site
from scanners.model import Run
from scanners.proof.oracle import PROBED_ROUNDS, Evidence, Oracle, listed, ratio
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial
from scanners.proof.shapes import OUTER_TEXT, Choice, Shapes

CYCLES = {"self": (1, "a self-loop"), "ring": (2, "a two-cycle"), "lasso": (5, "a cycle away from the start")}
_CHAIN = 8
_ENDLESS = 1000
_LOOKUP = re.compile(r"(?:\b(?:h?get|fetchval|scalar|lookup)|[pP]arent\w*)\(\)$")


class Walk(Oracle):
    def awkward(self, shapes: Shapes, key: str) -> Iterator[Choice]:
        if shapes.kind(key) not in ("unknown", "text"):
            return
        # A map from each id to the next one.
        if _LOOKUP.search(key) or (key.endswith("[]") and shapes.kind(key[:-2]) in ("dict", "map")):
            yield Choice(key, "link", True)
        # Every parameter names the first record at first, but a goal or a tenant need not.
        if key.isidentifier() or any(key[1:] in shapes.uses[each]["field"] for each in ("self", "this")):
            yield Choice(key, "constant", OUTER_TEXT)
        # A walk that looks for the records which refer to this one goes against the links, so it starts at their end.
        if key.isidentifier() and "compared" in shapes.uses[key]:
            yield Choice(key, "start", True)


class Depth(Walk):
    watch = "descend"
    starts = (Trial(_CHAIN, links="chain"),)
    not_shown = "the flagged call ran, but its depth did not follow that of made-up input"

    def progress(self, trial: Trial, reply: Reply) -> int:
        return 0 if reply.stopped else min(reply.depth, trial.n)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.ended and reply.depth >= 2

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        small, large = (runner.measure(replace(trial, n=n), LARGE_FUEL // 2) for n in (20, 80))
        runs = (Run(20, small.depth), Run(80, large.depth))
        if not (small.ended and large.ended) or large.depth < 20 or ratio(runs) < 3:
            return None
        text = f"the depth follows the input's: {small.depth} nested calls at N=20, {large.depth} at N=80"
        return Evidence(replace(trial, n=80), runs, text, large)


class Cycle(Walk):
    starts = (Trial(_CHAIN, links="chain", most_hits=PROBED_ROUNDS),)
    not_shown = "the walk ran, but made-up input did not make it end on a chain and go on for ever on a cycle"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.watch = "descend" if site.target.shape == "recursion" or site.loop is None else "rounds"

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, trial.n) if reply.ended else 1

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


class CallGrowth(Walk):
    watch = "descend"
    starts = (Trial(6, links="diamond"),)
    not_shown = "the flagged call ran, but the calls did not grow geometrically on made-up input"
    # The later ones are for calls that multiply faster.
    _SIZES = ((10, 15, 20), (5, 10, 15), (3, 8, 13), (6, 9, 12), (3, 5, 7), (2, 4, 6))
    _MOST_CALLS = 40_000

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, 2 * trial.n)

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
