"""Gathers the guards that stand before a handler, nearest first, and says who may call it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.index.patterns import chain, in_bytes, matches
from scanners.index.written import is_prose
from scanners.lanes.serving import Access, EntryRule
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Call, Class, Collection, Constant, Field, Function, Member, Node, Pair
from scanners.resolve.facts import CodeFacts
from scanners.usage import login_words as words
from scanners.usage.conditions import name_of
from scanners.usage.guards import Guards, strictest
from scanners.usage.login_words import spaced
from scanners.usage.refusals import Role
from scanners.usage.tables import Tables
from scanners.usage.ways import Way

_LOGIN_STEMS = r"[Aa]uth(?!or(?!i[sz]))|AUTH|[Ll]og_?[Ii]n\b|[Ll]ogin|[Jj]wt|JWT|[Ss]ecurity|[Pp]assport|[Pp]assword"


@dataclass(frozen=True)
class Handler:
    function: Function
    rule: EntryRule
    view: Class | None  # The class that is routed.


class Logins:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._guards, self._tables = project.shared(Guards), project.shared(Tables)
        self._global: dict[tuple[str, str], Sequence[Node]] = {}
        self._has_logins: dict[str, bool] = {}

    def access(self, handler: Handler, way: Way) -> Access:
        function, guards = handler.function, self._guards
        asked = max(handler.rule.access, guards.of_function(function, Role.HANDLER))
        overruled = self._overruled(handler)
        for level in self._levels(handler, way):
            for each in level or ():
                asked = max(asked, min(guards.demand(each), Access.UNKNOWN if each in overruled else Access.ADMIN))
            if level is None or any(map(guards.waives, level)):
                return Access.OPEN if asked is Access.UNKNOWN else asked
        lane = function.home.lane
        if asked < Access.LOGIN:
            asked = max(asked, strictest(map(guards.demand_of_all, self._before_every_route(lane))))
        if asked or not self._has_any(lane):
            return asked
        is_seen_whole = way.is_whole and way.path is not None
        return Access.OPEN if is_seen_whole and not _knows_its_caller(function) else Access.UNKNOWN

    def guards(self, handler: Handler, way: Way) -> tuple[Node, ...]:
        """Those of this route, without the ones that stand before every route."""
        return tuple(each for level in self._levels(handler, way) for each in level or ())

    def _overruled(self, handler: Handler) -> Sequence[Node]:
        """Where a class skips its login filter, a macro that checks rights may well let strangers in."""
        names, action = self._project.names, handler.function
        lineage = names.lineage(handler.view) if handler.view else ()
        calls = (each for owner in lineage for each in owner.decorators if isinstance(each, Call))
        skips = (each for each in calls if each.name in action.home.lane.frameworks.filter_skips)
        skipped = (each for skip in skips if _covers(skip, action.name) for each in skip.args)
        lifted = strictest(self._guards.demand(names.member(lineage[0], name_of(each)) or each) for each in skipped)
        return [each for owner in lineage for each in self._marks(owner)] if lifted >= Access.LOGIN else ()

    def _levels(self, handler: Handler, way: Way) -> Iterator[Sequence[Node] | None]:
        """A level that waives a login ends the search. None stands for a table's word that the route is public."""
        function, rule = handler.function, handler.rule
        yield self._marks(function, rule)
        lineage = self._project.names.lineage(handler.view) if handler.view else ()
        fields = self._fields(function, lineage)
        yield from self._of_classes(function, lineage)
        yield from ([each] for each in way.guards)
        yield [each for each in fields.values() if each]
        yield from (
            None if each.is_open else each.guards for each in self._tables.guarding(function, way.path, way.verbs)
        )
        if rule.default_guards and not fields:
            yield self._everywhere(rule.default_guards, function.home.lane)

    def _marks(self, holder: Function | Class, rule: EntryRule | None = None) -> list[Node]:
        tables = holder.home.lane.frameworks
        routes = (rule.decorator if rule else "", tables.class_paths)
        marks = (each for each in holder.decorators if name_of(each) not in tables.filters | tables.filter_skips)
        return [each for each in marks if not any(matches(pattern, chain(each)) for pattern in routes)]

    def _fields(self, function: Function, lineage: Sequence[Class]) -> dict[str, Node | None]:
        """The guards that the route's mark or the nearest class lists under each name."""
        names = function.home.lane.frameworks.guard_fields
        members = (each for owner in reversed(lineage) for each in owner.members if each.name in names)
        holders: list[Class | Function] = [*lineage[:1], function]
        marks = (each for holder in holders for each in holder.decorators if isinstance(each, Call))
        keywords = {pair.name or "": pair for mark in marks for pair in mark.named if pair.name in names}
        return {each.name: each.value for each in members} | keywords

    def _of_classes(self, action: Function, lineage: Sequence[Class]) -> Iterator[Sequence[Node]]:
        if lineage:
            yield list(self._filters(action, lineage))
        for owner in lineage:
            yield [each for each in self._marks(owner) if _covers(each, action.name) and not _is_statement(each)]
        values = (each.value for owner in lineage for each in owner.members)
        carriers = action.home.lane.frameworks.carriers
        yield [*lineage[:1], *(each for each in values if isinstance(each, Call) and each.name in carriers)]

    def _filters(self, action: Function, lineage: Sequence[Class]) -> Iterator[Node]:
        """`before_action :check, except: :index`, less what a nearer class skips."""
        tables, skipped = action.home.lane.frameworks, set[str]()
        for owner in lineage:
            made = [
                each.body for each in owner.definitions if isinstance(each, Function) and each.role == "constructor"
            ]
            calls = [each for code in (*owner.decorators, *made) for each in code.find(Call)]
            for call in reversed([each for each in calls if _covers(each, action.name)]):
                given = [
                    item for each in call.args for item in (each.items if isinstance(each, Collection) else [each])
                ]
                if call.name in tables.filter_skips:
                    skipped.update(map(name_of, given))
                elif call.name in tables.filters:
                    for each in (each for each in given if name_of(each) not in skipped or not name_of(each)):
                        yield self._project.names.member(lineage[0], name_of(each)) or each

    def _everywhere(self, word: str, lane: Lane) -> Sequence[Node]:
        if (lane.name, word) not in self._global:
            self._global[lane.name, word] = list(self._declared_under(word, lane))
        return self._global[lane.name, word]

    def _declared_under(self, word: str, lane: Lane) -> Iterator[Node]:
        """The guards that a setting holds, that a call is given, that a decorator marks, or that extend a class."""
        for module in self._project.index.modules_with(word, lane):
            yield from (each for each in module.classes if any(base.name.endswith(word) for base in each.bases))
            pairs = (each for each in module.nodes_of(module.main) if isinstance(each, Pair) and each.name == word)
            yield from (each.value for each in pairs)
            for mention in module.mentions(word):
                parent = mention.parent
                if isinstance(parent, Assign) and parent.value and parent.target is mention:
                    yield parent.value
                elif isinstance(parent, Call) and parent.callee is mention:
                    yield from [parent, *parent.args]
                elif isinstance(parent, Pair) and isinstance(parent.parent, Collection):
                    yield from (each for each in parent.parent.items if each is not parent)
                elif isinstance(parent, Function):
                    yield parent

    def _before_every_route(self, lane: Lane) -> Sequence[Node]:
        index, tables = self._project.index, lane.frameworks
        if (lane.name, "") not in self._global:
            paths = (each for each in index.files.get(lane.name, ()) if matches(tables.guard_files, each))
            exported = (each for module in filter(None, map(index.module, paths)) for each in module.exports.values())
            declared = (each for word in sorted(tables.global_guards) for each in self._everywhere(word, lane))
            self._global[lane.name, ""] = [*exported, *declared, *self._at_start(lane)]
        return self._global[lane.name, ""]

    def _at_start(self, lane: Lane) -> Iterator[Node]:
        for module in (
            each for word in lane.frameworks.bootstraps for each in self._project.index.modules_with(word, lane)
        ):
            calls = (each for each in module.main.body.find(Call) if each.name in lane.frameworks.guarding)
            yield from (each.args[0] for each in calls if len(each.args) == 1)

    def _has_any(self, lane: Lane) -> bool:
        """Whether any of the lane's code speaks of logins. Where none does, every route is open."""
        if lane.name not in self._has_logins:
            self._has_logins[lane.name] = any(
                map(self._names_a_login, self._project.index.files_matching(_LOGIN_STEMS, lane.name))
            )
        return self._has_logins[lane.name]

    def _names_a_login(self, path: str) -> bool:
        module = self._project.index.module(path)
        return module is None or not all(
            is_prose(module, each.start()) for each in in_bytes(_LOGIN_STEMS).finditer(module.source)
        )


def _covers(mark: Node, action: str) -> bool:
    """Whether a filter applies to the action, by the `only` and `except` among its options or after it."""
    limits: list[tuple[str, Node]] = [(each.name or "", each.value) for each in mark.find(Pair)]
    if isinstance(mark.parent, Field) and isinstance(step := mark.parent.parent, Call):
        limits.append((step.name, step))
    for word, listed in (each for each in limits if each[0] in ("only", "except")):
        if any(each.value == action for each in listed.find(Constant)) != (word == "only"):
            return False
    return True


def _is_statement(mark: Node) -> bool:
    """A class's body may hold other declarations than marks, such as the blocks of its routes."""
    return isinstance(mark, Member) or any(isinstance(each, Function) for each in getattr(mark, "args", ()))


def _knows_its_caller(function: Function) -> bool:
    """A handler that uses the caller's identity gets it from somewhere."""
    nodes = (each for part in (*function.parameters, function.body) for each in part.walk())
    return any(
        words.THE_USER.search(name := spaced([name_of(each)])) or words.ABOUT_LOGIN.search(name) for each in nodes
    )
