"""The tests that stand between a loop's start and some work in it. Work that they may protect stays behind them."""

import re
from collections.abc import Iterator, Sequence

from scanners.fixes.safety import is_fresh, need, values_of
from scanners.fixes.syntax import syntax_at
from scanners.lanes.binding import Variable
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Exit,
    Function,
    If,
    Loop,
    Name,
    Node,
    Switch,
    This,
    Try,
    Unary,
)

GUARDED = "a guard or handler may be what keeps this from raising: do it on first use, behind the guard"
_LOGICAL = ("and", "or", "??")


def check_guards(work: Node, region: Node, collections: Sequence[Node], may_raise: bool) -> None:
    """Raises `NoFix` if doing the work above the region could raise where the region did not.

    With `may_raise`, some content of the collections makes it raise, so any guard counts: it may be false in every
    round. Otherwise only a missing collection does, and a guard counts if it could be asking about that.
    """
    tests, is_caught = list(_tests(work, region)), _is_caught(work, region)
    need(not (may_raise and (tests or is_caught)), GUARDED)
    doubtful = {name for each in collections if not _is_present(each, region) for name in _roots(each)}
    if doubtful:
        need(not is_caught, GUARDED)
        parts = [part for test in tests for part in _parts(test)]
        need(all(_varies(part, region, set()) for part in parts), GUARDED)
        need(not any(doubtful & _roots(each) for each in (*parts, *_fallbacks(work, region))), GUARDED)


def _path(node: Node, region: Node) -> Iterator[tuple[Node, Node]]:
    """Each node around this one up to the region, with its child that leads there."""
    while node is not region and node.parent is not None:
        yield node.parent, node
        node = node.parent


def _tests(node: Node, region: Node) -> Iterator[Node]:
    """The conditions that decide whether the node runs."""
    for around, child in _path(node, region):
        yield from _tests_of(around, child)
        if isinstance(around, Block):
            for earlier in around.statements[: around.statements.index(child)]:
                for way_out in (each for each in earlier.find(Exit) if _leaves(each, earlier)):
                    yield from [test for step in _path(way_out, earlier) for test in _tests_of(*step)] or [earlier]
                if re.match(r"(assert|invariant)[.(]", earlier.text):
                    yield earlier


def _tests_of(around: Node, child: Node) -> Iterator[Node]:
    if isinstance(around, If) and child is not around.test:
        yield around.test
    elif isinstance(around, Binary) and around.op in _LOGICAL and child is around.right:
        yield around.left
    elif isinstance(around, Switch) and child is not around.subject:
        yield around.subject or around
    elif isinstance(around, Try) and child in around.handlers:
        yield around.body
    elif isinstance(around, Function) and around.loop is None:  # A closure, which may never be called.
        yield around
    elif isinstance(around, Loop) and child is around.body:
        if isinstance(around.source, If):
            yield around.source.test
        if isinstance(around.test, Binary) and around.test.op == "and":
            yield around.test
    elif isinstance(around, Call) and child is not around.callee and _is_optional(around.callee):
        yield around.callee


def _is_optional(node: Node) -> bool:
    """Whether `?.` may cut short what is chained on it."""
    return "?." in node.text or node.module.source[node.end : node.end + 80].lstrip().startswith(b"?.")


def _leaves(way_out: Exit, statement: Node) -> bool:
    """Whether it skips what follows the statement."""
    if way_out.scope is not statement.scope:
        return False
    is_in_own_loop = any(isinstance(around, Loop) for around, _ in _path(way_out, statement))
    return way_out.kind in ("return", "throw") or bool(way_out.label) or not is_in_own_loop


def _is_caught(work: Node, region: Node) -> bool:
    if any(
        isinstance(around, Try) and around.handlers and child is around.body for around, child in _path(work, region)
    ):
        return True
    syntax = syntax_at(work.module, work.start, work.end).parent
    while syntax and syntax.start_byte >= region.start:
        if syntax.type == "with_statement" and re.match(rb"[^\n]*\bsuppress\(", syntax.text or b""):
            return True
        syntax = syntax.parent
    return False


def _fallbacks(work: Node, region: Node) -> Iterator[Node]:
    """The sources of loops that have no rounds when something is missing: `page?.rows.map(...)`, `rows or []`."""
    for loop, child in _path(work, region):
        source = loop.source if isinstance(loop, Loop) and child is loop.body else None
        if source and (_is_optional(source) or any(each.op in _LOGICAL for each in source.find(Binary))):
            yield source


def _parts(test: Node) -> Iterator[Node]:
    if isinstance(test, Binary) and test.op in _LOGICAL:
        yield from (*_parts(test.left), *_parts(test.right))
    elif isinstance(test, Unary) and test.op == "not":
        yield from _parts(test.value)
    else:
        yield test


def _varies(node: Node, region: Node, followed: set[Variable]) -> bool:
    """Whether it depends on the round."""
    for variable in (each.variable for each in node.find(Name)):
        if variable is None or variable in followed:
            continue
        followed.add(variable)
        for source in (each.node for each in variable.definitions if region.holds(each.node)):
            value = source.value if isinstance(source, Assign) and not source.op else None
            if value is None or _varies(value, region, followed):
                return True
    return False


def _roots(node: Node) -> set[str]:
    return {each.text for each in node.walk() if isinstance(each, This) or (isinstance(each, Name) and each.variable)}


def _is_present(collection: Node, region: Node) -> bool:
    """Whether the code has made the collection before the region, or the region starts by going over it."""
    loop = region.value if isinstance(region, Assign | Exit) else region
    if isinstance(loop, Loop) and loop.source and loop.source.text == collection.text:
        return not any(_fallbacks(loop.body, loop))
    variable = collection.variable if isinstance(collection, Name) else None
    if variable is None or not all(map(is_fresh, values_of(variable))):
        return False
    return any(each.node.parent and each.node.parent.holds(region) for each in variable.definitions)
