"""Finds the candidates of RC-3.

Shapes: overlap (several calls whose arguments meet again), paths (a shared node is walked once per path to it).
"""

from collections.abc import Iterator

from scanners.classes.exponential_recursion.judge import judge
from scanners.cost.facts import Project
from scanners.cost.products import gathers
from scanners.cost.traversals import Traversal
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Walk
from scanners.lanes.tree import Function, Name, Node
from scanners.resolve.flow import loops_around, runner
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import outline_of_walk
from scanners.verdict.rule import Rule

_TEST = "count the calls at n, n + 5 and n + 10: they must grow by a constant, not by a factor"


def find(unit: Function, project: Project) -> Iterator[Candidate[Traversal]]:
    for walk in project.traversals.of(unit):
        if walk.cycle is None:
            continue
        name, shape = f"`{walk.function.name}`", "overlap"
        fix = f"Remember each result by its arguments: use {unit.home.lane.primitives.memo}."
        if _walks_descendants(walk.site):
            message = f"{name} runs on every descendant, then walks those again: the work doubles per level."
            fix = "Let the library do the descending: do not recurse from its callback."
        elif _overlaps(walk, project) and not (walk.edge == "count" and gathers(walk.function, project)):
            message = f"{name} calls itself on overlapping arguments with no memo: the calls multiply at each step."
        elif walk.branches and walk.guard("path", "depth", "order") and _shares_nodes(walk, project):
            shape = "paths"
            message = f"{name} walks a node shared through {quote(walk.step)} once for every path to it."
            fix = "Also remember the nodes that are finished, with their results, and do not walk them again."
        else:
            continue
        yield Candidate("RC-3", shape, walk.site, walk, message, fix, _TEST, walk.function)


def _shares_nodes(walk: Traversal, project: Project) -> bool:
    key = project.relations.self_key(walk.key, walk.function.home.lane) if walk.key else None
    if key is not None:
        return key.has_many_parents
    return walk.lists_its_links or (walk.follows_links and walk.guard("path", "order") is not None)


def _walks_descendants(call: Node) -> bool:
    return any(loop.iteration is not None and loop.iteration.walk is Walk.DESCEND for loop in loops_around(call))


def _overlaps(walk: Traversal, project: Project) -> bool:
    calls = [hop.call for hop in walk.cycle.hops] if walk.cycle else []
    pairs = [(first, second) for first in calls for second in calls if _comes_before(first, second)]
    together = [(first, second) for first, second in pairs if project.flow.can_follow(first, second)]
    if walk.edge != "count":
        return walk.edge != "none" and any(
            form_of(first) == form_of(second) and not _rebound(first, second, project) for first, second in together
        )
    return bool(together) or any(project.flow.repeats(call, loop) for call in calls for loop in loops_around(call))


def _comes_before(first: Node, second: Node) -> bool:
    return first.start < second.start and runner(first) is runner(second)


def _rebound(first: Node, second: Node, project: Project) -> bool:
    """Whether two calls that read alike are given different values."""
    pairs = zip(first.find(Name), second.find(Name), strict=False)
    return any(project.flow.reaching(one) != project.flow.reaching(other) for one, other in pairs)


RULE = Rule(find, judge, outline_of_walk)
