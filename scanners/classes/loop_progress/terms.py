"""Values in terms of how a round began, and what the tests that were passed say about them."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeGuard

from scanners.lanes.normal import MIRRORED, OPPOSITE
from scanners.lanes.tree import Node

Term = Hashable
"""A constant, one of the classes below, or a tuple that names an operation and its inputs."""

EMPTY = ""  # A text, list or page with nothing in it.
_HOLDS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Start:
    """What a variable, or another cell, held when the first round began."""

    cell: Hashable


@dataclass(frozen=True)
class Item:
    """What the loop is working on: the rows that it fetched, or the entry that it took."""

    place: Node


@dataclass(frozen=True)
class Answer:
    """What unknown code says about the item or position at hand. Asked again, it may well say the same."""

    call: Node


@dataclass(frozen=True, eq=False)
class Fresh:
    """A value that may be different each time."""

    region: Node | None = None  # The branch or call that made it, if looking into that could tell more.


class Sum(NamedTuple):
    constant: float
    parts: frozenset[tuple[Term, float]]  # Each with its factor.


class Test(NamedTuple):
    """`subject op limit`"""

    subject: Term
    op: str
    limit: float


def is_number(term: Term) -> TypeGuard[float]:
    return isinstance(term, int | float) and not isinstance(term, bool)


def is_constant(term: Term) -> bool:
    return term is None or isinstance(term, str | int | float)


def _as_sum(term: Term) -> Sum:
    if is_number(term) or term == EMPTY:
        return Sum(term if is_number(term) else 0, frozenset())
    return term if isinstance(term, Sum) else Sum(0, frozenset({(term, 1)}))


def add(left: Term, right: Term, factor: float = 1) -> Term:
    if right == EMPTY:
        return left
    one, other = _as_sum(left), _as_sum(right)
    factors: dict[Term, float] = defaultdict(float, one.parts)
    for part, own in other.parts:
        factors[part] += own * factor
    parts = [(part, own) for part, own in factors.items() if own]
    constant = one.constant + other.constant * factor
    if len(parts) == 1 and parts[0][1] == 1 and not constant:
        return parts[0][0]
    return Sum(constant, frozenset(parts)) if parts else constant


def compare(left: Term, op: str, right: Term) -> Term:
    if is_constant(left) and is_constant(right) and not (is_number(left) and is_number(right)):
        return (left == right or not (left or right)) == (op == "==") if op in ("==", "!=") else Fresh()
    if right is None or right is False or right == EMPTY:
        return Test(left, op, 0)
    difference = add(left, right, -1)
    if is_number(difference):
        return bool(_HOLDS[op](difference, 0))
    whole = _as_sum(difference)
    if max(whole.parts, key=lambda each: hash(each[0]))[1] < 0:  # So that `a < b` and `b > a` are one test.
        whole, op = _as_sum(add(0, whole, -1)), MIRRORED[op]
    return Test(add(whole, -whole.constant), op, -whole.constant)


def parts_of(term: Term) -> Iterator[Term]:
    pending, seen = [term], set()
    while pending:
        part = pending.pop()
        if not isinstance(part, tuple | frozenset):
            yield part
        elif id(part) not in seen:
            seen.add(id(part))
            pending += part


def mentions(term: Term, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in parts_of(term))


class Facts:
    """The tests that one path has passed."""

    def __init__(self) -> None:
        self._passed: dict[Term, set[tuple[str, float]]] = defaultdict(set)

    def learn(self, test: Test, truth: bool) -> None:
        self._passed[test.subject].add((test.op if truth else OPPOSITE[test.op], test.limit))

    def settle(self, test: Test) -> bool | None:
        """None if the test can still go either way."""
        passed = self._passed[test.subject]
        limits = (0, test.limit, *(limit for _, limit in passed))
        is_length = isinstance(test.subject, tuple) and test.subject[0] == "length"
        samples = (limit + step for limit in limits for step in (-1, 0, 1) if limit + step >= 0 or not is_length)
        possible = (each for each in samples if all(_HOLDS[op](each, limit) for op, limit in passed))
        outcomes = {bool(_HOLDS[test.op](each, test.limit)) for each in possible}
        return outcomes.pop() if len(outcomes) == 1 else None
