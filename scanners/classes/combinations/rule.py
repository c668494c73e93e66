"""Finds the candidates of CX-6.

Shapes: generator, product-function, nested-loops.
"""

from collections.abc import Iterator

from scanners.classes.combinations.generation import Factor, Generation
from scanners.classes.combinations.judge import judge
from scanners.classes.combinations.limits import early_stop, generation_caps
from scanners.cost.facts import Project
from scanners.cost.products import (
    independent_nest,
    is_in_product_function,
    is_power_set,
    is_product_loop,
    recursive_factors,
)
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import Emit, Function, Loop, Name, Node, Parameter, Spread
from scanners.resolve.bodies import argument_for
from scanners.resolve.flow import loops_around
from scanners.resolve.library import Use, number_in
from scanners.resolve.selection import walk_of
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.outline import Outline
from scanners.verdict.rule import Rule

_TEST = "give it factors whose product is far past the limit: it must refuse, or stop one past the limit"
_MOST_CHOSEN = 6


def find(unit: Function, project: Project) -> Iterator[Candidate[Generation]]:
    for use in project.library.uses_in(unit, Op.PRODUCT, Op.ARRANGE):
        yield from _of_generator(use, project)
    for loop in unit.home.nodes_of(unit):
        if isinstance(loop, Loop) and loop.source is not None:
            if is_product_loop(loop, project):
                yield from _of_product_function(loop, loop.source, project)
            elif (nest := independent_nest(loop, project)) and not is_in_product_function(loop, project):
                yield from _of_nest(nest, project)
    for walk in project.traversals.of(unit):
        if factors := recursive_factors(walk, project):
            yield from _of_product_function(walk.site, factors, project)


def _of_generator(use: Use, project: Project) -> Iterator[Candidate[Generation]]:
    if use.op is Op.ARRANGE:
        chosen = number_in(use.operand)
        factors = [Factor(each, False, chosen is None) for each in use.inputs[:1]] * min(int(chosen or 1), _MOST_CHOSEN)
    else:
        is_list_of_lists = len(use.inputs) == 1 and not use.call.named
        spread = ((each.value, True) if isinstance(each, Spread) else (each, is_list_of_lists) for each in use.inputs)
        factors = [Factor(node, holds_factors, holds_factors) for node, holds_factors in spread]
    if factors:
        yield _candidate("generator", use.call, _generation(use.call, use.call, factors, project))


def _of_product_function(site: Node, source: Node, project: Project) -> Iterator[Candidate[Generation]]:
    """A product function is harmless or not by what each caller gives it."""
    viewed = project.costs.viewed(source)
    definitions = viewed.variable.definitions if isinstance(viewed, Name) and viewed.variable else ()
    parameter = next((each.node for each in definitions if isinstance(each.node, Parameter)), None)
    callers = project.calls.callers(parameter.scope) if parameter else ()
    given = [(call, argument_for(call, parameter)) for call in callers if parameter and not parameter.scope.holds(call)]
    holds_factors = not isinstance(site, Loop) or not is_power_set(site, project)
    for call, argument in given:
        if argument is not None:
            factor = Factor(argument.value if isinstance(argument, Spread) else argument, holds_factors, True)
            chosen = next(filter(None, map(number_in, call.args)), None)  # `choose(items, 2)`
            factors = [Factor(factor.node)] * min(int(chosen), _MOST_CHOSEN) if chosen and chosen > 1 else [factor]
            yield _candidate("product-function", call, _generation(call, call, factors, project, inside=site))
    if not given:
        is_statement = isinstance(site, Loop) and site.iteration is None
        written = (write.target for each in site.walk() for write in project.variables.changes(each))
        result = next(written, site) if is_statement else site
        yield _candidate(
            "product-function", site, _generation(site, result, [Factor(source, holds_factors, True)], project)
        )


def _of_nest(nest: list[Loop], project: Project) -> Iterator[Candidate[Generation]]:
    innermost, outermost = nest[0], nest[-1]
    writes = (write for each in innermost.body.walk() for write in project.variables.changes(each))
    added = next((each for each in writes if each.effect == "add" and isinstance(each.target, Name)), None)
    if added is not None and project.variance.relation(added.target, outermost) == "grown":
        site, result = added.node, added.target
    elif walk_of(outermost) in (Walk.MAP, Walk.FLAT_MAP):
        site, result = innermost, outermost
    else:
        yield from _of_generator_function(nest, project)
        return
    generation = _generation(site, result, [Factor(each.source) for each in reversed(nest) if each.source], project)
    if len(nest) > 2 or generation.late_cap:
        yield _candidate("nested-loops", site, generation)


def _of_generator_function(nest: list[Loop], project: Project) -> Iterator[Candidate[Generation]]:
    """Nested loops that yield build nothing themselves: a caller does, if it drains them."""
    function, emit = nest[0].scope, next((each for each in nest[0].body.find(Emit) if each.is_yield), None)
    for call in project.calls.callers(function) if emit else ():
        sources = (each for loop in reversed(nest) if loop.source for each in project.variance.inputs(loop.source))
        given = (argument_for(call, each) for each in sources if isinstance(each, Parameter))
        generation = _generation(call, call, [Factor(each) for each in given if each], project, inside=nest[0])
        if generation.late_cap:
            yield _candidate("product-function", call, generation)


def _generation(
    site: Node, result: Node, factors: list[Factor], project: Project, inside: Node | None = None
) -> Generation:
    lazy_cap, late_cap = generation_caps(site, result, project)
    is_lazy = project.types.declared(result).kind is Kind.STREAM and not project.library.does(result.parent, Op.COPY)
    return Generation(
        tuple(factors), not is_lazy, lazy_cap or (inside and early_stop(inside, project)), late_cap, inside
    )


def _candidate(shape: str, site: Node, generation: Generation) -> Candidate[Generation]:
    names = " × ".join(dict.fromkeys(quote(each.node) for each in generation.factors))
    late_cap = generation.late_cap
    when = f" before {quote(late_cap[1])} applies" if late_cap else ", with no limit on their number"
    fix = (
        f"Refuse when the count would pass the limit, or stop generating there: use {site.module.lane.primitives.lazy}."
    )
    return Candidate("CX-6", shape, site, generation, f"Every combination of {names} is built{when}.", fix, _TEST)


def _outline(candidate: Candidate[Generation], project: Project) -> Outline:
    site, generation = candidate.site, candidate.work
    return Outline(
        loops=list(loops_around(site))[:1] if candidate.shape == "nested-loops" else [],
        operations=[site, *_innermost(generation.inside or site)],
        subject=generation.factors[0].node,
        limits=[generation.late_cap[0]] if generation.late_cap and generation.late_cap[0] else [],
    )


def _innermost(product: Node) -> list[Node]:
    """The line of a hand-written product that makes each combination."""
    loops = list(product.find(Loop))
    body = loops[-1].body if loops else product
    return [product, next(iter(getattr(body, "statements", ())), body)]


RULE = Rule(find, judge, _outline)
