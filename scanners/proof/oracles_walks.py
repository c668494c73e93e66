"""The oracles for recursion and for loops that may not end: depth, cycles, call growth and progress."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.fixes.site import Site
from scanners.lanes.tree import Call, Constant, Name
from scanners.model import Run
from scanners.proof.oracle import Evidence, Oracle, ratio
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial
from scanners.proof.search import choices_for
from scanners.proof.shapes import COLLECTIONS, Choice, Shapes

CYCLES = {"self": (1, "a self-loop"), "ring": (2, "a two-cycle"), "lasso": (5, "a cycle away from the start")}
_CHAIN = 8
_ENDLESS = 1000
_PROBED_ROUNDS = 150
_FIRST_ELEMENT = "k00000"


class Depth(Oracle):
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


class Cycle(Oracle):
    starts = (Trial(_CHAIN, links="chain", most_hits=_PROBED_ROUNDS),)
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
            f"on {_listed([CYCLES[each][1] for each in endless])}"
        )
        runs = tuple(Run(CYCLES[each][0], count) for each in endless)
        return Evidence(replace(trial, links=links), runs, text, last)

    def recheck(self, runner: Runner, before: Evidence) -> Evidence | None:
        replies = {links: runner.measure(replace(before.trial, links=links)) for links in CYCLES}
        if not all(each.ended for each in replies.values()):
            return None
        runs = tuple(Run(CYCLES[links][0], each.hits) for links, each in replies.items())
        return Evidence(before.trial, runs, "every cycle ends", replies["lasso"])


class CallGrowth(Oracle):
    watch = "descend"
    starts = (Trial(6, links="diamond"),)
    not_shown = "the flagged call ran, but the calls did not grow geometrically on made-up input"
    _SIZES = ((10, 15, 20), (5, 10, 15), (2, 7, 12), (3, 5, 7))  # The later ones are for calls that multiply faster.

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, 2 * trial.n)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped in ("", "tests") and reply.hits >= 3

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        for keys in dict.fromkeys((trial.keys, "disjoint", "tied")):
            chosen = replace(trial, keys=keys, most_hits=40_000)
            early, _ = self._calls(runner, chosen, (5, 7))
            rate = math.sqrt(ratio(early)) if len(early) == 2 else 100
            fitting = [sizes for sizes in self._SIZES if early and early[-1].count * rate ** (sizes[-1] - 7) < 100_000]
            for sizes in fitting[:2]:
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
        return Evidence(before.trial, runs, _listed([f"{run.count:,}" for run in runs]), last)

    def _calls(self, runner: Runner, trial: Trial, sizes: Sequence[int]) -> tuple[tuple[Run, ...], Reply]:
        runs: list[Run] = []
        for size in sizes:
            reply = runner.measure(replace(trial, n=size), LARGE_FUEL // 2)
            if not (reply.ended and reply.hits):
                break
            runs.append(Run(size, reply.hits))
        return tuple(runs), reply


class StalledCursor(Oracle):
    watch = "rounds"
    starts = (Trial(6, paging="strict", most_hits=50),)
    not_shown = "the loop ran, but its query could not be made to page through made-up rows"

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        """The same loop must end when the bound is strict, or else the stubs are to blame."""
        return reply.ended and reply.hits >= 1 and reply.rows_read > 0

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        rows = min(2 * reply.page_size + 1, 5001) if reply.page_size else 1200
        control = runner.explore(replace(trial, n=rows, most_hits=rows + 2), LARGE_FUEL)
        if not control.ended or control.hits < 2:
            return None
        stalled = replace(trial, n=rows, paging="inclusive", keys="tied", most_hits=max(10, 3 * control.hits))
        reply = runner.explore(stalled, LARGE_FUEL)
        if reply.stopped != "hits":
            return None
        text = (
            f"on {rows:,} rows that share one cursor value it was still reading after {stalled.most_hits} pages; "
            f"with a unique key and a strict bound it ends after {control.hits}"
        )
        return Evidence(stalled, (Run(rows, stalled.most_hits),), text, reply)


class Progress(Oracle):
    watch = "rounds"
    starts = (Trial(_CHAIN, most_hits=_PROBED_ROUNDS),)
    not_shown = "the loop ran, but no made-up input made it stall where another made it end"
    _ROUNDS = 10_000
    _NUMBERS = (1, 0, -1, 7, 0.1)
    _TEXTS = ("/a/b", "C:\\a\\b", "a/b", "", "a" * 300, _FIRST_ELEMENT)

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, 3)

    def awkward(self, shapes: Shapes, key: str) -> Iterator[Choice]:
        kind = shapes.kind(key)
        test = self.site.loop.test if self.site.loop else None
        is_end = self.site.target.shape.endswith("-step") and test and any(each.id == key for each in test.find(Name))
        if (kind == "number" or "added" in shapes.uses[key]) and not is_end:
            numbers = (1, 0.1, 7) if self.site.target.shape == "inexact-step" else self._NUMBERS
            yield from (Choice(key, "constant", value) for value in numbers)
        if kind == "text" or (kind == "unknown" and "compared" in shapes.uses[key]):
            literals = (each.value for each in (self.site.loop or self.site.operation).find(Constant))
            texts = [each for each in literals if isinstance(each, str) and len(each) < 10]
            yield from (Choice(key, "constant", value) for value in dict.fromkeys([*self._TEXTS, *texts[:6]]))
        if kind in COLLECTIONS:
            yield Choice(key, "size", 1)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped == "hits"

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        """The loop must also run and end when one input changes and no stub does, or else the stubs are to blame."""
        is_steered = any("()" in choice.key and choice.aspect != "size" for choice in trial.choices)
        test = self.site.loop.test if self.site.loop else None
        asks_stub = test and any(
            call.name in {name.rpartition(".")[2] for name in reply.stubs} for call in test.find(Call)
        )
        if asks_stub or (is_steered and self.site.target.shape != "climb"):  # A climb goes on while nothing is found.
            return None
        replies = [(each, runner.measure(each)) for each in self._neighbours(runner, trial, reply)]
        ending = [each for each, other in replies if other.ended and other.hits and not other.error]
        if not ending:
            return None
        # A value that the reader can try says more than "made-up input".
        varied = {choice.key for each in ending for choice in each.choices}
        named = (
            each for each, other in replies if other.stopped == "hits" and varied & {one.key for one in each.choices}
        )
        trial = replace(trial if _values(trial) else next(filter(_values, named), trial), most_hits=self._ROUNDS)
        last = runner.measure(trial, LARGE_FUEL // 2)
        if last.stopped != "hits":
            return None
        given, control = _values(trial) or "on one input", ""
        if chosen := {choice.key for choice in trial.choices if _values(trial)}:
            control = next((_values(each) for each in ending if {one.key for one in each.choices} == chosen), "")
        text = f"it was still going after {self._ROUNDS:,} rounds {given}, though it ends {control or 'on another'}"
        return Evidence(trial, (Run(trial.n, self._ROUNDS),), text, last)

    def _neighbours(self, runner: Runner, trial: Trial, reply: Reply) -> list[Trial]:
        options = [
            each for each in choices_for(runner, replace(trial, choices=()), reply, self) if "()" not in each.key
        ]
        changed = [(*(each for each in trial.choices if each.key != one.key), one) for one in options[:30]]
        without = [tuple(each for each in trial.choices if each != one) for one in trial.choices if "()" not in one.key]
        return [*(replace(trial, choices=choices) for choices in (*changed, *without)), replace(trial, keys="disjoint")]


def _values(trial: Trial) -> str:
    """The plain values chosen, as in "with `step` = 0"; empty if there are none."""
    chosen = [
        each
        for each in trial.choices
        if each.aspect == "constant" and each.value != _FIRST_ELEMENT and "()" not in each.key
    ]
    names = [re.sub(r"[^\w$\[\]]", "", each.key) for each in chosen]
    return (
        f"with {_listed([f'`{name}` = {_shown(each.value)}' for name, each in zip(names, chosen, strict=True)])}"
        if chosen
        else ""
    )


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f"{len(value)} letters" if len(value) > 20 else '`"' + re.sub(r"[`\s]", " ", value) + '"`'
    return "nothing" if value is None else str(value)


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
