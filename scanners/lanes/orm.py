"""The vocabulary in which a framework file describes an ORM: what its calls do to a query, and which of them run it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from scanners.lanes.query_forms import QueryForms


class Form(Enum):
    """What an expression holds."""

    HANDLE = auto()  # A session, connection or client, with no table yet.
    MODEL = auto()  # A whole table: its class, manager or repository.
    QUERY = auto()  # Built, and not yet run.
    ROWS = auto()  # Fetched.
    ROW = auto()


class Role(Enum):
    """What an argument or an option means."""

    IGNORED = auto()
    TABLE = auto()  # A model, a table's name, or columns of one.
    SUBJECT = auto()  # The query, rows or row that the call works on, in place of its receiver.
    SQL = auto()  # A statement's text.
    FILTER = auto()  # Conditions, as a record, as keywords or as comparisons.
    NARROW = auto()  # Conditions that match no column by equality.
    GROUP = auto()  # What makes the rows groups, which are fewer.
    COLUMNS = auto()  # What to select, which may be aggregates.
    DATA = auto()  # The values of one row to write, or a list of rows.
    RELATION = auto()  # The name of the row's relation that the call works on.
    KEY = auto()  # A primary key.
    KEYS = auto()  # A list of keys, or of the rows to write.
    LIMIT = auto()
    LOAD = auto()  # Relations to load: names, paths, lists, records, attributes or lambdas.
    LOAD_DEEPER = auto()  # The same, below the relation that was named last: `ThenInclude`.
    LOAD_JOINED = auto()  # A relation, after the alias of the rows that have it: "trip.driver".
    BUILDER = auto()  # A callback that may add steps to the query.
    MERGED = auto()  # Another query, whose conditions and loads it takes over.
    ONLY = auto()  # The columns to fetch. Others are loaded on first use.
    DEFER = auto()
    UNDEFER = auto()
    OPTIONS = auto()  # A record, whose keys `Orm.options` explains.


@dataclass(frozen=True)
class Method:
    """One meaning of a call or an attribute. A name's meanings are tried in order."""

    gives: Form | None = Form.QUERY  # None for a value that holds no rows.
    runs: Literal["", "read", "write"] = ""
    args: tuple[Role, ...] = ()  # The last one also stands for all further arguments.
    named: Role = Role.OPTIONS  # The keyword arguments, taken as one record.
    on: tuple[Form, ...] = (Form.MODEL, Form.QUERY)
    # Also on a receiver of unknown type. A TABLE, SUBJECT or SQL argument must then be recognised as one.
    anywhere: bool = False
    arity: int | None = None  # It has this meaning only with so many arguments.
    narrows: bool = False  # It adds a condition, whatever it is given.
    loads: tuple[str, ...] = ()  # The relations that it loads by itself; "*" may be any.
    hands_on: bool = False  # It gives its result to its callback.
    awaits_flush: bool = False  # Inside a unit of work it sends nothing itself.
    counts: bool = False  # A relation's counter column answers it.
    cached: bool = False  # On a relation that is loaded, it stays with the loaded rows and runs nothing.
    writes: bool = False  # It builds a statement that writes, for a later call to run.
    plain: bool = False  # The rows become bare values, which load nothing.
    limit: int | Literal["page", "some"] | None = None  # It caps the rows by itself; a LIMIT argument says more.
    is_distinct: bool = False  # Bare values become one for each group, as with `GROUP BY`.
    fetches_all: bool = False  # It gives one row, but fetches every match.
    loads_all: bool = False  # With no argument, it joins every foreign key that cannot be null.
    # Given a list, it writes each row apart: "always", if the row exists ("changed"), or if this option is set.
    per_row: str = ""
    finds_many: bool = False  # Given a list in place of its KEY, it gives those rows.
    needs_loader: bool = False  # On a receiver of unknown type, only one of `Orm.loaders` shows it to be the ORM's.
    is_bulk: bool = False  # Its DATA is always a list.
    shares_tick: bool = False  # All the calls that start before any is awaited are sent as one statement.
    hooks: bool = False  # It runs the model's hooks, which a bulk call would skip.
    in_place: bool = False  # It changes its subject, so its result need not be kept.
    inside: str | int | None = None  # The result is a tuple or record, with the rows at this position or key.


