"""Judges repeated work, CX-1 to CX-5, by the sizes of its two sides against the budget."""

from collections.abc import Iterator

from scanners.cost.costs import Repeat
from scanners.cost.facts import Project
from scanners.cost.summaries import parameter_named
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import Call, Loop, Name, Unknown
from scanners.resolve.flow import conditions, enclosing_conditions, runner
from scanners.size.evidence import Origin, Size, Source
from scanners.size.extent import Evidence, Scale
from scanners.size.tracing import GLANCE
from scanners.verdict.arithmetic import closed_by_arithmetic
from scanners.verdict.candidate import quote
from scanners.verdict.categories import has_few_entries, key_of_few_values
from scanners.verdict.containers import closed_by_kind, is_untyped
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Cause, Doubt, Link, Load
from scanners.verdict.selections import is_selection
from scanners.verdict.sides import Sides, rounds_of, worst_sides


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
    sides = worst_sides(repeat, project)
    judgement.weigh(sides.looped, sides.outer)
    if form_of(sides.looped) != form_of(subject) or sides.outer.most != sides.inner.most:
        judgement.weigh(subject, sides.inner)
    if any(judgement.close_by_size(name, size) for name, size in judgement.sizes):
        return judgement
    if _is_fetched_for_one_scan(repeat, sides.inner):
        return judgement.close(
            Cause.SAME_CAUSE, f"{quote(subject)} is fetched anew for each scan: the cost is the query's"
        )
    if closed_by_arithmetic(judgement, sides, project.options):
        return judgement
    judgement.load = _load(sides, repeat, project)
    return _doubted(judgement, sides, repeat, project)


def _load(sides: Sides, repeat: Repeat, project: Project) -> Load:
    both, loop = (sides.outer, sides.inner), next(iter(repeat.loops), None)
    # One copy for each page costs less than fetching the page.
    is_per_page = sides.outer.source is Source.PAGES and loop is not None and loop.source is None
    if is_per_page or any(each.is_modest for each in both):
        return Load.MODEST
    if loop and sides.inner.evidence is not Evidence.MEASURED and _waits_each_round(repeat, loop, project):
        return Load.MODEST
    if all(each.source is Source.SENT or (each.indirect and each.stored) for each in both) and any(
        each.is_sent for each in both
    ):
        return Load.SENT
    if is_selection(sides, repeat, project):
        return Load.SENT
    is_unsure = any(each.indirect or each.is_reply or each.source is Source.KEYS for each in both)
    return Load.UNPROVEN if is_unsure else Load.LARGE


def _waits_each_round(repeat: Repeat, loop: Loop, project: Project) -> bool:
    """A query or a request takes as long as going over tens of thousands of items."""
    for call in project.costs.waits(loop):
        # A guard lets every new item of a growing list through, but may hold back nearly all others.
        tests = enclosing_conditions(call) if repeat.relation == "grown" else conditions(call)
        if not call.holds(repeat.site) and not any(loop.body.holds(test) for test, _ in tests):
            return True
    return False


def _judge_constant_cost(repeat: Repeat, project: Project) -> Judgement:
    judgement = Judgement()
    if isinstance(repeat.operation.subject, Unknown):  # Of patterns, only literals have no node of their own.
        return judgement.close(Cause.CHEAP, "a pattern literal is compiled once, with its file")
    looped, rounds = rounds_of(repeat, project, None)
    judgement.weigh(looped, rounds)
    if not judgement.close_by_size(looped, rounds) and (rounds.origin is not Origin.DATA or rounds.indirect):
        judgement.close(Cause.MILD, "it costs a constant factor, on a loop not known to be data-sized")
    return judgement


