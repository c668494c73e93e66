"""Tables, columns and relations, in the same terms for every ORM."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from scanners.lanes.orm import Method, Orm
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Call, Class, Function, Member, Node, Parameter
from scanners.resolve.facts import CodeFacts

Path = tuple[str, ...]
"""The names of relations, each of the rows that the one before leads to."""


class Loading(Enum):
    """What reading a relation does if the query did not ask for it."""

    LAZY = auto()  # Loads it, once.
    EAGER = auto()  # Nothing: it comes with every row.
    FANS_OUT = auto()  # It comes with every row; but for the rows of a list's query, by a statement each.
    NEVER = auto()  # Nothing: it stays empty, or raises.
    ON_REQUEST = auto()  # Nothing, until a method of the relation is called to load it.
    QUERY = auto()  # Gives a query, which no eager load can answer.


@dataclass(frozen=True)
class Column:
    name: str  # As the code spells it.
    sql_name: str
    is_deferred: bool = False
    is_primary: bool = False


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    owner: Table
    target: Table | None  # None if it can be any table, or was not found.
    is_many: bool
    loading: Loading = Loading.LAZY
    key: Column | None = None  # The foreign key, if the owner's table holds it.
    reverse: str = ""  # The target's relation that leads back.
    node: Node | None = None  # Its declaration, or that of the other side.
    is_optional: bool = False  # Its key may be null.
    is_joinable: bool = True  # For a to-one relation: a join can load it.
    through: str = ""  # The SQL name of a many-to-many relation's own table.
    loads: tuple[Path, ...] = ()  # What its declaration loads along with its rows.
    is_counted: bool = False  # A column of the owner keeps the number of its rows.


@dataclass(eq=False)
class Table:
    reader: Reader = field(repr=False)
    name: str  # The model's.
    model: Class | None = None
    path: str = ""  # Where it is declared; empty for a table that the project only names.
    line: int = 0

    @property
    def orm(self) -> Orm:
        return self.reader.orm

    @cached_property
    def sql_name(self) -> str:
        return self.reader.sql_name(self)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        return {each.name: each for each in self.reader.columns(self)}

    @cached_property
    def unique_keys(self) -> Sequence[frozenset[str]]:
        """Each as the names of its columns or to-one relations. The primary key is one."""
        primary = frozenset(each.name for each in self.columns.values() if each.is_primary)
        return [*filter(None, [primary]), *self.reader.unique_keys(self)]

    @cached_property
    def declared(self) -> Mapping[str, Relation]:
        """The relations that its own declaration lists."""
        return {each.name: each for each in self.reader.relations(self)}

    @cached_property
    def given(self) -> Mapping[str, Relation]:
        """The relations that it gets from the declarations of others."""
        near = (each for table in self.reader.tables_near(self) for each in table.declared.values())
        reverses = (self.reader.reverse_of(each) for each in near if each.target is self)
        return {each.name: each for each in reverses if each}

    def relation(self, name: str) -> Relation | None:
        """Also those that other tables give it, which takes reading those that name it."""
        if name in self.declared or name in self.columns:
            return self.declared.get(name)
        return next((each.given[name] for each in self.reader.lineage(self) if name in each.given), None)

    @property
    def relations(self) -> Sequence[Relation]:
        return [*self.declared.values(), *(one for each in self.reader.lineage(self) for one in each.given.values())]


class Reader:
    """Reads one ORM's models, on demand. This one knows of none, as suits a driver: its tables have only names."""

    model_files = ""  # Source text without which a file declares no model.
    has_mixins = False

    def __init__(self, project: CodeFacts, orm: Orm, lane: Lane) -> None:
        self.project = project
        self.orm = orm
        self.lane = lane
        self._by_class: dict[Class, Table | None] = {}
        self._hosts: dict[Class, list[Table]] = {}
        self._by_name: dict[str, Table] = {}
        self._relations_by_name: dict[str, Sequence[Relation]] = {}

    def is_model(self, cls: Class) -> bool:
        return False

    def sql_name(self, table: Table) -> str:
        return table.name

    def columns(self, table: Table) -> Iterable[Column]:
        return ()

    def relations(self, table: Table) -> Iterable[Relation]:
        return ()

    def reverse_of(self, relation: Relation) -> Relation | None:
        """The relation that a declaration also gives to its target."""
        return None

    def unique_keys(self, table: Table) -> Iterable[frozenset[str]]:
        return ()

    def made_by(self, node: Node) -> Table | None:
        """The table that a call or an attribute stands for, where no class does: `define("trip", ...)`."""
        return None

    def injected(self, declaration: Member | Parameter) -> Table | None:
        """The table whose repository a container hands to a field: `@InjectModel(Trip)`."""
        return None

    def handed_to(self, parameter: Parameter) -> Table | None:
        """The table of the row that the ORM passes to a hook."""
        return None

    def managed_by(self, cls: Class) -> Table | None:
        """The table of a manager or repository whose base class does not name it."""
        return None

    def on_handle(self, name: str) -> Table | None:
        """The table that is an attribute of the client: `prisma.trip`."""
        return None

    def receiver_of(self, call: Call) -> Table | None:
        """For a call on something that could not be traced, the table that the call's own spelling shows."""
        return None

    def row_of(self, call: Call) -> Table | None:
        """For a call on something that could not be traced, the table whose rows are given such a method."""
        return None

    def shown_by(self, call: Call) -> Table | None:
        """For a step of a query that has no table yet, the one that its types show: `Set<Trip>()`, `Find(&trips)`."""
        return None

    def fetched_by(self, text: str) -> Sequence[Path] | None:
        """The relations that a statement's text loads into its rows; None if those are bare values."""
        return None

    def scope(self, table: Table, name: str, on_query: bool) -> Function | None:
        """The project's own step of a query. Its `This` is the query so far."""
        return None

    def manager(self, table: Table, name: str) -> Sequence[Function] | None:
        """For an attribute of the model that starts a query, the steps that it applies unasked."""
        return None

    def accessor(self, table: Table, name: str) -> tuple[Relation, Method] | None:
        """A generated method of a row that queries a relation: `getTrips`."""
        return None

    def generated(self, table: Table, name: str) -> Method | None:
        """A step of a query that a declaration brings: an enum's scope."""
        return None

    def forwarded(self, table: Table, name: str) -> Path:
        """The attributes that a row reads in turn to give this one: `delegate :name, to: :shop`."""
        return ()

    def getter(self, table: Table, name: str) -> Function | None:
        """The method that works out a row's attribute, where it has another name."""
        return None

    def used_as(self, method: str) -> str:
        """How code names a scope or a getter, if not as it is declared."""
        return ""

    def defaults(self, table: Table) -> Sequence[Node]:
        """The declarations that say what every query of the table loads."""
        return ()

    def implied(self, table: Table, loaded: Iterable[str]) -> Iterable[Path]:
        """What comes with a row unasked, given the relations that were asked for."""
        return ()

    def row_from(self, node: Node) -> Table | None:
        """The table of a row that the framework fetches with no eager load, such as the signed-in user."""
        return None

    def hooks(self, table: Table) -> Node | None:
        """Something that runs when one row is written, and that a bulk statement would skip."""
        return None

    def of_class(self, cls: Class) -> Table | None:
        if cls not in self._by_class:
            self._by_class[cls] = Table(self, cls.name, cls, cls.home.path, cls.line) if self.is_model(cls) else None
        return self._by_class[cls]

    def named(self, name: str, near: str = "") -> Table:
        """The model of that name, nearest to a path; failing that, a table of which only the name is known."""
        modules = self.project.index.modules_with(name, self.lane, self.model_files) if self.model_files else ()
        classes = (each for module in modules for each in module.classes if each.name == name)
        if found := list(filter(None, map(self.of_class, classes))):
            folders = set(near.split("/"))
            return max(found, key=lambda each: len(folders.intersection(each.path.split("/"))))
        return self._by_name.setdefault(name, Table(self, name))

    def lineage(self, table: Table) -> Sequence[Table]:
        """The table, and those whose models its own inherits from."""
        ancestors = self.project.names.lineage(table.model)[1:] if table.model else ()
        return [table, *filter(None, map(self.of_class, ancestors))]

    def hosts(self, mixin: Class) -> Sequence[Table]:
        """The models that take in a concern or a trait, and so are what its methods run on."""
        if not self.has_mixins or self.of_class(mixin):
            return ()
        if mixin not in self._hosts:
            naming, lineage = self.tables_naming(mixin.name), self.project.names.lineage
            self._hosts[mixin] = [each for each in naming if each.model and mixin in lineage(each.model)]
        return self._hosts[mixin]

    def all_tables(self) -> Iterator[Table]:
        return self._tables_in(self.project.index.files_matching(self.model_files, self.lane.name))

    def tables_naming(self, word: str) -> Iterator[Table]:
        """The tables of those files of models that hold the word."""
        declaring = set(self.project.index.files_matching(self.model_files, self.lane.name))
        return self._tables_in(path for path in self.project.index.files_with(word, self.lane) if path in declaring)

    def tables_near(self, table: Table) -> Iterable[Table]:
        """All that may declare a relation to the table."""
        return self.tables_naming(table.name)

    def relations_named(self, name: str) -> Sequence[Relation]:
        if name not in self._relations_by_name:
            self._relations_by_name[name] = self.find_relations(name)
        return self._relations_by_name[name]

    def find_relations(self, name: str) -> list[Relation]:
        declared = [each for table in self.tables_naming(name) for each in table.declared.values()]
        reverses = (self.reverse_of(each) for each in declared if each.reverse == name)
        return [*(each for each in declared if each.name == name), *filter(None, reverses)]

    def _tables_in(self, paths: Iterable[str]) -> Iterator[Table]:
        modules = filter(None, map(self.project.index.module, paths))
        return filter(None, (self.of_class(each) for module in modules for each in module.classes))

    @cached_property
    def tables(self) -> Sequence[Table]:
        return list(self.all_tables())
