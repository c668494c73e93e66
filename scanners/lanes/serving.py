"""The vocabulary in which a framework says what it runs, at which path, and for whom.

A *guard* is whatever stands before a handler: a decorator, middleware, a filter, a permission class. Patterns for
guards are searched in its chain followed by its arguments, as in `PreAuthorize() hasRole('ADMIN')`.

Patterns for parameters are searched in a *signature*: the position, the marks, the name or the keys that it takes
apart, the type and the default, as in `0 @Body() order: shop.Order` or `1 user: User = fastapi.Depends()`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from scanners.lanes.module import Module
    from scanners.lanes.tree import Function, Node

Side = Literal["request", "job", "browser", "library"]


class Access(IntEnum):
    """Who may call a route, from the most exposed to the least."""

    OPEN = 0  # Shown to need no login.
    UNKNOWN = 1
    LOGIN = 2
    ADMIN = 3


@dataclass(frozen=True)
class EntryRule:
    """Marks a function as run from outside. Every pattern given must match."""

    side: Side
    label: str  # What to call it when no route is found: "task".
    decorator: str = ""  # The chain of one of its decorators.
    class_decorator: str = ""
    owner: str = ""  # Its class's name.
    base: str = ""  # The full name of one of its class's ancestors.
    name: str = ""
    registrar: str = ""  # The chain of a call that is given the function. A variable may stand as its maker or type.
    at_path: bool = False  # The registrar is also given a path that starts with a slash.
    parameters: str = ""  # The signatures of its parameters, joined by "; ".
    returns: str = ""  # Its declared result.
    path: str = ""
    key: str = ""  # The keys or names that hold it, outermost first, joined by dots: "resolvers.Query.users".
    export: str = ""  # A name under which its file exports it, wrapped or not.
    public: bool = False
    test: Callable[[Function], bool] | None = None  # For what no pattern can say.

    inputs: str = ""  # The signatures of the parameters that carry the caller's data.
    not_inputs: str = ""
    has_path: bool = False  # The decorator is given its part of the path.
    slash_is_absolute: bool = False  # A part that starts with a slash ignores its class's.
    verbs: tuple[str, ...] = ()  # Those that it answers unless it names others.
    own_path: Callable[[Function], str] | None = None  # Its part, where that follows from its name.
    url: Callable[[str], str] | None = None  # Where files are routes: the route of a file's path.
    has_route: bool = True  # If not, as for a hook, no path or login is looked for.
    needs_body: bool = False  # Only a request that sends data runs it.
    is_inner: bool = False  # A view runs it on a route's behalf, so that route is the better way in.
    is_whole: bool = False  # No router stands before it: its marks, its class and the global guards say all.
    default_guards: str = ""  # The setting that holds its guards when its class names none.
    access: Access = Access.OPEN  # The least that the framework itself asks for.


@dataclass(frozen=True)
class Listed:
    """One line of a table of routes or of guards."""

    key: str  # May hold wildcards.
    path: str | None = None
    verbs: tuple[str, ...] = ()
    guards: tuple[Node, ...] = ()
    is_open: bool = False


@dataclass(frozen=True)
class Table:
    """Routes or guards that are declared far from their handlers, and name them by a string."""

    read: Callable[[Module], Iterator[Listed]]
    keys: Callable[[Function], Iterable[str]] | None = None  # A handler's names there. With none, its route's path.
    path: str = ""  # The files that hold it, by their path or by one of the words.
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Serving:
    """The part of `Framework` that is about entry points."""

    entries: tuple[EntryRule, ...] = ()
    application: str = ""  # Source text that only an application has: a route, a job, a mounted page.
    commands: str = ""  # Decorators of functions that a person runs from a shell.
    feeds: str = ""  # Chains that wait for the next piece of work, or that a worker loops over.
    loaders: frozenset[str] = frozenset()  # Calls that load the file which a string names.
    getters_by_name: frozenset[str] = frozenset()  # Calls that give the member which their last string names.
    call_chains: tuple[Callable[[Function], str], ...] = ()  # How the chain ends by which a function is called.
    structural_interfaces: str = ""  # Source text of an interface that a type can satisfy without naming it.
    callers_by_name: frozenset[str] = frozenset()  # Calls that run the method which their first argument names.

    roots: str = ""  # The call, base class or setting that stands for the whole application.
    routing: frozenset[str] = frozenset()  # Calls whose first string is a part of the path even without a slash.
    never_mounts: frozenset[str] = frozenset()  # Those of them that take a handler, and never a router.
    groups: frozenset[str] = frozenset()  # Calls that give a router under a path, or behind guards.
    passes: frozenset[str] = frozenset()  # Members that stand for their router or view: `routes`, `as_view`.
    global_prefixes: frozenset[str] = frozenset()  # Calls that put a path before every route.
    file_prefixes: Mapping[str, str] = field(default_factory=dict)  # Files of routes that are mounted unasked.
    class_paths: str = ""  # Decorators that give a class or a method its part of the path.
    resources: frozenset[str] = frozenset()  # Calls that route a whole class by the names of its methods.
    actions: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # Those names, to a verb and a path.
    route_tables: tuple[Table, ...] = ()

    guarding: frozenset[str] = frozenset()  # Methods that put guards before a router's later routes.
    layers: frozenset[str] = frozenset()  # Methods that put guards before its earlier routes.
    filters: frozenset[str] = frozenset()  # Calls in a class that put guards before its actions, `only` or `except`.
    filter_skips: frozenset[str] = frozenset()
    guard_fields: frozenset[str] = frozenset()  # Members, keys and keywords that hold guards.
    guard_methods: frozenset[str] = frozenset()  # The methods by which a class guards.
    carriers: frozenset[str] = frozenset()  # Calls whose arguments are the guards: `Depends`, `UseGuards`.
    extractors: str = ""  # Ancestors of the types that guard a handler which takes one.
    global_guards: frozenset[str] = frozenset()  # Settings, calls and base classes whose guards precede every route.
    bootstraps: frozenset[str] = frozenset()  # Names beside which a `guarding` call precedes every route.
    guard_files: str = ""  # Paths of the files whose exports precede every route.
    guard_tables: tuple[Table, ...] = ()  # The first line that fits holds.
    authenticated: str = ""  # Guards that ask for a login.
    admin: str = ""
    anonymous: str = ""  # Guards that waive those further out.
    identifying: str = ""  # Guards that learn who is asking, and refuse nobody.
