"""The vocabulary of `<language>/frameworks/<name>.py`, each of which exports one `FRAMEWORK`.

Patterns are regular expressions, searched in an expression's chain as `tables` describes it.
"""

from __future__ import annotations

import importlib
import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from scanners.lanes.orm import Orm
from scanners.lanes.serving import EntryRule, Serving

_LEADING_FLAGS = re.compile(r"^\(\?([a-z]+)\)")


@dataclass(frozen=True)
class Page:
    """A call that fetches one page of rows."""

    default: int
    position: int | None = None  # The argument that gives another size. A key among `limits` may give one too.


@dataclass(frozen=True)
class Framework(Serving):
    """Where data comes from, what bounds it, and who may send it. An empty pattern matches nothing."""

    packages: frozenset[str] = frozenset()  # As imports and manifests name it. With none, it is always on.

    body_limit: str = ""  # Source text that limits request bodies; group 1 is the limit as written.
    default_body_limit: str = ""  # Manifest text of a framework that limits them unasked.

    orm: Orm | None = None
    queries: str = ""  # Chains that give stored rows.
    lookups: str = ""  # Chains that give one stored row. Tried first.
    query_steps: frozenset[str] = frozenset()  # Methods that refine or run a query and keep its rows.
    limits: frozenset[str] = frozenset()  # Methods and option keys that cap a query.
    inputs: str = ""  # Chains of request bodies, query strings and uploads.
    records: str = ""  # Chains of file, stream and remote API records.
    replies: str = ""  # Those of the records that a server sends.
    props: str = ""  # Chains that give a component the props that a template passes.
    code_sized: str = ""  # Chains of settings and reflection.
    cursor_inclusive: str = ""  # Option keys and methods that mean >= or <=.
    cursor_strict: str = ""
    unrun_queries: str = ""  # Types whose callbacks a database runs.
    cursor_options: frozenset[str] = frozenset()  # Option keys that name the first row of the page.
    removals: str = ""  # Chains that delete or change stored rows.

    model: str = ""  # An ancestor or decorator of a class whose instances are stored rows.
    to_many: str = ""  # Declaration text of a field that holds related rows.
    relation_queries: frozenset[str] = frozenset()  # List methods that such a field leaves to the database.
    to_one: str = ""  # Declaration text of a field that refers to a row.
    scopes: str = ""  # Source text that gives a name, group 1, to a step of a query.
    refusals: str = ""  # Chains that reject a value without throwing.
    relations_by_name: str = ""  # Source text of classes in which `Parent` beside `ParentId` is a relation.
    tree_library: str = ""  # An ancestor that keeps its rows free of cycles.
    form_fields: frozenset[str] = frozenset()  # Members that list the fields which a form or serializer stores.
    writes: str = ""  # Chains that store the fields given to them.

    aggregates: frozenset[str] = frozenset()  # Steps that give one record of totals, each as large as the rows allow.
    documents: str = ""  # Chains that parse their first argument, and give a function that selects its elements.
    sibling_scans: str = ""  # Chains that start at one element of a document, and go through all that lie beside it.
    listings: str = ""  # Chains that list a folder, which is their first argument or else their receiver.
    deep_listings: str = ""  # Those of the listings that go into every folder below.
    file_reads: str = ""  # Chains that give a file's content; its path is found as a listing's is.
    file_writes: str = ""
    own_paths: str = ""  # Chains that give the place of the code itself: `__file__`.
    key_ranges: str = (
        ""  # Chains that give a stored list from one position to another, their second and third argument.
    )
    batch_loaders: tuple[EntryRule, ...] = ()  # Those of the entries whose input is the keys that a loader gathered.
    stores: str = ""  # Chains that give what a user interface keeps in its store.
    store_connectors: str = ""  # Chains of calls that feed a store to the props of the component that they are given.
    durations: str = ""  # Chains that give a span of time, which a loop may add to a date.
    url_inputs: str = ""  # Those of the inputs that travel in the URL; also the decorators of such parameters.
    field_limits: Mapping[str, int] = field(default_factory=dict)  # An input's chain, to the most fields that it takes.
    pages: Mapping[str, Page] = field(default_factory=dict)  # The calls that fetch one page, by name.
    page_types: Mapping[str, int] = field(default_factory=dict)  # A type that asks for a page, to the largest page.

    inserts: frozenset[str] = frozenset()  # Calls on a model, a repository or a relation that add one row.
    bulk_inserts: frozenset[str] = frozenset()  # Those that add a list of rows.
    admin_sites: str = ""  # Calls and base classes that put a model before staff alone.

    cap_calls: frozenset[str] = frozenset()  # Validators whose first argument is a cap: `max`, `ArrayMaxSize`.
    cap_keywords: frozenset[str] = frozenset()  # `max_length`, `le`.
    schema_lists: frozenset[str] = frozenset()  # Validators of a list, given their element's: `array`, `items`.
    validated: frozenset[str] = frozenset()  # Fields of a form or serializer that hold its accepted data.
    form_makers: Mapping[str, str] = field(default_factory=dict)  # A view's method, to the field that names its form.
    validations: str = ""  # Chains of calls that check the request against the schema that they are given.
    schema_method: str = ""  # The method that gives the schema of a request's class.
    field_rules: str = ""  # The call by which a validator class picks a field: `RuleFor(x => x.Tags)`.
    sections: frozenset[str] = frozenset()  # Keys of a component's options whose entries all land on `this`.
    registries: tuple[str, ...] = ()  # How the names of objects end that hand values to any file: `app.state`.
    enqueuers: str = ""  # Names of calls that run a job with their arguments: `task.delay(x)`, `enqueue(job, x)`.
    field_validators: str = ""  # Names of methods that are given one field of a form; group 1 is the field.
    deferring: str = ""  # Names of calls that run their callback later, on an empty stack.
    memoisers: str = ""  # Decorators and wrappers that cache a function's results.


def discover(package: str) -> tuple[Framework, ...]:
    """The framework of each file in a lane's `frameworks` package. Those that are always on come last."""
    names = (each.name for each in pkgutil.iter_modules(importlib.import_module(package).__path__))
    found = (importlib.import_module(f"{package}.{name}").FRAMEWORK for name in names)
    return tuple(sorted(found, key=lambda each: not each.packages))


def merged(frameworks: Sequence[Framework]) -> Framework:
    """All that they say together. A field that is no pattern, set, tuple or map is left at its default."""
    together: dict[str, Any] = {}
    for name in (each.name for each in fields(Framework)):
        values = [value for each in frameworks if (value := getattr(each, name))]
        match values:
            case [str() as only]:
                together[name] = only
            case [str(), *_]:
                together[name] = "|".join(map(_as_branch, dict.fromkeys(values)))
            case [frozenset(), *_]:
                together[name] = frozenset().union(*values)
            case [tuple(), *_]:
                together[name] = tuple(item for value in values for item in value)
            case [dict(), *_]:
                together[name] = {key: item for value in reversed(values) for key, item in value.items()}
    return Framework(**together)


def _as_branch(pattern: str) -> str:
    scoped, count = _LEADING_FLAGS.subn(r"(?\1:", pattern)
    return f"{scoped})" if count else pattern
