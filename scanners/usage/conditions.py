"""Says what a condition, or a refusal, is about, from the names of the fields, functions and constants in it."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.index.patterns import chain
from scanners.lanes.tree import (
    Binary,
    Call,
    Cast,
    Constant,
    Field,
    Function,
    If,
    Name,
    Node,
    Pair,
    Parameter,
    This,
    Unary,
)
from scanners.resolve.flow import Flow
from scanners.usage.login_words import ABOUT_IDENTITY, SETTINGS, spaced


def is_local(node: Node) -> bool:
    return isinstance(node, Name) and node.variable is not None and not node.variable.is_top_level


def name_of(node: Node) -> str:
    """The last name of a call, field or global; the value of a constant that is no sentence."""
    if isinstance(node, Constant):
        return "" if node.value is None or " " in str(node.value) else str(node.value)
    if isinstance(node, Call):
        return name_of(node.callee)
    if isinstance(node, Function):
        return node.name
    if isinstance(node, Name):
        return "" if is_local(node) and not _is_declared(node) else node.id
    return node.name if isinstance(node, Field) else ""


def arguments_of(call: Node) -> list[str]:
    """The constants and names that a call is given, with their keys."""
    given = (*call.args, *call.named) if isinstance(call, Call) else ()
    nodes = (each for argument in given for each in outside_functions(argument) if not isinstance(each, Call | Pair))
    return [str(each.value) if isinstance(each, Constant) else name_of(each) for each in nodes]


def described(guard: Node) -> str:
    """A guard in the form that `lanes.serving` describes."""
    if isinstance(guard, Pair):
        return f"{guard.name}={described(guard.value)}"
    return str(guard.value) if isinstance(guard, Constant) else " ".join([chain(guard), *arguments_of(guard)])


def subject_of(test: Node, flow: Flow) -> str:
    """All the names in an expression. A local stands for what it was given, and a parameter for its type."""
    names, seen, pending = [], {test}, [test]
    for expression in pending:
        for node in outside_functions(expression):
            names.append("" if isinstance(node, Call) else name_of(node))
            for definition in flow.reaching(node) if isinstance(node, Name) and is_local(node) else ():
                source, value = definition.node, getattr(definition.node, "value", None)
                names += [source.type.name] if isinstance(source, Parameter) and source.type else []
                names += [step for step in definition.steps if isinstance(step, str)]
                if isinstance(value, Node) and value not in seen:
                    seen.add(value)
                    pending.append(value)
    return spaced(names)


def reads_only_settings(test: Node) -> bool:
    """Such a test comes out the same for every caller, whatever the settings are called."""
    nodes = list(outside_functions(test))
    roots = [spaced([name_of(each)]) for each in nodes if isinstance(each, Name | This)]
    return bool(roots) and all(map(SETTINGS.search, roots)) and not any(isinstance(each, Call) for each in nodes)


def needed(test: Node, outcome: bool, flow: Flow, seen: frozenset[Node] = frozenset()) -> Iterator[str]:
    """The names of each part that must be true for the test to have this outcome."""
    if isinstance(test, Unary) and test.op == "not":
        yield from needed(test.value, not outcome, flow, seen)
    elif isinstance(test, Cast):
        yield from needed(test.value, outcome, flow, seen)
    elif isinstance(test, Binary) and test.op in ("and", "or"):
        for side in (test.left, test.right) if (test.op == "and") == outcome else ():
            yield from needed(side, outcome, flow, seen)
    elif isinstance(test, Binary) and test.op in ("==", "!=", "in", "not in"):
        is_met = (test.op in ("==", "in")) == outcome
        sides = sorted((test.left, test.right), key=lambda each: isinstance(each, Constant))
        if isinstance(sides[1], Constant) and not isinstance(sides[1].value, str):
            yield from needed(sides[0], is_met == bool(sides[1].value), flow, seen)
        elif is_met:
            yield spaced(name_of(each) for side in sides for each in outside_functions(side))
    elif is_local(test):
        values = list(flow.values(test))
        if len(values) == 1 and values[0] not in seen:
            yield from needed(values[0], outcome, flow, seen | {test, values[0]})
        elif outcome and ABOUT_IDENTITY.search(subject_of(test, flow)):
            yield "credentials"
    elif outcome:
        yield spaced([name_of(test), *arguments_of(test)])


def outside_functions(node: Node) -> Iterator[Node]:
    return _walk(node, Function)


def outside_branches(node: Node) -> Iterator[Node]:
    return _walk(node, If, Function)


def _walk(node: Node, *closed: type[Node]) -> Iterator[Node]:
    pending: list[Node | None] = [node]
    while pending:
        if (each := pending.pop()) is not None:
            yield each
            pending.extend(() if isinstance(each, closed) else reversed(each.children()))


def _is_declared(name: Name) -> bool:
    return name.variable is not None and not name.variable.sources.isdisjoint(("import", "declaration"))
