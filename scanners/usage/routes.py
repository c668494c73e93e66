"""Describes an entry point to its reader: the route's whole path, and who may call it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.tables import EntryRule
from scanners.lanes.tree import Assign, Call, Collection, Constant, Field, Function, Name, Node, Pair, Parameter
from scanners.resolve.facts import CodeFacts

Audience = Literal["", "no login seen", "authenticated", "admin"]
VERB = re.compile(r"(?i)get|post|put|patch|delete")
_URL_PATH = r"/(?!.*\.html$)"  # A template's name has slashes too.
_PREFIX_MARK = "Controller|Mapping|Route|Path"
_PATH_MARKS = ("Path", "Route")  # Where the verb has a mark of its own.
_PATH_KEYWORDS = ("path", "value", "rule")
_DEEPEST_MOUNT = 3


class Mount(NamedTuple):
    call: Call
    router: Node  # The argument that is mounted.


class Routes:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._mounts: dict[Variable, list[Mount]] = {}

    def label(self, rule: EntryRule, function: Function, registration: Call | None, mounts: Sequence[Mount]) -> str:
        if rule.url and (found := re.search(rule.url, function.home.path)):
            parts = (each for each in found[1].split("/") if each and each[0] not in "(@")  # Groups and slots.
            method = f"{function.name} " if function.name.isupper() else ""
            route = f"`{method}/{'/'.join(parts)}`"
            return route if rule.side == "request" else f"{rule.label} {route}"
        marks = [each for each in function.decorators if rule.decorator and matches(rule.decorator, chain(each))]
        call = registration or (marks[0] if marks and isinstance(marks[0], Call) else None)
        verb = VERB.match(call.name.removeprefix("Http")) if call and rule.side == "request" else None
        beside = (each for each in function.decorators if isinstance(each, Call) and each.name in _PATH_MARKS)
        path = self._path(next(beside, call)) if call and rule.side == "request" else None
        is_route = call is not None and path is not None and bool(verb or matches(_URL_PATH, path))
        whole = self._whole_path(function, call, path, mounts) if call and path is not None and is_route else ""
        if whole or (is_route and not function.name):  # A bare "/" mostly lacks a prefix that was not found.
            return f"`{verb[0].upper() + ' ' if verb else ''}/{whole}`"
        holders = (
            each.name if isinstance(each, Pair) else each.target.text
            for each in function.ancestors()
            if isinstance(each, Pair | Assign)
        )
        name = function.qualified_name or next(holders, None) or function.home.path.rpartition("/")[2]
        return f"{rule.label} `{name}`"

    def _whole_path(self, function: Function, route: Call, path: str, mounts: Sequence[Mount]) -> str:
        is_absolute = route.name.startswith("Http") and path.startswith(("/", "~/"))  # In ASP.NET.
        prefixes = () if is_absolute else (*map(self._mounted_at, reversed(mounts)), self._prefix(function, route))
        whole = "/".join(filter(None, (each.strip("~/") for each in (*prefixes, path))))
        controller = function.owner.name.removesuffix("Controller") if function.owner else ""
        return whole.replace("[controller]", controller).replace("[action]", function.name)

    def _path(self, route: Call) -> str | None:
        """The path that a route is given: "" if it is given none, and None if it is computed."""
        named = (pair.value for pair in route.named if pair.name in _PATH_KEYWORDS)
        given = next(named, None) or next(iter(route.args), None)
        if isinstance(given, Collection):
            given = given.entry("path") or next(iter(given.items), None)
        if given is None or isinstance(given, Function | Pair):
            return ""
        texts = (getattr(each, "value", None) for each in self._project.flow.values(given))
        return next((each for each in texts if isinstance(each, str)), None)

    def _prefix(self, function: Function, route: Call) -> str:
        if router := self.maker(route):
            return _prefix_among(router.named, "")
        marks = function.owner.decorators if function.owner else ()
        routes = (each for each in marks if isinstance(each, Call) and matches(_PREFIX_MARK, each.name))
        return next(filter(None, map(self._path, routes)), "")

    def maker(self, route: Node) -> Call | None:
        """The call that made the router that a route is added to."""
        router = self._router(route)
        made = router.definitions[0].node if router and router.definitions else None
        return made.value if isinstance(made, Assign) and isinstance(made.value, Call) else None

    def _router(self, route: Node) -> Variable | None:
        symbol = self._project.names.symbol(route.receiver) if isinstance(route, Call) and route.receiver else None
        return symbol if isinstance(symbol, Variable) else None

    def mounts(self, function: Function, registration: Call | None) -> list[Mount]:
        """The calls that put the route's router into another, innermost first, as far as there is just one."""
        names, found = function.home.lane.frameworks.mounts, list[Mount]()
        routers = map(self._router, [registration] if registration else function.decorators)
        router = next(filter(None, routers), None) if names else None
        while router and len(found) < _DEEPEST_MOUNT:
            if router not in self._mounts:
                uses = (_mount_of(each.node, names) for each in self._project.calls.references(router))
                self._mounts[router] = list(filter(None, uses))
            mounts = self._mounts[router]
            if len(mounts) != 1:
                break
            found += mounts
            router = self._router(mounts[0].call)
        return found

    def _mounted_at(self, mount: Mount) -> str:
        options = [*mount.call.named, *(pair for each in mount.call.args[1:] for pair in each.children())]
        return _prefix_among(options, first_text(mount.call))

    def audience(self, function: Function, registration: Call | None, mounts: Sequence[Mount]) -> Audience:
        lane = function.home.lane
        tables, text = lane.frameworks, "\n".join((*self._marks(function, registration), *_guards_at(mounts)))
        if matches(tables.anonymous, text):
            return "no login seen"
        if matches(tables.admin, text):
            return "admin"
        is_guarded = (
            matches(tables.authenticated, text)
            or matches(tables.session_checks, function.text)
            or self._project.index.first_match(tables.global_authentication, lane)
        )
        return "authenticated" if is_guarded else "no login seen"

    def _marks(self, function: Function, registration: Call | None) -> Iterator[str]:
        """The source texts that can say who may call the function."""
        routes: Sequence[Node] = [*function.decorators, *filter(None, [registration])]
        yield from (
            each.text for each in (*function.decorators, *function.parameters, *filter(None, map(self.maker, routes)))
        )
        yield from (text for each in function.parameters for text in self.aliases(each))
        if registration is not None:
            yield registration.callee.text
            yield from (
                each.text for each in registration.args if not each.holds(function) and not isinstance(each, Constant)
            )
            router = registration.receiver.text if isinstance(registration.receiver, Name) else ""
            yield from (
                re.findall(rf"\b{re.escape(router)}\.[uU]se\([^'\"\n][^\n]*", registration.module.main.text)
                if router
                else ()
            )
        for owner in self._project.names.lineage(function.owner) if function.owner else ():
            yield from (each.text for each in (*owner.decorators, *owner.members))
            yield from (base.name for base in owner.bases)

    def aliases(self, parameter: Parameter) -> Iterator[str]:
        """The definitions of what the parameter's type and default name, such as an injected dependency."""
        pending = re.findall(r"\w+", parameter.text)[1:]
        homes = [parameter.module] * len(pending)
        for home, word in zip(homes, pending, strict=False):
            symbol = self._project.names.global_name(home, word) if word in home.variables else None
            node = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else symbol
            if isinstance(node, Assign | Function) and len(pending) < 40:
                text = node.text if isinstance(node, Assign) else " ".join(each.text for each in node.parameters)
                yield text
                words = re.findall(r"\w+", text)[1:]
                pending.extend(words)
                homes.extend([node.module] * len(words))


def first_text(call: Call) -> str:
    first = call.args[0] if call.args else None
    return first.value if isinstance(first, Constant) and isinstance(first.value, str) else ""


def _mount_of(mention: Node, names: frozenset[str]) -> Mount | None:
    """`app.use("/admin", requireAdmin, router)`, or the same with `router.routes()`."""
    call = mention.parent.parent if isinstance(mention.parent, Field) and mention.parent.name == "routes" else None
    given = call or mention
    outer = given.parent
    return Mount(outer, given) if isinstance(outer, Call) and outer.name in names and given in outer.args else None


def _guards_at(mounts: Sequence[Mount]) -> Iterator[str]:
    """What else each mounting call is given, such as middleware and dependencies."""
    for call, router in mounts:
        given = (each for each in (*call.args, *call.named) if each is not router)
        yield from (each.text for each in given if not isinstance(getattr(each, "value", each), Constant | str))


def _prefix_among(options: Sequence[Node | None], default: str) -> str:
    named = (each.value for each in options if isinstance(each, Pair) and "prefix" in (each.name or ""))
    return next((str(each.value) for each in named if isinstance(each, Constant)), default)
