"""Widens a change to the functions whose verdict it can alter: callers, callees, and users of what it declares."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from scanners.cost.facts import Project
from scanners.engine.feeding import fed_calls
from scanners.engine.touch import Touched
from scanners.lanes.binding import Variable, bound_names
from scanners.lanes.module import Module
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Member,
    Name,
    Node,
    Parameter,
    Unknown,
)
from scanners.resolve.bodies import own_nodes, results_of
from scanners.resolve.calls import is_own_call
from scanners.resolve.variables import OWN
from scanners.verdict.rows import Lines

_MOST_DEPENDANTS = 600
_CALLEE_HOPS = 3  # Below a change, nearly all code is soon in reach. A thin wrapper counts as no hop.
_CALLER_HOPS = 3  # Further up, the summary of a caller is that of nearly all the code.
_MOST_CALLS_OF_A_WRAPPER = 2
_MOST_FILES_PER_FIELD = 25


class Focus:
    def __init__(self, project: Project, touched: Touched) -> None:
        self._project = project
        self._touched = touched
        self._known_users: dict[Variable | Member | Class, list[Function]] = {}
        modules = list(touched.modules(project))
        self.edited = [unit for module in modules for unit in module.units if touched.hits(unit)]
        self.units = dict.fromkeys([*self.edited, *(module.main for module in modules)])
        self.is_cut_short = False
        self._changed_names: dict[Function, set[str]] = defaultdict(set)
        self._followed: set[Function] = set()
        declared = [each for module in modules for each in self._declarations(module)]
        users = self._admit(unit for each in declared for unit in self._users(each))
        users += self._admit(unit for each in self.edited for unit in self._field_readers(each))
        users += self._admit(unit for module in modules for unit in module.units if self._has_new_marks(unit))
        callers = self._callers()
        changed = [*self.edited, *(module.main for module in modules)]
        self._admit(getter for unit in self.edited for getter in self._getters_read(unit))
        self._follow(
            (call for unit in changed for call in _calls_in(unit) if touched.hits(call)), _CALLEE_HOPS, _calls_in
        )
        self._follow(
            (call for unit in changed for call in fed_calls(unit, touched.words[unit.home.path])), _CALLEE_HOPS
        )
        self._follow((call for unit in users for call in self._calls_fed_in(unit)), _CALLEE_HOPS - 1)
        self._follow((call for unit in callers for call in self._calls_fed_in(unit)), 1)

    def _admit(self, units: Iterable[Function]) -> list[Function]:
        fresh = []
        for unit in units:
            if len(self.units) >= len(self.edited) + _MOST_DEPENDANTS:
                self.is_cut_short = True
                break
            if unit not in self.units and self._project.index.scope.is_production(unit.home.path):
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

    def _users(self, declared: Variable | Member | Class) -> list[Function]:
        """The functions that name a constant or field, directly or through other constants and schemas."""
        if declared not in self._known_users:
            self._known_users[declared] = []  # This ends a circle of declarations.
            self._known_users[declared] = list(dict.fromkeys(self._find_users(declared)))
        return self._known_users[declared]

    def _find_users(self, declared: Variable | Member | Class) -> Iterator[Function]:
        home = declared.function.home if isinstance(declared, Variable) else declared.module
        if isinstance(declared, Member) and isinstance(declared.parent, Class):
            yield from (
                each.unit
                for each in declared.parent.definitions
                if isinstance(each, Function) and declared.name in each.text
            )
            is_common = len(self._project.index.files_with(declared.name, home.lane)) > _MOST_FILES_PER_FIELD
            if is_common or isinstance(declared.value, Call):  # A form's field is read by a string: `data["codes"]`.
                yield from (unit for unit in self._users(declared.parent) if declared.name in unit.text)
            if is_common:
                self.is_cut_short = True
                return
            mentions: Iterable[Node] = self._project.index.mentions(declared.name, home.lane)
        else:
            mentions = (each.node for each in self._project.calls.references(declared))
        for node in mentions:
            holder = next((each for each in node.ancestors() if isinstance(each, Assign | Member)), None)
            if node.scope is not node.module.main:
                yield self._holding(node)
            elif isinstance(holder, Member) and holder is not declared:
                yield from self._users(holder)
            elif isinstance(holder, Assign) and (variable := getattr(holder.target, "variable", None)) not in (
                None,
                declared,
            ):
                yield from self._users(variable)
            else:
                yield from _units_beside(node)

    def _field_readers(self, unit: Function) -> Iterator[Function]:
        """The other methods that read a field which the changed lines set."""
        nodes = unit.home.nodes_of(unit) if unit.owner else ()
        changed = [each for each in nodes if isinstance(each, Assign | Parameter) and self._touched.hits(each)]
        targets = (self._project.variables.access(each.target) for each in changed if isinstance(each, Assign))
        names = [str(each.steps[0]) for each in targets if each and each.root == OWN and each.steps]
        names += [each.name for each in changed if isinstance(each, Parameter) and each.is_field]
        return (self._holding(node) for name in names for node in unit.home.mentions(name))

    def _getters_read(self, unit: Function) -> Iterator[Function]:
        project = self._project
        for read in (each for each in unit.home.nodes_of(unit) if isinstance(each, Field) and self._touched.hits(each)):
            getter = project.calls.meaning(read) if project.index.may_have_getter(read.name, unit.home.lane) else None
            if isinstance(getter, Function) and getter.role == "getter":
                yield getter.unit

    def _has_new_marks(self, unit: Function) -> bool:
        """Whether its decorators changed, or the call that registers it, where validators are given."""
        marks = [*unit.decorators, *([unit.parent] if isinstance(unit.parent, Call) else [])]
        first = min((each.line for each in marks), default=None)
        return first is not None and self._touched.first_in(Lines(unit.home.path, first, unit.line)) is not None

    def _callers(self) -> list[Function]:
        """Callers get a changed result or refusal, which wrappers pass on, or a changed cost, which any caller may."""
        is_costly = self._project.costs.is_costly
        functions = (each for each in self.edited if not _is_component(each))
        frontier = self._admit(
            self._naming(
                each for each in functions if _gives_value(each) or self._refuses_anew(each) or is_costly(each)
            )
        )
        fed, hops = dict.fromkeys(frontier), dict.fromkeys(frontier, _CALLER_HOPS)
        for caller in (each for each in frontier if not _is_component(each)):
            given = self._admit(self._naming([caller])) if caller in fed and _is_wrapper(caller) else []
            left = hops[caller] - (not _is_wrapper(caller))
            self.is_cut_short |= not left
            above = given + (self._admit(self._naming([caller])) if left and self._passes_on_cost(caller) else [])
            frontier += above
            fed.update(dict.fromkeys(given))
            hops.update(dict.fromkeys(above, left))
        return list(fed)

    def _passes_on_cost(self, caller: Function) -> bool:
        mentions = (each for name in self._changed_names[caller] for each in caller.home.named_in(caller).get(name, ()))
        return self._project.costs.is_costly_through(caller, (*mentions, *self._calls_fed_in(caller)))

    def _refuses_anew(self, unit: Function) -> bool:
        guards = (each for each in own_nodes(unit) if isinstance(each, If) and self._touched.hits(each))
        return any(each.kind == "throw" for guard in guards for each in guard.find(Exit))

    def _naming(self, functions: Iterable[Function]) -> Iterator[Function]:
        for function in functions:
            lane = function.home.lane
            is_unnamed = function.role == "constructor" or function.name in (lane.contains_method, lane.index_method)
            subject = function.owner if function.owner and is_unnamed else function
            yield from (self._holding(each.node) for each in self._project.calls.references(subject))

    def _holding(self, mention: Node) -> Function:
        """The unit around a mention of something changed."""
        unit = mention.scope.unit
        self._changed_names[unit].add(mention.id if isinstance(mention, Name) else getattr(mention, "name", ""))
        return unit

    def _calls_fed_in(self, unit: Function) -> Iterable[Call]:
        return fed_calls(unit, self._changed_names[unit]) if unit in self._changed_names else _calls_in(unit)

    def _follow(
        self, calls: Iterable[Call], hops: int, onward: Callable[[Function], Iterable[Call]] | None = None
    ) -> None:
        """Callees get changed arguments, and hand them on. Those of a changed call may also be newly reached."""
        pending = deque([(calls, hops)])
        while pending:
            calls, hops = pending.popleft()
            callees = dict.fromkeys(unit for call in calls for unit in self._run_by(call))
            self._admit(callees)
            for unit in (each for each in callees if each in self.units and each not in self._followed):
                self._followed.add(unit)
                if _is_wrapper(unit):
                    pending.appendleft(((onward or _handing_on)(unit), hops))
                elif hops > 1:
                    pending.append(((onward or _handing_on)(unit), hops - 1))
                elif not self.is_cut_short:
                    further = (each for call in (onward or _handing_on)(unit) for each in self._run_by(call))
                    self.is_cut_short = any(each not in self.units for each in further)

    def _run_by(self, call: Call) -> Iterator[Function]:
        if self._touched.hits(call):  # A job or handler may be handed over by name.
            given = (self._project.names.symbol(each) for each in call.args if isinstance(each, Name | Field))
            yield from (each.unit for each in given if isinstance(each, Function))
        if self._project.library.use(call) is None and (callee := self._project.calls.callee(call)):
            yield callee.unit
            if callee.role == "constructor" and callee.owner and self._touched.hits(call):
                yield from (each.unit for each in callee.owner.definitions if isinstance(each, Function))


def _calls_in(unit: Function) -> Iterator[Call]:
    return (each for each in unit.home.nodes_of(unit) if isinstance(each, Call))


def _is_wrapper(unit: Function) -> bool:
    """Whether it does little but hand its arguments to another function, or that one's result back."""
    return len(list(islice(_calls_in(unit), _MOST_CALLS_OF_A_WRAPPER + 1))) <= _MOST_CALLS_OF_A_WRAPPER


