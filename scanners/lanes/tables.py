"""The vocabulary in which a lane describes its language: its containers and library calls.

Patterns are regular expressions, searched (not anchored) in an expression's *chain*: its names joined by dots,
with `()` for a call, `[]` for an index, `this` for the own object, and an imported root under its full name.
So `self.db.scalars(query).all()` is `this.db.scalars().all()`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

from scanners.lanes.framework import Framework, merged
from scanners.lanes.quirks import Quirk

if TYPE_CHECKING:
    from scanners.lanes.layout import Layout
    from scanners.lanes.module import Module

T = TypeVar("T")

RECEIVER = -1
"""In place of an argument's position: the object that a method is called on."""


class Kind(Enum):
    LIST = "list"
    TUPLE = "tuple"  # An immutable sequence.
    DEQUE = "deque"  # Cheap at both ends, but searched one by one.
    SET = "set"
    MAP = "map"  # Records and objects too.
    STRING = "string"
    BYTES = "bytes"
    STREAM = "stream"  # Lazy: an iterator, generator or sequence.
    PERSISTENT = "persistent"  # Shares structure, so a "copy" is cheap.
    NUMBER = "number"


class Op(Enum):
    """What a library call does to its subject. Its cost follows from this and the subject's kind."""

    CONTAINS = auto()  # Is the operand in it?
    POSITION = auto()  # Where, or how often, is the operand in it?
    REMOVE = auto()  # Removes the operand, found by value or key.
    PAIRWISE = auto()  # Compares each element with each of the operand's, or of its own.
    GET = auto()  # The element at the operand.
    FIRST = auto()  # Some one element, left in place.
    PUT = auto()  # Stores the last argument under the operand.
    GET_OR_PUT = auto()  # `setdefault`, `computeIfAbsent`.
    ADD = auto()  # Appends the operand, in place. With `returns`, gives the grown subject back, as Go's `append`.
    ADD_FRONT = auto()
    INSERT_AT = auto()  # The operand is the position.
    EXTEND = auto()  # Appends every element of the operand, in place.
    TAKE = auto()  # Removes and returns an element in constant time.
    TAKE_FRONT = auto()  # The same, moving the rest of a list.
    TAKE_AT = auto()  # The operand is the position.
    TAKE_EACH = auto()  # Takes out the element at each of the operand's positions, moving the rest each time.
    CLEAR = auto()
    VIEW = auto()  # The same elements, at no cost.
    COPY = auto()  # The same elements, or fewer, in a new container.
    CONCAT = auto()  # A new container with the elements of the subject and of every argument.
    CHAIN = auto()  # As CONCAT, but lazy.
    FLATTEN = auto()
    SORT = auto()  # Into a new container if `returns` is set, else in place.
    AGGREGATE = auto()  # One value from all elements: max, join.
    SUM = auto()  # As AGGREGATE, adding onto the operand.
    KEYS = auto()
    ENTRIES = auto()  # Pairs of key or index, and element.
    ZIP = auto()
    LIMIT = auto()  # At most operand elements.
    SLICE = auto()  # From the operand up to the next argument.
    CHUNK = auto()  # Groups of at most operand elements.
    LENGTH = auto()
    IS_EMPTY = auto()
    RANGE = auto()  # As many elements as its largest argument.
    MIN = auto()  # The least argument; with a single collection, an AGGREGATE.
    MAX = auto()
    NUMBER = auto()  # The subject, as a number of the same size.
    SPLIT = auto()  # The pieces of a text.
    TEXT = auto()  # A text made from the subject.
    PARSE = auto()  # The structure in a text, as large as the text.
    VALIDATE = auto()  # The operand, once the subject (a schema) has accepted it.
    COMPILE = auto()  # Builds a pattern or formatter, uncached.
    PRODUCT = auto()  # Every choice of one element from each argument.
    ARRANGE = auto()  # Permutations, combinations or subsets; the operand is how many are chosen.
    SAMPLE = auto()  # A random part.
    EQUALS = auto()
    LESS = auto()  # `a.isBefore(b)`
    PLUS = auto()  # `a.plusDays(n)`
    RANDOM = auto()
    PARENT_PATH = auto()  # The folder above, which at the root is the root.
    WAIT = auto()  # Sleeps, or blocks on something outside the process.
    HOLD = auto()  # A box around the subject, or around what the subject returns: `ref`, `useMemo`, `Optional.of`.
    GATHER = auto()  # A tuple of its arguments.
    THEN = auto()  # Gives the subject to the operand, a callback, and stands for its result.
    STATE = auto()  # A pair of the subject and its setter: `useState`.
    PURE = auto()  # Changes nothing, and costs little.


