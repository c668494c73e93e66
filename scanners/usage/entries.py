"""Recognises the functions that are run from outside: routes, jobs, components, and a library's public API."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from scanners.index.patterns import chain, in_text, matches
from scanners.lanes.module import Module
from scanners.lanes.tables import EntryRule, Side
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Collection,
    Function,
    Member,
    Node,
    Pair,
    Parameter,
    Step,
)
from scanners.resolve.calls import results_of
from scanners.resolve.facts import CodeFacts
from scanners.usage.routes import VERB, Audience, Mount, Routes, first_text

_INPUT_PARTS = ("input", "body", "query")
_SCHEMA_PLACES = ((), ("body",), ("query",), ("schema", "body"), ("schema", "querystring"))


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
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._routes = Routes(project)
        self._entries: dict[Function, Entry | None] = {}
        self._exported: dict[Module, set[object]] = {}

    @cached_property
    def is_application(self) -> bool:
        """Whether the project has routes, jobs or pages of its own. If not, it is taken for a library."""
        lanes = self._project.index.lanes
        has_entries = any(self._project.index.first_match(lane.frameworks.application, lane) for lane in lanes)
        return has_entries or bool(self._project.options.entry_points)

    def of(self, function: Function) -> Entry | None:
        if function not in self._entries:
            self._entries[function] = None
            self._entries[function] = self._find(function)
        return self._entries[function]

    def mounted(self, entry: Entry) -> Entry:
        """The entry with the path and the guards of the places that mount its router, which takes a search."""
        mounts = self._routes.mounts(entry.function, entry.registration) if entry.side == "request" else ()
        return (
            self._described(entry.function, entry.rule, entry.registration, mounts) if mounts and entry.rule else entry
        )

    def takes_input(self, parameter: Parameter) -> bool:
        """Whether the parameter carries what the sender of a request or job chose."""
        entry = self.of(parameter.scope)
        rule = entry.rule if entry else None
        if rule is None or not matches(rule.inputs, parameter.text):
            return entry is not None and rule is None
        return not matches(rule.not_inputs, " ".join([parameter.text, *self._routes.aliases(parameter)]))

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
                return self._described(function, rule, call)
        return None

    def _described(self, function: Function, rule: EntryRule, call: Call | None, mounts: Sequence[Mount] = ()) -> Entry:
        audience = self._routes.audience(function, call, mounts) if rule.side == "request" else ""
        return Entry(function, rule.side, self._routes.label(rule, function, call, mounts), audience, rule, call)

    def _registers(self, rule: EntryRule, call: Call) -> bool:
        """A router goes by its own name, or by that of the call that made it: `patients = Router()`."""
        if matches(rule.registrar, chain(call.callee)):
            return True
        made = self._routes.maker(call) if VERB.fullmatch(call.name) and first_text(call).startswith("/") else None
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
