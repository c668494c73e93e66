"""Reads Eloquent's models: their relation methods, scopes, accessors and `$with`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from inflection import camelize, tableize

from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.orm import Method
from scanners.lanes.tree import Call, Class, Collection, Function, Name, Node, Pair, Parameter, This
from scanners.resolve.bodies import results_of
from scanners.schema.readers.conventions import ConventionReader
from scanners.schema.readers.declarations import setting, snake_case, text_of, texts_of
from scanners.schema.tables import Column, Path, Relation, Table

_BASE = r"^(Illuminate\.(Database\.Eloquent\.(Model|Relations\.\w*Pivot)|Foundation\.Auth\.User)|Model|Eloquent)$"
_TO_ONE = ("belongsTo", "hasOne", "hasOneThrough", "morphOne", "morphTo")
_TO_MANY = ("hasMany", "belongsToMany", "hasManyThrough", "morphMany", "morphToMany", "morphedByMany")
_ONE_OF_MANY = ("one", "ofMany", "latestOfMany", "oldestOfMany")
_RETURNS_OWN_CALL = re.compile(rb"return\s+\$this\s*->\s*\w+\s*\(")
_SIGNED_IN = r"^((Illuminate\.Support\.Facades\.)?Auth|auth\(\)|request\(\)|\$\w+)\.user\(\)$"
_EVENT = r"^(sav|creat|updat|delet)(ing|ed)$|^observe$"


class EloquentReader(ConventionReader):
    model_files = r"\bextends +\S*(Model|Authenticatable|Pivot)\b|\$this->(belongsTo|hasMany|hasOne)"
    base = _BASE

    def _method(self, table: Table, name: str) -> Function | None:
        return next(iter(self.project.names.methods(table.model, name)), None) if table.model else None

    def sql_name(self, table: Table) -> str:
        return text_of(setting(table.model, "table", self.project)) or tableize(table.name)

    def columns(self, table: Table) -> Iterator[Column]:
        yield Column("id", "id", is_primary=True)
        for listed in (setting(table.model, each, self.project) for each in ("fillable", "casts")):
            items = listed.items if isinstance(listed, Collection) else ()
            names = (text_of(each.key if isinstance(each, Pair) else each) for each in items)
            yield from (Column(each, each) for each in names if each not in ("", "id", *table.declared))

    def _chains(self, table: Table) -> dict[str, list[Call]]:
        """For each method that gives a chain of calls on the model, those calls in order."""
        found: dict[str, list[Call]] = {}
        for owner in reversed(self._owners(table)):
            given = [(each.name, mark) for each in owner.members for mark in each.decorators]
            for method in (each for each in owner.definitions if isinstance(each, Function)):
                if _RETURNS_OWN_CALL.search(method.home.source, method.start, method.end):
                    given += [(method.name, each) for each in results_of(method)[-1:]]
            chains = ((name, list(steps_of(each))[::-1]) for name, each in given)
            found.update((name, calls) for name, calls in chains if calls and isinstance(calls[0].receiver, This))
        return found

    def relations(self, table: Table) -> Iterator[Relation]:
        chains = self._chains(table)
        for name, calls in chains.items():
            calls = [*chains.get(calls[0].name, ()), *calls]  # One relation may narrow another.
            first, steps = calls[0], {each.name for each in calls}
            if first.name not in (*_TO_ONE, *_TO_MANY):
                continue
            stated = text_of(next(iter(first.args[1:]), None))
            key = (stated or f"{snake_case(name)}_id") if first.name == "belongsTo" else ""
            parent = stated.removesuffix("_id") or snake_case(table.name)
            reverse = camelize(parent, False) if first.name == "hasMany" else ""
            loads = [path for each in calls if each.name == "with" for path in _paths(each.args)]
            yield Relation(
                name,
                table,
                self._target(first, table) if first.name != "morphTo" else None,
                first.name in _TO_MANY and steps.isdisjoint(_ONE_OF_MANY),
                key=Column(key, key) if key else None,
                reverse=reverse,
                node=first,
                loads=(*loads, *([(reverse,)] if "chaperone" in steps else [])),
            )

    def _target(self, declaration: Call, table: Table) -> Table | None:
        named = next(iter(declaration.args), None)
        if isinstance(named, This):
            return table
        written = named.id if isinstance(named, Name) else text_of(named).rpartition("\\")[2]
        found = self.project.names.global_name(declaration.module, written) if written else None
        return self.of_class(found) if isinstance(found, Class) else None

    def defaults(self, table: Table) -> Sequence[Node]:
        return list(filter(None, [setting(table.model, "with", self.project)]))

    def implied(self, table: Table, loaded: Iterable[str]) -> Iterator[Path]:
        return _paths(self.defaults(table))

    def scope(self, table: Table, name: str, on_query: bool) -> Function | None:
        own = self._method(table, name)
        if own and any(getattr(each, "name", "") == "Scope" for each in own.decorators):
            return own
        return self._method(table, f"scope{name[:1].upper()}{name[1:]}")

    def accessor(self, table: Table, name: str) -> tuple[Relation, Method] | None:
        return (table.declared[name], Method()) if name in table.declared else None

    def getter(self, table: Table, name: str) -> Function | None:
        if older := self._method(table, f"get{camelize(name)}Attribute"):
            return older
        method = self._method(table, camelize(name, False)) if name not in table.declared else None
        made = (each for each in (results_of(method) if method else ()) if "Attribute" in chain(each))
        calls = (call for each in made for call in steps_of(each) if call.name != "set")
        given = (each.keyword("$get") or next(iter(each.args), None) for each in calls)
        return next((each for each in given if isinstance(each, Function)), None)

    def used_as(self, method: str) -> str:
        if getter := re.fullmatch(r"get(\w+)Attribute", method):
            return snake_case(getter[1])
        return camelize(method.removeprefix("scope"), False) if re.match("scope[A-Z]", method) else ""

    def row_from(self, node: Node) -> Table | None:
        """The signed-in user, and a row that a route binds to an action's parameter."""
        if isinstance(node, Call):
            is_user = node.name == "user" and matches(_SIGNED_IN, chain(node))
            return self.named("User") if is_user and self.named("User").model else None
        if isinstance(node, Parameter) and node.type and node.scope.is_unit and self._is_action(node.scope):
            model = self.project.names.global_name(node.module, node.type.name)
            return self.of_class(model) if isinstance(model, Class) else None
        return None

    def _is_action(self, method: Function) -> bool:
        return method.is_public and method.owner is not None and method.owner.name.endswith("Controller")

    def hooks(self, table: Table) -> Node | None:
        boots = (each for owner in self._owners(table) for each in owner.definitions if each.name.startswith("boot"))
        events = (call for each in boots for call in each.find(Call) if matches(_EVENT, call.name))
        marks = (each for owner in self._owners(table) for each in owner.decorators if "ObservedBy" in chain(each))
        return next(events, None) or next(marks, None) or self._observing(table)

    def _observing(self, table: Table) -> Node | None:
        calls = (each.parent for each in self.project.index.mentions("observe", self.lane))
        return next((each for each in calls if getattr(getattr(each, "receiver", None), "id", "") == table.name), None)


def _paths(given: Sequence[Node]) -> Iterator[Path]:
    return (tuple(name.partition(":")[0].split(".")) for each in given for name in texts_of(each))


READER = EloquentReader
