"""Traces a function back through its callers to an entry point."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scanners.lanes.binding import Variable
from scanners.lanes.tree import Assign, Cast, Collection, Function, Member, Name, Node, Pair
from scanners.resolve.flow import runner
from scanners.resolve.names import declared_in
from scanners.usage.entries import Entry

if TYPE_CHECKING:
    from scanners.usage.facts import UsageFacts

_MOST_FUNCTIONS = 80
_WORTH_A_GRAVER_ENTRY = 15  # With an entry in hand, how many more functions to look at for a worse one.
_SIDES = ("library", "browser", "job", "request")
_AUDIENCES = ("admin", "", "authenticated", "no login seen")


@dataclass(frozen=True)
class Reach:
    entry: Entry
    hops: tuple[Node, ...] = ()  # The calls from the entry point down.
    guessed: bool = False  # One hop was matched by name alone.

    @property
    def gravity(self) -> tuple[bool, bool, int, int]:
        entry = self.entry
        return not self.guessed, entry.audience != "admin", _SIDES.index(entry.side), _AUDIENCES.index(entry.audience)


class Reachability:
    def __init__(self, project: UsageFacts) -> None:
        self._project = project
        self._known: dict[Function, Reach | None] = {}

    def of(self, function: Function) -> Reach | None:
        """The gravest way in that lies near; None if none was found."""
        if function not in self._known:
            self._known[function] = None
            self._known[function] = max(self._search(function), key=lambda each: each.gravity, default=None)
        return self._known[function]

    def is_uncalled(self, function: Function) -> bool:
        """Whether production code never names the function, and no framework could know it."""
        return self._is_unnamed(function) and not self._is_in_string(function, "")

    def _is_unnamed(self, function: Function) -> bool:
        is_plain = function.is_unit and function.owner is None and not function.decorators and bool(function.name)
        return is_plain and not self._project.calls.references(function)

    def _is_in_string(self, function: Function, module: str) -> bool:
        """Whether a string ends in its name, as queues and schedules name a job."""
        pattern = rf"""{re.escape(module)}[.:]{re.escape(function.name)}["']"""
        return any(self._project.index.modules_with(function.name, function.home.lane, pattern))

    def _search(self, start: Function) -> Iterator[Reach]:
        entries = self._project.entries
        trail: list[tuple[Function, tuple[Node, ...], bool]] = [(start, (), False)]
        seen = {start}
        allowed = _MOST_FUNCTIONS
        for looked_at, (function, hops, guessed) in enumerate(trail):
            if looked_at >= allowed:
                return
            entry = entries.of(function)
            if entry is None and entries.is_public_api(function):
                entry = Entry(function, "library", f"public `{function.qualified_name}`")
            stem = function.home.path.rpartition("/")[2].partition(".")[0]
            if entry is None and self._is_unnamed(function) and self._is_in_string(function, stem):
                entry = Entry(function, "job", f"job `{function.name}`")
            if entry is not None:
                yield Reach(entries.mounted(entry), hops, guessed)
                allowed = min(allowed, looked_at + (_WORTH_A_GRAVER_ENTRY if entry.side != "library" or guessed else 0))
                continue
            for caller, site, is_guess in self._users(function):
                if caller not in seen:
                    seen.add(caller)
                    trail.append((caller, (site, *hops) if site else hops, guessed or is_guess))

    def _users(self, function: Function) -> Iterator[tuple[Function, Node | None, bool]]:
        """The functions that run this one, each with the place and whether that is a guess."""
        calls = self._project.calls
        if function is not function.home.main:
            is_built = function.owner is not None and function.role == "constructor"
            references = calls.references(function.owner if function.owner and is_built else function)
            # A method that nothing surely calls is either dead, or the one that its rare name means.
            is_meant = all(each.guessed or function.holds(each.node) for each in references) and self._is_made(function)
            for reference in references:
                is_guess = reference.guessed and not is_meant
                yield from ((user, reference.node, is_guess) for user in self._runners(reference.node))
        if (
            function.owner is None
            and function is not function.home.main
            and (not function.name or not function.declares)
        ):
            yield runner(function), None, False

    def _is_made(self, method: Function) -> bool:
        """Whether production code makes objects of the method's class, and no library could be the one to call it."""
        owner = method.owner
        if owner is None or owner.bases or not any(each.guessed for each in self._project.calls.references(method)):
            return False
        return any(each.call for each in self._project.calls.references(owner))

    def _runners(self, node: Node) -> Iterator[Function]:
        """For a mention in a class's field, such as `form_class = Form`, that is any of the class's methods."""
        if table := _dispatch_table(node):
            yield from (runner(each.node) for each in self._project.calls.references(table))
        member = next((each for each in node.ancestors() if isinstance(each, Member)), None)
        owner = declared_in(member) if member else None
        yield from [each for each in owner.definitions if isinstance(each, Function)][:2] if owner else [runner(node)]


def _dispatch_table(mention: Node) -> Variable | None:
    """The top-level record or list that holds a function: `handlers = {"bill": bill}`."""
    holder = next((each for each in mention.ancestors() if not isinstance(each, Pair | Collection | Cast)), None)
    target = holder.target if isinstance(holder, Assign) and holder is not mention.parent else None
    return target.variable if isinstance(target, Name) and target.variable and target.variable.is_top_level else None
