"""Reads a record of options as keyword arguments are read, so that the branches which it rules out are left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.lanes.tree import ELEMENT, Assign, Constant, Field, Name, Node, Parameter, Pattern, Step
from scanners.schema.queries.values import Holder, Literal, Switches, Values, only

_ABSENT = Literal(None)


def switches(given: Values, parameter: Parameter) -> Values:
    """Of the options that the function reads, those which a record that is written out surely sets or lacks."""
    record = given[0] if len(given) == 1 else None
    if not (isinstance(record, Holder) and record.is_map and parameter.module.lane.passes_records):
        return ()
    if any(each.step == ELEMENT for each in record.entries):
        return ()
    held = ((name, record.at(name) or (_ABSENT,)) for name in _options_of(parameter))
    known = frozenset((name, each[0].value) for name, each in held if isinstance(each[0], Literal) and _is_switch(each))
    return (Switches(known),) if known else ()


def _is_switch(values: Values) -> bool:
    return values in ((_ABSENT,), (Literal(True),), (Literal(False),))


def _options_of(parameter: Parameter) -> Iterator[str]:
    target = parameter.target
    variable = target.variable if isinstance(target, Name) else None
    if variable and len(variable.definitions) > 1:
        return
    users = [each.parent for each in variable.uses] if variable else [parameter]
    fields = [each for each in users if isinstance(each, Field)]
    set_here = {each.name for each in fields if getattr(each.parent, "target", None) is each}
    yield from (each.name for each in fields if each.name not in set_here)
    for pattern in filter(None, map(_pattern_of, users)):
        yield from (step for step, _ in pattern.parts if isinstance(step, str) and step not in set_here)


def _pattern_of(node: Node | None) -> Pattern | None:
    return node.target if isinstance(node, Parameter | Assign) and isinstance(node.target, Pattern) else None


def option(record: Values, name: str) -> Values:
    """Empty unless it is known. What was not passed at all has no options."""
    if record == (_ABSENT,):
        return record
    return tuple(Literal(value) for each in only(Switches, record) for key, value in each.known if key == name)


def unpacked(record: Values, steps: Sequence[Step], binding: Node) -> Values:
    """The option that a pattern binds, or its default there."""
    pattern = _pattern_of(binding)
    if pattern is None or len(steps) != 1 or not isinstance(steps[0], str) or not only(Switches, record):
        return ()
    found, default = option(record, steps[0]), pattern.defaults.get(steps[0])
    if found != (_ABSENT,) or default is None:
        return found
    return (Literal(default.value),) if isinstance(default, Constant) else ()
