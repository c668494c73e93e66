"""Looks for a path round a loop that changes nothing which any test on that path reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scanners.cost.facts import Project
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Assign, Call, Emit, Exit, Field, If, Loop, Name, Node, Switch, This, Try, Unknown
from scanners.resolve.flow import atoms, is_endless
from scanners.resolve.variables import OWN

_MOST_PATHS = 200
_READ_ONLY = (
    *(Op.LENGTH, Op.IS_EMPTY, Op.CONTAINS, Op.POSITION, Op.GET, Op.AGGREGATE),
    *(Op.PURE, Op.TEXT, Op.EQUALS, Op.LESS, Op.NUMBER, Op.SLICE, Op.SPLIT),
)

Root = Variable | str


@dataclass(frozen=True)
class IdlePath:
    last: Node  # The last statement or test on it.
    is_explicit: bool  # The code spells the branch out, so its author expects it to be taken.


def idle_path(loop: Loop, project: Project) -> IdlePath | None:
    """Once such a path is taken, it is taken for ever."""
    test = None if is_endless(loop) else loop.test
    search = _Search(loop, project)
    if loop.iteration is not None or (test and not search.is_predictable(test)):
        return None
    watched = search.roots(test) if test else set()
    if OWN in watched and "await " in loop.body.text:
        return None  # Other tasks run meanwhile, and can change the object.
    paths = [each for each in search.paths(watched) if search.is_idle(each) and not _contradicts(each, test)]
    if path := next(filter(_is_spelled_out, paths), None):
        return IdlePath(path[-1], True)
    return IdlePath(paths[0][-1], False) if paths and watched and OWN not in watched else None


class _Search:
    def __init__(self, loop: Loop, project: Project) -> None:
        self._loop = loop
        self._project = project

    def paths(self, watched: set[Root]) -> Iterator[list[Node]]:
        """The ways from the loop's test back to it that leave the watched variables alone."""
        loop, after = self._loop, self._project.flow.graph(self._loop.scope).after
        pending = [[point] for point in after.get(loop, ()) if loop.body.holds(point)]
        for _ in range(_MOST_PATHS):
            path = pending.pop() if pending else None
            for point in after[path[-1]] if path and not self._may_change(path[-1], watched) else ():
                if path and point is loop:
                    yield path
                elif path and loop.holds(point) and point not in path:
                    pending.append([*path, point])

    def is_idle(self, path: list[Node]) -> bool:
        if any(isinstance(point, Try | Switch) or (isinstance(point, Loop) and not point.iteration) for point in path):
            return False  # A retry, a match that is complete by its types, or an inner loop that surely runs.
        sources = self._with_definitions([point.test for point in path if isinstance(point, If)])
        if not all(map(self.is_predictable, sources)):
            return False
        carried = {root for each in sources for root in self.roots(each) if not self._is_per_round(root)}
        calls = [each for point in path for part in _own_parts(point) for each in part.find(Call)]
        # An endless loop, or one that asks a database, may be moved on by any other work that it does.
        is_open = is_endless(self._loop) or any(map(self._is_query, calls))
        if is_open and not (carried and all(map(self._is_read_only, calls))):
            return False
        return not any(self._may_change(point, carried) for point in path)

    def is_predictable(self, node: Node) -> bool:
        """Whether the expression gives the same value as long as the function's own variables do."""
        for part in node.walk():
            is_opaque = (isinstance(part, Assign | Unknown) and not _only_names(part)) or (
                isinstance(part, Call) and not self._is_read_only(part)
            )
            if is_opaque or _is_yield(part) or _is_set_elsewhere(part) or self._is_unresolved(part):
                return False
        return True

    def _is_unresolved(self, node: Node) -> bool:
        """A bare name that nothing declares belongs to an implicit receiver, which the loop may well change."""
        is_bare = isinstance(node, Name) and node.variable is None and node.id[:1].islower() and not _is_callee(node)
        is_owner = isinstance(node.parent, Field)
        return is_bare and not is_owner and node.module.lane.implicit_this and not self._project.names.symbol(node)

    def roots(self, node: Node) -> set[Root]:
        names = (each for each in node.walk() if isinstance(each, Name | This) and not _is_callee(each))
        return {access.root for each in names if (access := self._project.variables.access(each))}

    def _is_read_only(self, call: Call) -> bool:
        return self._project.library.does(call, *_READ_ONLY) is not None or self._is_query(call)

    def _is_query(self, call: Call) -> bool:
        """A page of rows that depends on an offset or a cursor, and so is the same until that moves."""
        given = (name for each in call.children() if each for name in each.find(Name) if name.variable)
        writes = (write for name in given for write in self._project.variables.writes_to(name))
        is_paged = any(each.effect == "extend" and self._loop.holds(each.node) for each in writes)
        return is_paged and not self._project.library.use(call) and self._project.sizes.of(call).stored

    def _with_definitions(self, tests: list[Node]) -> list[Node]:
        """The tests, and the values given in this round to the names that they read."""
        sources, known = list(tests), set(tests)
        for source in sources:
            assigns = (each.node for name in source.find(Name) for each in self._project.flow.reaching(name))
            values = {
                each.value: None
                for each in assigns
                if isinstance(each, Assign) and not each.op and self._loop.body.holds(each)
            }
            sources.extend(each for each in values if each and each not in known)
            known.update(filter(None, values))
        return sources

    def _is_per_round(self, root: Root) -> bool:
        definitions = [each.node for each in root.definitions] if isinstance(root, Variable) else [self._loop]
        return all(self._loop.body.holds(each) and not (isinstance(each, Assign) and each.op) for each in definitions)

    def _may_change(self, point: Node, watched: set[Root]) -> bool:
        library, variables = self._project.library, self._project.variables
        for node in (each for part in _own_parts(point) for each in part.walk()):
            targets = filter(None, (variables.access(write.target) for write in variables.changes(node)))
            if any(each.root in watched for each in targets) or library.does(node, Op.WAIT):
                return True
            is_foreign_call = isinstance(node, Call) and not library.use(node) and not self._is_query(node)
            sets_field = isinstance(node, Assign) and isinstance(node.target, Field)
            if (is_foreign_call or sets_field or _is_yield(node)) and any(map(self._is_exposed, watched)):
                return True
        return False

    def _is_exposed(self, root: Root) -> bool:
        """Whether other code could change it: an object or container, or a variable that a closure shares."""
        if not isinstance(root, Variable) or root.is_top_level:
            return True
        if any(each.node.scope is not root.function for each in root.definitions):
            return True
        if not root.uses or self._project.types.declared(root.uses[-1]).kind in (Kind.NUMBER, Kind.STRING):
            return False
        return any(map(self._escapes, root.uses))

    def _escapes(self, use: Name) -> bool:
        library, parent = self._project.library, use.parent
        is_handed_on = isinstance(parent, Call) and not library.use(parent)
        is_object = isinstance(parent, Field) and not library.measured(parent) and not library.use(parent.parent)
        is_captured = use.variable is not None and use.scope is not use.variable.function and use.scope.loop is None
        return is_handed_on or is_object or is_captured


