"""What declared types and a class's ancestors say of a value, where nothing shows how it was made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from scanners.lanes.module import Module
from scanners.lanes.orm import Form
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Cast, Class, Function, Member, Node, Parameter, TypeRef
from scanners.resolve.facts import CodeFacts
from scanners.schema.catalogue import Catalogue
from scanners.schema.queries.values import OPAQUE, Instance, Shape, Stored, Values, listing, only, stored_at
from scanners.schema.tables import Table

_CLASS_TYPES = ("type", "Type", "Class")
_OF_VALUES = ("typeof", "ReturnType")
_DEEPEST_TYPE = 5


class Declared:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._catalogue = project.shared(Catalogue)
        self._known: dict[Node, Values] = {}
        self._inherited: dict[Class, list[Stored]] = {}

    def of(self, node: Function | Parameter | Member | Assign | Cast) -> Values:
        if node not in self._known and isinstance(node, Parameter):
            handed = (each.handed_to(node) for each in self._catalogue.readers(node.module.lane))
            if table := next(filter(None, handed), None):
                self._known[node] = (replace(stored_at(node, table.orm, Form.ROW, table), is_traced=False),)
        if node not in self._known:
            table = None
            if isinstance(node, Parameter | Member):
                injected = [each.injected(node) for each in self._catalogue.readers(node.module.lane)]
                table = next(filter(None, injected), None)
            declared = node.returns if isinstance(node, Function) else node.type
            self._known[node] = (
                (stored_at(node, table.orm, Form.MODEL, table),)
                if table
                else self.fetched_for(node) or self.typed(declared, node)
            )
        return self._known[node]

    def fetched_for(self, node: Node) -> Values:
        """A row that the framework fetches, with nothing loaded. It is the same one throughout a request."""
        tables = filter(None, (each.row_from(node) for each in self._catalogue.readers(node.module.lane)))
        return tuple(replace(stored_at(node, each.orm, Form.ROW, each), made=node.module.main) for each in tables)

    def typed(self, ref: TypeRef | None, node: Node, module: Module | None = None, depth: int = 0) -> Values:
        if ref is None or depth > _DEEPEST_TYPE:
            return ()
        module = module or node.module
        short = ref.name.rpartition(".")[2]
        if short in _CLASS_TYPES and ref.args:
            named = self._project.names.global_name(module, ref.args[0].name)
            return self.class_value(named, node) if isinstance(named, Class) else ()
        if ref.fields or (ref.name in _OF_VALUES and ref.args):
            return (Shape(ref, module),)
        if ref.name == "|" or (short in module.lane.wrappers and ref.args):
            options = [self.typed(each, node, module, depth + 1) for each in ref.args]
            shapes = [shape for each in options for shape in only(Shape, each)]
            return tuple(dict.fromkeys([*next(filter(None, options), ()), *shapes]))
        alias = self._project.names.global_name(module, ref.name)
        if isinstance(alias, Class) and alias.form == "alias":
            meant = (self.typed(each, node, alias.home, depth + 1) for each in alias.bases)
            known = next(meant, ())
            if any(isinstance(each, Stored | Shape) for each in known):
                return known
        found = self._project.types.resolve(ref, module, node)
        if found.cls is not None:
            return self.object_of(found.cls, node)
        if own := tuple(self._of_orm(ref, module, node)):
            return own
        if found.kind in (None, Kind.STRING, Kind.NUMBER, Kind.MAP) or not ref.args:
            return ()
        inside = self.typed(ref.args[0], node, module, depth + 1)
        rows = [replace(each, form=Form.ROWS) for each in only(Stored, inside) if each.form is Form.ROW]
        return tuple(rows) or (listing(inside, node) if inside else ())

    def _of_orm(self, ref: TypeRef, module: Module, node: Node) -> Iterator[Stored]:
        """The first ORM that has such a type, and preferably the one whose model the type names."""
        renamed = (each.member for each in module.imports if each.local == ref.name and each.member != "default")
        short, table = next(renamed, None) or ref.name.rpartition(".")[2], self._table_in(ref, module)
        readers = [each for each in self._catalogue.readers(module.lane) if short in each.orm.types]
        readers = [each for each in readers if self._is_the_orms(ref, module, each.orm.packages)]
        for reader in [each for each in readers if table is None or table.reader is each][:1]:
            form = reader.orm.types[short]
            yield replace(stored_at(node, reader.orm, form, table), is_traced=form in (Form.HANDLE, Form.MODEL))

    def _is_the_orms(self, ref: TypeRef, module: Module, packages: str) -> bool:
        """`Session` is also the name of an HTTP client's type."""
        root = ref.name.partition(".")[0]
        written = (each.source for each in module.imports if each.local == root)  # A lane may shorten the full name.
        sources = " ".join([module.import_names.get(root, ""), *written])
        return root not in module.import_names or any(each in sources.lower() for each in packages.split() or [""])

    def _table_in(self, ref: TypeRef, module: Module) -> Table | None:
        named = self._project.names.global_name(module, ref.args[0].name) if ref.args else None
        return self._catalogue.of_class(named) if isinstance(named, Class) else None

    def made_with(self, name: str, node: Node) -> Values:
        """What a library's constructor gives: `PrismaClient()`."""
        return tuple(self._of_orm(TypeRef(name, getattr(node, "type_args", ())), node.module, node))

    def object_of(self, cls: Class, node: Node) -> Values:
        if table := self._catalogue.of_class(cls):
            return (replace(stored_at(node, table.orm, Form.ROW, table), is_traced=False),)
        return (Instance(cls, cls),)

    def class_value(self, cls: Class, node: Node) -> Values:
        if table := self._catalogue.of_class(cls):
            return (replace(stored_at(node, table.orm, Form.MODEL, table), is_class=True),)
        return (Instance(cls, cls, is_class=True),)

    def foreign(self, node: Node) -> Values:
        """A name from outside the project may be a library's model."""
        tables = (each.made_by(node) for each in self._catalogue.readers(node.module.lane))
        table = next(filter(None, tables), None)
        return (replace(stored_at(node, table.orm, Form.MODEL, table), is_class=True),) if table else OPAQUE

    def this(self, method: Function) -> Values:
        if method.owner is None:
            return ()
        is_static = method.role == "static" or method.on_class
        hosts = (each for reader in self._catalogue.readers(method.home.lane) for each in reader.hosts(method.owner))
        owner = models[0] if len(models := [each.model for each in hosts if each.model]) == 1 else method.owner
        return self.class_value(owner, method) if is_static else self.object_of(owner, method)

    def inherited(self, cls: Class, node: Node) -> list[Stored]:
        """What an object is to an ORM, if its class extends one of the ORM's: a repository, a manager, a context."""
        if cls not in self._inherited:
            bases = ((base, each.home) for each in self._project.names.lineage(cls) for base in each.bases)
            found = [value for base, home in bases for value in self._of_orm(base, home, cls)]
            named = (self._table_in(base, cls.home) for base in cls.bases)
            table = next(filter(None, named), None) or (self._managed_by(cls, found[0]) if found else None)
            self._inherited[cls] = [replace(each, table=each.table or table) for each in found[:1]]
        return [replace(each, origin=node, last=node, made=node) for each in self._inherited[cls]]

    def _managed_by(self, cls: Class, value: Stored) -> Table | None:
        readers = (each for each in self._catalogue.readers(cls.home.lane) if each.orm is value.orm)
        return None if value.form is Form.HANDLE else next(readers).managed_by(cls)
