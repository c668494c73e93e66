"""Reads entities that are classes with decorated fields, which TypeORM and MikroORM spell alike."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.tree import Call, Class, Function, Member, Node, Parameter
from scanners.schema.readers.declarations import is_true, members_of, snake_case, text_of, texts_of
from scanners.schema.readers.scripts import decorator, given_by, marks, option
from scanners.schema.tables import Column, Loading, Reader, Relation, Table

_TO_MANY = ("OneToMany", "ManyToMany", "TreeChildren")
_TO_ONE = ("ManyToOne", "OneToOne", "TreeParent")
_HOOKS = frozenset(f"{when}{what}" for when in ("Before", "After") for what in ("Insert", "Create", "Update", "Remove"))


class EntityReader(Reader):
    model_files = r"@(Child|View)?Entity\("

    def loading(self, member: Member, declaration: Call) -> Loading:
        raise NotImplementedError

    def is_model(self, cls: Class) -> bool:
        entity = decorator(cls, "Entity", "ChildEntity", "ViewEntity")
        source = cls.home.import_names.get(entity.name, "") if entity else ""
        # A project may hand the decorator on through a file of its own.
        return entity is not None and (self.orm.packages in source or self.orm.packages in self.project.index.manifests)

    def sql_name(self, table: Table) -> str:
        entity = decorator(table.model, "Entity") if table.model else None
        given = (*(entity.args[:1] if entity else ()), option(entity, "name"), option(entity, "tableName"))
        return next(filter(None, map(text_of, given)), snake_case(table.name))

    def columns(self, table: Table) -> Iterator[Column]:
        for member in members_of(table.model, self.project):
            if (names := marks(member)) and names.isdisjoint((*_TO_MANY, *_TO_ONE)):
                declaration = decorator(member, "Column", "Property")
                renamed = text_of(option(declaration, "name") or option(declaration, "fieldName"))
                is_primary = any(each.startswith("Primary") for each in names)
                yield Column(member.name, renamed or member.name, is_primary=is_primary)

    def relations(self, table: Table) -> Iterator[Relation]:
        for member in members_of(table.model, self.project):
            if call := decorator(member, *_TO_MANY, *_TO_ONE):
                target = table if call.name.startswith("Tree") else self._target(member, call)
                back = given_by(
                    option(call, "mappedBy") or option(call, "inversedBy") or next(iter(call.args[1:]), None)
                )
                yield Relation(
                    member.name,
                    table,
                    target,
                    call.name in _TO_MANY,
                    Loading.EAGER if is_true(option(call, "eager")) else self.loading(member, call),
                    key=self._key(table, member, call),
                    reverse=text_of(back) or getattr(back, "name", ""),
                    node=member,
                    through=text_of(option(decorator(member, "JoinTable"), "name") or option(call, "pivotTable")),
                )

    def _key(self, table: Table, member: Member, call: Call) -> Column | None:
        joined = decorator(member, "JoinColumn")
        if not (call.name in ("ManyToOne", "TreeParent") or joined or is_true(option(call, "owner"))):
            return None
        name = f"{member.name}Id"
        return table.columns.get(name) or Column(name, text_of(option(joined, "name")) or name)

    def _target(self, member: Member, call: Call) -> Table | None:
        named = given_by(option(call, "entity") or next(iter(call.args), None))
        if isinstance(symbol := self.project.names.symbol(named) if named else None, Class):
            return self.of_class(symbol)
        declared = member.type
        while declared and declared.args:
            declared = declared.args[0]
        name = text_of(named) or (declared.name if declared else "")
        return self.named(name, member.module.path) if name else None

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        for member in members_of(table.model, self.project):
            calls = (each for each in member.decorators if isinstance(each, Call))
            if any(each.name == "Unique" or is_true(option(each, "unique")) for each in calls):
                yield frozenset([member.name])
        for call in (each for each in (table.model.decorators if table.model else ()) if isinstance(each, Call)):
            if call.name == "Unique" or (call.name == "Index" and is_true(option(call, "unique"))):
                listed = (texts_of(each) for each in (option(call, "properties"), *reversed(call.args)))
                yield from map(frozenset, list(filter(None, listed))[:1])

    def injected(self, declaration: Member | Parameter) -> Table | None:
        call = decorator(declaration, "InjectRepository")
        symbol = self.project.names.symbol(call.args[0]) if call and call.args else None
        is_own = declaration.type and isinstance(
            self.project.names.global_name(declaration.module, declaration.type.name), Class
        )
        return self.of_class(symbol) if isinstance(symbol, Class) and not is_own else None

    def managed_by(self, cls: Class) -> Table | None:
        call = decorator(cls, "EntityRepository")
        symbol = self.project.names.symbol(call.args[0]) if call and call.args else None
        return self.of_class(symbol) if isinstance(symbol, Class) else None

    def hooks(self, table: Table) -> Node | None:
        owners = self.project.names.lineage(table.model) if table.model else ()
        methods = (each for owner in owners for each in owner.definitions)
        return next((each for each in methods if isinstance(each, Function) and marks(each) & _HOOKS), None)
