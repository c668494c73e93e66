"""Reads the declarative models of SQLAlchemy, Flask-SQLAlchemy and SQLModel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from scanners.index.patterns import chain, in_bytes
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Call, Class, Collection, Constant, Function, Node, TypeRef
from scanners.resolve.bodies import results_of
from scanners.schema.readers.declarations import argument, is_true, members_of, setting, snake_case, text_of
from scanners.schema.tables import Column, Loading, Reader, Relation, Table

_RELATIONS = ("relationship", "Relationship", "relation", "dynamic_loader")
_COLUMNS = ("Column", "mapped_column", "deferred", "column_property")
_LOADING: dict[object, Loading] = {
    **dict.fromkeys(("joined", "selectin", "subquery", "immediate", False), Loading.EAGER),
    **dict.fromkeys(("raise", "raise_on_sql", "noload", None), Loading.NEVER),
    **dict.fromkeys(("dynamic", "write_only"), Loading.QUERY),
}
_IS_TABLE = in_bytes(r"class \w+\([^)]*\btable *= *True")


class _Attribute(NamedTuple):
    name: str
    node: Node
    type: TypeRef | None
    call: Call | None

    def option(self, name: str) -> Node | None:
        """SQLModel hands some of them on in a record."""
        calls = (
            list(self.call.find(Call))[:2] if self.call and self.call.name == "deferred" else filter(None, [self.call])
        )
        for call in calls:
            handed = call.keyword("sa_relationship_kwargs")
            if found := call.keyword(name) or (handed.entry(name) if isinstance(handed, Collection) else None):
                return found
        return None


class SqlAlchemyReader(Reader):
    model_files = r"__tablename__|Column\(|mapped_column\(|[rR]elationship\(|table=True"

    def is_model(self, cls: Class) -> bool:
        if _IS_TABLE.match(cls.home.source, cls.start, cls.end):
            return True
        members = (each for owner in self.project.names.lineage(cls) for each in owner.members) if cls.bases else ()
        return any(each.name in ("__tablename__", "__table__") or _is_mapped(each.value) for each in members)

    def made_by(self, node: Node) -> Table | None:
        is_core = isinstance(node, Call) and node.name == "Table" and chain(node).startswith("sqlalchemy.")
        name = text_of(argument(node, 0, "name")) if isinstance(node, Call) and is_core else ""
        return self.named(name) if name else None

    def sql_name(self, table: Table) -> str:
        return text_of(setting(table.model, "__tablename__", self.project)) or snake_case(table.name)

    def _attributes(self, table: Table) -> Iterator[_Attribute]:
        for each in members_of(table.model, self.project):
            yield _Attribute(each.name, each, each.type, each.value if isinstance(each.value, Call) else None)
        for owner in self.project.names.lineage(table.model) if table.model else ():
            for method in (each for each in owner.definitions if isinstance(each, Function)):
                if any(getattr(each, "id", getattr(each, "name", "")) == "declared_attr" for each in method.decorators):
                    calls = (each for each in results_of(method) if isinstance(each, Call))
                    yield _Attribute(method.name, method, method.returns, next(calls, None))

    def columns(self, table: Table) -> Iterator[Column]:
        for each in self._attributes(table):
            made = each.call.name if each.call else ""
            if made in _COLUMNS or (each.type and made not in _RELATIONS and not each.name.startswith("_")):
                renamed = text_of(next(iter(each.call.args), None)) if each.call and made in _COLUMNS else ""
                is_deferred = made == "deferred" or is_true(each.option("deferred"))
                yield Column(each.name, renamed or each.name, is_deferred, is_true(each.option("primary_key")))

    def relations(self, table: Table) -> Iterator[Relation]:
        for each in self._attributes(table):
            if each.call and each.call.name in _RELATIONS:
                target = self._target(each, table)
                is_many = self._is_many(each, table, target)
                back = each.option("back_populates") or each.option("backref")
                yield Relation(
                    each.name,
                    table,
                    target,
                    is_many,
                    Loading.QUERY if each.call.name == "dynamic_loader" else _loading(each.option("lazy"), each.type),
                    key=None if is_many else self._key_to(table, target, each.name),
                    reverse=text_of(argument(back, 0, "name") if isinstance(back, Call) else back),
                    node=each.node,
                    through=text_of(each.option("secondary")),
                )

    def _target(self, attribute: _Attribute, table: Table) -> Table | None:
        named = argument(attribute.call, 0, "argument") if attribute.call else None
        named = next(iter(results_of(named)), None) if isinstance(named, Function) else named
        symbol = self.project.names.symbol(named) if named else None
        if isinstance(symbol, Class):
            return self.of_class(symbol)
        declared = attribute.type
        while declared and declared.args:
            declared = declared.args[-1]
        name = text_of(named) or (declared.name if declared else "")
        return self.named(name.rpartition(".")[2], table.path) if name else None

    def _is_many(self, attribute: _Attribute, table: Table, target: Table | None) -> bool:
        if isinstance(listed := attribute.option("uselist"), Constant):
            return bool(listed.value)
        if (attribute.type and attribute.type.name != "Mapped") or (attribute.type and attribute.type.args):
            declared = self.project.types.resolve(attribute.type, attribute.node.module)
            return declared.kind in (Kind.LIST, Kind.SET, Kind.MAP) or _loading(None, attribute.type) is Loading.QUERY
        if target is table:
            return attribute.option("remote_side") is None
        return attribute.option("secondary") is not None or self._key_to(table, target, attribute.name) is None

    def _key_to(self, table: Table, target: Table | None, name: str) -> Column | None:
        """The table's foreign key to the target; of several, the one named after the relation."""
        wanted = {name for each in self.lineage(target) for name in (each.sql_name, each.name)} if target else set()
        keys = [each.name for each in self._attributes(table) if _referred(each) in wanted]
        return table.columns.get(next((each for each in keys if each.startswith(name)), next(iter(keys), "")))

    def reverse_of(self, relation: Relation) -> Relation | None:
        attribute = next(each for each in self._attributes(relation.owner) if each.name == relation.name)
        back = attribute.option("backref")
        if back is None or relation.target is None or not relation.reverse:
            return None
        options = _Attribute(relation.reverse, back, None, back if isinstance(back, Call) else None)
        listed = options.option("uselist")
        is_many = (
            bool(listed.value) if isinstance(listed, Constant) else bool(relation.key or attribute.option("secondary"))
        )
        key = None if is_many else self._key_to(relation.target, relation.owner, relation.reverse)
        loading = _loading(options.option("lazy"), None)
        return Relation(
            relation.reverse, relation.target, relation.owner, is_many, loading, key, relation.name, relation.node
        )

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        yield from (frozenset([each.name]) for each in self._attributes(table) if is_true(each.option("unique")))
        listed = setting(table.model, "__table_args__", self.project)
        calls = (each for each in (listed.find(Call) if listed else ()) if each.name == "UniqueConstraint")
        yield from filter(None, (frozenset(filter(None, map(text_of, each.args))) for each in calls))


def _is_mapped(value: Node | None) -> bool:
    """A report's table has columns too, but no keys."""
    if not isinstance(value, Call):
        return False
    is_key = value.keyword("primary_key") is not None or any(each.name == "ForeignKey" for each in value.find(Call))
    return value.name in ("mapped_column", "relationship") or (value.name == "Column" and is_key)


def _loading(given: Node | None, declared: TypeRef | None) -> Loading:
    if declared and declared.name.endswith(("WriteOnlyMapped", "DynamicMapped")):
        return Loading.QUERY
    return _LOADING.get(given.value, Loading.LAZY) if isinstance(given, Constant) else Loading.LAZY


def _referred(column: _Attribute) -> str:
    """The table or model that a column's foreign key names."""
    keys = (each for each in (column.call.find(Call) if column.call else ()) if each.name == "ForeignKey")
    named = column.option("foreign_key") or next((argument(each, 0, "column") for each in keys), None)
    owner = getattr(named, "owner", None)
    return text_of(named).rpartition(".")[0].rpartition(".")[2] or getattr(owner, "id", "")


READER = SqlAlchemyReader
