"""Reads Active Record's models: their associations and scopes, and their columns from `db/schema.rb`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from inflection import camelize, pluralize, singularize, tableize, underscore

from scanners.index.patterns import chain, matches
from scanners.lanes.orm import Method, Role
from scanners.lanes.tree import Call, Class, Collection, Constant, Field, Function, Node, Pair
from scanners.schema.readers.conventions import ConventionReader
from scanners.schema.readers.declarations import is_true, text_of
from scanners.schema.tables import Column, Loading, Path, Relation, Table

_BASE = r"(^|\.)(ApplicationRecord|ActiveRecord\.Base)$"
_TO_MANY = ("has_many", "has_and_belongs_to_many")
_ASSOCIATIONS = (*_TO_MANY, "belongs_to", "has_one")
_LOADS = ("includes", "preload", "eager_load")
# Macros that declare an association under another name than they are given.
_WRAPPERS = {
    "has_one_attached": "{}_attachment",
    "has_many_attached": "{}_attachments",
    "has_rich_text": "rich_text_{}",
}
_CURRENT = re.compile(r"(?:this\.current_|Current\.)(\w+)")
_HOOK = r"^((before|after|around)_(\w+_)?(save|create|update|destroy|commit|validation)|has_paper_trail|audited)$"


class ActiveRecordReader(ConventionReader):
    model_files = r"< *(::)?(ApplicationRecord|ActiveRecord::Base)\b|\b(belongs_to|has_many|has_one)\b"
    base = _BASE

    def _macros(self, table: Table, *names: str) -> Iterator[Call]:
        calls = (each for owner in self._owners(table) for each in owner.decorators if isinstance(each, Call))
        return (each for each in calls if each.name in names)

    def sql_name(self, table: Table) -> str:
        settings = (each for owner in self._owners(table) for each in owner.members if each.name == "table_name")
        if stated := next(filter(None, (text_of(each.value) for each in settings)), ""):
            return stated
        stored = [each for each in self.lineage(table) if not self._is_abstract(each)]
        return tableize((stored[-1] if stored else table).name)

    def _is_abstract(self, table: Table) -> bool:
        members = table.model.members if table.model else ()
        return table.name.endswith("Record") or any(each.name == "abstract_class" for each in members)

    @cached_property
    def _schema(self) -> dict[str, Call]:
        index = self.project.index
        modules = filter(None, (index.module(each) for each in index.layout.named("schema.rb")))
        calls = (each for module in modules for each in module.main.body.find(Call) if each.name == "create_table")
        return {text_of(each.args[0]): each for each in calls if each.args}

    def columns(self, table: Table) -> Iterator[Column]:
        yield Column("id", "id", is_primary=True)
        created = self._schema.get(table.sql_name)
        for call in created.args[-1].find(Call) if created else ():
            name = text_of(call.args[0]) if call.args and call.name not in ("index", "check_constraint") else ""
            own = self.project.names.overloads(table.model, name) if table.model else ()
            if name not in ("", "id") and not any(isinstance(each, Function) and not each.on_class for each in own):
                yield Column(name, name)

    def _associations(self, table: Table) -> dict[str, Call]:
        members = (each for owner in reversed(self._owners(table)) for each in owner.members)
        marks = ((each.name, mark) for each in members for mark in each.decorators)
        return {name: mark for name, mark in marks if isinstance(mark, Call) and mark.name in _ASSOCIATIONS}

    def relations(self, table: Table) -> Iterator[Relation]:
        for name, call in self._associations(table).items():
            target = self._target(table, name, call)
            back = self._inverse(table, call, target)
            key = _key_of(name, call) if call.name == "belongs_to" else ""
            counter = back[1].keyword("counter_cache") if back else None
            yield Relation(
                name,
                table,
                target,
                call.name in _TO_MANY,
                Loading.NEVER if is_true(call.keyword("strict_loading")) else Loading.LAZY,
                key=Column(key, key) if key else None,
                reverse=back[0] if back else "",
                node=call,
                is_optional=is_true(call.keyword("optional")),
                loads=tuple(path for each in call.args[1:] for path in _loads_in(each)),
                is_counted=call.name in _TO_MANY and (counter or call.keyword("counter_cache")) is not None,
            )
        for call in self._macros(table, *_WRAPPERS):
            if name := text_of(next(iter(call.args), None)):
                yield Relation(_WRAPPERS[call.name].format(name), table, None, "many" in call.name, node=call)

    def _target(self, table: Table, name: str, call: Call, passed: tuple[Call, ...] = ()) -> Table | None:
        if call.keyword("polymorphic") or call in passed:
            return None
        stated = text_of(call.keyword("class_name") or call.keyword("source_type"))
        way = text_of(call.keyword("through"))
        if not stated and (first := self._associations(table).get(way)):
            middle = self._target(table, way, first, (*passed, call))
            if middle and (source := self._source(middle, name, call)):
                return self._target(middle, *source, (*passed, call))
        written = stated or camelize(singularize(name) if call.name in _TO_MANY else name)
        found = self.project.names.global_name(call.module, written.removeprefix("::").replace("::", "."))
        return self.of_class(found) if isinstance(found, Class) else None

    def _source(self, middle: Table, name: str, call: Call) -> tuple[str, Call] | None:
        """The association of the table in the middle that a `through` goes on with."""
        onward = self._associations(middle)
        names = (text_of(call.keyword("source")), singularize(name), name, pluralize(name))
        return next(((each, onward[each]) for each in names if each in onward), None)

    def _inverse(self, table: Table, call: Call, target: Table | None) -> tuple[str, Call] | None:
        """The `belongs_to` that leads back. Even where Rails does not set it, its query cache answers for it."""
        if target is None or call.name == "belongs_to" or call.keyword("through"):
            return None
        stated = text_of(call.keyword("inverse_of") or call.keyword("as"))
        keys = [text_of(call.keyword("foreign_key"))] if call.keyword("foreign_key") else []
        keys = keys or [f"{underscore(each.name)}_id" for each in self.lineage(table)]
        parents = (each for each in self._associations(target).items() if each[1].name == "belongs_to")
        return next((each for each in parents if (each[0] == stated if stated else _key_of(*each) in keys)), None)

    def defaults(self, table: Table) -> Sequence[Node]:
        return list(self._macros(table, "default_scope"))

    def implied(self, table: Table, loaded: Iterable[str]) -> Iterator[Path]:
        yield from (path for each in self.defaults(table) for path in _loads_in(each))
        for relation in filter(None, map(table.declared.get, loaded)):  # An unscoped `through` loads its way too.
            call = relation.node
            way = table.declared.get(text_of(call.keyword("through"))) if isinstance(call, Call) else None
            if isinstance(call, Call) and way and way.target and len(call.args) == 1:
                source = self._source(way.target, relation.name, call)
                yield (way.name, source[0]) if source else (way.name,)

    def scope(self, table: Table, name: str, on_query: bool) -> Function | None:
        for owner in self._owners(table):
            inner = (each for each in owner.definitions if isinstance(each, Class) and each.name == "ClassMethods")
            for holder in (owner, *inner):
                for each in holder.definitions:
                    if isinstance(each, Function) and each.name == name and (each.on_class or holder is not owner):
                        return each
        return None

    def generated(self, table: Table, name: str) -> Method | None:
        for call in self._macros(table, *_WRAPPERS):
            given = text_of(next(iter(call.args), None))
            if re.fullmatch(rf"with_(attached|rich_text)_{re.escape(given)}(_and_embeds)?", name):
                return Method(loads=(_WRAPPERS[call.name].format(given),))
        values = (word for call in self._macros(table, "enum") for word in _words_in(call))
        is_enum = any(each in (name, name.removeprefix("not_")) or name.endswith(f"_{each}") for each in values)
        return Method(args=(Role.NARROW,), narrows=True) if is_enum and name not in self.orm.methods else None

    def forwarded(self, table: Table, name: str) -> Path:
        if name.endswith("_ids") and (many := pluralize(name.removesuffix("_ids"))) in table.declared:
            return many, "ids"
        for call in self._macros(table, "delegate", *_WRAPPERS):
            names, to = [text_of(each) for each in call.args], text_of(call.keyword("to"))
            if call.name in _WRAPPERS and name in names[:1]:
                return (_WRAPPERS[call.name].format(name),)
            prefix = call.keyword("prefix")
            lead = f"{text_of(prefix) or to}_" if prefix else ""
            if to and to != name and name.startswith(lead) and name.removeprefix(lead) in names:
                return to, name.removeprefix(lead)
        return ()

    def row_from(self, node: Node) -> Table | None:
        """Devise's `current_user`, and `Current.user`."""
        found = _CURRENT.fullmatch(chain(node)) if isinstance(node, Field) else None
        model = self.project.names.global_name(node.module, camelize(found[1])) if found else None
        return self.of_class(model) if isinstance(model, Class) else None

    def hooks(self, table: Table) -> Node | None:
        marks = (each for owner in self._owners(table) for each in owner.decorators)
        callbacks = (each for each in marks if isinstance(each, Call | Field) and matches(_HOOK, each.name))
        cascades = (each for each in self._associations(table).values() if each.keyword("dependent"))
        return next(callbacks, None) or next(cascades, None)


def _key_of(name: str, call: Call) -> str:
    return text_of(call.keyword("foreign_key")) or f"{name}_id"


def _words_in(call: Call) -> Iterator[str]:
    return filter(None, map(text_of, call.walk()))


def _loads_in(scope: Node) -> Iterator[Path]:
    calls = (each for each in scope.find(Call) if each.name in _LOADS)
    return (path for call in calls for each in (*call.args, *call.named) for path in paths_in(each))


def paths_in(node: Node) -> Iterator[Path]:
    if isinstance(node, Collection):
        yield from (path for each in node.items for path in paths_in(each))
    elif isinstance(node, Pair) and node.name:
        yield from ((node.name, *path) for path in [*paths_in(node.value)] or [()])
    elif isinstance(node, Constant):
        yield (str(node.value),)


READER = ActiveRecordReader
