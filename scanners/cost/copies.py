"""Recognises a write, or a fold's result, that copies what was gathered so far in order to add to it."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.cost.operation import Operation
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Exit,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Template,
)
from scanners.resolve.bodies import results_of
from scanners.resolve.facts import CodeFacts
from scanners.resolve.variables import Write


def copying_writes(node: Node, project: CodeFacts) -> Iterator[Operation]:
    for write in project.variables.changes(node):
        if write.effect == "extend" and isinstance(node, Assign):
            is_count = project.types.declared(write.value or node).kind is Kind.NUMBER
            if not is_count and project.types.declared(write.target).kind in node.module.lane.copied_by_append:
                yield _into(write)
        elif write.value and (old := project.variables.copy_of_target(write)):
            is_same = _is_same_entry(project.variables.entry_named(old), write)
            yield from [_into(write)] if is_same and _adds_to(old, write.value, project) else ()
        elif (
            (copy := project.library.does(write.value, Op.COPY))
            and copy.subject
            and _replaces(write, copy.subject, project)
        ):
            yield Operation("copy", "reassign", node, copy.subject)


def copying_results(result: Exit, project: CodeFacts) -> Iterator[Operation]:
    loop = result.scope.loop
    if result.value and loop and loop.iteration and loop.iteration.walk is Walk.FOLD:
        for old in project.variables.copied(result.value):
            definitions = old.variable.definitions if isinstance(old, Name) and old.variable else ()
            if any(each.source == "accumulator" for each in definitions) and _adds_to(old, result.value, project):
                yield Operation("copy", "fold", result.value, old)


def _replaces(write: Write, old: Node, project: CodeFacts) -> bool:
    """`grown = copy(old); grown.add(x); old = grown`"""
    variables = project.variables
    stored_back = (each.value for each in variables.writes_to(old) if each.effect == "set" and each.value)
    is_stored_back = isinstance(write.target, Name) and any(variables.same(each, write.target) for each in stored_back)
    return is_stored_back and any(each.effect in ("add", "extend") for each in variables.writes_to(write.target))


def _into(write: Write) -> Operation:
    table = write.target
    is_bucket = write.key is not None or (isinstance(table, Index) and not isinstance(table.key, Constant))
    while is_bucket and isinstance(table, Index):
        table = table.owner
    return Operation("copy", "bucket" if is_bucket else "reassign", write.node, table)


def _is_same_entry(old: Node, write: Write) -> bool:
    """`paths[v] = paths[u] + [v]` copies another entry, and so builds a new value."""
    if write.key is None and not isinstance(write.target, Index):
        return True
    key = write.target.key if write.key is None and isinstance(write.target, Index) else write.key
    is_put = write.key is None or not isinstance(write.node, Assign)
    return is_put and any(form_of(each) == form_of(key) for each in old.walk())


def _adds_to(old: Node, new: Node, project: CodeFacts) -> bool:
    """Whether the new value is a container that holds more than the old one."""
    passed = project.variables.copied_by_callee(new) if isinstance(new, Call) else None
    if passed and passed[0] is old:
        return any(_adds_to(passed[1], result, project) for result in results_of(passed[1].scope))
    copy = project.library.does(new, Op.COPY)
    if (copy and copy.subject is old) or (isinstance(new, Collection) and len(new.items) == 1):
        is_difference = copy is not None and copy.api.returns is Kind.SET and copy.operand not in (None, old)
        return is_difference or any(each.effect == "add" for each in project.variables.writes_to(old))
    maker = next((each for each in old.ancestors() if _joins(each, project)), None)
    if maker is None or not new.holds(maker):
        return False
    if any(each.source and project.variables.same(each.source, old) for each in maker.find(Loop)):
        return False  # It doubles each round, which is a matter of combinations.
    if isinstance(maker, Collection):
        return any(not (item.holds(old) or (isinstance(item, Pair) and item.name)) for item in maker.items)
    kind = project.types.declared(maker).kind or project.types.declared(old).kind
    if isinstance(maker, Binary) and maker.op == "|":
        return kind in (Kind.SET, Kind.MAP)
    may_be_arithmetic = isinstance(maker, Binary) or (isinstance(maker, Call) and maker.form == "reference")
    return kind is not Kind.NUMBER and (kind is not None or not may_be_arithmetic)


def _joins(node: Node, project: CodeFacts) -> bool:
    if isinstance(node, Binary):
        return node.op in ("+", "|", ".")
    is_literal = isinstance(node, Template) or (isinstance(node, Collection) and len(node.items) > 1)
    return is_literal or project.library.does(node, Op.CONCAT, Op.CHAIN) is not None
