"""CX-6: every combination is built, and only then is the limit applied, if at all.

Shapes: generator, product-function, nested-loops.
"""

from collections.abc import Iterator

from scanners.facts.calls import argument_for, own_nodes, results_of
from scanners.facts.flow import loops_around, runner
from scanners.facts.generation import generation_caps
from scanners.facts.library import Use, number_in
from scanners.facts.project import Project
from scanners.facts.provenance import yields_of
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    Function,
    Loop,
    Name,
    Node,
    Parameter,
    Spread,
)
from scanners.rules.candidate import Candidate, Generation, quote

_TEST = "give it factors whose product is far past the limit: it must refuse, or stop one past the limit"


def find(unit: Function, project: Project) -> Iterator[Candidate]:
    for use in project.library.uses_in(unit, Op.PRODUCT, Op.ARRANGE):
        yield from _of_generator(use, project)
    for node in unit.home.nodes_of(unit):
        if isinstance(node, Loop) and node.source is not None:
            yield from _of_product_loop(node, node.source, project)
            yield from _of_nest(node, project)
    for traversal in project.traversals.of(unit):
        subject = traversal.subject
        if (
            traversal.edge == "count"
            and isinstance(subject, Parameter)
            and _emits_combinations(traversal.site, project)
        ):
            source = next((loop.source for loop in loops_around(traversal.site) if loop.source), None)
            roots = (
                [
                    each
                    for each in project.variance.inputs(source)
                    if not isinstance(each, Parameter) or each is not subject
                ]
                if source
                else []
            )
            factors = next((each.target if isinstance(each, Parameter) else each for each in roots), subject.target)
            yield _candidate("product-function", traversal.site, traversal.site, ((factors, True),), True, project)


def _of_generator(use: Use, project: Project) -> Iterator[Candidate]:
    given = use.inputs[:1] if use.op is Op.ARRANGE else use.inputs
    factors = tuple((each.value, True) if isinstance(each, Spread) else (each, False) for each in given)
    if use.op is Op.PRODUCT and len(factors) == 1 and not use.call.named:
        factors = ((factors[0][0], True),)
    chosen = number_in(use.operand) if use.op is Op.ARRANGE else None
    is_exponential = any(is_many for _, is_many in factors) or (use.op is Op.ARRANGE and chosen is None)
    if factors:
        yield _candidate("generator", use.call, use.call, factors * min(int(chosen or 1), 6), is_exponential, project)


def _of_product_loop(loop: Loop, source: Node, project: Project) -> Iterator[Candidate]:
    """A fold whose next value is made by looping over both its value so far and the current factor."""
    for inner in (each for each in loop.body.find(Loop) if isinstance(each.source, Name)):
        so_far = inner.source.variable if isinstance(inner.source, Name) else None
        others = [
            each for each in (*inner.body.find(Loop), *loops_around(inner)) if each is not loop and loop.holds(each)
        ]
        if so_far is None or not any(
            each.source
            and project.variance.varies(each.source, loop)
            and not project.variance.varies(each.source, inner)
            for each in others
        ):
            continue
        is_folded = any(each.source == "accumulator" and each.node is loop for each in so_far.definitions)
        is_replaced = any(loop.body.holds(each.node) for each in so_far.definitions) and not all(
            loop.holds(each.node) for each in so_far.definitions
        )
        if (is_folded or is_replaced) and any(True for each in loop.body.walk() for _ in project.storage.copied(each)):
            yield from _at_callers(loop, source, project)
            return


def _at_callers(loop: Loop, source: Node, project: Project) -> Iterator[Candidate]:
    """A product function is harmless or not by what each caller gives it."""
    function = runner(loop)
    parameter = next((each for each in project.variance.inputs(source) if isinstance(each, Parameter)), None)
    calls = project.calls.callers(function) if parameter and isinstance(source, Name) else ()
    for call in calls:
        if parameter and (given := argument_for(call, parameter)):
            factors = given.value if isinstance(given, Spread) else given
            yield _candidate("product-function", call, call, ((factors, True),), True, project)
    if not calls:
        result = loop if loop.iteration else next(iter(results_of(function)), loop)
        yield _candidate("product-function", loop, result, ((source, True),), True, project)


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


def _emits_combinations(call: Node, project: Project) -> bool:
    """Whether a recursion tries each choice in a loop, or both of two, and gathers what it completes."""
    function = runner(call)
    nodes = own_nodes(function)
    gathers = bool(yields_of(function)) or any(
        write.effect == "add" for each in nodes for write in project.storage.changes(each)
    )
    return gathers and next(loops_around(call), None) is not None


def _candidate(
    shape: str, site: Node, result: Node, factors: tuple[tuple[Node, bool], ...], is_exponential: bool, project: Project
) -> Candidate:
    lazy_cap, late_cap = generation_caps(site, result, project)
    names = " × ".join(dict.fromkeys(quote(node) for node, _ in factors))
    when = f" before {quote(late_cap[1])} applies" if late_cap else ", with no limit on their number"
    fix = f"Refuse when the product of the lengths passes the limit, or stop generating there: use {site.module.lane.primitives.lazy}."
    is_eager = (
        project.types.declared(result).kind is not Kind.STREAM
        or project.library.does(result.parent, Op.COPY) is not None
    )
    work = Generation(factors, is_exponential, is_eager, lazy_cap, late_cap)
    return Candidate("CX-6", shape, site, work, f"Every combination of {names} is built{when}.", fix, _TEST, site)
