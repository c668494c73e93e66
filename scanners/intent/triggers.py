"""The places that make a framework run a function which no code calls."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches
from scanners.index.symbols import Cite, cite, file_symbol
from scanners.index.texts import LIVE
from scanners.index.written import is_distinctive
from scanners.lanes.tree import Assign, Call, Class, Constant, Field, Function, Name, Pair
from scanners.usage.hidden import RUNTIME_NAME, foreign_base
from scanners.usage.symbol_uses import find_uses

if TYPE_CHECKING:
    from scanners.intent.study import Study

_IMPORTER_BYTES = 100_000
_MOST_PLACES = 3
_SHORTEST_ROUTE = 8


class Triggers:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._known: dict[Function, list[Cite]] = {}

    def route(self, function: Function) -> str:
        """The path that it serves, if that is distinctive enough to search for."""
        texts = map(_first_text, self._registrations(function))
        paths = (each.strip("/") for each in texts if "/" in each or "." in each)
        return next((path for path in paths if len(path) >= _SHORTEST_ROUTE), "")

    def _registrations(self, function: Function) -> list[Call]:
        marks = [each for each in function.decorators if isinstance(each, Call)]
        entry = self._study.project.entries.of(function) if marks or not function.owner else None
        if entry is None or entry.rule is None:
            return []
        registering = (each for each in marks if matches(entry.rule.decorator, chain(each)))
        return [*filter(None, [entry.registration]), *registering]

    def of(self, function: Function) -> list[Cite]:
        """What makes a framework run it: requests for its route, its registration, templates, or its class's uses."""
        if function not in self._known:
            registered = [cite(each) for each in self._registrations(function)[:1]]
            templates = self.templates(function)
            found = self._requests(function) or registered or templates
            found = found or self._uses_of_its_class(function) or self._uses_of_its_record(function)
            self._known[function] = [each for each in found if not self._study.covers(each)] or (
                found and self._importers
            )
        return self._known[function]

    def templates(self, function: Function) -> list[Cite]:
        is_named = function.owner and is_distinctive(function.name)
        return self._study.census(function).files("template") if is_named else []

    @cached_property
    def _importers(self) -> list[Cite]:
        """Where the target's file is brought in, and with it what the file registers."""
        uses = find_uses(self._study.code, file_symbol(self._study.target.module.path), ("code",), _IMPORTER_BYTES).uses
        return [each.cite for each in uses if each.resolved]

    def _requests(self, function: Function) -> list[Cite]:
        route, files = self.route(function), self._study.code.files
        places = (
            Cite(path, line)
            for path in (files.containing(route, *LIVE, "test") if route else ())
            for offset, line in files.occurrences(route, path)
            if path != function.home.path and files.content(path)[offset - 1 : offset] == b"/"
        )
        return [each for each in places if not self._study.censuses.is_ignored(each.path, each.line)]

    def _uses_of_its_class(self, function: Function) -> list[Cite]:
        study, owner = self._study, function.owner
        if (
            owner is None
            or any(not each.is_test for each in study.outside(function))
            or not self._is_hook(function, owner)
        ):
            return []
        uses = [each.cite for each in study.outside(owner) if not owner.holds(each.node)]
        heirs = [place for node, place in study.census(owner).types if isinstance(node, Class) and node is not owner]
        return (uses or heirs or [cite(each) for each in owner.decorators])[:_MOST_PLACES]

    def _is_hook(self, function: Function, owner: Class) -> bool:
        project = self._study.project
        inherited = (each for ancestor in project.names.lineage(owner)[1:] for each in ancestor.definitions)
        extends = any(
            each.name == function.name and getattr(each.owner, "inherited", False) for each in function.find(Field)
        )
        is_guard = function.name in function.home.lane.frameworks.guard_methods
        if (
            extends
            or is_guard
            or RUNTIME_NAME.fullmatch(function.name)
            or any(each.name == function.name for each in inherited)
        ):
            return True
        return function.is_public and bool(foreign_base(self._study.code, owner) and project.entries.of(function))

    def _uses_of_its_record(self, function: Function) -> list[Cite]:
        """For a function written inside a value, as in `const action = create({ perform() {…} })`."""
        is_entry = function.is_unit and isinstance(function.parent, Pair)
        assign = next((each for each in function.ancestors() if isinstance(each, Assign)), None) if is_entry else None
        variable = assign.target.variable if assign and isinstance(assign.target, Name) else None
        return [each.cite for each in self._study.outside(variable)][:_MOST_PLACES] if variable else []


def _first_text(call: Call) -> str:
    first = call.args[0] if call.args else None
    return first.value if isinstance(first, Constant) and isinstance(first.value, str) else ""
