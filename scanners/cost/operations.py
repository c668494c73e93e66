"""Recognises the operations whose cost grows with a collection. The subject's kind is not checked here."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.cost.copies import copying_results, copying_writes
from scanners.cost.operation import Operation
from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.normal import form_of, root_of
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Emit,
    Exit,
    Index,
    Loop,
    Name,
    Node,
    Pattern,
    Slice,
    Spread,
    Unary,
)
from scanners.resolve.flow import is_tested, loops_around
from scanners.resolve.library import Use, number_in
from scanners.resolve.selection import gates, is_search, keys, statements_of, stops_at_a_hit, walk_of
from scanners.resolve.variables import Write
from scanners.size.evidence import SMALL, Origin
from scanners.size.facts import SizeFacts

_SCANS = {Op.CONTAINS: "membership", Op.POSITION: "position", Op.REMOVE: "removal"}
_REBUILDS = (Op.COPY, Op.SORT, Op.AGGREGATE, Op.SUM, Op.MIN, Op.MAX, Op.KEYS, Op.ENTRIES, Op.FLATTEN, Op.CONCAT)
_TO_A_CONSTANT = 10  # Steps. A count that lies further away is no fixed one.


def operations_at(node: Node, project: SizeFacts) -> Iterator[Operation]:
    match node:
        case Call() if use := project.library.use(node):
            yield from _of_library(use, project)
        case Call() if (pattern := node.module.lane.frameworks.sibling_scans) and matches(pattern, chain(node)):
            yield from _among_siblings(node, project)
        case Binary(op="in" | "not in") if not node.module.lane.in_tests_keys:
            yield Operation("scan", "membership", node, _listed_from(node.right), node.left)
        case Loop() if subject := _indexed_by(node, project) or node.source:
            yield from _searches(node, subject, project)
            yield from _passes(node, subject, project)
        case Assign(target=Slice(owner=owner, upper=upper)) if number_in(upper) == 0:
            yield Operation("shift", "add-front", node, owner)
        case Assign():
            sets = project.variables.changes(node.target if isinstance(node.target, Pattern) else node)
            cut = (each.target for each in sets if _drops_front(each, project))
            yield from (Operation("shift", "reslice", node, each) for each in cut)
            yield from copying_writes(node, project)
        case Exit():
            yield from copying_results(node, project)
        case Unary(op="delete", value=Index(owner=owner, key=key)) if number_in(key) == 0:
            yield Operation("shift", "take-front", node, owner)
        case Collection(items=[Spread(value=copied)]):
            yield Operation("rebuild", "rebuild", node, copied, node)


def _among_siblings(scan: Call, project: SizeFacts) -> Iterator[Operation]:
    """The elements that a loop goes over stand for the siblings of each."""
    loop, (*_, start) = next(loops_around(scan), None), steps_of(scan)
    if loop and loop.source and start.args and project.variance.varies(start.args[0], loop):
        yield Operation("scan", "position", scan, loop.source, start.args[0])


def _listed_from(searched: Node) -> Node:
    """`rows[:at]` in `[row.code for row in rows[:at]]`: which part is listed changes, but not the collection."""
    is_listed = isinstance(searched, Loop) and searched.iteration and searched.iteration.returns is Kind.LIST
    return (
        searched.source if isinstance(searched, Loop) and is_listed and isinstance(searched.source, Slice) else searched
    )


def _of_library(use: Use, project: SizeFacts) -> Iterator[Operation]:
    op, call, subject = use.op, use.call, use.subject
    if subject is None or use.api.free:
        return
    if _drains_one(use, project):
        yield Operation("shift", "take-front", call, subject)
    elif op is Op.ADD and call.module.lane.copied_by_add and _is_copied_by_add(subject, project):
        yield Operation("copy", "reassign", call, subject)
    is_front = number_in(use.operand) == 0
    takes_batch = len(use.operands) > 1 and number_in(use.operands[1]) not in (0, 1)
    if op in _SCANS and use.operand:
        yield Operation("scan", _SCANS[op], call, subject, use.operand)
    elif is_front and use.inserted:
        yield Operation("shift", "add-front", call, subject)
    elif op is Op.TAKE_FRONT or (op is Op.TAKE_AT and is_front and not takes_batch):
        yield Operation("shift", "take-front", call, subject)
    elif (
        op is Op.TAKE_AT and not takes_batch and len(use.operands) <= 2 and _is_walked_by(use.operand, subject, project)
    ):
        yield Operation("shift", "take-each", call, subject)
    elif op is Op.ADD_FRONT or (op is Op.INSERT_AT and is_front):
        yield Operation("shift", "add-front", call, subject)
    elif op is Op.PUT:
        yield from copying_writes(call, project)
    elif op is Op.GET and use.operand and project.types.declared(subject).kind in (Kind.DEQUE, Kind.STREAM):
        if number_in(use.operand) is None and not project.library.does(subject, Op.VIEW):  # A list's view can jump.
            yield Operation("scan", "position", call, subject, use.operand)
    elif op is Op.COMPILE:
        yield Operation("rebuild", "compile", call, subject, call)
    elif op is Op.SORT and (original := _fresh_copy(subject, project)):
        yield Operation("rebuild", "rebuild", call, original, original)
    elif use.api.shares and not (
        isinstance(call.parent, Assign) and project.variables.writes_to(call.parent.target)[1:]
    ):
        return
    elif op is Op.COPY and _is_sorted_next(call, project):
        return  # The sort is the greater cost, and is reported for both.
    elif op in _REBUILDS and isinstance(subject, Spread):
        yield Operation("rebuild", "rebuild", call, subject.value, call)
    elif op in _REBUILDS and (op not in (Op.MIN, Op.MAX) or len(use.inputs) == 1):
        yield Operation("rebuild", "rebuild", call, subject, call)


def _drains_one(use: Use, project: SizeFacts) -> bool:
    """`queue.drain(..1)`"""
    span = project.library.does(use.operand, Op.RANGE) if use.call.name in use.call.module.lane.in_place else None
    return span is not None and [number_in(each) for each in span.inputs] in ([1], [0, 1])


def _is_copied_by_add(subject: Node, project: SizeFacts) -> bool:
    declared = project.types.declared(subject)
    made = getattr(declared.place, "value", None)
    names = (declared.ref.name if declared.ref else "", made.name if isinstance(made, Call) else "")
    return not subject.module.lane.copied_by_add.isdisjoint(names)


def _is_walked_by(position: Node | None, subject: Node, project: SizeFacts) -> bool:
    """Whether the position counts up through the subject, so that taking an element there moves all the rest."""
    loop = next(loops_around(position), None) if isinstance(position, Name) else None
    sides = project.library.comparison(loop.test) if loop and loop.test else None
    counted = (
        project.library.measured(sides[2]) if sides and position and form_of(sides[0]) == form_of(position) else None
    )
    return counted is not None and project.variables.same(counted, subject)


def _searches(loop: Loop, subject: Node, project: SizeFacts) -> Iterator[Operation]:
    """A loop as a way to find elements."""
    found = list(keys(loop, project))
    shape = "search" if is_search(loop) else "filter" if loop.iteration else "nested-loop"
    yield from (Operation("scan" if is_search(loop) else "join", shape, loop, subject, key) for key in found)
    is_look_ahead = isinstance(subject, Slice) and isinstance(subject.lower, Name)  # The next mark is mostly near.
    if not found and not is_look_ahead and (is_search(loop) or stops_at_a_hit(loop)):
        tests = (each for each in gates(loop) if not _calls_the_element(each, loop) and not _builds(each, project))
        yield from (Operation("scan", "search", loop, subject, test, is_keyed=False) for test in list(tests)[:1])
    if stops_at_a_hit(loop):
        yield from [Operation("rebuild", "inner-loop", loop, subject, found[0])] if len(found) == 1 else ()
        yield from _copied_tail(subject, project)
    removal = project.library.does(next(iter(statements_of(loop)), None), Op.REMOVE)
    if removal and removal.subject and removal.operand and project.variance.varies(removal.subject, loop):
        yield Operation("join", "nested-loop", loop, subject, removal.operand)


def _passes(loop: Loop, subject: Node, project: SizeFacts) -> Iterator[Operation]:
    """A loop as a way to work out a value from all the elements."""
    walk = walk_of(loop)
    if walk is Walk.ORDER and (original := _fresh_copy(subject, project)):
        inputs = (each for each in loop.body.find(Name) if each.variable and not loop.holds(each.variable.holder))
        yield Operation("rebuild", "rebuild", loop, original, next(inputs, original))
    elif loop.iteration and walk not in (Walk.EACH, Walk.DESCEND):
        feeds_another = loop.iteration.returns is Kind.STREAM or project.library.does(loop.parent, *_REBUILDS)
        if is_search(loop) or not feeds_another:
            yield Operation("rebuild", "rebuild", loop, subject, loop)
    elif walk is not Walk.DESCEND and loop.step is None and _is_plain(loop, project):
        yield Operation("rebuild", "pass", loop, subject)


def _is_plain(loop: Loop, project: SizeFacts) -> bool:
    """Whether a loop written out by hand only totals, indexes or marks the elements."""
    nodes = [node for statement in statements_of(loop) for node in statement.walk()]
    unknown = (each for each in nodes if isinstance(each, Call) and not project.library.use(each))
    return not any(isinstance(each, Emit | Exit | Loop) for each in nodes) and all(map(is_tested, unknown))


def _builds(test: Node, project: SizeFacts) -> bool:
    """`if (items.push(item) >= most) return` stops a loop that builds, and searches nothing."""
    sides = project.library.comparison(test)
    return sides is not None and project.library.does(sides[0], Op.ADD) is not None


def _calls_the_element(test: Node, loop: Loop) -> bool:
    """A loop over predicates or handlers looks nothing up."""
    return isinstance(test, Call) and loop.target is not None and form_of(root_of(test.callee)) == form_of(loop.target)


def _is_sorted_next(copy: Call, project: SizeFacts) -> bool:
    writes = project.variables.writes_to(copy.parent.target) if isinstance(copy.parent, Assign) else ()
    return any(each.effect == "reorder" and _fresh_copy(each.target, project) is copy for each in writes)


def _fresh_copy(subject: Node, project: SizeFacts) -> Node | None:
    """`rates` in `ordered = copy(rates); ordered.sort()`, where both are in one loop's body."""
    definitions = project.flow.reaching(subject) if isinstance(subject, Name) else ()
    assign = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
    loop = next(loops_around(subject), None)
    if not isinstance(assign, Assign) or loop is None or not loop.body.holds(assign):
        return None
    is_same = all(each.node is assign or each.effect == "reorder" for each in project.variables.writes_to(subject))
    return assign.value if is_same and not isinstance(assign.value, Loop) else None