@dataclass(frozen=True)
class Api:
    """One meaning of a library call. A name's meanings are tried in order."""

    op: Op
    subject: int = RECEIVER
    operand: int = 0
    returns: Kind | Literal["same"] | None = None
    on: tuple[Kind, ...] = ()  # Only for a subject of these kinds, or of unknown kind.
    arity: int | None = None  # Only with this many positional arguments.
    reads_all: bool = False  # It goes through a lazy subject to the end, whatever it keeps.
    capacity: int | None = None  # The position of an argument that limits what the result holds.
    free: bool = False  # Constant time in this runtime, whatever the op suggests.
    shares: bool = False  # A copy that costs nothing until it is written.


class Walk(Enum):
    """What a callback loop or comprehension gives back."""

    EACH = auto()
    MAP = auto()
    FLAT_MAP = auto()
    FILTER = auto()
    FIND = auto()  # The first element that passes.
    TEST = auto()  # Whether, where or how often elements pass.
    FOLD = auto()
    ORDER = auto()  # The same elements; the callback is a sort key or a comparison.
    BEST = auto()  # One value from all elements: maxBy, sumBy.
    GROUP = auto()  # A map of lists.
    INDEX = auto()  # A map of elements.
    DESCEND = auto()  # Visits every descendant of a tree.


@dataclass(frozen=True)
class Iteration:
    """A library call that runs a callback per element."""

    walk: Walk
    returns: Kind | None = None
    source: int = RECEIVER
    callback: int = 0
    element: int = 0  # The callback's parameter that takes the element.
    accumulator: int | None = None  # The callback's parameter that takes a fold's value so far.
    whole: int | None = None  # The callback's parameter that takes the collection itself.
    seed: int | None = None  # The argument that starts a fold.
    events: tuple[str, ...] = ()  # Only when the first argument is one of these names: `on("data", ...)`.
    by_reference: bool = False  # A name given in the callback's place is surely a function.


@dataclass(frozen=True)
class Primitives:
    """How the fixes are worded. Each is a phrase that can follow "use"."""

    set: str
    map: str
    queue: str
    append: str
    text_builder: str
    memo: str
    lazy: str


