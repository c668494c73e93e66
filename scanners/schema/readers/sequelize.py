"""Reads Sequelize's models, whether `define`, `init` or decorators declare them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from scanners.lanes.javascript.frameworks.sequelize import ACCESSORS
from scanners.lanes.orm import Form, Method
from scanners.lanes.tree import Call, Class, Function, Member, Node, Parameter, This
from scanners.resolve.names import holder_of
from scanners.schema.readers.declarations import is_true, members_of, text_of
from scanners.schema.readers.defined import DefinedReader
from scanners.schema.readers.scripts import decorator, entries, entry, exported_name, given_by, marks, option, settled
from scanners.schema.tables import Column, Loading, Relation, Table

_LINKS = {"hasMany": True, "belongsToMany": True, "hasOne": False, "belongsTo": False}  # Whether it is to-many.
_DECORATORS = tuple(each[0].upper() + each[1:] for each in _LINKS)
_ACCESSOR = re.compile(rf"({'|'.join(ACCESSORS)})([A-Z]\w*)")
_HOOK = re.compile(r"(?i)(before|after)(Create|Update|Save|Destroy|Validate)")
_OWN_METHODS = ("findAll", "findAndCountAll", "findByPk", "findOrCreate", "bulkCreate")


def _stem(name: str) -> str:
    """The same for a noun and its regular plural."""
    return re.sub(r"(ies|ys?|e?s|e)$", "", name.lower().replace("_", ""))


class SequelizeReader(DefinedReader):
    model_files = r"extends [\w.]*Model\b|@Table\b|\.define[(<]"
    definitions = r"""\.define(?:<[^(]*>)?\(\s*['"`](\w+)"""

    def is_model(self, cls: Class) -> bool:
        if cls.form != "class" or not cls.bases:
            return False
        bases = self.project.names.ancestor_names(cls)
        return "Table" in marks(cls) or any(re.search(r"(?i:sequelize).*\bModel$", each) for each in bases)

    def defines(self, call: Call) -> bool:
        return call.name == "define" and len(call.args) > 1 and not isinstance(call.args[1], Class | Function)

    def _declaration(self, table: Table) -> Call | None:
        """The call of `define` or `init`."""
        if table.model is None:
            return self.definition(table)
        calls = (each.parent for each in table.model.home.mentions("init"))
        return next((each for each in calls if isinstance(each, Call) and self._meant(each.receiver) is table), None)

    def _attributes(self, table: Table) -> Iterator[tuple[str, Node]]:
        call = self._declaration(table)
        return entries(settled(next(iter(call.args[call.name == "define" :]), None), self.project) if call else None)

    def _setting(self, table: Table, name: str) -> Node | None:
        return option(decorator(table.model, "Table") if table.model else None, name) or option(
            self._declaration(table), name
        )

    def sql_name(self, table: Table) -> str:
        return text_of(self._setting(table, "tableName")) or f"{table.name}s"

    def columns(self, table: Table) -> Iterator[Column]:
        yield Column("id", "id", is_primary=True)
        yield from (Column(each, each) for each in ("createdAt", "updatedAt"))
        for name, value in (each for each in self._attributes(table) if each[0] != "id"):
            yield Column(name, text_of(entry(value, "field")) or name)
        for member in members_of(table.model, self.project):
            if member.name != "id" and marks(member) & {"Column", "Attribute", "ForeignKey"}:
                yield Column(member.name, member.name)

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        yield from (frozenset([name]) for name, value in self._attributes(table) if is_true(entry(value, "unique")))
        yield from (frozenset([each.name]) for each in members_of(table.model, self.project) if "Unique" in marks(each))

    def relations(self, table: Table) -> Iterator[Relation]:
        for member in members_of(table.model, self.project):
            if call := decorator(member, *_DECORATORS):
                yield self._relation(table, call, member.name, member)
        yield from (self._relation(table, call, "", call) for call in self._links.get(table, ()))

    @cached_property
    def _links(self) -> dict[Table | None, list[Call]]:
        """Any file may associate two models."""
        found: dict[Table | None, list[Call]] = {}
        for name in _LINKS:
            for call in (each.parent for each in self.project.index.mentions(name, self.lane)):
                if isinstance(call, Call) and call.args and call.name == name:
                    found.setdefault(self._meant(call.receiver), []).append(call)
        return found

    def _relation(self, table: Table, call: Call, name: str, node: Node) -> Relation:
        kind = call.name[0].lower() + call.name[1:]
        target = self._meant(given_by(next(iter(call.args), None)))
        name = name or text_of(option(call, "as")) or (target.name if target else "") + "s" * _LINKS[kind]
        foreign = option(call, "foreignKey") or next(iter(call.args[1:]), None)
        key = text_of(entry(foreign, "name") or foreign) or f"{name}Id"
        column = (table.columns.get(key) or Column(key, key)) if kind == "belongsTo" else None
        through = text_of(option(call, "through"))
        return Relation(name, table, target, _LINKS[kind], Loading.NEVER, column, node=node, through=through)

    def _meant(self, node: Node | None) -> Table | None:
        if node is None:
            return None
        symbol = holder_of(node) if isinstance(node, This) else self.project.names.symbol(node)
        if isinstance(symbol, Class):
            return self.of_class(symbol)
        made = settled(node, self.project)
        return (self.made_by(made) if made else None) or self.declared(exported_name(node))

    def receiver_of(self, call: Call) -> Table | None:
        """Models are often handed around in a registry that is filled as the program starts: `db.Trip`."""
        name = exported_name(call.receiver)
        if name.endswith("Model") and (table := self.declared(name.removesuffix("Model"))):
            return table
        is_own = call.name in _OWN_METHODS
        if not (is_own or name[:1].isupper() or (call.name in self.orm.methods and option(call, "where"))):
            return None
        return self.declared(name) or (self.named(name) if is_own and name[:1].isupper() else None)

    def row_of(self, call: Call) -> Table | None:
        is_getter = call.name.startswith(("get", "count")) and _ACCESSOR.fullmatch(call.name)
        if not is_getter or self.project.calls.methods_named(call.name, call.module):
            return None
        return next((each for each in self.tables if self.accessor(each, call.name)), None)

    def injected(self, declaration: Member | Parameter) -> Table | None:
        call = decorator(declaration, "InjectModel")
        table = self._meant(call.args[0]) if call and call.args else None
        declared = declaration.type
        if table is None and declared and declared.name == "typeof":
            named = self.project.names.global_name(declaration.module, declared.args[0].name)
            return self.of_class(named) if isinstance(named, Class) else None
        return table

    def accessor(self, table: Table, name: str) -> tuple[Relation, Method] | None:
        match = _ACCESSOR.fullmatch(name)
        if match is None or (table.model and isinstance(self.project.names.member(table.model, name), Function)):
            return None
        relation = next((each for each in table.declared.values() if _stem(each.name) == _stem(match[2])), None)
        if relation is None:
            return None
        method = ACCESSORS[match[1]]
        is_one = method.gives is Form.ROWS and not relation.is_many
        return relation, replace(method, gives=Form.ROW) if is_one else method

    def hooks(self, table: Table) -> Node | None:
        owners = self.project.names.lineage(table.model) if table.model else ()
        methods = (each for owner in owners for each in owner.definitions if isinstance(each, Function))
        hooked = (each for each in methods if any(map(_HOOK.fullmatch, marks(each))))
        return next(hooked, None) or self._setting(table, "hooks") or self._added_hook(table)

    def _added_hook(self, table: Table) -> Node | None:
        module = self.project.index.module(table.path) if table.path else None
        names = ("addHook", "beforeCreate", "afterCreate", "beforeUpdate", "afterUpdate", "beforeSave", "afterSave")
        found = (each for name in names for each in (module.mentions(name) if module else ()))
        return next((each for each in found if self._meant(getattr(each, "owner", None)) is table), None)


READER = SequelizeReader
