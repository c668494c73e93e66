"""What an expression can hold, as far as the database is concerned."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from scanners.lanes.module import Module
from scanners.lanes.orm import Form, Orm
from scanners.lanes.tree import ELEMENT, Class, Function, Node, Step, TypeRef
from scanners.schema.tables import Loading, Relation, Table

V = TypeVar("V")
SQL = re.compile(
    r"(?is)[\s(]*+(?:--[^\n]*+\s*+)*+(select\b|with\b.*\bselect\b|insert\s+(?:\w+\s+){0,2}into\b|update\b|delete\s+from\b)"
)
_MOST_ALTERNATIVES = 16
_DEEPEST_HOLDER = 6


class How(Enum):
    LOADED = auto()
    PARTLY = auto()  # On some paths through the code.
    UNSURE = auto()  # Anything below the path may be loaded: the code works the names out as it runs.
    NEW = auto()  # The row was just made, and holds what it was given. What those rows have loaded is not known.
    ALL_TO_ONE = auto()
    ONLY = auto()
    DEFERRED = auto()
    ALIAS = auto()  # The path's last name holds the rows of the relation `of`.


class Load(NamedTuple):
    path: tuple[str, ...]
    how: How = How.LOADED
    of: str = ""


@dataclass(frozen=True, slots=True)
class Limit:
    count: Node | float | None  # None if the code does not show it.
    place: Node
    is_page: bool = False


@dataclass(frozen=True, slots=True)
class Stored:
    """A handle, a model, a query, its rows or one of them."""

    orm: Orm
    form: Form
    table: Table | None
    origin: Node  # Where the query starts.
    last: Node  # Its latest step, after which an eager load can be added.
    made: Node  # What made this very object. Whatever it caches is fetched again only if that runs again.
    steps: frozenset[Node] = frozenset()
    path: tuple[Relation, ...] = ()  # The relations that lead here from the query's own rows.
    loads: frozenset[Load] = frozenset()  # From here down.
    named_last: tuple[str, ...] = ()  # The path of its latest load, below which the next may go on.
    relation: Relation | None = None  # It is what one row has in this relation, or some of that.
    limit: Limit | None = None
    keys: frozenset[str] = frozenset()  # The columns and to-one relations that it matches by equality.
    key_list: Node | None = None  # A list that it matches a column against.
    ran: Node | None = None
    expired_by: Node | None = None  # The commit that came after the rows were fetched.
    is_filtered: bool = False
    is_class: bool = False  # The model itself, not its manager.
    is_plain: bool = False
    is_loaded: bool = False  # A query that rows already in memory answer.
    is_listed: bool = False  # It is, or belongs to, one of the query's many rows.
    is_traced: bool = True  # False if only a type or a name shows what it is, so its loads are unknown.
    is_guessed: bool = False  # Only an attribute's name and its use show that it is of the database at all.
    beside: tuple[Table | None, ...] = ()  # Each result is a tuple: a row, and then a row or a value for each of these.
    is_first_of_all: bool = False  # One row, for which every match was fetched.
    writes: bool = False

    def __hash__(self) -> int:
        return hash((self.origin, self.last, self.made, self.path, self.loads))  # Enough to tell most apart.

    @property
    def is_many(self) -> bool:
        return self.form in (Form.QUERY, Form.ROWS)

    @property
    def root(self) -> Table | None:
        return self.path[0].owner if self.path else self.table


def stored_at(node: Node, orm: Orm, form: Form, table: Table | None = None) -> Stored:
    return Stored(orm, form, table, node, node, node)


class Entry(NamedTuple):
    step: Step
    values: Values
    node: Node


@dataclass(frozen=True, slots=True)
class Holder:
    """A list, tuple, map or record."""

    entries: tuple[Entry, ...]
    is_map: bool = False
    digest: int = field(init=False, compare=False, repr=False)  # Containers nest, and are keys of many lookups.
    size: int = field(init=False, compare=False, repr=False)  # Itself, and all the values within.

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", 1 + sum(size_of(each.values) for each in self.entries))
        object.__setattr__(self, "digest", hash(self.entries))

    def __hash__(self) -> int:
        return self.digest

    def at(self, step: Step) -> Values:
        fits = (each for each in self.entries if ELEMENT in (step, each.step) or step == each.step)
        return join(value for each in fits for value in each.values)


@dataclass(frozen=True, slots=True)
class Instance:
    """An object of one of the project's classes."""

    cls: Class
    made: Node
    args: tuple[Values, ...] | None = None  # Its constructor's, if known.
    preset: tuple[tuple[str, Values], ...] = ()  # Fields that its framework sets.
    is_class: bool = False
    digest: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", hash((self.cls, self.made, self.args, self.preset)))

    def __hash__(self) -> int:
        return self.digest


@dataclass(frozen=True, slots=True)
class Shape:
    """An object of which only a structural type is known: a record's, or `ReturnType<typeof make>`."""

    ref: TypeRef
    module: Module


