"""Reads a loop that runs until every pending item was ready, as a topological sort written by hand does."""

from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Call, Exit, If, Loop, Name, Node, Unary
from scanners.resolve.flow import atoms, enclosing_conditions, loops_around
from scanners.resolve.library import number_in
from scanners.resolve.selection import gates, statements_of
from scanners.resolve.variables import Write

_SUBSET_TEST = r"(?i)^(contains_?all|is_?subset\w*|is_?disjoint\w*)$"


def never_ready(loop: Loop, project: Project) -> tuple[Node, Node] | None:
    """The pending items and the test of readiness, if nothing notices a round in which none was ready."""
    pending = asked_for_items(loop, project)
    if pending is None or any(each.kind in ("throw", "return") or _leaves(each, loop) for each in loop.body.find(Exit)):
        return None
    if (
        any(project.library.does(each, Op.WAIT) for each in loop.walk())
        or "assert" in loop.text
        or "await " in loop.text
    ):
        return None
    if any(_notices_none(each, project) for each in statements_of(loop)):
        return None
    writes = [each for each in project.variables.writes_to(pending) if loop.body.holds(each.node)]
    test = _requeueing(loop, writes, project) or _sweeping(loop, pending, writes, project)
    return (pending, test) if test and _asks_after_others(test, project) else None


def asked_for_items(loop: Loop, project: Project) -> Node | None:
    """The variable that the loop runs until it is empty."""
    test, *others = atoms(loop.test or loop)
    if others:
        return None
    sides, use = project.library.comparison(test), project.library.does(test, Op.IS_EMPTY)
    asked = use.subject if use else project.library.measured(sides[0] if sides else test) or test
    return asked if isinstance(asked, Name) else None


def _notices_none(statement: Node, project: Project) -> bool:
    """`if not ready:`"""
    test = statement.test if isinstance(statement, If) else statement
    sides = project.library.comparison(test)
    is_negated = isinstance(test, Unary) and isinstance(project.library.measured(test.value) or test.value, Name)
    is_none = sides is not None and sides[1] == "==" and number_in(sides[2]) == 0
    return is_negated or is_none or project.library.does(test, Op.IS_EMPTY) is not None


def _leaves(jump: Exit, loop: Loop) -> bool:
    return jump.kind == "break" and next(loops_around(jump), None) is loop


def _requeueing(loop: Loop, writes: list[Write], project: Project) -> Node | None:
    """`item = queue.pop(0)`, and under some test `queue.append(item)`."""
    taken = [
        each.node.parent.target for each in writes if each.effect == "shrink" and isinstance(each.node.parent, Assign)
    ]
    returns = [each for each in writes if each.value and any(project.variables.same(each.value, one) for one in taken)]
    others = [each for each in writes if each.effect != "shrink" and each not in returns]
    branch = returns[0].node.parent if len(returns) == 1 else None
    is_alone = branch is not None and not any(branch.holds(each.node) for each in others)
    return next((test for test, _ in enclosing_conditions(returns[0].node, loop)), None) if is_alone else None


def _sweeping(loop: Loop, pending: Node, writes: list[Write], project: Project) -> Node | None:
    """A pass over all that is pending picks the ready ones, and only what it picked is taken out."""
    passes = (
        each
        for each in loop.body.find(Loop)
        if each.source and project.variables.same(project.costs.viewed(each.source), pending)
    )
    first = next(passes, None)
    is_sure = any(each.effect == "shrink" and next(loops_around(each.node), None) is loop for each in writes)
    if first is None or not writes or is_sure or any(each.effect in ("add", "extend") for each in writes):
        return None
    return next((each.test for each in first.body.find(If)), None) or next(iter(gates(first)), None)


def _asks_after_others(test: Node, project: Project) -> bool:
    """Whether the test is on all, or any, of an item's needs being in some collection."""
    values = [part for each in atoms(test) for value in project.flow.values(each) for part in value.walk()]
    searches = (each for each in values if isinstance(each, Loop))
    is_for_each = any(project.library.membership(part) for each in searches for part in each.walk())
    return is_for_each or any(isinstance(each, Call) and matches(_SUBSET_TEST, each.name) for each in values)
