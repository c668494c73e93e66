"""The two factors of repeated work: how often it runs, and how much it goes over."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.lanes.tables import Op
from scanners.lanes.tree import Call, Field, Function, Loop, Name, Node
from scanners.resolve.flow import runner
from scanners.resolve.frames import Frame
from scanners.resolve.library import number_in
from scanners.size.evidence import Origin, Size, Source, largest


class Sides(NamedTuple):
    looped: Node  # What sets how often the operation runs.
    outer: Size
    inner: Size  # Of what the operation goes over.

    def either_is(self, origin: Origin) -> bool:
        return origin in (self.outer.origin, self.inner.origin)


def _looped(loop: Loop, project: Project) -> Node | None:
    """The collection that a loop goes over, counts up to or drains."""
    measured = filter(None, map(project.library.measured, loop.test.walk())) if loop.test else iter(())
    return loop.source or next(measured, loop.test if isinstance(loop.test, Name | Field) else None)


def _named(loop: Loop, repeat: Repeat, project: Project) -> Node:
    """What stands for a loop's rounds. A list that the loop fills or drains is as long as the loop runs."""
    if looped := _looped(loop, project):
        return looped
    limit = project.library.comparison(loop.test) if loop.test and repeat.relation == "fixed" else None
    counts = (each for each in (limit[2], limit[0]) if number_in(each) is None) if limit else iter(())
    return next(counts, repeat.operation.subject)


def rounds_of(repeat: Repeat, project: Project, frame: Frame | None) -> tuple[Node, Size]:
    sizes = project.sizes
    outermost_first = reversed(repeat.loops)  # Of equals, the row names the outermost.
    rounds = [(_named(loop, repeat, project), sizes.rounds(loop, frame)) for loop in outermost_first]
    rounds += [(repeat.over, sizes.of(repeat.over, frame))] if repeat.over else []
    looped, most = max(rounds, key=lambda each: each[1].rank)
    total = reduce(Size.times, (size for _, size in rounds))
    return looped, total if total.most is not None and total.origin >= Origin.CAPPED else most


def _sides(repeat: Repeat, project: Project, frame: Frame | None) -> Sides:
    subject = repeat.operation.subject
    looped, outer = rounds_of(repeat, project, frame)
    inner = project.sizes.of(subject, repeat.frame(frame))
    if repeat.relation == "grown" and inner.origin is not Origin.CAPPED:
        suffices = outer.is_open or (outer.bound or 0) ** 2 > project.options.budget
        inner = outer if suffices and not inner.is_open else largest((inner, outer))
    if {outer.source, inner.source} == {Source.STORE, Source.UNTYPED_STORE} and repeat.operation.is_keyed:
        outer = inner = largest((outer, inner))  # A store's list of keys to its own records is a selection of them.
    is_popped = any(project.library.does(each.node, Op.TAKE) for each in project.variables.writes_to(subject))
    # A list that is also popped holds the current path or the open items, not all that were seen.
    is_less = (is_popped and repeat.operation.cost == "scan") or _keeps_distinct_parts(repeat, project, frame)
    return Sides(looped, outer, inner.loosely() if is_less else inner)


def _keeps_distinct_parts(repeat: Repeat, project: Project, frame: Frame | None) -> bool:
    """Whether a list takes in the parts of each element once. Parts that recur, as columns do, are often few."""
    if repeat.relation != "grown" or repeat.operation.cost not in ("scan", "join") or len(repeat.loops) < 2:
        return False
    inner, outer = repeat.loops[0], repeat.loops[-1]
    if inner.source is None or outer.source is None or not project.variance.varies(inner.source, outer):
        return False
    return project.sizes.rounds(inner, frame).origin in (Origin.PER_ELEMENT, Origin.UNKNOWN)


def worst_sides(repeat: Repeat, project: Project) -> Sides:
    """A large left from one caller and a large right from another never meet, so such callers are taken one by one."""
    sides = _sides(repeat, project, None)
    function = runner(repeat.site)
    shared: list[tuple[Call, Function]] = []
    for one, other in zip(sides.outer.via, sides.inner.via, strict=False):
        callers = project.calls.callers(function)
        if one is not other:
            by_caller = (_sides(repeat, project, _frame([*shared, (call, function)])) for call in callers)
            return max(by_caller, key=lambda each: sorted((each.outer.rank, each.inner.rank)), default=sides)
        if not isinstance(one, Call) or one not in callers:
            break
        shared.append((one, function))
        function = runner(one)
    return sides


def _frame(calls: Sequence[tuple[Node, Function]]) -> Frame | None:
    """The calls are given innermost first."""
    frame = None
    for call, function in reversed(calls):
        frame = Frame(call, function, frame)
    return frame
