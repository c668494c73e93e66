"""The vocabulary in which a framework file spells patches to its ORM's queries.

A form belongs here only if a test runs it on the real ORM: see docs/database.md.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from scanners.lanes.tree import Class, Node


class Writing(Protocol):
    """The file that is being patched. Asking for a name adds its import."""

    @property
    def is_type_checked(self) -> bool: ...

    def imported(self, packages: str, member: str) -> str:
        """The packages are words. The member comes from one that the file uses, or else from the first."""

    def model(self, cls: Class | None) -> str: ...

    def quoted(self, text: str) -> str: ...

    def source(self, node: Node) -> str:
        """Its text, ready for a method to follow."""

    def assume(self, fact: str) -> None:
        """Notes what the patch needs and the code does not show, which makes it unsafe."""


class Hop(NamedTuple):
    """One name on the way to what is missing."""

    model: Class | None  # That which has it.
    name: str
    how: Literal["join", "query", "column"]  # "query": with a statement of its own, for all the rows.
    is_loaded: bool = False  # Already, and perhaps in another way.
    is_declared: bool = True  # False if the other side of the relation gives it to the model.


class Step(NamedTuple):
    """`.method(arguments)`, on the query before it runs."""

    method: str
    arguments: tuple[str, ...]
    gathers: bool = False  # The arguments can join those of such a step that is there already.
    only_gathers: bool = False  # They must: a second step would undo the first.


class Option(NamedTuple):
    """`key: value`, in the record that the call which runs the query takes as its OPTIONS."""

    key: str
    value: str


class Fetch(NamedTuple):
    """An expression that gives all the rows of a query."""

    node: Node
    query: Node | None  # The part of it that holds the query before it runs; None where one call does it all.
    model: Class | None


Reduction = Callable[[Fetch, Writing], str | None]
"""The text that takes the place of the fetch and of its `await`; None if the fetch is in no form that it knows."""


class Hook(NamedTuple):
    """A method that a class can be given, to change the query that its framework makes for it."""

    base: str  # A pattern for the full name of one of the class's ancestors.
    name: str
    lines: tuple[str, ...]  # With a tab for each level of indentation, and `{steps}` where the steps go.


@dataclass(frozen=True)
class QueryForms:
    load: Callable[[Sequence[Sequence[Hop]], Writing], Sequence[Step | Option]] | None = None  # Given all the paths.
    count: Reduction | None = None  # Gives a number.
    exists: Reduction | None = None  # Gives true or false.
    first: Reduction | None = None  # Gives the row at index 0, and fails as that would. Without it, a limit serves.
    limit: Callable[[Fetch, str, Writing], str | None] | None = None  # Gives the first so many rows, in the same form.

    hooks: tuple[Hook, ...] = ()
    idle_step: str = ""  # It changes nothing, so that a new step can take its place: `all`.
    reshaping: str = ""  # Text in a model's file by which any of its queries may give other rows than it counts.
    # Calls and options in the making of a query, or in another use of it, with which...
    no_join: frozenset[str] = frozenset()  # a join would fail or mean more, so that a load takes its own query;
    no_own_query: frozenset[str] = frozenset()  # a load with its own query may fail;
    no_load: frozenset[str] = frozenset()  # any eager load may fail;
    no_reduction: frozenset[str] = frozenset()  # the database would count or cut other rows than the code does.
