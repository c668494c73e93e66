"""Follows generated combinations forward to the limit on them, and tells whether it comes in time."""

from collections.abc import Iterator

from scanners.cost.facts import Project
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Assign, Binary, Call, Collection, Exit, Field, If, Loop, Name, Node, Slice, Spread
from scanners.resolve.flow import is_tested, loops_around, runner
from scanners.resolve.library import number_in
from scanners.resolve.selection import is_search

_MOST_PLACES = 40


def generation_caps(site: Node, result: Node, project: Project) -> tuple[Node | None, tuple[Node | None, Node] | None]:
    """What stops generation early, and what limits the result once it is complete."""
    library = project.library
    if early := early_stop(site, project):
        return early, None
    trail = [(result, project.types.declared(result).kind is Kind.STREAM)]
    for node, is_lazy in trail:
        parent = node.parent
        if parent is None or len(trail) > _MOST_PLACES:
            break
        call = parent.parent if isinstance(parent, Field) and isinstance(parent.parent, Call) else parent
        use = library.use(call)
        is_cut = use is not None and use.op is Op.SLICE and len(use.operands) > 1  # `slice(1)` keeps all the rest.
        is_cut |= isinstance(parent, Slice) and parent.upper is not None
        if is_cut or (use and use.op in (Op.LIMIT, Op.SAMPLE, Op.FIRST)):
            limit = parent.upper if isinstance(parent, Slice) else use.operands[-1] if use and use.operands else None
            return (call, None) if is_lazy and not (use and use.api.reads_all) else (None, (limit, call))
        if (library.measured(call) is node or library.measured(parent) is node) and (
            late := _compared(call if use else parent, project)
        ):
            return None, late
        if isinstance(parent, Loop) and parent.source is node and is_lazy and (stop := _leaves_early(parent)):
            return stop, None
        seen = {each for each, _ in trail}
        onward = [
            (
                each,
                is_lazy
                and (use is None or (use.api.returns is Kind.STREAM and use.op is not Op.SORT))
                and _is_lazy(each),
            )
            for each in _onward(node, call if use else None, project)
        ]
        trail.extend(each for each in onward if each[0] not in seen)
    return None, None


def _is_lazy(node: Node) -> bool:
    return not isinstance(node, Loop | Collection) or (
        isinstance(node, Loop) and node.iteration is not None and node.iteration.returns is Kind.STREAM
    )


def _onward(node: Node, library_call: Node | None, project: Project) -> Iterator[Node]:
    """The expressions that the value goes on to."""
    parent = node.parent
    if library_call is not None:
        yield library_call
    elif isinstance(parent, Loop) and parent.source is node and parent.iteration:
        yield parent
    elif isinstance(parent, Spread) and isinstance(parent.parent, Collection):
        yield parent.parent
    elif isinstance(parent, Exit) and parent.kind == "return":
        yield from project.calls.callers(parent.scope)[:4]
    named = parent.target if isinstance(parent, Assign) and parent.value is node else node
    if isinstance(named, Name) and named.variable:
        yield from (each for each in named.variable.uses if each.start > node.start)


def _compared(length: Node, project: Project) -> tuple[Node, Node] | None:
    test = length.parent
    sides = project.library.comparison(test) if test else None
    if test is None or sides is None or sides[1] in ("==", "!="):
        return None
    limit = sides[2] if sides[0] is length else sides[0]
    return None if number_in(limit) in (0, 1) or isinstance(test.parent, Loop) else (limit, test)


def _leaves_early(loop: Loop) -> Node | None:
    if loop.iteration is not None:
        return loop if is_search(loop) else None
    return next((each for each in loop.body.find(Exit) if each.kind != "continue" and each.scope is loop.scope), None)


def early_stop(site: Node, project: Project) -> Node | None:
    """A size test that leaves the loops, or a test of the product's size before they start."""
    function = runner(site)
    for guard in (each for each in function.body.find(If) if next(each.then.find(Exit), None)):
        is_among_loops = any(loop.holds(guard) for loop in (*loops_around(site), site))
        sides = project.library.comparison(guard.test)
        if is_among_loops and sides and sides[1] in (">", ">="):
            return guard.test
        if guard.end <= site.start and any(
            _is_product(each, project) and is_tested(each) for each in guard.test.walk()
        ):
            return guard.test
    return None


def _is_product(node: Node, project: Project) -> bool:
    values = [node]
    if isinstance(node, Name):
        values = [each.node for each in project.flow.reaching(node)]
    parts = (part for value in values for part in value.walk())
    return any(
        (isinstance(each, Binary | Assign) and each.op in ("*", "**"))
        or (isinstance(each, Call) and each.name in ("prod", "comb", "perm", "factorial"))
        for each in parts
    )
