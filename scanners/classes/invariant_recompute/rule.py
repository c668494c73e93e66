"""Finds the candidates of CX-4.

Shapes: rebuild, compile, inner-loop, pass, total, index.
"""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import Assign, Exit, Function, Index, Loop, Name, Node, This, Try
from scanners.resolve.flow import within
from scanners.resolve.selection import walk_of
from scanners.verdict import growth
from scanners.verdict.candidate import Candidate, doer, each_round, quote
from scanners.verdict.outline import outline_of_repeat
from scanners.verdict.rule import Rule

_TEST = "count how often it runs for N items: once per call is enough"
_TOTALS = (Op.SORT, Op.MIN, Op.MAX, Op.SUM)
_READS = (*_TOTALS, Op.CONTAINS, Op.POSITION, Op.GET, Op.FIRST, Op.LENGTH, Op.IS_EMPTY, Op.AGGREGATE)


def find(unit: Function, project: Project) -> Iterator[Candidate[Repeat]]:
    for repeat in project.costs.repeats(unit):
        operation = repeat.operation
        if operation.cost != "rebuild" or repeat.key_varies or not _is_wasted(repeat, project):
            continue
        if operation.shape in ("total", "index") and repeat.hops:
            message = f"{doer(repeat)} goes over all of {quote(operation.subject)} anew {each_round(repeat)}."
            fix = f"Call {quote(_asking_call(repeat))} once, before the loop."
        elif repeat.hops:
            message = f"{doer(repeat)} is worked out anew {each_round(repeat)}."
            fix = f"Compute {quote(operation.node)} once, before the loop, and pass it in."
        elif repeat.relation == "fixed":
            message = f"{doer(repeat)} gives the same result {each_round(repeat)}, yet is worked out every time."
            is_statement = isinstance(operation.node, Loop) and operation.node.iteration is None
            fix = f"Compute {'it' if is_statement else quote(operation.node)} once, before the loop."
        else:
            message = f"{doer(repeat)} goes over all of {quote(operation.subject)} again {each_round(repeat)}."
            fix = f"Keep the result up to date as {quote(operation.subject)} changes, or compute it after the loop."
        yield Candidate(
            "CX-4", operation.shape, operation.node, repeat, message, fix, _TEST, project.costs.group(repeat)
        )


def _asking_call(repeat: Repeat) -> Node:
    """The call that gets the helper's result, past the functions that only return it."""
    calls = (hop.call for hop in reversed(repeat.hops))
    return next((each for each in calls if not isinstance(each.parent, Exit)), repeat.site)


def _is_on_failure(node: Node, loop: Loop) -> bool:
    """Whether only an exception leads there, as to an error's message."""
    attempts = (each for each in within(node, loop) if isinstance(each, Try))
    return any(handler.holds(node) for each in attempts for handler in each.handlers)


def _is_wasted(repeat: Repeat, project: Project) -> bool:
    """A fresh copy that each round keeps, or reads in full anyway, is not waste."""
    node, loop = repeat.operation.node, repeat.loops[0]
    if _is_on_failure(repeat.site, loop):
        return False
    use = project.library.use(node)
    is_total = (use is not None and use.op in _TOTALS) or walk_of(node) in (Walk.BEST, Walk.ORDER)
    is_total |= repeat.operation.shape == "total"
    passes = (each for hop in repeat.hops for each in hop.function.body.find(Loop) if each.source or each.step)
    is_same_sort = use is not None and use.op is Op.SORT and not project.variance.varies(repeat.site, loop)
    if not is_same_sort and any(each is not node and each.iteration is None for each in passes):
        return False  # The helper goes over as much anyway.
    is_steady = loop.source is not None or loop.step is not None
    if repeat.relation == "fixed" and not is_steady and repeat.operation.shape != "compile":
        return False
    if isinstance(node, Loop) and repeat.operation.shape == "pass":
        return _repeats_itself(node, repeat.loops[0], project)
    if repeat.relation != "fixed":
        return (is_total or _is_only_read(node, project)) and walk_of(node) not in (Walk.FIND, Walk.TEST, Walk.FILTER)
    if repeat.operation.shape == "index":
        return _is_only_read(_asking_call(repeat), project) and not project.variance.is_changed_in(repeat.site, loop)
    if repeat.operation.shape == "inner-loop":
        return True
    if project.variance.is_changed_in(repeat.site, loop) or _is_iterated(node):
        return False
    is_scalar = walk_of(node) in (Walk.FIND, Walk.TEST, Walk.FOLD) or (use is not None and use.op is Op.AGGREGATE)
    if repeat.hops and isinstance(node.parent, Exit) and _is_only_read(_asking_call(repeat), project):
        return True
    is_index = project.types.stated(node).kind is Kind.SET or walk_of(node) in (Walk.GROUP, Walk.INDEX)
    return (
        is_total
        or is_scalar
        or repeat.operation.shape == "compile"
        or _is_only_read(node, project)
        or (is_index and not _is_changed(node, project))
    )


def _repeats_itself(inner: Loop, outer: Loop, project: Project) -> bool:
    """Whether an inner loop reads nothing of the outer round, and leaves only what any one run of it would."""
    writes = [write for each in inner.body.walk() for write in project.variables.changes(each)]
    if not writes or any(next(write.target.find(This), None) for write in writes):
        return False
    results = {each.variable for write in writes for each in write.target.find(Name)}
    for name in inner.find(Name):
        earlier = [each.node for each in project.flow.reaching(name) if not inner.holds(each.node)]
        if name.variable in results:
            starts = (each.value if isinstance(each, Assign) and outer.holds(each) else None for each in earlier)
            if not all(each and not project.variance.varies(each, outer) for each in starts):
                return False
        elif earlier and project.variance.varies(name, outer):
            return False
    return True


def _is_iterated(node: Node) -> bool:
    return (
        isinstance(node.parent, Loop)
        and node.parent.source is node
        and walk_of(node.parent) in (None, Walk.EACH, Walk.MAP)
    )


def _is_changed(node: Node, project: Project) -> bool:
    assign = node.parent
    return isinstance(assign, Assign) and any(
        each.node is not assign for each in project.variables.writes_to(assign.target)
    )


def _is_only_read(node: Node, project: Project) -> bool:
    """Whether the value is only asked about, in place or through the variable that it is given to."""
    parent = node.parent
    if parent is None:
        return False
    if isinstance(parent, Assign) and parent.value is node:
        variable = parent.target.variable if isinstance(parent.target, Name) else None
        uses = [each for each in variable.uses if each is not parent.target] if variable else []
        return bool(uses) and all(not isinstance(each.parent, Assign) and _is_only_read(each, project) for each in uses)
    membership = project.library.membership(parent)
    use = project.library.use(parent) or project.library.use(parent.parent)
    is_asked = (membership is not None and membership[0] is node) or (
        use is not None and use.subject is node and use.op in _READS
    )
    changed = (each.target for each in project.variables.changes(parent.parent or parent))
    is_indexed = isinstance(parent, Index) and parent.owner is node and not any(map(parent.holds, changed))
    return is_asked or is_indexed or project.library.measured(parent) is node


RULE = Rule(find, growth.judge, outline_of_repeat)