@dataclass(frozen=True, slots=True)
class Closure:
    function: Function
    outer: Frame | None


@dataclass(frozen=True, slots=True)
class Literal:
    value: str | float | bool | None
    is_whole: bool = True  # False for a text with gaps, each of which is a "?".


@dataclass(frozen=True, slots=True)
class Switches:
    """Beside what is kept of a record of options: those that are surely true, false or absent."""

    known: frozenset[tuple[str, str | float | bool | None]]


@dataclass(frozen=True, slots=True)
class Attribute:
    """A column or relation, named through its model: `Book.author`."""

    table: Table
    name: str


@dataclass(frozen=True, slots=True)
class Loader:
    """A description of loads: `joinedload(Book.author)`."""

    loads: frozenset[Load]
    at: tuple[str, ...] = ()  # Where a further step goes on.


@dataclass(frozen=True, slots=True)
class Given:
    """Something that only the function's callers can tell: an argument, the own object, or a part of one."""


@dataclass(frozen=True, slots=True)
class Opaque:
    """Anything else."""


Value = Stored | Holder | Instance | Shape | Closure | Literal | Switches | Attribute | Loader | Given | Opaque
Values = tuple[Value, ...]
"""The alternatives."""

OPAQUE: Values = (Opaque(),)


@dataclass(eq=False, slots=True)
class Frame:
    """A function with what it is given. `Evaluation.frame` makes one of each, so they compare by identity."""

    function: Function
    this: Values
    args: tuple[Values, ...]
    outer: Frame | None  # That of the function around it.


def only(kind: type[V], values: Iterable[Value]) -> list[V]:
    return [each for each in values if isinstance(each, kind)]


def size_of(values: Values) -> int:
    return sum([each.size if type(each) is Holder else 1 for each in values])


def texts(values: Values) -> list[str]:
    return [each.value for each in only(Literal, values) if isinstance(each.value, str) and each.is_whole]


def listing(elements: Values, node: Node) -> Values:
    return (Holder((Entry(ELEMENT, elements, node),)),)


def record(entries: Iterable[tuple[str, Values]], node: Node) -> Values:
    return (Holder(tuple(Entry(name, values, node) for name, values in entries), is_map=True),)


def join(values: Iterable[Value]) -> Values:
    """The alternatives, with the variants of one query made one. Too many become unknown."""
    found: dict[object, Value] = {}
    for value in values:
        if type(value) is Stored:
            key: object = (value.origin, value.form, value.table, value.path, value.is_plain, value.is_class)
            earlier = found.get(key)
            found[key] = _merged(earlier, value) if isinstance(earlier, Stored) else value
        else:
            found[value] = value
    if len(found) > _MOST_ALTERNATIVES:
        return (*sorted(found.values(), key=lambda each: type(each) is not Stored)[: _MOST_ALTERNATIVES - 1], *OPAQUE)
    return tuple(found.values())


def _merged(one: Stored, other: Stored) -> Stored:
    if one == other:
        return one
    either = (Load(each.path, How.PARTLY) if each.how is How.LOADED else each for each in one.loads ^ other.loads)
    return replace(
        max(other, one, key=lambda each: len(each.steps)),
        steps=one.steps | other.steps,
        loads=one.loads & other.loads | frozenset(either),
        limit=one.limit or other.limit,
        keys=one.keys & other.keys,
        is_filtered=one.is_filtered or other.is_filtered,
    )


def within(values: Values) -> Iterator[Value]:
    """The values, and all that they hold."""
    for value in values:
        yield value
        if isinstance(value, Holder):
            yield from (inner for each in value.entries for inner in within(each.values))


def remade(values: Values, node: Node, inside: Node | None = None) -> Values:
    """The same values as objects that the node makes anew; with `inside`, only those that were made there."""

    def fresh(value: Value) -> Value:
        if isinstance(value, Holder):
            entries = tuple([Entry(step, remade(held, node, inside), place) for step, held, place in value.entries])
            return value if entries == value.entries else Holder(entries, value.is_map)
        if isinstance(value, Stored) and inside and value.form is Form.QUERY and inside.holds(value.last):
            value = replace(value, last=node)  # The helper has other callers, which need not load the same.
        if isinstance(value, Stored | Instance) and not value.is_class and (inside is None or inside.holds(value.made)):
            return replace(value, made=node)
        return value

    return tuple(map(fresh, values))


