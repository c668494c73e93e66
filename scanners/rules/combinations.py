"""CX-6: every combination is built, and only then is the limit applied, if at all.

Shapes: generator, product-function, nested-loops.
"""

from collections.abc import Iterator

from scanners.facts.calls import argument_for, own_nodes
from scanners.facts.flow import loops_around, runner
from scanners.facts.generation import early_stop, generation_caps
from scanners.facts.library import Use, number_in
from scanners.facts.project import Project
from scanners.facts.provenance import yields_of
from scanners.facts.traversals import Traversal
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    Function,
    Loop,
    Name,
    Node,
    Parameter,
    Spread,
    This,
)
from scanners.rules.candidate import Candidate, Generation, quote

_MAKING = (Walk.MAP, Walk.FLAT_MAP, Walk.EACH)
_TEST = "give it factors whose product is far past the limit: it must refuse, or stop one past the limit"


def find(unit: Function, project: Project) -> Iterator[Candidate]:
    for use in project.library.uses_in(unit, Op.PRODUCT, Op.ARRANGE):
        yield from _of_generator(use, project)
    for node in unit.home.nodes_of(unit):
        if isinstance(node, Loop) and node.source is not None:
            if _is_product_loop(node, project):
                yield from _at_callers(node, node.source, project)
            elif not _is_in_product_function(node, project):
                yield from _of_nest(node, project)
    for walk in project.traversals.of(unit):
        if factors := _recursive_factors(walk, project):
            yield from _at_callers(walk.site, factors, project)


def _recursive_factors(walk: Traversal, project: Project) -> Node | None:
    """The list behind a recursion that, at each position, tries every choice and gathers what it completes."""
    if walk.cycle is None or walk.edge != "count" or walk.subject is None or walk.guard("memo", "visited"):
        return None
    nodes = own_nodes(walk.function)
    loops = [each for each in nodes if isinstance(each, Loop) and each.source]
    gathers = yields_of(walk.function) or any(each.iteration and each.iteration.returns is Kind.LIST for each in loops)
    gathers = gathers or any(
        write.effect in ("add", "extend") and project.types.declared(write.target).kind is not Kind.NUMBER
        for each in nodes
        for write in project.storage.changes(each)
    )
    branches = walk.branches or any(next(loops_around(each), None) for each in loops)
    if not (gathers and branches):
        return None
    sources = (each for loop in loops if loop.source for each in project.variance.inputs(loop.source))
    lists = [each.target if isinstance(each, Parameter) else each for each in sources if not isinstance(each, This)]
    return next(
        (
            each
            for each in lists
            if project.types.kind(each) is not Kind.NUMBER
            and project.storage.access(each)
            and not isinstance(project.names.symbol(each), Function)
            and getattr(each, "variable", None)
        ),
        None,
    )


def _is_in_product_function(loop: Loop, project: Project) -> bool:
    walks = project.traversals.of(loop.scope.unit)
    is_recursive = any(each.function is runner(loop) and _recursive_factors(each, project) for each in walks)
    return is_recursive or any(_is_product_loop(each, project) for each in loops_around(loop))


def _of_generator(use: Use, project: Project) -> Iterator[Candidate]:
    given = use.inputs[:1] if use.op is Op.ARRANGE else use.inputs
    factors = tuple((each.value, True) if isinstance(each, Spread) else (each, False) for each in given)
    if use.op is Op.PRODUCT and len(factors) == 1 and not use.call.named:
        factors = ((factors[0][0], True),)
    chosen = number_in(use.operand) if use.op is Op.ARRANGE else None
    is_exponential = any(is_many for _, is_many in factors) or (use.op is Op.ARRANGE and chosen is None)
    if factors:
        yield _candidate("generator", use.call, use.call, factors * min(int(chosen or 1), 6), is_exponential, project)


