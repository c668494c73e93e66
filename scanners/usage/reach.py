"""Traces a function back through its callers to the entry points."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scanners.index.written import is_distinctive
from scanners.lanes.binding import Variable
from scanners.lanes.serving import Access, EntryRule
from scanners.lanes.tree import Assign, Call, Cast, Class, Collection, Field, Function, Member, Name, Node, Pair, This
from scanners.resolve.calls import called_as, is_own_call
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import runner
from scanners.resolve.names import declared_in
from scanners.usage.entries import Entries, Entry, title_of
from scanners.usage.families import family_references, handed_to_libraries
from scanners.usage.programs import Programs
from scanners.usage.template_uses import TemplateUses

_MOST_FUNCTIONS = 400
_IN_A_TEMPLATE = EntryRule("request", "template", has_route=False)
_SIDES = ("library", "browser", "job", "request")


@dataclass(frozen=True)
class Reach:
    entry: Entry
    hops: tuple[Node, ...] = ()  # The calls from the entry point down.
    guessed: bool = False  # One hop was matched by name alone.
    is_inner: bool = False  # Something further out runs the entry, and is the better one to cite if it is found.

    @property
    def gravity(self) -> tuple[bool, bool, bool, int, int]:
        entry = self.entry
        return (
            not self.guessed,
            not self.is_inner,
            entry.access != Access.ADMIN,
            _SIDES.index(entry.side),
            -entry.access,
        )


class Lost(NamedTuple):
    """Where a search for a way in ended without one."""

    reason: str
    place: Node

    def __str__(self) -> str:
        return f"{self.reason}, {self.place.module.path}:{self.place.line}"


class _User(NamedTuple):
    unit: Function | Class  # A class stands for the methods that it inherits, or that a library calls.
    site: Node | None
    guessed: bool = False


_Stop = tuple[Function | Class, Class | None]  # A unit on the trail, and the heir that it must run for.


class Reachability:
    def __init__(self, project: CodeFacts, entries: Entries) -> None:
        self._project, self._entries = project, entries
        self._programs = project.shared(Programs)
        self._best: dict[Function, Reach | None] = {}
        self._ends: dict[Function, list[Function | Class]] = {}
        self._cut: dict[Function, Function | Class] = {}
        self._handed_on: set[Function] = set()  # Somewhere on its trail it is a value, which anything may run later.
        self._users: dict[Function | Class, Sequence[_User]] = {}

    def of(self, function: Function) -> Reach | None:
        """The gravest way in; of the routes that any user may call, one of the nearest. None if none was found."""
        if function not in self._best:
            self._best[function] = None
            found = list(self._search(function, is_thorough=False))
            if any(each.entry.rule and each.entry.rule.needs_body for each in found):
                found = [each for each in found if each.entry.route.verbs != ("GET",)]
            self._best[function] = max(found, key=lambda each: each.gravity, default=None)
        return self._best[function]

    def all(self, function: Function) -> Sequence[Reach]:
        """Every way in, nearest first."""
        found = list(self._search(function, is_thorough=True))
        return [each for each in found if not each.is_inner] or found

    def lost(self, function: Function) -> Lost | None:
        """Why no way in was found."""
        if self.of(function):
            return None
        if function in self._cut:
            return Lost(f"the search stopped after {_MOST_FUNCTIONS} callers", self._cut[function])
        end = next(iter(self._ends[function]), function)
        if isinstance(end, Function) and end is end.home.main:
            return Lost("the trail ends at a file's top level", end)
        name = title_of(end) if isinstance(end, Function) else end.name
        if self._project.calls.is_partial(end):
            return Lost(f"too many files name `{name}` to search them all", end)
        return Lost(f"no caller of `{name}` was found", end)

    def is_run_by_hand(self, function: Function) -> bool:
        """Whether every trail ends in a shell command or a one-off script."""
        if self.of(function) or function in self._cut or function in self._handed_on:
            return False
        ends = self._ends[function] or [function]
        is_tool = self._programs.is_run_by_hand
        return is_tool(function) or all(isinstance(each, Function) and is_tool(each) for each in ends)

    def _search(self, start: Function, is_thorough: bool) -> Iterator[Reach]:
        level: dict[_Stop, tuple[tuple[Node, ...], bool]] = {(start, None): ((), False)}
        seen = {(stop, False) for stop in level}
        ends = self._ends[start] = []
        while level:
            found = {
                unit: reach
                for (unit, heir), way in level.items()
                if (reach := self._arrival(unit, start, *way) or self._as_view(heir, start, *way))
            }
            yield from found.values()
            if not is_thorough and any(map(_is_enough, found.values())):
                return
            further: dict[_Stop, tuple[tuple[Node, ...], bool]] = {}
            for (unit, heir), (hops, guessed) in level.items():
                if unit in found and not found[unit].is_inner:
                    continue
                if len(seen) > _MOST_FUNCTIONS:
                    self._cut[start] = unit
                    break
                users = [each for each in self._users_of(unit) if heir is None or self._may_run_for(heir, each)]
                self._handed_on.update([start] * any(_is_listed(each.site) for each in users))
                ends += [unit] * all(each.unit is unit for each in users)
                for user, site, is_guess in users:
                    stop = (user, self._heir_for(user, heir or _class_of(unit)) if _is_on_itself(site) else None)
                    if (stop, False) not in seen and (stop, guessed or is_guess) not in seen:
                        seen.add((stop, guessed or is_guess))
                        further[stop] = ((site, *hops) if site else hops, guessed or is_guess)
            level = further

    def _heir_for(self, caller: Function | Class, owner: Class | None) -> Class | None:
        """A base class's call on itself runs an heir's method only for that heir's objects."""
        return owner if owner and _class_of(caller) in self._project.names.lineage(owner)[1:] else None

    def _may_run_for(self, heir: Class, user: _User) -> bool:
        """False where the base class's method is called on an object of another branch of the family."""
        if _is_on_itself(user.site):
            receiver = _class_of(user.unit)
        else:
            receiver = self._project.types.declared(user.site.owner).cls if isinstance(user.site, Field) else None
        lineage = self._project.names.lineage
        return (
            receiver is None or receiver.form == "interface" or receiver in lineage(heir) or heir in lineage(receiver)
        )

    def _arrival(self, unit: Function | Class, start: Function, hops: tuple[Node, ...], guessed: bool) -> Reach | None:
        if isinstance(unit, Class):
            used = hops[1].scope.unit if len(hops) > 1 and hops[1].scope is not hops[1].module.main else start
            view = self._entries.of_view(unit, used)
            return Reach(view, hops, guessed) if view else None
        if entry := self._entries.of(unit):
            return Reach(entry, hops, guessed, self._is_inner(entry))
        if self._programs.serves(unit):
            return Reach(
                Entry(unit, "job", f"worker `{title_of(unit)}`"), hops, guessed, is_inner=self._has_users(unit)
            )
        if self._entries.is_public_api(unit):
            return Reach(Entry(unit, "library", f"public `{unit.qualified_name}`"), hops, guessed)
        if self._is_named_as_a_job(unit):
            return Reach(Entry(unit, "job", f"job `{unit.name}`"), hops, guessed)
        if self._programs.starts_a_service(unit):
            return Reach(Entry(unit, "job", f"start-up of `{unit.home.path}`"), hops, guessed, is_inner=True)
        template = None if self._users_of(unit) or not unit.owner else self._project.shared(TemplateUses).naming(unit)
        if template:
            entry = Entry(unit, "request", f"template `{template}`", _IN_A_TEMPLATE)
            return Reach(entry, hops, guessed or not is_distinctive(unit.name), is_inner=True)
        return None

    def _as_view(self, heir: Class | None, start: Function, hops: tuple[Node, ...], guessed: bool) -> Reach | None:
        """A base class runs the heir's method, and the heir itself is given to a router."""
        view = self._entries.of_routed_class(heir, start) if heir else None
        return Reach(view, hops, guessed) if view else None

    def _is_inner(self, entry: Entry) -> bool:
        """A handler with no route of its own, which the project calls, is another handler's helper."""
        rule = entry.rule
        if rule is None or entry.side != "request":
            return bool(rule and rule.is_inner)
        if entry.route.path is not None:
            return (
                rule.is_inner and entry.function.owner is not None and bool(self._project.calls.callers(entry.function))
            )
        return rule.is_inner or (
            not (rule.decorator or rule.registrar) and bool(self._project.calls.callers(entry.function))
        )

    def _has_users(self, function: Function) -> bool:
        """Whether a route or a library's caller may run it; a server's own start does not count."""
        users = (each.unit for each in self._users_of(function))
        return not all(isinstance(each, Function) and self._programs.starts_a_service(each) for each in users)

    def _is_named_as_a_job(self, function: Function) -> bool:
        """Whether a string ends in its file's name and its own, as queues and schedules name a job."""
        if not (function.is_unit and function.name) or function.owner or self._project.calls.references(function):
            return False
        stem = function.home.path.rpartition("/")[2].partition(".")[0]
        pattern = rf"""{re.escape(stem)}[.:]{re.escape(function.name)}["']"""
        return any(self._project.index.modules_with(function.name, function.home.lane, pattern))

    def _users_of(self, unit: Function | Class) -> Sequence[_User]:
        if unit not in self._users:
            found = self._of_class(unit) if isinstance(unit, Class) else self._of_function(unit)
            self._users[unit] = list(found)
        return self._users[unit]

    def _of_class(self, owner: Class) -> Iterator[_User]:
        for reference in self._project.calls.references(owner):
            yield from self._around(reference.node)
        for module in self._project.index.modules_with(owner.name, owner.home.lane):
            naming = (each for each in module.classes if any(base.name.endswith(owner.name) for base in each.bases))
            yield from (_User(each, None) for each in naming if owner in self._project.names.lineage(each)[1:])

    def _of_function(self, function: Function) -> Iterator[_User]:
        calls, owner = self._project.calls, function.owner
        if function is function.home.main:
            return
        references = calls.references(called_as(function))
        # A method that nothing surely calls is either dead, or the one that its rare name means.
        is_meant = all(each.guessed or function.holds(each.node) for each in references) and self._is_made(function)
        for reference in references:
            yield from self._around(reference.node, reference.guessed and not is_meant)
        shared = list(family_references(function, self._project)) if owner and function.role != "constructor" else []
        yield from (user for each in shared for user in self._around(each.node, each.guessed))
        indirect = self._project.indirect_calls(function)
        yield from (_User(runner(call), call) for call in indirect)
        if owner is None and not (function.name and function.declares):
            yield from (each._replace(site=None) for each in self._around(function))
        elif owner and not (references or shared or indirect) and self._is_a_hook(function, owner):
            yield _User(owner, None)
        elif owner and function.is_public and not (references or shared or indirect):
            yield from (_User(runner(call), call) for call in handed_to_libraries(owner, self._project))

    def _is_a_hook(self, method: Function, owner: Class) -> bool:
        """Whether a library may call the method on whichever object of the class the project makes."""
        names = self._project.names
        bases = ((part, base) for part in names.lineage(owner) for base in part.bases)
        has_foreign_base = any(not isinstance(names.global_name(part.home, base.name), Class) for part, base in bases)
        return has_foreign_base and (bool(method.decorators) or self._entries.of(method) is not None)

    def _is_made(self, method: Function) -> bool:
        """Whether production code makes objects of the method's class, and no library could be the one to call it."""
        owner = method.owner
        if owner is None or owner.bases or not any(each.guessed for each in self._project.calls.references(method)):
            return False
        return any(each.call for each in self._project.calls.references(owner))

    def _around(self, node: Node, guessed: bool = False) -> Iterator[_User]:
        """The function that runs the node; the class, for its field; and those who use a table that lists it."""
        if table := _table_listing(node):
            yield from (_User(runner(each.node), node, guessed) for each in self._project.calls.references(table))
        if decorated := _decorated_by(node):
            yield _User(decorated, None, guessed)
            return
        member = next((each for each in node.ancestors() if isinstance(each, Member)), None)
        owner = declared_in(member) if member else None
        yield _User(owner or runner(node), node, guessed)