def _closed_by_subject(repeat: Repeat, project: Project) -> Judgement | None:
    """A subject that is small or untraced settles the row, and saves tracing the loops in full."""
    judgement, subject = Judgement(), repeat.operation.subject
    inner = project.sizes.of(subject, repeat.frame()) if repeat.relation == "fixed" else None
    if inner is not None and inner.source is Source.UNTYPED_STORE:
        return None
    if inner is None or not (inner.origin <= Origin.PER_ELEMENT or inner.stays_few or inner.origin is Origin.UNKNOWN):
        return None
    if inner.origin is not Origin.UNKNOWN:
        judgement.weigh(subject, inner)
        return judgement if judgement.close_by_size(subject, inner) else None
    rounds = [(loop.source or subject, project.sizes.rounds(loop, effort=GLANCE)) for loop in repeat.loops]
    settled = rounds[-1] if rounds and all(size.is_small or size.stays_few for _, size in rounds) else (subject, inner)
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


def _doubted(judgement: Judgement, sides: Sides, repeat: Repeat, project: Project) -> Judgement:
    subject, lane = quote(repeat.operation.subject), repeat.site.module.lane
    is_callers, is_assumed = sides.either_is(Origin.CALLER), project.options.assume_reachable
    loose = [quote(name) for name, size in judgement.sizes if size.indirect]
    # Moving work out of a loop is right however often that runs, so only its subject has to be the caller's own.
    is_given = parameter_named(repeat.operation.subject) is sides.inner.place
    is_redone = repeat.operation.cost == "rebuild" and repeat.relation == "fixed" and is_given
    if loose and is_callers and not (is_assumed or is_redone):
        return judgement.close(Cause.UNTRACED, f"{loose[0]} is only a part of what a caller gives")
    if loose and all(_is_likely_few(size) for _, size in judgement.sizes) and not is_assumed:
        return judgement.close(
            Cause.STAYS_SMALL, f"{loose[0]} belongs to one ordinary row, so it rarely grows with the data"
        )
    if is_untyped(repeat, sides.inner, project):
        if (is_callers and not lane.in_tests_keys) or repeat.operation.shape == "removal":
            return judgement.close(Cause.UNTRACED, f"{subject} may be any container")
        judgement.doubt(Link.SHAPE, f"that {subject} is a list", repeat.operation.subject)
    for name, size in judgement.sizes:
        # A list that the loop grows is as long as the loop.
        about = Origin.CALLER if size.origin is Origin.CALLER else repeat.relation == "grown" or size.source_key
        if size.is_reply:  # The server's limit is not in this code.
            judgement.doubt(Link.SIZE, f"that the server sends enough for {quote(name)} to get large", about)
        if size.indirect:
            judgement.doubt(
                Link.SIZE, f"that {quote(name)} gets large", (about, size.is_reply) if size.is_reply else about
            )
    judgement.doubts += _doubts_of_shape(sides, repeat, project)
    if is_assumed:
        del judgement.doubts[1:]  # The user has vouched for reach and size, so these are one question about the input.
    return judgement


def _is_likely_few(size: Size) -> bool:
    return size.indirect and size.stored and (size.extent is None or size.extent.scale is not Scale.DOUBTFUL)


def _doubts_of_shape(sides: Sides, repeat: Repeat, project: Project) -> Iterator[Doubt]:
    operation, is_callers = repeat.operation, sides.either_is(Origin.CALLER)
    is_self_fed = repeat.relation != "fixed" or sides.outer.place is sides.inner.place
    if operation.shape == "bucket":
        if not has_few_entries(operation.subject, project):
            yield Doubt(Link.SIZE, f"that many items share one entry of {quote(operation.subject)}")
    elif is_callers and not is_self_fed:
        yield Doubt(Link.SIZE, "that a caller makes both collections large at once", Origin.CALLER)
    if operation.shape == "take-each":
        yield Doubt(Link.SIZE, "that many items are taken out", operation.node)
    is_written_out = isinstance(operation.node, Loop) and operation.node.iteration is None
    if not operation.is_keyed and (is_written_out or (is_callers and repeat.relation == "fixed")):
        yield Doubt(Link.SHAPE, "that an index could answer this test")
    if any(hop.guessed for hop in repeat.hops):
        yield Doubt(
            Link.SHAPE, f"that {quote(repeat.site)} runs `{repeat.hops[-1].function.qualified_name}`", repeat.site
        )