def _own_parts(point: Node) -> list[Node]:
    """What runs at a point of the flow graph: for a compound statement, only its test."""
    if isinstance(point, If) or (isinstance(point, Loop) and point.iteration is None):
        return [point.test] if point.test else []
    if isinstance(point, Switch):
        return [point.subject] if point.subject else []
    return [] if isinstance(point, Try) else [point]


def _contradicts(path: list[Node], test: Node | None) -> bool:
    """Whether the path needs every part of the loop's own test to be false."""
    branches = ((point, after) for point, after in pairwise([*path, None]) if isinstance(point, If))
    failed = {point.test.text for point, after in branches if after is None or not point.then.holds(after)}
    return test is not None and all(each.text in failed for each in atoms(test))


def _is_spelled_out(path: list[Node]) -> bool:
    """Whether the path ends in a `continue`, or goes through no `else` that the code does not write."""
    skips_a_branch = any(isinstance(point, If) and not point.holds(after) for point, after in pairwise(path))
    return isinstance(path[-1], Exit) or not (skips_a_branch or isinstance(path[-1], If))


def _only_names(node: Node) -> bool:
    """Whether it is `at = find(mark, start)`, which run again changes nothing, unlike `at = find(mark, at)`."""
    if not isinstance(node, Assign) or node.op or not isinstance(node.target, Name) or node.value is None:
        return False
    return all(each.id != node.target.id for each in node.value.find(Name))


def _is_set_elsewhere(node: Node) -> bool:
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else []
    return len(definitions) > 1 and any(each.node.scope is not node.scope for each in definitions)


def _is_yield(node: Node) -> bool:
    return isinstance(node, Emit) and node.is_yield


def _is_callee(node: Node) -> bool:
    return isinstance(node.parent, Call) and node.parent.callee is node