def _decorated_by(mention: Node) -> Function | None:
    """What a decorator wraps the function in runs whenever that function is called."""
    mark = mention.parent if isinstance(mention.parent, Call) and mention.parent.callee is mention else mention
    return mark.parent if isinstance(mark.parent, Function) and mark in mark.parent.decorators else None


def _class_of(unit: Function | Class) -> Class | None:
    return unit.owner if isinstance(unit, Function) else unit


def _is_on_itself(site: Node | None) -> bool:
    is_bare_call = isinstance(site, Name) and isinstance(site.parent, Call) and site.module.lane.implicit_this
    call = site.parent if site and is_bare_call else site
    return call is not None and (is_own_call(call) or _hands_itself_to_a_base(call))


def _hands_itself_to_a_base(site: Node) -> bool:
    """`Base.run(self)`, in the method that overrides it."""
    call = site.parent
    if not (isinstance(site, Field) and isinstance(call, Call) and call.callee is site and call.args):
        return False
    return isinstance(call.args[0], This) and site.name == site.scope.unit.name


def _is_listed(site: Node | None) -> bool:
    return site is not None and isinstance(site.parent, Pair | Collection)


def _is_enough(reach: Reach) -> bool:
    entry = reach.entry
    is_exposed = entry.side == "library" or (entry.side == "request" and entry.access != Access.ADMIN)
    return not (reach.guessed or reach.is_inner) and is_exposed


def _table_listing(mention: Node) -> Variable | None:
    """The top-level record or list that holds a function: `handlers = {"bill": bill}`."""
    holder = next((each for each in mention.ancestors() if not isinstance(each, Pair | Collection | Cast)), None)
    target = holder.target if isinstance(holder, Assign) and holder is not mention.parent else None
    return target.variable if isinstance(target, Name) and target.variable and target.variable.is_top_level else None
