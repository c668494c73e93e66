"""Judges repeated work, CX-1 to CX-5, by the sizes of its two sides against the budget."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.lanes.tables import Op
from scanners.lanes.tree import Call, Field, Loop, Name, Node
from scanners.resolve.flow import runner
from scanners.resolve.library import number_in
from scanners.resolve.provenance import Frame
from scanners.size.evidence import Origin, Size, largest
from scanners.size.tracing import GLANCE
from scanners.verdict.candidate import quote
from scanners.verdict.categories import has_few_entries, is_reference_data, key_of_few_values
from scanners.verdict.containers import closed_by_kind, is_untyped
from scanners.verdict.judgement import Judgement, number
from scanners.verdict.reasons import Cause, Doubt, Link

_MOST_CALLERS = 12


class Sides(NamedTuple):
    looped: Node  # What sets how often the operation runs.
    outer: Size
    inner: Size  # Of what the operation goes over.

    def either_is(self, origin: Origin) -> bool:
        return origin in (self.outer.origin, self.inner.origin)


def judge(repeat: Repeat, project: Project) -> Judgement:
    if repeat.operation.shape == "compile":
        return _judge_constant_cost(repeat, project)
    if closed := closed_by_kind(repeat, project) or _closed_by_subject(repeat, project):
        return closed
    judgement, subject = Judgement(), repeat.operation.subject
    if project.library.does(repeat.operation.node, Op.AGGREGATE) and project.library.does(subject, Op.SPLIT):
        return judgement.close(Cause.MILD, "splitting and joining one text only swaps its separator")
    if key := key_of_few_values(repeat, project):
        return judgement.close(Cause.STAYS_SMALL, f"{quote(subject)} is searched by {key}, which has few values")
    if repeat.operation.shape != "bucket" and has_few_entries(project.costs.viewed(subject), project):
        return judgement.close(Cause.STAYS_SMALL, f"{quote(subject)} has one entry for each of a few categories")
    sides = _worst_sides(repeat, project)
    judgement.weigh(sides.looped, sides.outer)
    if sides.looped.text != subject.text or sides.outer.bound != sides.inner.bound:
        judgement.weigh(subject, sides.inner)
    if any(judgement.close_by_size(name, size) for name, size in judgement.sizes):
        return judgement
    if small := next((name for name, size in judgement.sizes if is_reference_data(name, size, project)), None):
        return judgement.close(Cause.STAYS_SMALL, f"{quote(small)} is named like a table that stays small")
    if _is_fetched_for_one_scan(repeat, sides.inner):
        return judgement.close(
            Cause.SAME_CAUSE, f"{quote(subject)} is fetched anew for each scan: the cost is the query's"
        )
    budget = project.options.budget
    judgement.summary = _arithmetic(sides, budget)
    if (
        sides.outer.bound is not None
        and sides.inner.bound is not None
        and sides.outer.bound * sides.inner.bound <= budget
    ):
        return judgement.close(Cause.CAPPED, "both sides are capped, within the budget (§ 1)")
    judgement.is_capped = sides.either_is(Origin.CAPPED)
    return _doubted(judgement, sides, repeat, project)


def _judge_constant_cost(repeat: Repeat, project: Project) -> Judgement:
    judgement = Judgement()
    if repeat.operation.subject.text.startswith("/"):
        return judgement.close(Cause.CHEAP, "a pattern literal is compiled once, with its file")
    looped, rounds = _rounds(repeat, project, None)
    judgement.weigh(looped, rounds)
    if not judgement.close_by_size(looped, rounds) and (rounds.origin is not Origin.DATA or rounds.indirect):
        judgement.close(Cause.MILD, "it costs a constant factor, on a loop not known to be data-sized")
    return judgement


def _closed_by_subject(repeat: Repeat, project: Project) -> Judgement | None:
    """A subject that is small or untraced settles the row, and saves tracing the loops in full."""
    judgement, subject = Judgement(), repeat.operation.subject
    inner = project.sizes.of(subject, repeat.frame()) if repeat.relation == "fixed" else None
    if inner is None or not (inner.origin <= Origin.PER_ELEMENT or inner.origin is Origin.UNKNOWN):
        return None
    if inner.origin is not Origin.UNKNOWN:
        judgement.weigh(subject, inner)
        return judgement if judgement.close_by_size(subject, inner) else None
    rounds = [(loop.source or subject, project.sizes.rounds(loop, effort=GLANCE)) for loop in repeat.loops]
    settled = rounds[-1] if rounds and all(size.is_small for _, size in rounds) else (subject, inner)
    judgement.weigh(*settled)
    judgement.close_by_size(*settled)
    return judgement


def _is_fetched_for_one_scan(repeat: Repeat, inner: Size) -> bool:
    """A helper that queries the rows which it then searches is a query per element, and no index would serve it."""
    is_search = repeat.operation.cost in ("scan", "join") and repeat.relation == "fixed"
    if not (is_search and inner.stored and isinstance(inner.place, Call)):
        return False
    fetcher = runner(inner.place)
    return isinstance(repeat.operation.subject, Name) and any(hop.function is fetcher for hop in repeat.hops)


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


def _rounds(repeat: Repeat, project: Project, frame: Frame | None) -> tuple[Node, Size]:
    sizes = project.sizes
    outermost_first = reversed(repeat.loops)  # Of equals, the row names the outermost.
    rounds = [(_named(loop, repeat, project), sizes.rounds(loop, frame)) for loop in outermost_first]
    rounds += [(repeat.over, sizes.of(repeat.over, frame))] if repeat.over else []
    looped, most = max(rounds, key=lambda each: each[1].rank)
    total = reduce(Size.times, (size for _, size in rounds))
    return looped, total if total.origin is Origin.CAPPED else most


def _sides(repeat: Repeat, project: Project, frame: Frame | None) -> Sides:
    subject = repeat.operation.subject
    looped, outer = _rounds(repeat, project, frame)
    inner = project.sizes.of(subject, repeat.frame(frame))
    if repeat.relation == "grown" and inner.origin is not Origin.CAPPED:
        suffices = outer.is_open or (outer.bound or 0) ** 2 > project.options.budget
        inner = outer if suffices and not inner.is_open else largest((inner, outer))
    is_popped = any(project.library.does(each.node, Op.TAKE) for each in project.variables.writes_to(subject))
    # A list that is also popped holds the current path or the open items, not all that were seen.
    return Sides(looped, outer, inner.loosely() if is_popped and repeat.operation.cost == "scan" else inner)


def _worst_sides(repeat: Repeat, project: Project) -> Sides:
    """A large left from one caller and a large right from another never meet, so such callers are taken one by one."""
    sides = _sides(repeat, project, None)
    if not (sides.outer.via and sides.inner.via and sides.outer.via[0] is not sides.inner.via[0]):
        return sides
    function = runner(repeat.site)
    frames = [Frame(call, function, None) for call in project.calls.callers(function)[:_MOST_CALLERS]]
    by_caller = (_sides(repeat, project, frame) for frame in frames)
    return max(by_caller, key=lambda each: sorted((each.outer.rank, each.inner.rank)), default=sides)


def _arithmetic(sides: Sides, budget: int) -> str:
    outer, inner = sides.outer.bound, sides.inner.bound
    if outer is not None and inner is not None:
        return f"{number(outer)} × {number(inner)} = {number(outer * inner)} operations, budget {number(budget)}"
    cap = outer or inner
    enough = number(max(1, budget / cap if cap else budget**0.5))
    return f"past the budget of {number(budget)} from {enough} item{'s' * (enough != '1')}{'' if cap else ' a side'}"


def _doubted(judgement: Judgement, sides: Sides, repeat: Repeat, project: Project) -> Judgement:
    subject, lane = quote(repeat.operation.subject), repeat.site.module.lane
    is_callers, is_assumed = sides.either_is(Origin.CALLER), project.options.assume_reachable
    loose = [quote(name) for name, size in judgement.sizes if size.indirect]
    if loose and is_callers and not is_assumed:
        return judgement.close(Cause.UNTRACED, f"{loose[0]} is only a part of what a caller gives")
    if loose and all(size.indirect and size.stored for _, size in judgement.sizes) and not is_assumed:
        return judgement.close(Cause.STAYS_SMALL, f"{loose[0]} belongs to one row, so it rarely grows with the data")
    if is_untyped(repeat, sides.inner, project):
        if (is_callers and not lane.in_tests_keys) or repeat.operation.shape == "removal":
            return judgement.close(Cause.UNTRACED, f"{subject} may be any container")
        judgement.doubt(Link.SHAPE, f"that {subject} is a list", repeat.operation.subject)
    for name, size in judgement.sizes:
        if size.indirect:  # A list that the loop grows is as long as the loop.
            judgement.doubt(Link.SIZE, f"that {quote(name)} gets large", repeat.relation == "grown" or size.source_key)
    judgement.doubts += _doubts_of_shape(sides, repeat, project)
    if is_assumed:
        del judgement.doubts[1:]  # The user has vouched for reach and size, so these are one question about the input.
    return judgement


def _doubts_of_shape(sides: Sides, repeat: Repeat, project: Project) -> Iterator[Doubt]:
    operation, is_callers = repeat.operation, sides.either_is(Origin.CALLER)
    is_self_fed = repeat.relation != "fixed" or sides.outer.place is sides.inner.place
    if operation.shape == "bucket":
        if not has_few_entries(operation.subject, project):
            yield Doubt(Link.SIZE, f"that many items share one entry of {quote(operation.subject)}")
    elif is_callers and not is_self_fed:
        yield Doubt(Link.SIZE, "that a caller makes both collections large at once")
    if operation.shape == "take-each":
        yield Doubt(Link.SIZE, "that many items are taken out", operation.node)
    is_written_out = isinstance(operation.node, Loop) and operation.node.iteration is None
    if not operation.is_keyed and (is_written_out or (is_callers and repeat.relation == "fixed")):
        yield Doubt(Link.SHAPE, "that an index could answer this test")
    if any(hop.guessed for hop in repeat.hops):
        yield Doubt(
            Link.SHAPE, f"that {quote(repeat.site)} runs `{repeat.hops[-1].function.qualified_name}`", repeat.site
        )
