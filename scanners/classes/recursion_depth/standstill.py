"""Recognises a recursion that does not descend: one that cannot stop, a retry, and one that uses up a list."""

from __future__ import annotations

from scanners.cost.cycles import Route, passed
from scanners.cost.facts import Project
from scanners.cost.failures import FAILED_STATUS, failure_before, waits
from scanners.cost.traversals import Traversal
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Name,
    Node,
    Spread,
    This,
    Unknown,
)
from scanners.resolve.bodies import own_nodes, parameter_named, yields_of
from scanners.resolve.flow import conditions, runner


def unconditional_call(walk: Traversal, project: Project) -> Node | None:
    """A call to itself that every run of the function comes to."""
    function = walk.function
    if yields_of(function) or any(each.is_awaited for each in own_nodes(function)):
        return None
    for hop, *others in walk.cycle.routes if walk.cycle else ():
        call = hop.call
        if others or hop.guessed or call.scope is not function or not _is_on_own_object(call):
            continue
        is_overloaded = call.module.lane.overloads and not _repeats_arguments((hop,), function)
        around = (each for each in call.ancestors() if function.body.holds(each))
        is_plain = all(
            isinstance(each, Block | Exit | Assign | Call | Field | Spread) or each is _first(each, call)
            for each in around
        )
        earlier = [each for each in own_nodes(function) if each.end <= call.start]
        can_leave = any(isinstance(each, Exit | Unknown) for each in earlier) or waits(earlier, project)
        if (
            is_plain
            and not (is_overloaded or can_leave or next(conditions(call), None))
            and _is_surely_itself(call, walk)
        ):
            return call
    return None


def _first(node: Node, call: Node) -> Node | None:
    """The node, if the call is in the part of it that runs first."""
    first = next(filter(None, node.children()), None)
    return node if first is not None and first.holds(call) and not isinstance(node, Unknown) else None


def _is_surely_itself(call: Node, walk: Traversal) -> bool:
    """A decorator, or a later assignment to its name, can put another function in its place."""
    variable = getattr(getattr(call, "callee", None), "variable", None)
    is_rebound = variable is not None and len(variable.definitions) > 1
    is_set = isinstance(call.parent, Assign) and call.parent.target is call
    function = walk.function
    assigned = (each.target for each in own_nodes(function) if isinstance(each, Assign))
    is_replaced = any(function.name in (getattr(each, "id", ""), getattr(each, "name", "")) for each in assigned)
    return not (is_rebound or is_set or is_replaced or (function.decorators and function.role != "getter"))


def retry(walk: Traversal, project: Project) -> Node | None:
    """A call that answers a failure by trying the same again at once, with nothing to count the tries."""
    for route in walk.cycle.routes if walk.cycle and not walk.guard("depth", "visited") else ():
        if not _repeats_arguments(route, walk.function):
            continue
        call = route[0].call
        nodes = [node for hop in route for node in _before(hop.call)]
        failures = ((hop.call, failure_before(hop.call, project)) for hop in route)
        is_failure = any(failure and not _follows_a_repair(each, failure) for each, failure in failures)
        if (is_failure or _is_plain_retry(route, project)) and not waits(nodes, project):
            writes = (write for node in nodes for write in project.variables.changes(node))
            if all(_is_own_variable(each.target, each.node) for each in writes):
                return call
    return None


def _follows_a_repair(call: Node, failure: Node) -> bool:
    """Whether a handler picks out one error, and acts on it before it tries again."""
    branch = next((each for each in call.ancestors() if isinstance(each, If) and each.start > failure.end), None)
    statuses = (each for each in branch.test.find(Constant) if each.value in FAILED_STATUS) if branch else ()
    acts = (each for each in branch.then.find(Call) if each.end < call.start) if branch else ()
    return any(acts) and not any(statuses)


def _is_plain_retry(route: Route, project: Project) -> bool:
    """A free function that ends by calling itself on the same texts and numbers hopes that the world changed."""
    call, function = route[0].call, route[-1].function
    if len(route) > 1 or not (isinstance(call, Call) and isinstance(call.parent, Exit) and call.args):
        return False
    is_plain = all(project.types.declared(each).kind in (Kind.STRING, Kind.NUMBER) for each in call.args)
    is_drawn = any(project.library.does(each, Op.RANDOM) for each in own_nodes(function))
    return is_plain and not is_drawn and function.owner is None and function.is_unit


def used_up(walk: Traversal, project: Project) -> Node | None:
    """The list from which each call takes one item before it calls itself for the rest."""
    if walk.cycle is None or walk.branches or not _repeats_arguments(walk.route, walk.function):
        return None
    takes = (project.library.does(each, Op.TAKE, Op.TAKE_FRONT) for each in _before(walk.site))
    return next((each.subject for each in takes if each and len(walk.route) == 1), None)


def _before(call: Node) -> list[Node]:
    function = call.scope
    while not function.name and not function.is_unit:
        function = function.scope
    return [each for each in function.body.walk() if each.start < call.end]


def _repeats_arguments(route: Route, function: Function) -> bool:
    if not all(_is_on_own_object(hop.call) and not hop.guessed for hop in route):
        return False
    given = ((each, passed(route, each)) for each in function.parameters if each.gathers != "named")
    return all(
        parameter_named(getattr(value, "value", None) if isinstance(value, Spread) else value) is each
        for each, value in given
    )


def _is_on_own_object(call: Node) -> bool:
    receiver = call.receiver if isinstance(call, Call) else getattr(call, "owner", None)
    return receiver is None or isinstance(receiver, This)


def _is_own_variable(target: Node, write: Node) -> bool:
    """Whether the write leaves nothing behind for the next try."""
    variable = target.variable if isinstance(target, Name) else None
    if variable is None or variable.is_top_level or "parameter" in variable.sources:
        return False
    return runner(variable.holder, inside=True) is runner(write)
