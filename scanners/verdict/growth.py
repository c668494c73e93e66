"""Judges repeated work, CX-1 to CX-5, by the sizes of its two sides against the budget."""

from scanners.facts.costs import Repeat
from scanners.facts.flow import runner
from scanners.facts.operations import SCANNED_KINDS
from scanners.facts.project import Project
from scanners.facts.provenance import Frame
from scanners.facts.size import ONE, UNKNOWN, Origin, Size, largest
from scanners.facts.sizes import GLANCE
from scanners.lanes.tables import RECEIVER, Kind, Op
from scanners.lanes.tree import Call, Loop, Name, Node
from scanners.rules.candidate import quote
from scanners.verdict.judgement import Judgement, number

_MOST_CALLERS = 12
_ONLY_LISTS_HAVE = ("take-front", "add-front", "pairwise")


def judge(repeat: Repeat, project: Project) -> Judgement:
    judgement = Judgement()
    if _closed_by_kind(repeat, project, judgement):
        return judgement
    is_constant_cost = repeat.operation.shape == "compile"
    subject, frame = repeat.operation.subject, None
    inner = project.sizes.of(subject, repeat.frame())
    if not is_constant_cost and repeat.relation == "fixed" and inner.origin <= Origin.PER_ELEMENT:
        judgement.weigh(subject, inner)
        if judgement.close_by_size(subject, inner):
            return judgement
        judgement = Judgement(doubts=judgement.doubts)
    if not is_constant_cost and repeat.relation == "fixed" and inner.origin is Origin.UNKNOWN:
        return _untraced(repeat, project)
    (outer_name, outer), inner = _sides(repeat, project, frame)
    if outer.via and inner.via and outer.via[0] is not inner.via[0]:
        (outer_name, outer), inner = _worst_caller(repeat, project) or ((outer_name, outer), inner)
    if inner.origin is Origin.DATA and (inner.is_sent or _only_lists_allow(repeat)):
        judgement.doubts.clear()  # Whatever kind the code expects, a sender can send a list; and rows come as one.
    is_self_fed = repeat.relation != "fixed" or outer.place is inner.place
    judgement.weigh(outer_name, outer)
    if not is_constant_cost and quote(outer_name) != quote(subject):
        judgement.weigh(subject, inner)
    if any(judgement.close_by_size(name, size) for name, size in judgement.sizes):
        return judgement
    if is_constant_cost:
        return (
            judgement
            if outer.origin in (Origin.DATA, Origin.UNKNOWN)
            else judgement.close("hardening", "it costs a constant factor")
        )
    return _against_budget(judgement, outer, inner, is_self_fed, repeat, project)


def _untraced(repeat: Repeat, project: Project) -> Judgement:
    """With the inner side unknown nothing is shown, so the loops get only a glance, in case they are all small."""
    judgement, subject = Judgement(), repeat.operation.subject
    rounds = [(loop.source or subject, project.sizes.rounds(loop, effort=GLANCE)) for loop in repeat.loops]
    if rounds and all(size.is_small for _, size in rounds):
        judgement.weigh(*rounds[-1])
        judgement.close_by_size(*rounds[-1])
    else:
        judgement.weigh(subject, UNKNOWN)
    return judgement


def _closed_by_kind(repeat: Repeat, project: Project, judgement: Judgement) -> bool:
    operation, lane = repeat.operation, repeat.site.module.lane
    subject = operation.subject
    found = project.types.of(subject, repeat.frame())
    if found.kind is Kind.PERSISTENT:
        judgement.close("refuted", f"{quote(subject)} is a persistent structure (§ 7)", found.place)
    elif operation.cost == "copy":
        is_local = isinstance(subject, Name) and subject.variable is not None and not subject.variable.is_top_level
        is_prepend = not getattr(operation.node, "op", "") and not operation.node.text.partition("=")[
            2
        ].strip().startswith(subject.text)
        if found.kind in lane.cheap_local_append and (
            found.kind not in lane.copied_by_append or (is_local and not is_prepend)
        ):
            judgement.close("refuted", "the runtime appends to this string in place (§ 4, § 5)")
    elif operation.cost == "shift" and found.kind not in (Kind.LIST, Kind.TUPLE, None):
        judgement.close(
            "refuted", f"{quote(subject)} is a {found.kind.value if found.kind else ''}, not a list", found.place
        )
    elif operation.cost == "scan" and not isinstance(operation.node, Loop):
        if found.kind not in SCANNED_KINDS and not (found.kind is Kind.STRING and repeat.relation == "grown"):
            judgement.close(
                "refuted", f"{quote(subject)} is a {found.kind.value if found.kind else ''} (§ 2)", found.place
            )
        elif found.kind is None and found.cls is not None:
            judgement.close(
                "hardening", f"{quote(subject)} is a `{found.cls.name}`, whose lookup is its own", found.place
            )
        elif (
            found.kind is None
            and operation.shape not in _ONLY_LISTS_HAVE
            and not _is_filled_like_a_list(subject, project)
            and not _takes_only_lists(operation.node, project)
        ):
            judgement.doubts.append(f"that {quote(subject)} is a list")
    return judgement.closed is not None


