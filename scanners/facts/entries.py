"""Recognises the functions that are run from outside: routes, jobs, components, and a library's public API."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from scanners.facts.calls import results_of
from scanners.facts.patterns import chain, in_text, matches
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tables import EntryRule, Side
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Collection,
    Constant,
    Function,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Step,
)

if TYPE_CHECKING:
    from scanners.facts.project import Project

Audience = Literal["", "no login seen", "authenticated", "admin"]
_INPUT_PARTS = ("input", "body", "query")
_SCHEMA_PLACES = ((), ("body",), ("query",), ("schema", "body"), ("schema", "querystring"))
_URL_PATH = r"/(?!.*\.html$)"  # A template's name has slashes too.
_PREFIX_MARK = "Controller|Mapping|Route|Path"
_PATH_KEYWORDS = ("path", "value", "rule")
_VERB = re.compile(r"(?i)get|post|put|patch|delete")


@dataclass(frozen=True)
class Entry:
    function: Function
    side: Side
    label: str
    audience: Audience = ""
    rule: EntryRule | None = None
    registration: Call | None = None

    def __str__(self) -> str:
        return f"{self.label} ({self.audience})" if self.audience else self.label


class Entries:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._entries: dict[Function, Entry | None] = {}
        self._exported: dict[Module, set[object]] = {}

    @cached_property
    def is_application(self) -> bool:
        """Whether the project has routes, jobs or pages of its own. If not, it is taken for a library."""
        lanes = self._project.lanes
        has_entries = any(self._project.first_match(lane.frameworks.application, lane) for lane in lanes)
        return has_entries or bool(self._project.options.entry_points)

    def of(self, function: Function) -> Entry | None:
        if function not in self._entries:
            self._entries[function] = None
            self._entries[function] = self._find(function)
        return self._entries[function]

    def takes_input(self, parameter: Parameter) -> bool:
        """Whether the parameter carries what the sender of a request or job chose."""
        entry = self.of(parameter.scope)
        rule = entry.rule if entry else None
        if rule is None or not matches(rule.inputs, parameter.text):
            return entry is not None and rule is None
        return not matches(rule.not_inputs, " ".join([parameter.text, *self._aliases(parameter)]))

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
        spellings = (function.name, name, f"{path}:{name}", f"{path}:{function.name}")
        if any(
            fnmatchcase(each, pattern) for pattern in self._project.options.entry_points for each in spellings if name
        ):
            return Entry(function, "request", f"`{name}`, an entry point in the settings", "authenticated")
        rules = [rule for rule in function.home.lane.frameworks.entries if self._fits(rule, function)]
        for rule in rules:
            registrations = self._registrations(function) if rule.registrar else iter(())
            call = next((each for each in registrations if self._registers(rule, each)), None)
            if call or not rule.registrar:
                audience = self._audience(function, call) if rule.side == "request" else ""
                return Entry(function, rule.side, self._label(rule, function, call), audience, rule, call)
        return None

    def _registers(self, rule: EntryRule, call: Call) -> bool:
        """A router goes by its own name, or by that of the call that made it: `patients = Router()`."""
        if matches(rule.registrar, chain(call.callee)):
            return True
        made = self._router(call) if _VERB.fullmatch(call.name) and _first_text(call).startswith("/") else None
        return made is not None and matches(rule.registrar, f"{chain(made)}.{call.name}")

    def _fits(self, rule: EntryRule, function: Function) -> bool:
        owner, is_main = function.owner, function is function.home.main
        if is_main and (rule.name or rule.text or rule.public or not rule.path or rule.parameter):
            return False
        if (rule.path and not matches(rule.path, function.home.path)) or (
            rule.name and not matches(rule.name, function.name)
        ):
            return False
        if rule.decorator and not any(matches(rule.decorator, chain(each)) for each in function.decorators):
            return False
        if rule.class_decorator and not (
            owner and any(matches(rule.class_decorator, chain(each)) for each in owner.decorators)
        ):
            return False
        if rule.base and not (
            owner and any(matches(rule.base, each) for each in self._project.names.ancestor_names(owner))
        ):
            return False
        if rule.public and not (function.is_public if owner else self._is_exported(function)):
            return False
        if rule.key and not matches(rule.key, _key_path(function)):
            return False
        if rule.text and not matches(rule.text, function.text):
            return False
        return not rule.parameter or any(matches(rule.parameter, each.text) for each in function.parameters)

    def _registrations(self, function: Function) -> Iterator[Call]:
        """The calls that are handed the function, in place or by name, directly or inside a wrapper or record."""
        mentions = (each.node for each in self._project.calls.references(function) if not each.call)
        for node in (function, *mentions):
            for above in list(node.ancestors())[:4]:
                if isinstance(above, Call) and above.callee is not node:
                    yield above
                elif not isinstance(above, Pair | Collection):
                    break

    def _label(self, rule: EntryRule, function: Function, registration: Call | None) -> str:
        marks = [each for each in function.decorators if rule.decorator and matches(rule.decorator, chain(each))]
        call = registration or (marks[0] if marks and isinstance(marks[0], Call) else None)
        verb = _VERB.match(call.name) if call and rule.side == "request" else None
        path = self._path(call) if call and rule.side == "request" else None
        if call is None or path is None or not (verb or matches(_URL_PATH, path)):
            holders = (
                each.name if isinstance(each, Pair) else each.target.text
                for each in function.ancestors()
                if isinstance(each, Pair | Assign)
            )
            name = function.qualified_name or next(holders, None) or function.home.path.rpartition("/")[2]
            return f"{rule.label} `{name}`"
        parts = [part.strip("/") for part in (self._prefix(function, call), path) if part.strip("/")]
        return f"`{verb[0].upper() + ' ' if verb else ''}/{'/'.join(parts)}`"

    def _path(self, route: Call) -> str | None:
        """The path that a route is given: "" if it is given none, and None if it is computed."""
        named = (pair.value for pair in route.named if pair.name in _PATH_KEYWORDS)
        given = next(named, None) or next(iter(route.args), None)
        if isinstance(given, Collection):
            given = given.entry("path") or next(iter(given.items), None)
        if given is None or isinstance(given, Function | Pair):
            return ""
        texts = (getattr(each, "value", None) for each in self._project.sizes.origins.literals(given))
        return next((each for each in texts if isinstance(each, str)), None)

    def _prefix(self, function: Function, route: Call) -> str:
        if router := self._router(route):
            named = (pair.value for pair in router.named if "prefix" in (pair.name or ""))
            return next((str(each.value) for each in named if isinstance(each, Constant)), "")
        marks = function.owner.decorators if function.owner else ()
        routes = (each for each in marks if isinstance(each, Call) and matches(_PREFIX_MARK, each.name))
        return next(filter(None, map(self._path, routes)), "")

    def _router(self, route: Node) -> Call | None:
        """The call that made the router that a route is added to."""
        symbol = self._project.names.symbol(route.receiver) if isinstance(route, Call) and route.receiver else None
        made = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else None
        return made.value if isinstance(made, Assign) and isinstance(made.value, Call) else None

    def _audience(self, function: Function, registration: Call | None) -> Audience:
        lane = function.home.lane
        tables, text = lane.frameworks, "\n".join(self._marks(function, registration))
        if matches(tables.anonymous, text):
            return "no login seen"
        if matches(tables.admin, text):
            return "admin"
        is_guarded = matches(tables.authenticated, text) or self._project.first_match(
            tables.global_authentication, lane
        )
        return "authenticated" if is_guarded else "no login seen"

    def _marks(self, function: Function, registration: Call | None) -> Iterator[str]:
        """The source texts that can say who may call the function."""
        routes: Sequence[Node] = [*function.decorators, *filter(None, [registration])]
        yield from (
            each.text for each in (*function.decorators, *function.parameters, *filter(None, map(self._router, routes)))
        )
        yield from (text for each in function.parameters for text in self._aliases(each))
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

    def _aliases(self, parameter: Parameter) -> Iterator[str]:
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


def _first_text(call: Call) -> str:
    first = call.args[0] if call.args else None
    return first.value if isinstance(first, Constant) and isinstance(first.value, str) else ""


def _key_path(function: Function) -> str:
    keys = []
    for above in function.ancestors():
        if isinstance(above, Pair):
            keys.append(above.name or "")
        elif isinstance(above, Assign):
            keys.append(above.target.text)
        elif not isinstance(above, Collection):
            break
    return ".".join(reversed(keys))
