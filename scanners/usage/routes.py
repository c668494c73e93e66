"""Gives a handler its route: the verbs, the whole path, and who may call it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scanners.index.patterns import chain, matches
from scanners.lanes.serving import Access
from scanners.lanes.tree import Call, Class, Function, Node
from scanners.resolve.facts import CodeFacts
from scanners.usage.logins import Handler, Logins
from scanners.usage.paths import VERBS, Paths, joined
from scanners.usage.tables import Tables
from scanners.usage.ways import Way, Ways

_MOST_PATHS = 8  # A handler of more serves many kinds of thing, and any one path would mislead.


@dataclass(frozen=True)
class Route:
    verbs: tuple[str, ...] = ()
    path: str | None = None
    access: Access = Access.UNKNOWN
    guards: tuple[Node, ...] = field(default=(), compare=False)  # What stands before the handler, nearest first.
    ways: tuple[Way, ...] = field(default=(), compare=False)  # A handler may have several paths.


class Routes:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._paths = Paths(project)

    def of(self, handler: Handler) -> Route:
        """Of several ways to the handler, the most exposed among those that are best known."""
        ways = list(dict.fromkeys(self._ways(handler)))
        best = max(map(_knowledge, ways))
        logins, function = self._project.shared(Logins), handler.function
        known = [each for each in ways if _knowledge(each) == best]
        is_generic = len({each.path for each in known}) > _MOST_PATHS
        access, way = min(((logins.access(handler, each), each) for each in known), key=lambda each: each[0])
        is_bare = way.path == "" and not way.is_whole and function.name  # It lacks a prefix that was not found.
        own_verb = (function.name.upper(),) if function.name.upper() in VERBS else ()
        path = None if way.path is None or is_bare or is_generic else _filled(way.path, function) or "/"
        return Route(way.verbs or own_verb, path, access, logins.guards(handler, way), tuple(ways))

    def _ways(self, handler: Handler) -> Sequence[Way]:
        function, rule, view = handler.function, handler.rule, handler.view
        search, tables = Ways(self._project, function), function.home.lane.frameworks
        bases = self._project.names.ancestor_names(view) if view else ()
        is_whole = rule.is_whole or any(matches(tables.roots, each) for each in bases)
        if rule.url:
            way = Way(joined(rule.url(function.home.path), ""), is_whole=is_whole)
            return [replace(each, path=way.path) for each in search.of_definition(function, way)] or [way]
        way, mark = self._marked(handler, search)
        way = replace(way, is_whole=is_whole)
        if mark is not None:
            return search.of_call(mark, way)
        if listed := list(self._project.shared(Tables).routing(function)):
            return [replace(way.under(None, each.guards, each.verbs), path=joined(each.path, "")) for each in listed]
        if rule.is_whole:
            return [way.under(self._global_prefix(function) if way.path is not None else None)]
        found = search.of_definition(function, way)
        if not any(each.path != way.path for each in found):
            found += [each for owner in self._routed_classes(view) for each in search.of_definition(owner, way)]
        return found or [way]

    def _marked(self, handler: Handler, search: Ways) -> tuple[Way, Call | None]:
        """What the decorators of the function and its class say, and the one that names a router."""
        function, rule, tables = handler.function, handler.rule, handler.function.home.lane.frameworks
        own = [each for each in function.decorators if matches(rule.decorator, chain(each))]
        beside = [each for each in function.decorators if matches(tables.class_paths, chain(each))]
        lineage = self._project.names.lineage(handler.view) if handler.view else ()
        outer = [each for owner in lineage for each in owner.decorators if matches(tables.class_paths, chain(each))]
        calls = [each for each in (*own, *beside) if isinstance(each, Call)]
        verbs = next(filter(None, map(self._paths.verbs, calls)), rule.verbs)
        pieces = [self._paths.of_mark(each) for each in (*own, *beside)] if rule.has_path else []
        path = next(filter(None, pieces), next(iter(pieces), None))
        guards = search.with_options([each for call in calls[:1] for each in call.named], Way()).guards
        way = Way(joined(path, None), verbs, guards)
        if rule.own_path:
            way = replace(way, path=joined(rule.own_path(function), ""))
        is_absolute = rule.slash_is_absolute and (path or "").startswith(("/", "~/"))
        if outer and not is_absolute and (way.path is not None or not pieces):
            way = way.under(self._paths.of_mark(outer[0]))
        marks = (each for each in (*own, *outer[:1]) if isinstance(each, Call) and each.receiver)
        return way, next((each for each in marks if self._is_on_router(each)), None)

    def _is_on_router(self, mark: Call) -> bool:
        return mark.receiver is not None and self._paths.is_router(mark.receiver)

    def _routed_classes(self, view: Class | None) -> Iterator[Class]:
        """The class, and those in its file that inherit its methods."""
        if view is not None:
            yield view
            heirs = (each for each in view.home.classes if each is not view)
            yield from (each for each in heirs if view in self._project.names.lineage(each))

    def _global_prefix(self, function: Function) -> str | None:
        lane = function.home.lane
        mentions = (
            each for word in lane.frameworks.global_prefixes for each in self._project.index.mentions(word, lane)
        )
        return next((self._paths.of_mark(each.parent) for each in mentions if isinstance(each.parent, Call)), None)


def _knowledge(way: Way) -> tuple[bool, bool, int]:
    return way.path is not None, way.is_whole, 0 if way.is_whole else (way.path or "").count("/")


def _filled(path: str, function: Function) -> str:
    controller = function.owner.name.removesuffix("Controller") if function.owner else ""
    return path.replace("[controller]", controller).replace("[action]", function.name)
