"""Settles the last link, reach, and counts the unproven ones into a status."""

from collections.abc import Sequence
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.lanes.tree import Call, Function, Node
from scanners.model import Status
from scanners.resolve.flow import runner
from scanners.resolve.frames import Frame
from scanners.size.evidence import Origin
from scanners.usage.entries import title_of
from scanners.usage.reach import Reach
from scanners.usage.unused import is_uncalled
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Cause, Link

STRENGTH: dict[Status, int] = {
    "refuted": 0,
    "hardening": 1,
    "unreviewed": 2,
    "unconfirmed": 3,
    "suppressed": 4,
    "finding": 4,
}


def reach_of(function: Function, judgement: Judgement, project: Project) -> Reach | None:
    """The way in, through the caller that brings the large collection if there is one."""
    untraced = next((each for each in judgement.sizes if each[1].origin is Origin.UNKNOWN), None)
    if untraced and not judgement.closed:
        if project.entries.is_application and is_uncalled(function, project):
            judgement.close(Cause.NOT_RUN, "no production code calls it")
        else:
            judgement.close_untraced(*untraced)
    if judgement.closed or len(judgement.unproven) > 1:
        return None
    vias = [size.via for _, size in judgement.sizes if size.origin is not Origin.CALLER]
    paths = [_path_down_to(function, each, project) for each in vias]
    via = max(paths, key=lambda each: (bool(each) and each in vias, len(each)), default=())  # A whole one, if any.
    if not via and project.reach.of(function) is None:
        via = max(vias, key=len, default=())  # The data was handed over ahead of the call, as to a constructor.
    # A job or a component is run by its own machinery, whoever supplies its data.
    callees = (function, *map(runner, via))
    via = via[: next((at for at, each in enumerate(callees) if _is_in_entry(each, project)), len(via))]
    outer = project.reach.of(runner(via[-1])) if via else None
    reach = replace(outer, hops=(*outer.hops, *reversed(via))) if outer else project.reach.of(function)
    if project.options.assume_reachable:
        return reach
    if reach is None and is_uncalled(function, project):
        judgement.close(Cause.NOT_RUN, "no production code calls it")
    elif reach is None and project.reach.is_run_by_hand(function):
        judgement.close(Cause.NOT_RUN, "it is part of a tool that no route or job runs")
    elif reach is None:
        _doubt_reach(judgement, f"that a route, job or page reaches it ({project.reach.lost(function)})", project)
    elif via and outer is None and not _brings_as_much(reach, function, judgement, project):
        bringer = runner(via[-1])
        text = f"that a route, job or page reaches `{title_of(bringer)}`, which brings the data"
        _doubt_reach(judgement, f"{text} ({project.reach.lost(bringer)})", project)
        return None
    elif reach.guessed:
        _doubt_reach(judgement, f"that {reach.entry.label} reaches it: one call was matched by name alone", project)
    return reach


def _brings_as_much(reach: Reach, function: Function, judgement: Judgement, project: Project) -> bool:
    """Whether the collections are as large by this way in. The trace stops at the first caller that makes them so."""
    frame = None
    for hop, callee in zip(reach.hops, (*map(runner, reach.hops[1:]), function), strict=False):
        call = hop.parent if isinstance(hop.parent, Call) and hop.parent.callee is hop else hop
        frame = Frame(call, callee, frame) if isinstance(call, Call) else None
    given = (project.sizes.of(node, frame) for node, size in judgement.sizes if size.via)
    return frame is not None and any(each.is_large and not each.via for each in given)


def _doubt_reach(judgement: Judgement, text: str, project: Project) -> None:
    """A hang matters wherever an application runs it, so the one input that would cause it settles both doubts."""
    if judgement.is_about_input and judgement.doubts and project.entries.is_application:
        judgement.doubts.append(replace(judgement.doubts[0], text=text))
    else:
        judgement.doubt(Link.REACH, text)


def _path_down_to(function: Function, via: Sequence[Node], project: Project) -> tuple[Node, ...]:
    """The calls that bring the data, as far as each runs the next. Data can also come through a field or a result."""
    for at, call in enumerate(via):
        around = (each for each in (function, *function.ancestors()) if isinstance(each, Function))
        if not any(call in project.calls.callers(each) for each in around if each is not each.home.main):
            return tuple(via[:at])
        function = runner(call)
    return tuple(via)


def _is_in_entry(function: Function, project: Project) -> bool:
    around = (each for each in function.ancestors() if isinstance(each, Function) and each is not each.home.main)
    return any(map(project.entries.of, (function, *around)))