def _takes_only_lists(call: Node, project: Project) -> bool:
    use = project.library.use(call)
    return use is not None and use.api.subject != RECEIVER and use.api.on == (Kind.LIST,)


def _only_lists_allow(repeat: Repeat) -> bool:
    return repeat.operation.shape == "position" or repeat.site.module.lane.in_tests_keys


def _is_filled_like_a_list(subject: Node, project: Project) -> bool:
    writes = project.storage.writes_to(subject)
    return any(
        isinstance(each.node, Call) and each.node.name in ("push", "append", "unshift", "extend") for each in writes
    )


def _sides(repeat: Repeat, project: Project, frame: Frame | None) -> tuple[tuple[Node, Size], Size]:
    """How often the operation runs, with what sets that; and the size of what it goes over."""
    sizes = project.sizes
    rounds = [(loop.source or repeat.operation.subject, sizes.rounds(loop, frame)) for loop in repeat.loops]
    rounds += [(repeat.over, sizes.of(repeat.over, frame))] if repeat.over else []
    name, outer = max(rounds, key=lambda each: each[1].rank)
    if outer.origin <= Origin.CAPPED:
        total = ONE
        for _, size in rounds:
            total = total.times(size)
        outer = total if total.origin is outer.origin else outer
    inner = sizes.of(repeat.operation.subject, repeat.frame(frame))
    if repeat.relation == "grown" and inner.origin is not Origin.CAPPED:
        inner = largest((inner, outer)) if inner.is_open or not outer.is_open else outer
    if repeat.operation.cost == "scan" and _is_a_stack(repeat.operation.subject, project):
        inner = inner.loosely()
    return (name, outer), inner


def _is_a_stack(subject: Node, project: Project) -> bool:
    """A list that is also popped holds the current path or the open items, not all that were seen."""
    return any(project.library.does(each.node, Op.TAKE) for each in project.storage.writes_to(subject))


def _worst_caller(repeat: Repeat, project: Project) -> tuple[tuple[Node, Size], Size] | None:
    """Both sides as one caller gives them, since a large left from one and a large right from another never meet."""
    function = runner(repeat.site)
    calls = project.calls.callers(function)[:_MOST_CALLERS]
    pairs = [_sides(repeat, project, Frame(call, function, None)) for call in calls]
    return max(pairs, key=lambda each: sorted((each[0][1].rank, each[1].rank)), default=None)


def _against_budget(
    judgement: Judgement, outer: Size, inner: Size, is_self_fed: bool, repeat: Repeat, project: Project
) -> Judgement:
    budget, is_untyped, subject_lane = project.options.budget, bool(judgement.doubts), repeat.site.module.lane
    if outer.bound is not None and inner.bound is not None:
        product = outer.bound * inner.bound
        judgement.summary = (
            f"{number(outer.bound)} × {number(inner.bound)} = {number(product)} operations, budget {number(budget)}"
        )
        if product <= budget:
            return judgement.close("refuted", "both sides are capped, within the budget (§ 1)")
    elif bound := outer.bound or inner.bound:
        judgement.summary = f"past the budget of {number(budget)} from {number(budget / bound)} items"
    else:
        judgement.summary = f"past the budget of {number(budget)} from {number(budget**0.5)} items a side"
    judgement.is_capped = Origin.CAPPED in (outer.origin, inner.origin)
    subject = quote(repeat.operation.subject)
    if loose := [name for name, size in judgement.sizes if size.indirect]:
        judgement.doubts.append(f"that {quote(loose[0])} gets large")
        if Origin.CALLER in (outer.origin, inner.origin) and not project.options.assume_reachable:
            return judgement.close("unreviewed", f"{quote(loose[0])} is only a part of what a caller gives")
    if all(size.why.startswith("the related rows") for size in (outer, inner)):
        judgement.doubts.append("that one row has a thousand related rows")
    if repeat.operation.shape == "bucket":
        judgement.doubts.append(f"that many items share one entry of {subject}")
    elif not is_self_fed and Origin.CALLER in (outer.origin, inner.origin):
        judgement.doubts.append("that a caller makes both collections large at once")
    if (
        not repeat.operation.is_keyed and Origin.CALLER in (outer.origin, inner.origin) and repeat.relation == "fixed"
    ) or (
        not repeat.operation.is_keyed
        and isinstance(repeat.operation.node, Loop)
        and repeat.operation.node.iteration is None
    ):
        judgement.doubts.append("that an index could answer this test")
    if any(hop.guessed for hop in repeat.hops):
        judgement.doubts.append(f"that {quote(repeat.site)} runs `{repeat.hops[-1].function.qualified_name}`")
    if is_untyped and Origin.CALLER in (outer.origin, inner.origin) and not subject_lane.in_tests_keys:
        return judgement.close("unreviewed", f"{subject} may be any container")
    if project.options.assume_reachable:
        del judgement.doubts[1:]  # The user has vouched for reach and size, so these are one question about the input.
    return judgement
