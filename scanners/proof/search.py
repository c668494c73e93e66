"""Looks for input that reaches the flagged code, by changing one thing at a time about the best input so far."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from scanners.proof.oracle import Evidence, NotShown, Oracle
from scanners.proof.runner import Reply, Runner, Trial
from scanners.proof.shapes import Choice

_MOST_TRIALS = 70
_MOST_CONFIRMATIONS = 6
_MOST_CHOICES = 8
_SEARCH_FUEL = 2_500_000_000


def search(runner: Runner, oracle: Oracle) -> Evidence:
    order = count()
    frontier = [((-(10**9), 0), next(order), trial) for trial in oracle.starts]
    tried: set[tuple[object, ...]] = set()
    outcomes: set[tuple[object, ...]] = set()
    best, confirmations, floor = Reply(), 0, runner.budget.fuel - _SEARCH_FUEL
    while frontier and len(tried) < _MOST_TRIALS and confirmations < _MOST_CONFIRMATIONS and runner.budget.fuel > floor:
        trial = heapq.heappop(frontier)[2]
        identity = (trial.keys, trial.links, frozenset(trial.choices))
        if identity in tried:
            continue
        tried.add(identity)
        reply = runner.explore(trial)
        outcome = (trial.links, reply.branches, reply.hits, reply.work, reply.error, reply.stopped, len(reply.seen))
        # All endless runs look alike, so they are told apart by the input that was changed last.
        cause = trial.choices[-1].key if reply.stopped == "hits" and trial.choices else ""
        if (outcome, cause) in outcomes:
            continue
        outcomes.add((outcome, cause))
        best = reply if len(tried) == 1 or reply.hits > best.hits else best
        if oracle.is_promising(trial, reply):
            confirmations += 1
            if evidence := oracle.confirm(runner, trial, reply):
                return evidence
        rank = (-oracle.progress(trial, reply), -len(reply.branches))
        for variant in _variants(runner, oracle, trial, reply):
            heapq.heappush(frontier, (rank, next(order), variant))
    raise NotShown(_reason(best, oracle), best.hits)


def _variants(runner: Runner, oracle: Oracle, trial: Trial, reply: Reply) -> Iterator[Trial]:
    """What was looked at last most likely turned the code away, so it is changed first."""
    if len(trial.choices) < _MOST_CHOICES:
        for choice in choices_for(runner, trial, reply, oracle):
            yield replace(trial, choices=(*trial.choices, choice))
    yield from (replace(trial, keys=keys) for keys in ("disjoint", "tied") if not trial.paging)


def choices_for(runner: Runner, trial: Trial, reply: Reply, oracle: Oracle | None = None) -> list[Choice]:
    chosen = {choice.key for choice in trial.choices}
    keys = [key for key in dict.fromkeys(key for key, _, _ in reversed(reply.seen)) if key not in chosen]
    choices = [choice for key in keys for choice in runner.shapes.choices(key, trial.walking)]
    extra = [choice for key in keys for choice in oracle.awkward(runner.shapes, key)] if oracle else []
    choices.sort(key=lambda choice: choice.aspect != "constant")
    return extra + choices if reply.hits else choices + extra


def _reason(best: Reply, oracle: Oracle) -> str:
    if best.hits:
        return oracle.not_shown
    if best.failure or best.error:
        return f"on made-up input {best.failure or f'it raised {best.error}'} before the flagged line"
    return "made-up input did not reach the flagged line"
