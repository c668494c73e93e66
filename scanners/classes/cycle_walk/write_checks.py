"""Finds the code that refuses a cycle when a key is written, and the writes that go round it.

A check is known by what its refusal depends on: a walk along the key, or a question about a row's ancestors or
descendants. What the refusal says plays no part.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.classes.cycle_walk.walkers import units_with, walks_along
from scanners.cost.facts import Project
from scanners.index.patterns import chain, in_bytes, matches
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Assign, Call, Constant, Exit, Field, Function, If, Loop, Name, Node
from scanners.resolve.flow import enclosing_conditions
from scanners.schema.key_writes import may_share_model, sets_key, spellings

# In the names of the methods and fields that hold or compare a row's kin, and in the SQL that gathers them.
_KIN = (
    r"(?i)(?<!re)(?<!life)(?<!life_)cycl|circular|ancest|descend[ae]nt|sub_?tree|with recursive"
    r"|(\b|_)is_?(parent|child|sub(folder|dir\w*)|under|below|inside|within)"
)
_ASSERTING = r"(?i)^_?(assert|ensure|require|check|prevent|validate|verify)"
_HOOK = r"(?i)check|valid|assert|ensure|prevent|clean|save|move|set|update|cycl|circular"


class WriteChecks:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._checks: dict[tuple[str, str], Sequence[Function]] = {}

    def of(self, key: str, lane: Lane, walk: Node | None = None) -> list[Function]:
        """The functions that refuse a cycle in the model that is walked."""
        if (key, lane.name) not in self._checks:
            self._checks[key, lane.name] = list(self._find(key, lane))
        return [each for each in self._checks[key, lane.name] if may_share_model(each, walk, key, self._project)]

    def _find(self, key: str, lane: Lane) -> Iterator[Function]:
        project = self._project
        walks = list(walks_along(key, lane, project))
        walkers = {each.function for each in walks}
        callers = (call.scope.unit for each in walkers for call in project.calls.callers(each))
        asking = units_with(spellings(key), lane, project, _KIN)
        asking = [each for each in asking if each.home.matches(in_bytes(_KIN), each)]
        for unit in dict.fromkeys([*asking, *callers, *(each.unit for each in walkers)]):
            nodes = unit.home.nodes_of(unit)
            own = [each.site if each.cycle is None else each.function for each in walks if each.function.unit is unit]
            grounds = [part for node in nodes for part in self._grounds(node)]
            refuses = any(self._is_about_kin(each, walkers) for each in grounds)
            refuses |= any(walk.holds(each) and self._compares_rows(each) for walk in own for each in grounds)
            if refuses and self._guards_a_write(unit, key):
                yield unit

    def _grounds(self, node: Node) -> Iterator[Node]:
        """For a refusal, all that it depends on."""
        if isinstance(node, Call) and matches(_ASSERTING, node.name):
            pending: list[Node] = [node]
        elif _refuses(node):
            pending = [test for test, _ in enclosing_conditions(node)]
            pending += (each.source for each in node.ancestors() if isinstance(each, Loop) and each.source)
        else:
            return
        met = set(pending)
        for part in (each for whole in pending for each in whole.walk()):
            yield part
            definitions = self._project.flow.reaching(part) if isinstance(part, Name) else ()
            made = (
                getattr(each.node, "value" if isinstance(each.node, Assign) else "source", None) for each in definitions
            )
            pending += (each for each in made if isinstance(each, Node) and each not in met)
            met.update(pending)

    def _is_about_kin(self, node: Node, walkers: set[Function]) -> bool:
        if isinstance(node, Constant):
            return matches(r"(?i)\bwith recursive\b", str(node.value))
        is_member = isinstance(node, Name) and node.variable is None
        if isinstance(node, Call | Field) or is_member:
            name = node.id if isinstance(node, Name) else getattr(node, "name", "")
            callee = self._project.calls.callee(node) if isinstance(node, Call) else None
            return callee in walkers or matches(_KIN, name)
        return False

    def _compares_rows(self, node: Node) -> bool:
        sides = self._project.library.comparison(node)
        is_equality = sides is not None and sides[1] == "==" and not isinstance(sides[2], Constant)
        return is_equality or self._project.library.membership(node) is not None

    def _guards_a_write(self, check: Function, key: str) -> bool:
        if matches(_HOOK, check.name) or check.decorators:
            return True
        units = (check, *(call.scope.unit for call in self._project.calls.callers(check)))
        return any(sets_key(node, key) for unit in units for node in unit.home.nodes_of(unit))

    def goes_round(self, write: Node, checks: Sequence[Function]) -> bool:
        """Whether a request's own value is written on a way that passes none of the checks."""
        project, value = self._project, getattr(write, "value", None)
        if not isinstance(value, Node) or any(map(self._is_run_unasked, checks)):
            return False
        checking = self._callers_of(checks)
        return checking.isdisjoint(self._callers_of([write.scope.unit])) and project.sizes.of(value).is_sent

    def _is_run_unasked(self, check: Function) -> bool:
        """Whether a framework may run it on any write, as it does a model's or a form's validator."""
        is_of_model = check.owner is not None and self._project.relations.is_record(
            self._project.types.of_holder(check.body)
        )
        is_called = self._project.calls.callers(check) or self._project.entries.of(check)
        return is_of_model or not is_called

    def _callers_of(self, units: Sequence[Function]) -> set[Function]:
        """The units, and all that lead to them from an entry point."""
        found = list(units)
        for unit in found:
            calls = () if self._project.entries.of(unit) else self._project.calls.callers(unit)
            found += {call.scope.unit for call in calls if call.scope is not call.module.main}.difference(found)
        return set(found)


def _refuses(node: Node) -> bool:
    """A throw, a framework's own way to reject a value, or leaving the function early."""
    if isinstance(node, Call):
        return matches(node.module.lane.frameworks.refusals, chain(node))
    return isinstance(node, Exit) and (
        node.kind == "throw" or (node.kind == "return" and any(isinstance(each, If) for each in node.ancestors()))
    )
