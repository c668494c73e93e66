"""What running code does to the database."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from scanners.lanes.tables import Walk
from scanners.lanes.tree import Function, Loop, Node
from scanners.schema.queries.values import Frame, Stored, Values
from scanners.usage.entries import Entry


@dataclass(frozen=True, slots=True)
class Repetition:
    """A loop that repeats a statement, whether it is written out or a framework runs it."""

    loop: Node  # The `Loop`, or what hands the rows to the framework.
    over: Values
    runner: Node  # The function, or the class of a view, from which to look for an entry point.
    trail: tuple[Node, ...] = ()  # The way from the loop's body down to the statement, both ends included.
    entry: Entry | None = None  # Where the framework itself is the entry point.
    doubt: str = ""  # What is not shown about the loop: "that ...".
    given: Node | None = None  # The list that a call goes through.
    element: str = ""  # What a round is for, where no list shows it.

    @property
    def waits(self) -> bool:
        """Whether a round ends before the next one starts."""
        loop = self.loop
        if not isinstance(loop, Loop):
            return False
        if loop.iteration is not None:
            return loop.is_by_helper or loop.iteration.walk is Walk.FOLD
        return any(each.is_awaited and each.scope is loop.scope for each in loop.body.walk())

    @property
    def source(self) -> Node | None:
        return self.loop.source if isinstance(self.loop, Loop) else self.given


@dataclass(frozen=True, slots=True)
class Statement:
    node: Node  # What issues it.
    kind: Literal["read", "write", "load"]  # "load": an eager load would spare it.
    query: Stored  # For a load, the rows that are missing, with the path to them.
    column: str = ""  # The deferred column that it loads.
    once_for: Node | None = None  # Its result stays with the object that this node made.
    is_unsure: bool = False  # The rows may be loaded, in a way that could not be read.
    is_partly_loaded: bool = False
    is_guessed: bool = False  # A call on the way was matched by name alone.
    is_unread: bool = False  # Its SQL was not found, and may be another each time.
    hooks: bool = False
    override: Node | None = None  # The model's own method that stands in for the ORM's write.
    shares_tick: bool = False  # All those that start before any is awaited are sent as one.
    keys: Node | None = None  # A list that it takes whole.
    memo: Node | None = None  # What keeps its results by key.
    trail: tuple[Node, ...] = ()  # The calls that lead to it from the function that is being summarised.
    repetitions: tuple[Repetition, ...] = ()  # Innermost first.
    caller: Node | None = None  # The call that brings the rows, if they come from outside the loop's function.

    @property
    def missing(self) -> tuple[str, ...]:
        """For a load, the path from the query's own rows to the relation or column."""
        return (*(each.name for each in self.query.path), *filter(None, [self.column]))

    def through(self, *nodes: Node) -> Statement:
        return replace(self, trail=(*nodes, *self.trail))

    def repeated(self, repetition: Repetition) -> Statement:
        """Under one more loop. It stays as it is if its result is kept by something from outside that loop."""
        if self.once_for is not None and not repetition.loop.holds(self.once_for):
            return self
        if self.shares_tick and not repetition.waits:
            return self
        inner = tuple(each for each in self.repetitions if each.loop is not repetition.loop)
        return replace(self, repetitions=(*inner, replace(repetition, trail=(*self.trail, self.node))))


class Entered(NamedTuple):
    frame: Frame
    is_guessed: bool = False
    result: Values | None = None  # For a constructor, the object.

    @property
    def function(self) -> Function:
        return self.frame.function


@dataclass(frozen=True, slots=True)
class Effect:
    """What one call or attribute does: the values that it gives by itself, and the project's code that it runs."""

    values: Values = ()
    statements: tuple[Statement, ...] = ()
    entered: tuple[Entered, ...] = ()


def combined(effects: Iterable[Effect]) -> Effect:
    listed = list(effects)
    if len(listed) == 1:
        return listed[0]
    return Effect(
        tuple(value for each in listed for value in each.values),
        tuple(statement for each in listed for statement in each.statements),
        tuple(entered for each in listed for entered in each.entered),
    )
