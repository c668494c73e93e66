"""Tells a selection, such as the rows that someone ticked in a list, from data that is sent in bulk."""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.trails import OWN_KEYS
from scanners.lanes.tree import ELEMENT
from scanners.resolve.frames import Value
from scanners.size.evidence import Source
from scanners.size.extent import Evidence
from scanners.verdict.categories import field_in
from scanners.verdict.sides import Sides


def is_selection(sides: Sides, repeat: Repeat, project: Project) -> bool:
    """Whether a request picks among one parent's rows by their own keys. An import goes by a code or an address."""
    sent, rows = (sides.outer, sides.inner) if sides.outer.source is Source.SENT else (sides.inner, sides.outer)
    if sent.source is not Source.SENT or repeat.operation.cost not in ("scan", "join"):
        return False
    if rows.extent is None or not rows.extent.parent or rows.evidence is Evidence.MEASURED:
        return False
    return any(field_in(each, project).lower() in OWN_KEYS for each in _compared(repeat, project))


def _compared(repeat: Repeat, project: Project) -> Iterator[Value]:
    operation = repeat.operation
    yield Value(operation.subject, (ELEMENT,))
    yield from [Value(operation.key)] if operation.key else ()
    for left, op, right in filter(None, map(project.library.comparison, operation.node.walk())):
        yield from (Value(left), Value(right)) if op == "==" else ()