@dataclass(frozen=True)
class Lane:
    name: str
    lower: Callable[[Module], None]  # Parses the module's source and fills in its top level.
    locate: Callable[[Layout, str, str], Sequence[str]]  # The files that an import's source means, from a path.
    loop_words: str  # Source text without which a function has no loop. `iterations` add their own names.
    primitives: Primitives
    overflow: str  # What the runtime does when the stack runs out: "raises RecursionError".
    overflow_is_fatal: bool = False
    stack_is_short: bool = False  # It holds about a thousand frames.
    stack_grows: bool = False  # It holds millions of frames.
    parsers_cap_depth: bool = False  # The usual parsers of requests refuse deep nesting.
    await_frees_stack: bool = False
    io_gives_promises: bool = False  # A statement's result must be waited for.
    returns_errors: bool = False  # A call's last result is its error, or null.
    channel_closer: str = ""  # The function that closes a channel.
    closing_signal: str = ""  # The method that gives a channel whose only message is its closing.
    before_method: str = ""  # A pattern for what precedes a method's name where it is declared; it spares parses.
    getters: str = ""  # A pattern whose group finds at least the names of all getters; empty if text cannot tell.
    attaches: str = ""  # Source text that assigns a function to a field, whose name is the group.
    passes_records: bool = False  # Options travel in records, and functions as values that libraries wrap.
    offers: str = ""  # Where objects are put together as the program runs: source text that may give one a `NAME`.
    local_functions: str = ""  # Source text that names a function inside another; the last group is the name.

    scoping: Literal["block", "function", "closure"] = "block"  # "closure": assigning reuses an outer variable.
    sharing: Literal["none", "folder", "project"] = "none"  # Top-level names seen without an import.
    declarations: str = ""  # Source text that declares a shared name, in group 1; it spares reading its users.
    callables: str = ""  # As that, for only the functions and the types that have some.
    local_imports: str = ""  # Source text by which a function may import something for itself.
    implicit_this: bool = False  # A bare name may be a member of the own class.
    yields_to_blocks: bool = False  # A block after a call is no argument: the method reaches it as `yield`.
    far_parts: str = ""  # Source text, before a type's name, that adds methods to it from any file.
    overloads: bool = False  # Methods may also share a name with variables and fields.
    extension_methods: str = ""  # Source text that declares a method on any type, far from that type.
    getter_field: Callable[[str], str] | None = None  # The field that a method's name promises: `getParent`.
    map_elements: Literal["keys", "entries", "values"] = "entries"  # What a loop over a map binds.
    in_tests_keys: bool = False  # `x in y` never scans.
    reads_past_end: bool = False  # An index past a text's or list's end gives a value, not an error.
    writes_past_end: bool = False  # Assigning past a list's end lengthens it.
    slices_copy: bool = True
    copied_by_append: tuple[Kind, ...] = ()  # Kinds for which `x += y` copies x.
    copied_by_add: frozenset[str] = frozenset()  # Types whose own method for adding copies them.
    cheap_local_append: tuple[Kind, ...] = ()  # Kinds for which `x = x + y` on a local copies nothing.
    truthy_containers: bool = False  # A container as a condition asks whether it has elements.

    contains_method: str = ""  # The method that `x in y` runs.
    iterator_method: str = ""  # The method that a loop over an object runs.
    index_method: str = ""  # The method that `x[y]` runs.
    lazy_chains: str = ""  # Chains whose steps are lazy, though the same steps on a list are not.
    quirks: Mapping[str, Quirk] = field(default_factory=dict)  # ".method", or a function's full name.
    lends_variables: bool = False  # A call can set a variable that it is given: `&at`, `ref at`.
    in_place: frozenset[str] = frozenset()  # Filters and views that also take elements out of their subject.
    value_tests: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # A map's, as two calls: values, contains.
    raisers: frozenset[str] = frozenset()  # Functions and methods that never return: `abort`.
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # By the last part of a type's name.
    wrappers: frozenset[str] = frozenset()  # Types that stand for their first argument: `Promise`, `Optional`.
    boxes: frozenset[str] = frozenset()  # Fields that open an `Op.HOLD`: `value`, `current`.
    length_fields: frozenset[str] = frozenset()
    methods: Mapping[str, Api | tuple[Api, ...]] = field(default_factory=dict)
    functions: Mapping[str, Api | tuple[Api, ...]] = field(default_factory=dict)  # By full name; constructors too.
    iterations: Mapping[str, Iteration] = field(default_factory=dict)  # ".method", or a function's full name.
    canonical: Callable[[str], str] = str  # Gives one spelling to an imported name that has several.
    manifest: str = ""  # The names of the files that list a project's dependencies.
    imported: tuple[str, ...] = ()  # Source text of an import; its group is the package. A literal first is quick.
    catalog: tuple[Framework, ...] = ()  # Every framework that the lane knows.
    select: Callable[[Lane], Sequence[Framework]] = lambda lane: lane.catalog  # A project puts its own choice here.
    exports: Callable[[Module], bool] = lambda module: True  # Whether a library's users may import the module.
    analyzers: Mapping[str, str] = field(default_factory=dict)  # Name to manifest text; group 1 is the version.

    @cached_property
    def active(self) -> Sequence[Framework]:
        """The frameworks that are switched on."""
        return self.select(self)

    @cached_property
    def frameworks(self) -> Framework:
        """What the active frameworks say together."""
        return merged(self.active)


def spelled(table: Mapping[str, T]) -> dict[str, T]:
    """Expands a table whose keys list several names, separated by spaces."""
    return {name: value for names, value in table.items() for name in names.split()}


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())
