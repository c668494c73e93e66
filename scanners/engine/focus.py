"""Widens a change to the functions whose verdict it can alter: callers, callees, and users of what it declares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from scanners.engine.touch import Touched
from scanners.facts.project import Project
from scanners.facts.storage import OWN
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tree import Assign, Call, Class, Function, Member, Node, Parameter

MOST_DEPENDANTS = 600
_CALLEE_HOPS = 3
_CALLER_HOPS = 3
_MOST_FILES_PER_FIELD = 25


class Focus:
    def __init__(self, project: Project, touched: Touched) -> None:
        self._project = project
        self._touched = touched
        modules = list(touched.modules(project))
        self.edited = [unit for module in modules for unit in module.units if touched.hits(unit)]
        self.units = dict.fromkeys([*self.edited, *(module.main for module in modules)])
        self.is_cut_short = False
        declared = [each for module in modules for each in self._declarations(module)]
        users = self._admit(unit for each in declared for unit in self._users(each, 0))
        users += self._admit(unit for each in self.edited for unit in self._field_readers(each))
        callers = self._callers()
        self._callees([*self.edited, *(module.main for module in modules)], _CALLEE_HOPS)
        self._callees(users, _CALLEE_HOPS - 1)
        self._callees(callers, 1)

    def _admit(self, units: Iterable[Function]) -> list[Function]:
        fresh = []
        for unit in units:
            if len(self.units) >= len(self.edited) + MOST_DEPENDANTS:
                self.is_cut_short = True
                break
            if unit not in self.units and self._project.scope.is_production(unit.home.path):
                self.units[unit] = None
                fresh.append(unit)
        return fresh

    def _declarations(self, module: Module) -> Iterator[Variable | Member]:
        for variable in module.variables.values():
            nodes = [each.node for each in variable.definitions if isinstance(each.node, Assign)]
            if any(map(self._touched.hits, nodes)) and not isinstance(
                self._project.names.global_name(module, variable.name), Function
            ):
                yield variable
        for owner in filter(self._touched.hits, module.classes):
            # A removed validator leaves only a gap above its field.
            yield from (
                each
                for each in owner.members
                if self._touched.hits(each)
                or any(first == each.line and last < first for first, last in self._touched.ranges[module.path])
            )

    def _users(self, declared: Variable | Member | Class, hops: int) -> Iterator[Function]:
        """The functions that name a constant or field, directly or through another constant or schema."""
        home = declared.function.home if isinstance(declared, Variable) else declared.module
        if isinstance(declared, Member) and isinstance(declared.parent, Class):
            yield from (
                each.unit
                for each in declared.parent.definitions
                if isinstance(each, Function) and declared.name in each.text
            )
            if len(self._project.files_with(declared.name, home.lane)) > _MOST_FILES_PER_FIELD:
                yield from (unit for unit in self._users(declared.parent, hops + 1) if declared.name in unit.text)
                return
            mentions: Iterable[Node] = self._project.mentions(declared.name, home.lane)
        else:
            mentions = (each.node for each in self._project.calls.references(declared))
        for node in mentions:
            holder = next((each for each in node.ancestors() if isinstance(each, Assign | Member)), None)
            if node.scope is not node.module.main:
                yield node.scope.unit
            elif hops < 2 and isinstance(holder, Member) and holder is not declared:
                yield from self._users(holder, hops + 1)
            elif (
                hops < 2
                and isinstance(holder, Assign)
                and (variable := getattr(holder.target, "variable", None)) not in (None, declared)
            ):
                yield from self._users(variable, hops + 1)
            else:
                yield from _units_beside(node)

    def _field_readers(self, unit: Function) -> Iterator[Function]:
        """The other methods that read a field which the changed lines set."""
        nodes = unit.home.nodes_of(unit) if unit.owner else ()
        changed = [each for each in nodes if isinstance(each, Assign | Parameter) and self._touched.hits(each)]
        targets = (self._project.storage.access(each.target) for each in changed if isinstance(each, Assign))
        names = [str(each.steps[0]) for each in targets if each and each.root == OWN and each.steps]
        names += [each.name for each in changed if isinstance(each, Parameter) and each.is_field]
        return (node.scope.unit for name in names for node in unit.home.mentions(name))

    def _callers(self) -> list[Function]:
        """Callers get a changed result, or repeat a changed cost. Only a cost carries further than one call."""
        direct: list[Function] = []
        frontier = self.edited
        for hop in range(_CALLER_HOPS):
            costly = [
                each
                for each in frontier
                if (hop == 0 and b"return" in each.text.encode())
                or (hop == 0 and each.is_lambda)
                or self._project.costs.is_costly(each)
            ]
            subjects = (each.owner if each.owner and each.role == "constructor" else each for each in costly)
            frontier = self._admit(
                reference.node.scope.unit for each in subjects for reference in self._project.calls.references(each)
            )
            direct = direct or frontier
        return direct

    def _callees(self, frontier: list[Function], hops: int) -> None:
        """Callees get changed arguments."""
        for _ in range(hops):
            calls = (each for unit in frontier for each in unit.home.nodes_of(unit) if isinstance(each, Call))
            frontier = self._admit(unit for call in calls for unit in self._run_by(call))

    def _run_by(self, call: Call) -> Iterator[Function]:
        if self._project.library.use(call) is None and (callee := self._project.calls.callee(call)):
            yield callee.unit
            if callee.role == "constructor" and callee.owner and self._touched.hits(call):
                yield from (each.unit for each in callee.owner.definitions if isinstance(each, Function))


def _units_beside(node: Node) -> Iterator[Function]:
    """For a mention in a route's registration or decorator, the handler."""
    statement = next(
        (each for each in node.ancestors() if each.parent is node.module.main.body or isinstance(each, Function)), node
    )
    if isinstance(statement, Function):
        yield statement
    else:
        yield from (unit for unit in node.module.units if statement.start <= unit.start < statement.end)
