"""Small questions that the readers of JavaScript's ORMs ask."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.lanes.binding import Variable
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Class,
    Collection,
    Field,
    Function,
    Import,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
)
from scanners.resolve.bodies import results_of
from scanners.resolve.facts import CodeFacts
from scanners.schema.readers.declarations import text_of


def exported_name(node: Node | None) -> str:
    """The name under which another object or file offers the value: `Trip` in `db.Trip` and `const {Trip} = db`."""
    if isinstance(node, Cast):
        return exported_name(node.value)
    if isinstance(node, Field):
        return node.name
    if not isinstance(node, Name):
        return ""
    definitions = node.variable.definitions if node.variable else ()
    if len(definitions) != 1:
        return "" if definitions else node.id  # A global.
    made, steps = definitions[0].node, definitions[0].steps
    if isinstance(made, Import):
        return node.id if made.member in (None, "default") else made.member or ""
    if steps:
        return steps[-1] if isinstance(steps[-1], str) else ""
    return made.value.name if isinstance(made, Assign) and isinstance(made.value, Field) else ""


def settled(node: Node | None, project: CodeFacts) -> Node | None:
    """The expression behind a constant, an enum's case or an entry of a constant record."""
    seen = set()
    while isinstance(node, Name | Field | Cast) and node not in seen:
        seen.add(node)
        symbol = node.value if isinstance(node, Cast) else project.names.symbol(node)
        if isinstance(symbol, Variable):
            made = [each.node for each in symbol.definitions if not each.steps]
            symbol = made[0].value if len(made) == 1 and isinstance(made[0], Assign) else None
        elif isinstance(symbol, Member):
            symbol = symbol.value
        elif symbol is None and isinstance(node, Field):
            symbol = entry(settled(node.owner, project), node.name)
        if not isinstance(symbol, Node):
            break
        node = symbol
    return node


def name_in(node: Node | None, project: CodeFacts) -> str:
    """The table that a constant names, without its alias."""
    return next(iter(text_of(settled(node, project)).split()), "")


def entry(record: Node | None, name: str) -> Node | None:
    return record.entry(name) if isinstance(record, Collection) else None


def entries(record: Node | None) -> Iterator[tuple[str, Node]]:
    pairs = record.items if isinstance(record, Collection) else ()
    return ((each.name, each.value) for each in pairs if isinstance(each, Pair) and each.name)


def option(call: Call | None, name: str) -> Node | None:
    """An entry of whichever of the call's arguments has it."""
    return next(filter(None, (entry(each, name) for each in call.args)), None) if call else None


def given_by(node: Node | None) -> Node | None:
    """`Trip` for `() => Trip`, by which a declaration names what is defined later."""
    return next(iter(results_of(node)), None) if isinstance(node, Function) else node


def decorator(node: Class | Member | Function | Parameter, *names: str) -> Call | None:
    return next((each for each in node.decorators if isinstance(each, Call) and each.name in names), None)


def marks(node: Class | Member | Function) -> set[str]:
    """The names of its decorators, called or not."""
    return {each.name if isinstance(each, Call) else exported_name(each) for each in node.decorators}


def later_steps(call: Call) -> list[Call]:
    """The calls that follow it in a fluent chain."""
    found = []
    while isinstance(step := call.parent, Field) and isinstance(step.parent, Call) and step.parent.callee is step:
        found.append(call := step.parent)
    return found
