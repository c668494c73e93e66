"""Recognises code that builds a product or a power set by hand: by a fold, by recursion, or by nested loops."""

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.lanes.tables import Kind, Walk
from scanners.lanes.tree import Binary, Function, Index, Loop, Name, Node, Parameter
from scanners.resolve.bodies import own_nodes, yields_of
from scanners.resolve.flow import loops_around, runner
from scanners.resolve.selection import gates, walk_of

_MAKING = (None, Walk.MAP, Walk.FLAT_MAP, Walk.EACH)


def is_product_loop(loop: Loop, project: Project) -> bool:
    """Whether each round loops over all that was made so far, and that becomes, or joins, what was made."""
    return any(walk_of(inner) in _MAKING and _multiplies(inner, loop, project) for inner in loop.body.find(Loop))


def is_power_set(loop: Loop, project: Project) -> bool:
    """Whether a product loop takes or leaves each element, and so does not loop over that element's choices."""
    sources = (project.costs.viewed(each.source) for each in loop.body.find(Loop) if each.source)
    return all(project.variance.relation(each, loop) != "own" for each in sources) and all(
        each.source for each in loop.body.find(Loop)
    )


def _multiplies(inner: Loop, loop: Loop, project: Project) -> bool:
    variables, varies = project.variables, project.variance.varies
    indexed = (each.owner for each in inner.body.find(Index) if varies(each.key, inner))
    so_far = project.costs.viewed(inner.source) if inner.source else next(indexed, None)
    if not isinstance(so_far, Name) or so_far.variable is None:
        return False
    measured = filter(None, map(project.library.measured, loop.walk()))
    if inner.source is None and not any(variables.same(each, so_far) for each in measured):
        return False  # It counts through something else.
    definitions = so_far.variable.definitions
    writes = [each for each in variables.writes_to(so_far) if loop.body.holds(each.node)]
    is_folded = any(each.source == "accumulator" and each.node is loop for each in definitions)
    is_carried = bool(writes) and not all(loop.holds(each.node) for each in definitions)
    if not (is_folded or is_carried) or not any(next(variables.copied(each), None) for each in inner.walk()):
        return False
    others = (each for each in (*inner.body.find(Loop), *loops_around(inner)) if each is not loop and loop.holds(each))
    by_factor = any(each.source and varies(each.source, loop) and not varies(each.source, inner) for each in others)
    kept = (part for each in inner.ancestors() if loop.holds(each) for part in variables.copied(each))
    added = (each.node for each in writes if each.effect in ("add", "extend"))
    doubles = any(variables.same(each, so_far) for each in kept) or any(
        each.holds(inner) or inner.holds(each) for each in added
    )
    return by_factor or doubles


def recursive_factors(walk: Traversal, project: Project) -> Node | None:
    """The list behind a recursion that, at each position, tries every choice and gathers what it completes."""
    if walk.cycle is None or walk.edge != "count" or walk.guard("memo", "visited"):
        return None
    loops = [each for each in own_nodes(walk.function) if isinstance(each, Loop)]
    if not (walk.branches or any(next(loops_around(each), None) for each in loops)) or not gathers(
        walk.function, project
    ):
        return None
    sources = (each for loop in loops if loop.source for each in project.variance.inputs(loop.source))
    names = (each.target if isinstance(each, Parameter) else each for each in sources)
    variables = (each for each in names if isinstance(each, Name) and each.variable)
    values = (each for each in variables if not isinstance(project.names.symbol(each), Function))
    return next((each for each in values if project.types.kind(each) is not Kind.NUMBER), None)


def gathers(function: Function, project: Project) -> bool:
    """Whether the function yields, or builds a list of, its outcomes, rather than a count or a best one."""
    nodes = own_nodes(function)
    builds = any(isinstance(each, Loop) and each.iteration and each.iteration.returns is Kind.LIST for each in nodes)
    writes = (write for each in nodes for write in project.variables.changes(each) if write.effect in ("add", "extend"))
    appends = any(project.types.declared(each.target).kind not in (Kind.NUMBER, Kind.MAP) for each in writes)
    return (
        bool(yields_of(function))
        or appends
        or (builds and any(next(project.variables.copied(each), None) for each in nodes if _is_list(each, project)))
    )


def _is_list(node: Node, project: Project) -> bool:
    return not isinstance(node, Binary) or project.types.declared(node).kind in (Kind.LIST, Kind.TUPLE)


def is_in_product_function(loop: Loop, project: Project) -> bool:
    walks = (each for each in project.traversals.of(loop.scope.unit) if each.function is runner(loop))
    is_recursive = any(recursive_factors(each, project) for each in walks)
    return is_recursive or any(is_product_loop(each, project) for each in loops_around(loop))


def independent_nest(innermost: Loop, project: Project) -> list[Loop]:
    """The loops, innermost first, whose collections do not depend on each other and that skip no choice."""
    if any(walk_of(each) is not Walk.BEST for each in innermost.body.find(Loop)):
        return []
    nest = [innermost]
    for loop in loops_around(innermost):
        if loop.source is None or any(each.source and project.variance.varies(each.source, loop) for each in nest):
            break
        nest.append(loop)
    return [] if len(nest) < 2 or any(map(gates, nest)) else nest
