"""Runs a loop twice along one path. If the first round's tests settle the second's the same way, it never ends."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from scanners.classes.loop_progress.memory import HEAP, STORE, Memory
from scanners.classes.loop_progress.terms import (
    Answer,
    Facts,
    Fresh,
    Item,
    Start,
    Term,
    Test,
    is_constant,
    mentions,
    parts_of,
)
from scanners.lanes.tree import Node


class Jump(Exception):
    """An `Exit` on its way to the statement that takes it."""

    def __init__(self, kind: str, value: Term = None, label: str = "") -> None:
        self.kind, self.value, self.label = kind, value, label


class Moved(Exception):
    """Nothing shows that the path is taken again."""

    def __init__(self, test: Term = None, before: Term = None) -> None:
        self.test = test  # The one that may go another way,
        self.before = before  # and what it was a round earlier.
        self.calls: list[Node] = []  # Those that it lies in, innermost first.


class OutOfSteps(Exception):
    pass


class Turn(NamedTuple):
    """One test on a path."""

    place: Node
    test: Term
    truth: bool
    is_exit: bool


@dataclass(frozen=True)
class Plan:
    """Picks a path: the outcomes of its first tests, and the branches and calls that it looks into."""

    outcomes: tuple[tuple[Test, bool], ...] = ()
    opened: frozenset[Node] = frozenset()
    closed: frozenset[Node] = frozenset()  # Calls that were looked into in vain, and are taken as unknown code.


class Path:
    def __init__(self, plan: Plan, starts: Mapping[Hashable, Term]) -> None:
        self.plan = plan
        self.memory = Memory()
        self.memory.cells.update(starts)
        self.choices: list[tuple[Test, bool]] = []
        self.turns: list[Turn] = []
        self.is_closing = False  # At the test that follows the first round.
        self.unopened: list[Term] = []  # Tests of what was passed over. They matter only if the path stalls.
        self._facts = Facts()
        self._outcomes = dict(plan.outcomes)
        self._again: Iterator[Turn] | None = None

    def repeat(self, since: int) -> None:
        self._again = iter(self.turns[since:])

    def goes(self, term: Term, place: Node, is_exit: bool = False, default: bool = True) -> bool:
        """The outcome of a test."""
        match term:
            case ("not", inner):
                return not self.goes(inner, place, is_exit, not default)
            case ("and", left, right):
                return self.goes(left, place, is_exit, default) and self.goes(right, place, is_exit, default)
            case ("or", left, right):
                return self.goes(left, place, is_exit, default) or self.goes(right, place, is_exit, default)
        test = term if isinstance(term, Test) else Test(term, "!=", 0)
        if not is_exit and (regions := regions_in(test)):
            self.unopened.append(test)
            test = Test((place, regions), test.op, test.limit)
        truth = bool(term) if is_constant(term) else self._facts.settle(test)
        if self._again is not None:
            first = next(self._again, None)
            if first is None or first.place is not place or truth != first.truth:
                raise Moved(test, first.test if first else None)
            return first.truth
        if truth is None:
            truth = self._choose(test, place, is_exit, default)
        self.turns.append(Turn(place, term, truth, is_exit))
        return truth

    def _choose(self, test: Test, place: Node, is_exit: bool, default: bool) -> bool:
        if mentions(test, Fresh) or (is_exit and mentions(test, Answer) and not mentions(test, Item)):
            raise Moved(test)
        if self.is_closing and not mentions(test, Item):  # Only a new page can be supposed to pass it as well.
            raise Moved(test, tuple(each.test for each in self.turns if each.place is place))
        truth = self._outcomes.get(test, default)
        self._facts.learn(test, truth)
        self.choices.append((test, truth))
        self.memory.choices += 1
        return truth

    def onward(self, moved: Moved | None) -> Iterator[Plan]:
        """The plans that might not end as this one did: by parting from it in time, or by looking closer."""
        plan, blamed = self.plan, [each for each in parts_of(moved and moved.test) if isinstance(each, Fresh)]
        cells = {
            *cells_in(moved and moved.before),
            *(cell for cell in (HEAP, STORE) if any(each in blamed for each in parts_of(self.memory.read(cell)))),
        }
        changes = (at for cell, at in self.memory.changed.items() if cell in cells)
        for at, (test, truth) in enumerate(self.choices[: min(changes, default=None)]):
            yield replace(plan, outcomes=(*self.choices[:at], (test, not truth)))
        if regions := regions_in(moved and moved.test) - plan.opened:
            yield replace(plan, outcomes=tuple(self.choices), opened=plan.opened | regions)
        elif moved and moved.calls:
            yield replace(plan, outcomes=tuple(self.choices), closed=plan.closed | {moved.calls[-1]})


def regions_in(term: Term) -> frozenset[Node]:
    """The branches and calls to look into, if nothing else in the term is fresh."""
    regions = [each.region for each in parts_of(term) if isinstance(each, Fresh)]
    return frozenset(filter(None, regions) if all(regions) else ())


def cells_in(term: Term) -> frozenset[Hashable]:
    """The cells whose change would change the term."""
    starts = [each for each in parts_of(term) if isinstance(each, Start)]
    return frozenset(cell for each in starts for cell in (each.cell, ("inside", each)))
