"""The functions that are run from outside: routes, jobs, components, and a library's public API."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, partial

from scanners.index.patterns import chain, in_bytes, in_text, matches
from scanners.index.written import is_prose
from scanners.lanes.module import Module
from scanners.lanes.serving import Access, EntryRule, Side
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Call, Class, Function, Member, Node, Pair, Parameter, Step
from scanners.resolve.bodies import results_of
from scanners.resolve.facts import CodeFacts
from scanners.resolve.names import declared_in
from scanners.usage.guards import injections
from scanners.usage.logins import Handler
from scanners.usage.programs import Programs
from scanners.usage.recognition import Candidate
from scanners.usage.routes import Route, Routes
from scanners.usage.signatures import signature

_INPUT_PARTS = ("input", "body", "query")
_SCHEMA_PLACES = ((), ("body",), ("query",), ("schema", "body"), ("schema", "querystring"))
_ACCESS_WORDS = {
    Access.OPEN: "no login seen",
    Access.UNKNOWN: "login unknown",
    Access.LOGIN: "authenticated",
    Access.ADMIN: "admin",
}


@dataclass(frozen=True, eq=False)
class Entry:
    function: Function
    side: Side
    title: str  # What to call it when it has no path.
    rule: EntryRule | None = None
    registration: Call | None = None
    find_route: Callable[[], Route] = Route

    @cached_property
    def route(self) -> Route:
        """Found on first use, as that takes a search."""
        return self.find_route()

    @property
    def access(self) -> Access:
        return self.route.access

    @property
    def is_start_up(self) -> bool:
        return self.title.startswith("start-up ")

    @property
    def label(self) -> str:
        verbs, path = ", ".join(self.route.verbs), self.route.path
        if path is None or self.rule is None:
            return self.title
        route = f"`{verbs} {path}`" if verbs else f"`{path}`"
        return route if self.side == "request" else f"{self.rule.label} {route}"

    def __str__(self) -> str:
        has_login = self.side == "request" and (self.rule is None or self.rule.has_route)
        return f"{self.label} ({_ACCESS_WORDS[self.access]})" if has_login else self.label


class Entries:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._routes = Routes(project)
        self._entries: dict[Function, Entry | None] = {}
        self._exported: dict[Module, set[object]] = {}

    @cached_property
    def is_application(self) -> bool:
        """Whether the project has routes, jobs or pages of its own. If not, it is taken for a library."""
        index = self._project.index
        signs = ((each.application, lane) for lane in index.lanes for each in lane.active)
        return bool(self._project.options.entry_points) or any(self._is_in_code(*each) for each in signs)

    def _is_in_code(self, pattern: str, lane: Lane) -> bool:
        """A library's comments and docstrings often show an application."""
        modules = filter(None, map(self._project.index.module, self._project.index.files_matching(pattern, lane.name)))
        ends = ((module, each.end() - 1) for module in modules for each in in_bytes(pattern).finditer(module.source))
        return not all(is_prose(*each) for each in ends)

    def of(self, function: Function) -> Entry | None:
        if function not in self._entries:
            self._entries[function] = None
            self._entries[function] = self._find(function)
        return self._entries[function]

    def all(self) -> Iterator[Entry]:
        """Every entry point but a library's API. This parses all production code."""
        index = self._project.index
        modules = (index.module(path) for lane in index.lanes for path, _ in index.code(lane.name))
        functions = (each for module in filter(None, modules) for each in module.main.body.find(Function))
        return filter(None, map(self.of, (each for each in functions if each.loop is None)))

    def of_view(self, view: Class, helper: Function) -> Entry | None:
        """A view whose inherited methods run the helper, as a viewset's do its serializer."""
        bases = self._project.names.ancestor_names(view)
        rules = (
            each
            for each in view.home.lane.frameworks.entries
            if each.side == "request" and each.has_route and not each.is_inner
        )
        rule = next((each for each in rules if any(matches(each.base, base) for base in bases)), None)
        return self._as_view(view, helper, rule) if rule else None

    def of_routed_class(self, view: Class, helper: Function) -> Entry | None:
        """A class of the project's own kind, which a router is handed in place of a function."""
        found = Candidate(helper, self._project).registering(view)
        return self._as_view(view, helper, *found) if found else None

    def _as_view(self, view: Class, helper: Function, rule: EntryRule, registration: Call | None = None) -> Entry:
        find_route = partial(self._routes.of, Handler(helper, rule, view))
        return Entry(helper, "request", f"view `{view.name}`", rule, registration, find_route)

    def takes_input(self, parameter: Parameter) -> bool:
        """Whether the parameter carries what the sender of a request or job chose."""
        entry = self.of(parameter.scope)
        rule = entry.rule if entry else None
        if rule is None or not matches(rule.inputs, signature(parameter)):
            return entry is not None and rule is None
        return not matches(rule.not_inputs, signature(parameter, tuple(injections(parameter, self._project))))

    def validators(self, node: Node) -> Iterator[Node]:
        """The expressions that the route around the node is registered or decorated with."""
        for function in (each for each in node.ancestors() if isinstance(each, Function)):
            if entry := self.of(function):
                call = entry.registration
                yield from filter(None, [call.receiver, *call.args] if call else ())
                yield from function.decorators
                yield from self._own_schemas(function)
                return

    def _own_schemas(self, function: Function) -> Iterator[Node]:
        tables = function.home.lane.frameworks
        for call in function.body.find(Call) if tables.validations else ():
            yield from call.args if matches(tables.validations, chain(call)) else ()
        for parameter in function.parameters if tables.schema_method else ():
            owner = self._project.types.stated(parameter).cls
            method = self._project.names.member(owner, tables.schema_method) if owner else None
            yield from results_of(method) if isinstance(method, Function) else ()

    def schemas(self, node: Node, steps: Sequence[Step]) -> Iterator[tuple[Node, Sequence[Step]]]:
        """The schemas that an input passed on its way in, each with the steps that may lead to it there."""
        inner = steps[1:] if steps and steps[0] in _INPUT_PARTS else steps
        for schema in self.validators(node):
            yield from ((schema, (*prefix, *inner)) for prefix in _SCHEMA_PLACES)
        method = node.scope
        field = in_text(node.module.lane.frameworks.field_validators).search(method.name)
        member = self._project.names.member(method.owner, field[1]) if field and method.owner else None
        if isinstance(member, Member) and member.value:
            yield member.value, steps

    def is_public_api(self, function: Function) -> bool:
        home = function.home
        if function is home.main or not function.is_unit or not home.lane.exports(home) or self.is_application:
            return False
        if self._project.shared(Programs).is_daemon(home):
            return False
        if function.owner is not None:
            return function.is_public and self._is_exported(function.owner)
        return self._is_exported(function)

    def _is_exported(self, definition: Function | Class) -> bool:
        home = definition.home
        if home not in self._exported:
            nodes = list(home.exports.values())
            self._exported[home] = {*nodes, *map(self._project.names.symbol, nodes)}
        if isinstance(definition, Class) and definition.form == "extension":
            return (
                definition.is_public or self._project.names.global_name(home, definition.name) in self._exported[home]
            )
        return (definition.is_public and bool(definition.name)) or definition in self._exported[home]

    def _find(self, function: Function) -> Entry | None:
        path, name = function.home.path, function.qualified_name
        spellings = (function.name, name, f"{path}:{name}", f"{path}:{function.name}") if name else ()
        if any(fnmatchcase(each, pattern) for pattern in self._project.options.entry_points for each in spellings):
            route = partial(Route, access=Access.LOGIN)
            return Entry(function, "request", f"`{name}`, an entry point in the settings", find_route=route)
        found = Candidate(function, self._project).rule()
        if found is None:
            return None
        rule, registration = found
        handler = Handler(function, rule, declared_in(function))
        find_route = (
            partial(self._routes.of, handler) if (rule.side == "request" and rule.has_route) or rule.url else Route
        )
        return Entry(function, rule.side, f"{rule.label} `{title_of(function)}`", rule, registration, find_route)


def title_of(function: Function) -> str:
    """Its name, or else that of the key, variable or file that holds it."""
    holders = (each for each in function.ancestors() if isinstance(each, Pair | Assign))
    names = (each.name if isinstance(each, Pair) else chain(each.target) for each in holders)
    return function.qualified_name or next(names, None) or function.home.path.rpartition("/")[2]
