"""Looks for a path round a loop that changes nothing which any test on that path reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scanners.facts.flow import Graph, is_endless
from scanners.facts.project import Project
from scanners.facts.storage import OWN, Access
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Assign, Call, Emit, Exit, Field, If, Loop, Name, Node, Switch, This, Try, Unknown

_MOST_PATHS = 200
_READ_ONLY = (
    Op.LENGTH,
    Op.IS_EMPTY,
    Op.CONTAINS,
    Op.POSITION,
    Op.GET,
    Op.PURE,
    Op.TEXT,
    Op.EQUALS,
    Op.LESS,
    Op.NUMBER,
    Op.SLICE,
    Op.SPLIT,
)


@dataclass(frozen=True)
class IdlePath:
    last: Node  # The last statement or test on it.
    is_explicit: bool  # The code spells the branch out, so its author expects it to be taken.


def idle_path(loop: Loop, project: Project) -> IdlePath | None:
    """Once such a path is taken, it is taken for ever."""
    test = None if is_endless(loop) else loop.test
    if loop.iteration is not None or (test and not _is_predictable(test, project)):
        return None
    watched = _reads(test, project) if test else []
    paths = [
        path for path in _paths(loop, project.flow.graph(loop.scope), watched, project) if _is_idle(path, loop, project)
    ]
    explicit = (path for path in paths if not isinstance(path[-1], If | Switch | Loop) and not _passes_unspelled(path))
    if path := next(explicit, None):
        return IdlePath(path[-1], True)
    is_on_locals = test is not None and all(each.root != OWN for each in watched)
    return IdlePath(paths[0][-1], False) if paths and is_on_locals else None


def _paths(loop: Loop, graph: Graph, watched: list[Access], project: Project) -> Iterator[list[Node]]:
    """The ways from the loop's test back to it that leave the test's inputs alone."""
    pending = [[point] for point in graph.after.get(loop, ()) if loop.body.holds(point)]
    for _ in range(_MOST_PATHS):
        if not pending:
            return
        path = pending.pop()
        if _may_change(path[-1], watched, project):
            continue
        for point in graph.after[path[-1]]:
            if point is loop:
                yield path
            elif loop.holds(point) and point not in path:
                pending.append([*path, point])


def _own_part(point: Node) -> Node | None:
    if isinstance(point, If) or (isinstance(point, Loop) and point.iteration is None):
        return point.test
    return point.subject if isinstance(point, Switch) else None if isinstance(point, Try) else point


def _is_idle(path: list[Node], loop: Loop, project: Project) -> bool:
    if any(isinstance(point, Try | Loop | Switch) and getattr(point, "iteration", None) is None for point in path):
        return False  # A retry, an inner loop that surely runs, or a match that is complete by its types.
    tests = [point.test for point in path if isinstance(point, If)]
    sources = [source for test in tests for source in _with_definitions(test, loop, project)]
    if not all(_is_predictable(each, project) for each in sources):
        return False
    carried = [access for each in sources for access in _reads(each, project) if not _is_per_round(access, loop)]
    if is_endless(loop) and not (
        carried and all(_is_predictable(each, project) for each in path if isinstance(each, Call))
    ):
        return False  # It is meant to go on, doing work that lies elsewhere.
    return not any(_may_change(point, carried, project) for point in path)


def _passes_unspelled(path: list[Node]) -> bool:
    """Whether the path goes through an `else` that the code does not write."""
    steps = pairwise(path)
    return any(
        isinstance(point, If) and not point.holds(after) and not isinstance(path[-1], Exit) for point, after in steps
    )


def _is_per_round(access: Access, loop: Loop) -> bool:
    root = access.root
    return isinstance(root, Variable) and all(
        loop.body.holds(each.node) and not getattr(each.node, "op", "") for each in root.definitions
    )


def _with_definitions(test: Node, loop: Loop, project: Project) -> list[Node]:
    """The test, and the values given in this round to the names that it reads."""
    sources = [test]
    known = {test}
    for source in sources:
        definitions = (each.node for name in source.find(Name) for each in project.flow.reaching(name))
        values = [
            each.value for each in definitions if isinstance(each, Assign) and each.value and loop.body.holds(each)
        ]
        sources.extend(each for each in values if each not in known)
        known.update(values)
    return sources


def _is_predictable(node: Node, project: Project) -> bool:
    """Whether the expression gives the same value as long as the function's own variables do."""
    for part in node.walk():
        is_opaque_call = isinstance(part, Call) and not project.library.does(part, *_READ_ONLY)
        if is_opaque_call or isinstance(part, Assign | Unknown | Emit) or _is_set_elsewhere(part):
            return False
    return True


def _is_set_elsewhere(node: Node) -> bool:
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else []
    return len(definitions) > 1 and any(each.node.scope is not node.scope for each in definitions)


def _is_callee(node: Node) -> bool:
    return isinstance(node.parent, Call) and node.parent.callee is node


def _reads(node: Node, project: Project) -> list[Access]:
    names = (each for each in node.walk() if isinstance(each, Name | This) and not _is_callee(each))
    return [access for each in names if (access := project.storage.access(each))]


def _may_change(point: Node, watched: list[Access], project: Project) -> bool:
    part = _own_part(point)
    roots = {each.root for each in watched}
    for node in part.walk() if part else ():
        targets = (project.storage.access(write.target) for write in project.storage.changes(node))
        if any(target and target.root in roots for target in targets):
            return True
        if isinstance(node, Emit) or (isinstance(node, Call) and not project.library.does(node, *_READ_ONLY)):
            if project.library.does(node, Op.WAIT) or (
                not project.library.use(node) and any(_is_exposed(root, project) for root in roots)
            ):
                return True
        elif (
            isinstance(node, Assign)
            and isinstance(node.target, Field)
            and any(_is_exposed(root, project) for root in roots)
        ):
            return True
    return False


def _is_exposed(root: object, project: Project) -> bool:
    """Whether other code could change it: an object or container, or a variable that a closure shares."""
    if not isinstance(root, Variable) or not root.uses:
        return not isinstance(root, Variable) or root.is_top_level
    if root.is_top_level or any(each.node.scope is not root.function for each in root.definitions):
        return True
    if project.types.declared(root.uses[-1]).kind in (Kind.NUMBER, Kind.STRING):
        return False
    is_handed_on = any(isinstance(use.parent, Call) and not project.library.use(use.parent) for use in root.uses)
    has_fields = any(
        isinstance(use.parent, Field)
        and not project.library.measured(use.parent)
        and not project.library.use(use.parent.parent)
        for use in root.uses
    )
    return (
        is_handed_on
        or has_fields
        or any(use.scope is not root.function and use.scope.loop is None for use in root.uses)
    )