def _drops_front(assign: Write, project: SizeFacts) -> bool:
    copy = project.library.does(assign.value, Op.COPY)
    value, whole, lower = copy.subject if copy else assign.value, None, None
    if isinstance(value, Slice) and value.upper is None and (copy or value.module.lane.slices_copy):
        whole, lower = value.owner, value.lower
    elif (use := project.library.does(value, Op.SLICE)) and len(use.operands) == 1:
        whole, lower = use.subject if copy or not use.api.free else None, use.operand
    if whole is None or lower is None or not project.variables.same(whole, assign.target):
        return False
    dropped = project.sizes.of(lower, effort=_TO_A_CONSTANT)  # Large batches leave too few rounds to matter.
    return not isinstance(lower, Unary) and dropped.origin is Origin.CODE and 0 < (dropped.bound or 0) <= SMALL


def _copied_tail(source: Node, project: SizeFacts) -> Iterator[Operation]:
    """`for item in items[start:]` copies the whole rest, though the loop may stop at the first."""
    while (use := project.library.does(source, Op.VIEW, Op.ENTRIES)) and use.subject:
        source = use.subject
    if isinstance(source, Slice) and isinstance(source.lower, Name) and source.module.lane.slices_copy:
        yield Operation("shift", "tail", source, source.owner)


def _indexed_by(loop: Loop, project: SizeFacts) -> Node | None:
    """`items` in `for (i = 0; i < items.length; i++)` and in `for i in range(len(items))`."""
    limit = _limit_of(loop, project)
    limits = list(project.flow.values(limit)) if limit else []  # `count = len(items)`
    if len(limits) == 1 and (measured := project.library.measured(limits[0])):
        return measured
    outer = next(loops_around(loop), None)
    counter = limit.variable if isinstance(limit, Name) else None
    is_triangle = outer and counter and any(_counts(outer, each.node) for each in counter.definitions)
    return _indexed_by(outer, project) if outer and is_triangle else None  # `for j in range(i)`


def _limit_of(loop: Loop, project: SizeFacts) -> Node | None:
    if (counting := project.library.does(loop.source, Op.RANGE)) and counting.inputs:
        return counting.inputs[:2][-1]
    comparison = project.library.comparison(loop.test) if loop.test and loop.step else None
    return comparison[2] if comparison else None


def _counts(loop: Loop, definition: Node) -> bool:
    return definition is loop or (loop.step is not None and loop.step.holds(definition))