def _handing_on(unit: Function) -> Iterator[Call]:
    """The calls that can be handed the function's arguments, or its own object."""
    yield from fed_calls(unit, (name.id for each in unit.parameters for name, _ in bound_names(each.target)))
    yield from filter(is_own_call, _calls_in(unit))


def _gives_value(unit: Function) -> bool:
    """Whether a caller can get from it a collection or a limit, or anything that may hold one."""
    return not all(isinstance(each, Constant) and each.value in (None, "") for each in results_of(unit))


def _is_component(unit: Function) -> bool:
    """Whether it gives markup and is used as a tag, which passes on neither a size nor a cost."""
    results = [each for each in results_of(unit) if not isinstance(each, Constant)]
    return unit.name[:1].isupper() and bool(results) and all(_is_markup(each) for each in results)


def _is_markup(node: Node) -> bool:
    return node.form == "tag" if isinstance(node, Call) else isinstance(node, Unknown) and node.is_markup


def _units_beside(node: Node) -> Iterator[Function]:
    """For a mention in a route's registration or decorator, the handler."""
    statement = next(
        (each for each in node.ancestors() if each.parent is node.module.main.body or isinstance(each, Function)), node
    )
    if isinstance(statement, Function):
        yield statement
    else:
        yield from node.module.units_in(statement.start, statement.end)