@dataclass(frozen=True)
class Advice:
    """Fixes in the ORM's own words. `{path}` is a relation's path, `{model}` the model that the query is on."""

    load_one: str = ""  # Joins a to-one relation: '`.select_related("{path}")`'.
    load_many: str = ""
    load_column: str = ""
    # In place of those three: given each step's model, its name, and whether it is to-many (None for a column).
    spell: Callable[[Sequence[tuple[str, str, bool | None]]], str] | None = None
    batch_read: str = "one query with `IN`"  # Each of these can follow "use".
    batch_write: str = "one bulk statement"
    count: str = "`COUNT`"
    exists: str = "`EXISTS`"
    aggregate: str = "an SQL aggregate"
    limit: str = "`LIMIT`"
    filter: str = "`WHERE`"
    test: str = "count the statements in the database's log"  # Followed by "with 2 and with 8 rows".
    recording: str = ""  # Code that gathers the statements in `sql`, for its language's frame in statement_tests.py.
    # Whole tests of the count, in place of that. The first is taken whose pattern is empty or in the manifests.
    own_tests: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Orm:
    name: str
    packages: str = ""  # Words of which the import of one of its `types` holds one.
    reader: str = ""  # The module of `schema/readers` that reads its models. Without one, tables have only names.
    presenters: tuple[str, ...] = ()  # The modules of `schema/presenters` whose loops can be given its rows.

    methods: Mapping[str, Method | tuple[Method, ...]] = field(default_factory=dict)
    patterns: Mapping[str, Method] = field(default_factory=dict)  # For derived names: `findBy\w+`.
    attributes: Mapping[str, Method | tuple[Method, ...]] = field(default_factory=dict)  # Read without a call.
    functions: Mapping[str, Method] = field(default_factory=dict)  # By full name; constructors too.
    types: Mapping[str, Form] = field(default_factory=dict)  # By a name's last part; a type argument is the model.
    options: Mapping[str, Role] = field(default_factory=dict)

    # What shows a call to be the ORM's when nothing is known of its receiver:
    own_names: Mapping[str, Form] = field(default_factory=dict)  # a method that others lack, with what has it;
    own_keys: frozenset[str] = frozenset()  # a key in the record that a model's method is given;
    row_names: frozenset[str] = frozenset()  # a row's method, awaited for each element of a list.

    separator: str = "."  # Between the relations of a path.
    key_lists: frozenset[str] = frozenset()  # Operators that match a column against a list: `in`, `$in`, `In`.
    equalities: frozenset[str] = frozenset()  # Operators that match it against one value: `eq`, `equals`.
    alternatives: frozenset[str] = frozenset()  # Functions that make conditions optional: `or_`.
    transactions: frozenset[str] = frozenset()  # Calls that hand their callback a handle.
    # Functions, and methods of their results, that describe a load: `joinedload`, `Prefetch`.
    loaders: Mapping[str, Role] = field(default_factory=dict)
    load_names: tuple[str, ...] = ()  # In a record that describes one load, the keys that name its relation.
    load_nests: frozenset[str] = frozenset()  # The keys that hold the loads below it, or a query that has them.
    load_alias: str = ""  # The key that names another attribute to hold the loaded rows.

    relations_are_queries: bool = False  # Reading a to-many relation gives a query, and runs nothing yet.
    knows_parent: bool = False  # Rows reached through a to-many relation already hold their parent.
    has_identity_map: bool = False  # A to-one relation is free while its row is held elsewhere.
    caches_queries: bool = False  # Within a request or a job, the very same statement is sent only once.
    has_proxies: bool = False  # A to-one relation is loaded only when more than its id is read.
    unit_of_work: str = ""  # Decorators under which changes are flushed together.
    defers_columns: bool = False  # A column that a query left out is loaded on first use.
    loads_need_keys: bool = False  # Even an eager load first fetches, row by row, a foreign key that was left out.
    bare_calls: bool = False  # A method may be called with no parentheses.
    scopes_take_query: bool = False  # A model's own step is given the query as its first argument.
    is_synchronous: bool = False  # In a lane whose other statements give promises.
    runs_when_awaited: bool = False  # A query needs no closing call.
    has_wrappers: bool = False  # A driver: other libraries, and the project, pass SQL on to it.
    filters_are_records: bool = False  # `{id: {in: ids}}`, or `where("id", id)`, in place of keywords and comparisons.
    matches_bare_lists: bool = False  # In such a record, `{id: ids}` matches any of the list.
    builds_in_place: bool = False  # A query's steps change it.
    expiring: frozenset[str] = frozenset()  # Calls on a session, after which each of its rows is fetched again.
    keeps_rows: str = ""  # Source text that turns that off.
    text_method: str = ""  # The model's method that runs when a row is printed.
    probes: frozenset[str] = frozenset()  # Calls by which code asks whether something is loaded already.
    written_loads: str = ""  # Source text that loads the relation `{name}` in a statement or an annotation.
    unknown_loads: str = "."  # The names of steps which, being neither listed nor the project's own, may load.
    late_loads: frozenset[str] = frozenset()  # Calls that load relations into rows which are already fetched.
    batches_loads: str = ""  # Source text that turns on a loader of whole lists, so that nothing loads per row.
    in_process: str = ""  # Source text that picks SQLite.
    over_network: str = ""  # Source or manifest text that picks another database.
    advice: Advice = Advice()
    forms: QueryForms = field(default_factory=QueryForms)