def _is_product_loop(loop: Loop, project: Project) -> bool:
    """Whether each round loops over all that was made so far, and that becomes, or joins, what was made."""
    for inner in loop.body.find(Loop):
        so_far = project.costs.viewed(inner.source) if inner.source else None
        if (
            not isinstance(so_far, Name)
            or so_far.variable is None
            or (inner.iteration and inner.iteration.walk not in _MAKING)
        ):
            continue
        definitions = so_far.variable.definitions
        is_folded = any(each.source == "accumulator" and each.node is loop for each in definitions)
        writes = [each for each in project.storage.writes_to(so_far) if loop.body.holds(each.node)]
        if not is_folded and (not writes or all(loop.holds(each.node) for each in definitions)):
            continue
        others = [
            each for each in (*inner.body.find(Loop), *loops_around(inner)) if each is not loop and loop.holds(each)
        ]
        by_factor = any(
            each.source
            and project.variance.varies(each.source, loop)
            and not project.variance.varies(each.source, inner)
            for each in others
        )
        kept = (part for each in inner.ancestors() if loop.holds(each) for part in project.storage.copied(each))
        doubles = any(project.storage.same(each, so_far) for each in kept) or any(
            each.effect in ("add", "extend") and (each.node.holds(inner) or inner.holds(each.node)) for each in writes
        )
        if (by_factor or doubles) and any(next(project.storage.copied(each), None) for each in inner.walk()):
            return True
    return False


def _at_callers(site: Node, source: Node, project: Project) -> Iterator[Candidate]:
    """A product function is harmless or not by what each caller gives it."""
    definitions = source.variable.definitions if isinstance(source, Name) and source.variable else ()
    parameter = next((each.node for each in definitions if isinstance(each.node, Parameter)), None)
    calls = (
        [each for each in project.calls.callers(parameter.scope) if not parameter.scope.holds(each)]
        if parameter
        else []
    )
    for call in calls:
        if parameter and (given := argument_for(call, parameter)):
            factors = given.value if isinstance(given, Spread) else given
            yield _candidate("product-function", call, call, ((factors, True),), True, project, site)
    if not calls:
        is_value = not isinstance(site, Loop) or site.iteration is not None
        writes = (write for each in site.walk() for write in project.storage.changes(each))
        result = site if is_value else next((each.target for each in writes), site)
        yield _candidate("product-function", site, result, ((source, True),), True, project)


def _of_nest(innermost: Loop, project: Project) -> Iterator[Candidate]:
    """Loops over independent collections that add an item for every choice."""
    if any(each.iteration is None or each.iteration.walk is not Walk.BEST for each in innermost.body.find(Loop)):
        return
    nest = [innermost]
    for loop in loops_around(innermost):
        if loop.source is None or any(each.source and project.variance.varies(each.source, loop) for each in nest):
            break
        nest.append(loop)
    if len(nest) < 2 or any(project.costs.operations.gates(each) for each in nest):
        return
    outermost = nest[-1]
    writes = (write for each in innermost.body.walk() for write in project.storage.changes(each))
    added = next((each for each in writes if each.effect == "add" and isinstance(each.target, Name)), None)
    if added is not None and project.variance.relation(added.target, outermost) == "grown":
        site, result = added.node, added.target
    elif outermost.iteration and outermost.iteration.walk in (Walk.MAP, Walk.FLAT_MAP):
        site, result = innermost, outermost
    else:
        return
    factors = tuple((each.source, False) for each in reversed(nest) if each.source)
    candidate = _candidate("nested-loops", site, result, factors, False, project)
    if len(nest) > 2 or (isinstance(candidate.work, Generation) and candidate.work.late_cap):
        yield candidate


def _candidate(
    shape: str,
    site: Node,
    result: Node,
    factors: tuple[tuple[Node, bool], ...],
    is_exponential: bool,
    project: Project,
    inside: Node | None = None,
) -> Candidate:
    lazy_cap, late_cap = generation_caps(site, result, project)
    names = " × ".join(dict.fromkeys(quote(node) for node, _ in factors))
    when = f" before {quote(late_cap[1])} applies" if late_cap else ", with no limit on their number"
    fix = f"Refuse when the product of the lengths passes the limit, or stop generating there: use {site.module.lane.primitives.lazy}."
    is_eager = (
        project.types.declared(result).kind is not Kind.STREAM
        or project.library.does(result.parent, Op.COPY) is not None
    )
    work = Generation(
        factors, is_exponential, is_eager, lazy_cap or (inside and early_stop(inside, project)), late_cap, inside
    )
    return Candidate("CX-6", shape, site, work, f"Every combination of {names} is built{when}.", fix, _TEST, site)
