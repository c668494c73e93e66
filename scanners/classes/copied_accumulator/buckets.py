"""Appends to a map's bucket in place, where nothing else can hold the bucket."""

import re

from scanners.fixes.bodies import is_statement, rewritten
from scanners.fixes.edits import Edit
from scanners.fixes.safety import (
    called,
    is_empty,
    is_measured,
    is_plain,
    is_test,
    is_written,
    local_variable,
    need,
    outermost_loop,
    uses_variable,
    values_of,
)
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import annotation_of, source_of
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Cast,
    Collection,
    Emit,
    Exit,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Spread,
)

_SHARED = "other code may hold a bucket, and would see later additions"


def appended_to_bucket(style: Style, copy: Node, old: Node, addition: Node) -> list[Edit]:
    """`groups[key] = groups.get(key, []) + [item]`, and `groups.set(key, [...(groups.get(key) ?? []), item])`."""
    store = copy.parent
    if isinstance(store, Assign) and isinstance(store.target, Index) and not store.op:
        owner, key = store.target.owner, store.target.key
    elif isinstance(store, Call) and store.name == "set" and store.receiver:
        owner, key = store.receiver, store.args[0]
    else:
        raise NoFix
    need(is_statement(store))
    return rewritten(style, store, bucket_lines(style, store, owner, key, old, addition))


def bucket_lines(style: Style, store: Node, owner: Node, key: Node, old: Node, addition: Node) -> list[str]:
    """The statements that do in place what `store` does: give `key` the `old` bucket with one more element."""
    variable = local_variable(owner)
    need(is_plain(key) and not isinstance(addition, Spread) and not uses_variable(addition, variable))
    need(len(variable.definitions) == 1)
    others = [use for use in variable.uses if not (store.holds(use) or is_written(use) or _holds_no_bucket(use))]
    if variable.definitions[0].source == "accumulator":
        _check_fold(variable, store, others)
    else:
        loop = outermost_loop(store, variable)
        need(_owns_its_buckets(values_of(variable)[0]), _SHARED)
        need(
            all(use.start > loop.end and (use.scope is variable.function or use.scope.loop) for use in others), _SHARED
        )
    stated = annotation_of(
        variable.function.parameters[0]
        if variable.definitions[0].source == "accumulator"
        else variable.definitions[0].node
    )
    whole = variable.definitions[0].node
    need(
        not re.search(
            r"(?i)\b(readonly\w*|sequence|tuple)\b",
            stated
            + " ".join(each.text for each in (getattr(whole, "value", None), getattr(whole, "seed", None)) if each),
        ),
        "the buckets are declared read-only",
    )
    table, at, item = owner.text, source_of(key, False), source_of(addition, False)
    return _python(old.text, table, at, item) if style.is_python else _javascript(style, old.text, table, at, item)


def _check_fold(variable: Variable, store: Node, others: list[Name]) -> None:
    """The map is a `reduce`'s seed, and each round only hands it to the next."""
    callback = variable.function
    need(callback.loop and _owns_its_buckets(callback.loop.seed))
    results = [each for each in callback.find(Exit) if each.scope is callback and each.kind == "return"]
    need(all(each.value is store or each.value in others for each in results))
    need(all(use.parent in results for use in others))


def _python(old: str, table: str, at: str, item: str) -> list[str]:
    if old == f"{table}[{at}]":
        return [f"{old}.append({item})"]
    need(old in (f"{table}.get({at}, [])", f"{table}.get({at}, ())", f"{table}.get({at}) or []"))
    return [f"{table}.setdefault({at}, []).append({item})"]


def _javascript(style: Style, old: str, table: str, at: str, item: str) -> list[str]:
    entry, got, old = f"{table}[{at}]", f"{table}.get({at})", old.replace("||", "??")
    if old in (entry, f"{entry} ?? []"):
        return [f"if (!{entry}) {entry} = [];"] * (old != entry) + [
            f"{entry}{style.typed('?') * (old != entry)}.push({item});"
        ]
    need(old in (got, f"{got} ?? []"))
    push = f"{got}{style.typed('?')}.push({item});"
    return [f"if (!{table}.has({at})) {table}.set({at}, []);"] * (old != got) + [push]


def _is_new_list(node: Node | None) -> bool:
    return isinstance(node, Collection) and node.kind is Kind.LIST


def _owns_its_buckets(table: Node | None) -> bool:
    """Whether the map starts empty, or with a new list for each key. `dict.fromkeys(keys, [])` shares one."""
    if isinstance(table, Cast):
        return _owns_its_buckets(table.value)
    if isinstance(table, Call) and table.text in ("defaultdict(list)", "collections.defaultdict(list)"):
        return True
    if isinstance(table, Loop) and not table.method:
        entries = [each.value for each in table.find(Emit)]
    elif isinstance(table, Collection):
        entries = list(table.items)
    else:
        return is_empty(table)
    return all(isinstance(each, Pair) and _is_new_list(each.value) for each in entries)


def _holds_no_bucket(use: Node) -> bool:
    """Whether the mention of the map only asks for a key, or starts a bucket."""
    parent = use.parent
    if isinstance(parent, Index) and parent.owner is use:
        store = parent.parent
        if isinstance(store, Assign) and store.target is parent:
            return store.op in ("", "??", "or") and _is_new_list(store.value) and _is_whole(store)
        return is_test(parent) and not isinstance(store, Binary)
    if start := called(use, "set", "setdefault"):
        return len(start.args) == 2 and _is_new_list(start.args[1]) and is_statement(start)
    is_searched = isinstance(parent, Binary) and parent.op in ("in", "not in") and parent.right is use
    return is_searched or bool(called(use, "has")) or (is_measured(use) and not isinstance(parent, Binary))


def _is_whole(store: Assign) -> bool:
    """Not `held = groups[key] = []`."""
    before = store.module.source[max(0, store.start - 80) : store.start].rstrip()
    return is_statement(store) and store.text.count("=") == 1 and not before.endswith(b"=")
