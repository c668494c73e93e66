"""Pairs the head's functions with what they were in the base."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scanners.cost.facts import Project
from scanners.engine.touch import Sides
from scanners.lanes.tree import Block, Call, Function, Node
from scanners.model import CLASSES, SHOWN, Row
from scanners.resolve.flow import is_tested
from scanners.verdict.outline import Outline
from scanners.verdict.rows import Assessed

_OWN_PLACES = ("loop", "operation")


@dataclass(frozen=True)
class Loss:
    outline: Outline
    doubt: str


@dataclass(frozen=True)
class Edit:
    sides: Sides
    project: Project
    former: Project
    rows: Sequence[Row]

    def before(self, function: Function) -> Function | None:
        """What it was in the base, if the change took lines out of the unit around that."""
        unit = function.unit
        old_path = self.sides.old_paths.get(unit.home.path, "")
        if not (self.sides.removals.get(old_path, ("", ()))[1] and self.sides.head.hits(unit)):
            return None
        old = self.namesake(unit)
        if old is None or old.damaged or not self.sides.base.hits(old):
            return None
        if function is unit:
            return old
        found = [each for each in old.find(Function) if each.name and each.qualified_name == function.qualified_name]
        return found[0] if len(found) == 1 else None

    def namesake(self, unit: Function) -> Function | None:
        """Units of one name, such as a file's nameless handlers, are paired in their order if none came or went."""
        old_path = self.sides.old_paths.get(unit.home.path)
        module = self.former.index.module(old_path) if old_path else None
        now, old = (each.units_named(unit.qualified_name) if each else () for each in (unit.home, module))
        return old[now.index(unit)] if len(now) == len(old) and unit in now else None

    def is_undecided(self, unit: Function, family: str) -> bool:
        """Whether a row of that family, near the change and about the unit, got no verdict."""
        rows = (each for each in self.rows if each.status == "unreviewed" and each.defect.startswith(family))
        places = (place for each in rows for place in _places(each))
        return any(path == unit.home.path and unit.line <= line <= unit.end_line for path, line in places)

    def is_reported(self, result: Assessed) -> bool:
        """Whether the author already gets a row of a like class on that code."""
        new = (each for each in self.rows if each.new and each.status in SHOWN and not CLASSES[each.defect].pack)
        # complexity-bot: ignore[CX-5] it is asked only when a safeguard was lost, which is rare
        alike = (each for each in new if each.defect[:2] == result.row.defect[:2])
        places = (place for each in alike for place in _places(each))
        return any(path == own.path and own.first <= line <= own.last for path, line in places for own in result.own)


def _places(row: Row) -> list[tuple[str, int]]:
    return [(row.path, row.line), *((each.path, each.line) for each in row.related if each.role in _OWN_PLACES)]


def spelling(node: Node) -> str:
    """What tells a node from its like in another version of the file, where no variable is shared."""
    return "".join(node.text.split())


def asks_something_new(now: Iterable[Node], old: Iterable[Node]) -> bool:
    """Whether the head tests or just runs a call that the base did not make. A safeguard may have moved there."""
    known = {call.name for each in old for call in each.find(Call)}
    calls = (call for each in now for call in each.find(Call) if call.name not in known)
    return any(is_tested(each) or isinstance(each.parent, Block) for each in calls)