def essential(values: Values, depth: int = 0) -> Values:
    """Only what can change a function's statements, so that most calls share one summary, and recursion ends."""
    kept: list[Value] = []
    for value in values:
        if isinstance(value, Holder) and depth < _DEEPEST_HOLDER:
            entries = (Entry(step, essential(held, depth + 1), place) for step, held, place in value.entries)
            held = _one_per_step(each for each in entries if any(type(v) not in (Opaque, Literal) for v in each.values))
            kept += [Holder(held, value.is_map), *OPAQUE] if held else OPAQUE
        elif isinstance(value, Instance) and value.cls.home.lane.overloads and not _carries_rows(value):
            kept.append(Instance(value.cls, value.cls, is_class=value.is_class))  # Its fields' types say the rest.
        elif isinstance(value, Instance) and depth >= _DEEPEST_HOLDER:
            kept.append(replace(value, args=None, preset=()))
        elif isinstance(value, Stored) and depth and _is_bare_data(value):
            kept += OPAQUE
        elif isinstance(value, Instance) and value.args:
            kept.append(replace(value, args=tuple(essential(each, depth + 2) for each in value.args)))
        elif isinstance(value, Instance) and value.preset and depth:
            kept.append(replace(value, preset=tuple((name, essential(each, depth + 2)) for name, each in value.preset)))
        elif isinstance(value, Closure):
            kept.append(
                value if value.outer is None or not _has_closure(value.outer) else Closure(value.function, None)
            )
        else:
            is_switch = isinstance(value, Literal) and (value.value is None or isinstance(value.value, bool))
            is_sql = isinstance(value, Literal) and isinstance(value.value, str) and SQL.match(value.value)
            kept += [value] if is_switch or is_sql or isinstance(value, Stored | Instance | Shape) else OPAQUE
    return tuple(dict.fromkeys(kept))


def without_objects(values: Values) -> Values:
    def is_rowless(value: Value) -> bool:
        held = list(within((value,)))
        is_code = any(isinstance(each, Closure) or getattr(each, "is_class", False) for each in held)
        return any(isinstance(each, Instance | Given) for each in held) and not (is_code or _holds_stored(value))

    return tuple(dict.fromkeys(Opaque() if is_rowless(each) else each for each in values))


def coarse(values: Values, drops_data: bool) -> Values:
    """Without the details of objects that hold nothing of the database, such as the nodes of an interpreter.

    Where everything travels in records, each call has its own, so plain data goes too.
    """

    def plain(value: Value) -> Value:
        if isinstance(value, Instance) and not _holds_stored(value):
            return Instance(value.cls, value.cls, is_class=value.is_class)
        has_objects = isinstance(value, Holder) and any(isinstance(each, Instance | Given) for each in within((value,)))
        is_detail = has_objects or (drops_data and _is_data(value))
        return Opaque() if isinstance(value, Given) or (is_detail and not _holds_stored(value)) else value

    return tuple(dict.fromkeys(map(plain, values)))


def _is_data(value: Value) -> bool:
    if isinstance(value, Literal):
        return isinstance(value.value, str) and not SQL.match(value.value)
    return isinstance(value, Holder) and not any(isinstance(each, Closure) for each in within((value,)))


def _holds_stored(value: Value) -> bool:
    if isinstance(value, Instance):
        parts = (*(value.args or ()), *(each for _, each in value.preset))
        return any(_holds_stored(each) for part in parts for each in part)
    if isinstance(value, Holder):
        return any(_holds_stored(each) for entry in value.entries for each in entry.values)
    return isinstance(value, Stored)


def beyond_type(values: Values) -> Values:
    """The values, without objects that hold no rows and rows that can load nothing."""

    def matters(value: Value) -> bool:
        if isinstance(value, Instance):
            return _carries_rows(value)
        if isinstance(value, Stored) and value.form in (Form.HANDLE, Form.ROW):
            relations = value.table.declared.values() if value.table else ()
            return any(each.loading in (Loading.LAZY, Loading.FANS_OUT) for each in relations)
        return any(map(matters, value.at(ELEMENT))) if isinstance(value, Holder) else not isinstance(value, Opaque)

    kept = [each for each in values if matters(each)]
    return (*kept, *OPAQUE) if len(kept) < len(values) else values


def _carries_rows(value: Instance) -> bool:
    held = within(tuple(each for given in (*(value.args or ()), *dict(value.preset).values()) for each in given))
    return any(type(each) in (Stored, Closure) or (type(each) is Instance and _carries_rows(each)) for each in held)


def _one_per_step(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """A container that a recursion fills would otherwise be another one on each round."""
    found: dict[Step, Entry] = {}
    for each in entries:
        earlier = found.get(each.step)
        found[each.step] = earlier._replace(values=join((*earlier.values, *each.values))) if earlier else each
    return tuple(found.values())


def _is_bare_data(rows: Stored) -> bool:
    """Such rows load nothing, and would make another summary for each record that they are handed on in."""
    return rows.is_plain and rows.form is Form.ROWS and rows.origin.module.lane.passes_records


def _has_closure(frame: Frame) -> bool:
    is_given = any(isinstance(each, Closure) and each.outer for given in frame.args for each in within(given))
    return is_given or (frame.outer is not None and _has_closure(frame.outer))
