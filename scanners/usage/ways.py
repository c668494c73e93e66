"""Follows a handler outward, through the routers that hold it, and gathers its path and its guards on the way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Class,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Name,
    Node,
    Pair,
    Parameter,
    Spread,
    This,
)
from scanners.resolve.bodies import argument_for, results_of
from scanners.resolve.facts import CodeFacts
from scanners.resolve.names import extended_type
from scanners.usage.loading import Loading
from scanners.usage.paths import Paths, joined, verbs_in

_MOST_STEPS = 400  # For one handler. The ways that are left open are not whole, so they show nothing to be open.


@dataclass(frozen=True)
class Way:
    path: str | None = None
    verbs: tuple[str, ...] = ()
    guards: tuple[Node, ...] = ()  # Innermost first.
    is_whole: bool = False  # It was followed out to the application itself.

    def under(self, prefix: str | None, guards: Iterable[Node] = (), verbs: tuple[str, ...] = ()) -> Way:
        return Way(joined(prefix, self.path), self.verbs or verbs, (*self.guards, *guards), self.is_whole)


class Ways:
    """One search. Each method gives the ways that lead on from the way so far, and none if there is no more to find."""

    def __init__(self, project: CodeFacts, handler: Function) -> None:
        self._project, self._handler = project, handler
        self._tables, self._paths = handler.home.lane.frameworks, Paths(project)
        self._open: list[object] = []
        self._steps = 0

    def of_definition(self, definition: Function | Class, way: Way) -> list[Way]:
        """Wherever a function or class is handed on, in place or by name."""
        mentions = [each.node for each in self._project.calls.references(definition)]
        if isinstance(definition, Function):
            mentions = [each for each in mentions if not _is_called(each)]
        is_in_place = not isinstance(definition.parent, Block | Class | Assign)
        return [each for node in [definition] * is_in_place + list(mentions) for each in self._above(node, way)]

    def of_call(self, call: Call, way: Way) -> list[Way]:
        """From a call that adds a route or mounts a router."""
        top, way = self._after(call, replace(way, is_whole=False))
        if call.receiver is None:
            return self._above(top, way, is_routed=True) or [way]
        return self._router(call.receiver, way, top)

    def _above(self, node: Node, way: Way, is_routed: bool = False) -> list[Way]:
        self._steps += 1
        if node in self._open or node.parent is None or self._steps > _MOST_STEPS:
            return []
        self._open.append(node)
        found = self._in(node.parent, node, way, is_routed)
        self._open.pop()
        return found

    def _in(self, parent: Node, node: Node, way: Way, is_routed: bool) -> list[Way]:
        if isinstance(parent, Pair) and isinstance(parent.parent, Call):
            return self._given(parent.parent, parent, way)
        if isinstance(parent, Pair | Collection):
            noted = self._noted(parent, node, way)
            return self._above(parent, noted) or [noted] * (noted != way)
        if isinstance(parent, Call) and parent.callee is node:  # A view is constructed, or a loaded file is run.
            return [] if isinstance(self._project.names.symbol(node), Variable) else self._above(parent, way)
        if isinstance(parent, Call):
            return self._given(parent, node, way)
        if isinstance(parent, Field):
            is_layer = parent.name in self._tables.layers and _is_called(parent) and not _is_dropped(parent.parent)
            if is_layer and isinstance(parent.parent, Call):
                way = way.under(None, self._guards_in(parent.parent))
            return self._above(parent, way) if is_layer or parent.name in self._tables.passes else []
        if isinstance(parent, Assign):
            return self._assigned(parent.target, way) if parent.value is node else []
        if isinstance(parent, Exit) or (isinstance(parent, Block) and is_routed):
            return self._from_inside(parent.scope, way)
        return self._above(parent, way) if isinstance(parent, Cast | Spread | Binary | If) else []

    def _noted(self, holder: Pair | Collection, node: Node, way: Way) -> Way:
        """What a record or tuple says of the handler in it: `{method: "GET", path: "/loans", handler}`."""
        if isinstance(holder, Pair):
            return way.under(holder.name if (holder.name or "").startswith("/") else None)
        if holder.kind is Kind.MAP:
            return self.with_options([each for each in holder.items if each is not node], way)
        first = self._paths.text(holder.items[0])
        return way.under(first if first and first.startswith("/") else None)

    def with_options(self, options: Sequence[Node], way: Way) -> Way:
        pairs = list(_pairs(options))
        guards = [each for each in pairs if each.name in self._tables.guard_fields]
        return way.under(self._paths.among(pairs), guards, verbs_in(pairs))

    def _given(self, call: Call, argument: Node, way: Way) -> list[Way]:
        tables, piece = self._tables, self._paths.of_call(call, argument)
        if way.path is not None and call.name in tables.never_mounts:
            return []  # The router only went into making some other route's handler.
        others = [each for each in (*call.args, *call.named) if each is not argument]
        noted = self.with_options(others, way)
        if piece is not None:
            noted = replace(noted, path=joined(piece, way.path))
        if call.name in tables.resources and (action := tables.actions.get(self._handler.name)) and way.path is None:
            noted = replace(noted, path=joined(noted.path, action[1]), verbs=(action[0],))
        verbs = self._paths.verbs(call)
        if verbs or noted.path != way.path or call.name in tables.guarding | tables.groups | tables.routing:
            guards = (each for each in others if not isinstance(each, Pair | Constant) and not _is_record(each))
            return self.of_call(call, noted.under(None, guards, verbs))
        if call.receiver is not None and self._paths.is_router(call.receiver) and not _is_record(call.receiver):
            return self.of_call(call, noted)
        if _is_dropped(call) and not isinstance(argument, Function):
            return []
        wrapped = noted.under(None, [call.callee])
        return self._above(self._after(call, wrapped)[0], wrapped, isinstance(argument, Function)) or [wrapped]

    def _after(self, call: Call, way: Way) -> tuple[Call, Way]:
        """The steps that follow a call in its chain: `.middleware("auth")`, `.Methods("GET")`."""
        while isinstance(call.parent, Field) and isinstance(step := call.parent.parent, Call):
            if step.name in self._tables.layers:
                way = way.under(None, self._guards_in(step))
            elif step.name.lower() == "methods":
                way = way.under(None, (), self._paths.verbs(step))
            call = step
        return call, way

    def _assigned(self, target: Node, way: Way) -> list[Way]:
        if matches(self._tables.roots, chain(target)):
            return [replace(way, is_whole=True)]
        symbol = self._project.names.symbol(target) if isinstance(target, Name) else None
        found = self._handed(symbol, way) if isinstance(symbol, Variable) else []
        is_export = any(each is getattr(target.parent, "value", None) for each in target.module.exports.values())
        return found or (self._loaded(target.module, way) if is_export else [])

    def _handed(self, variable: Variable, way: Way) -> list[Way]:
        home = variable.function.home
        stands_for_file = variable.is_top_level and (
            variable.name in self._tables.passes
            or ("default" in home.exports and self._project.names.symbol(home.exports["default"]) is variable)
        )
        found = [each for node in self._mentions(variable) for each in self._above(node, way)]
        return found + (self._loaded(home, way) if stands_for_file else [])

    def _loaded(self, module: Module, way: Way) -> list[Way]:
        values = (each for each in self._project.shared(Loading).values(module) if not _is_setting(each))
        found = [each for node in values for each in self._above(node, way)]
        usual = (prefix for file, prefix in self._tables.file_prefixes.items() if module.path.endswith(file))
        return found or [way.under(prefix) for prefix in usual]

    def _from_inside(self, function: Function, way: Way) -> list[Way]:
        """A route that a function returns, or declares as it runs, lies wherever that function is used."""
        if function is function.home.main:
            return self._loaded(function.home, way)
        if not function.name or (function.is_lambda and isinstance(function.parent, Call)):
            return self._above(function, way)
        calls: Iterable[Node] = [each.call or each.node for each in self._project.calls.references(function)]
        if not calls and function.owner and extended_type(function.owner):  # Called on a block's unnamed receiver.
            named = self._project.index.mentions(function.name, function.home.lane)
            calls = (each.parent for each in named if each.parent and isinstance(each, Name) and _is_called(each))
        return [each for call in calls for each in self._above(call, way, is_routed=way.path is not None)]

    def _router(self, router: Node, way: Way, place: Node) -> list[Way]:
        """Back through the chain that gives a router. `place` is the whole expression that uses it."""
        tables = self._tables
        while isinstance(router, Call):
            if matches(tables.roots, chain(router)):
                way = replace(self.with_options([*router.args, *router.named], way), is_whole=True)
                return self._above(place, way, is_routed=False) or [way]
            way = self._through(router, way)
            if isinstance(maker := self._project.calls.target(router), Function):
                return self._ways_of(results_of(maker), way) or [way]
            if router.receiver is None or not self._paths.is_router(router.receiver):
                hosts = (each for each in router.args[:1] if isinstance(each, Name) and self._is_made(each))
                return self._above(place, way, is_routed=True) or self._ways_of(hosts, way) or [way]
            router = router.receiver
        if isinstance(router, This) or not self._paths.is_router(router):
            is_unknown = isinstance(router, Name) and self._project.names.symbol(router) is None
            way = way.under(None, [router] * is_unknown)
            return self._above(place, way, is_routed=True) or [way]
        return self._kept(router, self._used(router, way, place)) or [way]

    def _is_made(self, name: Name) -> bool:
        """Whether it may be the router that another is built on, as in `Api(blueprint)`."""
        return any(isinstance(each, Call) for each in self._project.flow.values(name))

    def _through(self, step: Call, way: Way) -> Way:
        tables = self._tables
        is_route = step.name not in tables.groups or (len(step.args) > 1 and step.name == "route")
        if step.name in tables.guarding:
            return way.under(None, self._guards_in(step))
        if not is_route:
            guards = (each for each in step.args if not isinstance(each, Constant))
            return way.under(self._paths.of_call(step), guards, verbs_in([step]))
        if step.receiver is not None and self._paths.is_router(step.receiver):
            return way.under(None, (), verbs_in([step]))
        own = isinstance(self._project.calls.target(step), Class)
        return self.with_options([*step.args, *step.named], way).under(None, [step] * own, self._paths.verbs(step))

    def _guards_in(self, step: Call) -> Sequence[Node]:
        """A step is a guard itself, as `.RequireAuthorization()` is, or is given them."""
        is_guard = matches(self._tables.authenticated, chain(step)) or matches(self._tables.anonymous, chain(step))
        return [step] if is_guard else step.args

    def _ways_of(self, values: Iterable[Node], way: Way) -> list[Way]:
        found = []
        for value in values:
            self._steps += 1
            if (value, way.path) not in self._open and self._steps <= _MOST_STEPS:
                self._open.append((value, way.path))
                found += self._router(value, way, value)
                self._open.pop()
        return found

    def _kept(self, router: Node, way: Way) -> list[Way]:
        """A router in a variable, a parameter or a field lies where its value does."""
        symbol = self._project.names.symbol(router)
        if not isinstance(symbol, Variable):
            holders = (symbol, *(each.parent for each in self._namesakes(router) if _is_written(each)))
            values = [value for each in holders if (value := getattr(each, "value", None))]
            return self._ways_of(values or ([router.owner] if isinstance(router, Field) else []), way) or [way]
        first = symbol.definitions[0].node if symbol.definitions else None
        if isinstance(first, Parameter):
            arguments = (argument_for(call, first) for call in self._project.calls.callers(first.scope))
            return self._ways_of(filter(None, arguments), way) or self._plugged(first.scope, way) or [way]
        return self._ways_of([first.value] if isinstance(first, Assign) and first.value else [], way) or [way]

    def _plugged(self, plugin: Function, way: Way) -> list[Way]:
        is_default = plugin.home.exports.get("default") is plugin
        return self.of_definition(plugin, way) + (self._loaded(plugin.home, way) if is_default else [])

    def _used(self, router: Node, way: Way, place: Node) -> Way:
        """With the guards that statements have put on the router: `router.use(auth)`, `@router.before_request`."""
        tables = self._tables
        for mention in self._namesakes(router):
            method = mention.parent
            if not (isinstance(method, Field) and method.name in tables.guarding | tables.layers):
                continue
            step = method.parent
            decorated = step.parent if isinstance(step, Call) else step
            if isinstance(decorated, Function) and any(each.holds(method) for each in decorated.decorators):
                way = way.under(None, [decorated])
            elif isinstance(step, Call) and _is_dropped(step) and not step.holds(place):
                is_late = step.scope is place.scope and step.start > place.start and method.name not in tables.layers
                scope = self._paths.of_call(step)
                if not is_late and f"{way.path or ''}/".startswith(
                    f"{joined(re.sub(r'[*(].*', '', scope or ''), '')}/"
                ):
                    way = way.under(None, self._guards_in(step)[scope is not None :])
        return way

    def _namesakes(self, router: Node) -> Sequence[Node]:
        """The router's mentions in this file and in the one that makes it."""
        symbol, name = self._project.names.symbol(router), getattr(router, "id", "") or getattr(router, "name", "")
        if not isinstance(symbol, Variable):
            return [each for each in router.module.mentions(name) if chain(each) == chain(router)]
        if not symbol.is_top_level:
            return symbol.uses
        mentions = dict.fromkeys([*router.module.mentions(name), *symbol.function.home.mentions(symbol.name)])
        return [each for each in mentions if self._project.names.symbol(each) is symbol]

    def _mentions(self, variable: Variable) -> Sequence[Node]:
        if not variable.is_top_level:
            return variable.uses
        return [each.node for each in self._project.calls.references(variable)]


def _pairs(options: Iterable[Node]) -> Iterator[Pair]:
    for each in options:
        if isinstance(each, Pair):
            yield each
            yield from _pairs([each.value]) if each.name in ("options", "config") else ()
        elif isinstance(each, Collection) and each.kind is Kind.MAP:
            yield from _pairs(each.items)


def _is_setting(node: Node) -> bool:
    """`Schema.as_view(urlconf="shop.urls")` tells a view of the file's routes, and does not mount them."""
    return isinstance(node, Constant) and isinstance(node.parent, Pair) and isinstance(node.parent.parent, Call)


def _is_record(node: Node) -> bool:
    return isinstance(node, Collection) and node.kind is Kind.MAP


def _is_called(node: Node) -> bool:
    return isinstance(node.parent, Call) and node.parent.callee is node


def _is_dropped(call: Node | None) -> bool:
    while call is not None and isinstance(call.parent, Field) and _is_called(call.parent):
        call = call.parent.parent
    return call is not None and isinstance(call.parent, Block)


def _is_written(mention: Node) -> bool:
    return isinstance(mention.parent, Assign) and mention.parent.target is mention
