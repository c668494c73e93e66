"""Writes a judged candidate as a row, and keeps beside it what `check` needs to place it in a change."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from scanners.facts.costs import Repeat
from scanners.facts.flow import loops_around, runner
from scanners.facts.project import Project
from scanners.facts.reach import Reach
from scanners.facts.traversals import Traversal
from scanners.lanes.tree import Call, Function, Loop, Node
from scanners.model import SHOWN, Fix, Place, Proof, Row, Span, Status, Target
from scanners.rules.candidate import Candidate, Generation
from scanners.verdict.judgement import Judgement, describe
from scanners.verdict.severity import grade

_MOST_HOPS = 6


class Lines(NamedTuple):
    path: str
    first: int
    last: int


@dataclass(frozen=True)
class Assessed:
    row: Row
    own: tuple[Lines, ...]  # Its loop, recursion or query.
    functions: tuple[Lines, ...]  # The functions around those.
    trail: tuple[Lines, ...]  # The other places that decide it, nearest to the cause first.
    likenesses: tuple[str, ...]  # Looser identities than the fingerprint, for an edited or renamed function.


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join("".join(part.split()) for part in parts).encode()).hexdigest()[:16]


def lines_of(node: Node) -> Lines:
    return Lines(node.module.path, node.line, node.end_line)


def entry_places(reach: Reach | None) -> Iterator[Place]:
    if reach is not None:
        function = reach.entry.function
        yield Place("entry", function.home.path, function.line, str(reach.entry))
        for hop in reach.hops[:_MOST_HOPS]:
            yield Place("call", hop.module.path, hop.line, f"`{runner(hop).qualified_name or 'a callback'}` calls it")


def assessed(
    candidate: Candidate, judgement: Judgement, status: Status, reach: Reach | None, project: Project
) -> Assessed:
    site, work = candidate.site, candidate.work
    loops, operations = _places_of_work(candidate, project)
    function = runner(loops[0] if loops else site)
    related = [
        *(Place("loop", each.module.path, each.line) for each in loops[-1:]),
        *(Place("operation", each.module.path, each.line) for each in operations),
        *sorted(judgement.places, key=lambda place: place.role != "operation"),
        *entry_places(reach),
        *(
            Place("call", hop.call.module.path, hop.call.line, f"calls `{hop.function.qualified_name}`")
            for hop in (work.hops if isinstance(work, Repeat) else ())
        ),
    ]
    sizes = "; ".join(dict.fromkeys(describe(*each) for each in judgement.sizes))
    is_header_only = isinstance(site, Loop) and site.iteration is None
    family = "CX-1" if candidate.defect == "CX-5" else candidate.defect
    identity = site.text.partition("\n")[0] if isinstance(site, Loop) else site.text
    subject = work.operation.subject.text if isinstance(work, Repeat) else ""
    row = Row(
        defect=candidate.defect,
        status=status,
        severity=grade(candidate.defect, candidate.shape, reach.entry if reach else None, judgement),
        path=site.module.path,
        line=site.line,
        end_line=site.line if is_header_only or site.end_line - site.line > 8 else site.end_line,
        fingerprint=fingerprint(family, runner(site).qualified_name, identity),
        message=candidate.message,
        fix=Fix(candidate.fix),
        function=runner(site).qualified_name,
        sizes=" → ".join(filter(None, (sizes, judgement.summary))),
        entry=str(reach.entry) if reach else "assumed reachable" if project.options.assume_reachable else "",
        reason=judgement.reason or "; ".join(judgement.doubts),
        settling_test=candidate.settling_test,
        related=tuple(dict.fromkeys(related)),
        proof=Proof("static", "read from the code, not run") if status in SHOWN else Proof(),
        target=_target(candidate, judgement, function, loops, project) if status in SHOWN else None,
    )
    own = (
        [*loops[-1:], site, *operations] if not isinstance(work, Traversal) or not work.cycle else work.cycle.functions
    )
    causes = [
        node for _, size in judgement.sizes for node in (*filter(None, [size.place]), *reversed(size.trail), *size.via)
    ]
    if isinstance(work, Repeat) and status in SHOWN:
        causes += filter(None, [project.types.of(work.operation.subject, work.frame()).place])
    causes += [*reach.entry.function.decorators, *filter(None, [reach.entry.registration])] if reach else []
    if status in SHOWN and (nearest := project.reach.of(function)):
        causes += nearest.hops  # The way in that is shown follows the data, which may come by another call.
    trail = [*_heads(causes), *(Lines(each.path, each.line, each.line) for each in related)]
    functions = dict.fromkeys(runner(each, inside=True) for each in own)
    likenesses = fingerprint(family, identity), fingerprint(family, runner(site).qualified_name, subject)
    return Assessed(
        row,
        tuple(map(lines_of, own)),
        tuple(lines_of(each) for each in functions if each is not each.home.main),
        tuple(dict.fromkeys(trail)),
        likenesses,
    )


def _heads(nodes: Iterable[Node]) -> Iterator[Lines]:
    """Each node's lines; for a function, or a call that is handed one, only up to its body."""
    for node in nodes:
        handlers = (each for each in getattr(node, "args", ()) if isinstance(each, Function))
        function = node if isinstance(node, Function) else next(handlers, None)
        last = function.body.line if function else node.end_line
        yield Lines(node.module.path, node.line, last)


def _places_of_work(candidate: Candidate, project: Project) -> tuple[list[Loop], list[Node]]:
    site, work = candidate.site, candidate.work
    if isinstance(work, Repeat):
        value = getattr(site, "value", site)
        passed = (
            project.storage.copied_by_callee(value)
            if work.operation.cost == "copy" and isinstance(value, Call)
            else None
        )
        return list(work.loops), [site, *(passed[1:] if passed else ())]
    if isinstance(work, Traversal) and work.cycle:
        return [], [hop.call for route in work.cycle.routes for hop in route]
    if isinstance(work, Generation):
        return list(loops_around(site))[:1] if candidate.shape == "nested-loops" else [], [
            site,
            *_innermost(work.inside or site),
        ]
    return [site] if isinstance(site, Loop) else [], []


def _innermost(product: Node) -> list[Node]:
    """The line of a hand-written product that makes each combination."""
    loops = list(product.find(Loop))
    body = loops[-1].body if loops else product
    return [product, next(iter(getattr(body, "statements", ())), body)]


def _span(node: Node) -> Span:
    return Span(node.module.path, node.start, node.end)


def _target(
    candidate: Candidate, judgement: Judgement, function: Function, loops: list[Loop], project: Project
) -> Target:
    work = candidate.work
    subject: Node | None = None
    helpers: list[Function] = []
    kind = None
    caps = [size.bound for _, size in judgement.sizes if size.bound]
    if isinstance(work, Repeat):
        subject, helpers = work.operation.subject, [hop.function for hop in work.hops]
        kind = project.types.kind(subject, work.frame())
    elif isinstance(work, Traversal):
        subject, function = work.subject, work.function
        helpers = work.cycle.functions[1:] if work.cycle else []
    elif isinstance(work, Generation):
        subject, limit = work.factors[0].node, work.late_cap and work.late_cap[0]
        caps = list(filter(None, [project.sizes.of(limit).bound])) if limit else []
    while not function.name and not function.is_unit:
        function = function.scope
    return Target(
        lane=candidate.site.module.lane.name,
        shape=candidate.shape,
        function=None if function is function.home.main else _span(function),
        loop=_span(loops[-1]) if loops else None,
        operation=_span(candidate.site),
        subject=_span(subject) if subject else None,
        subject_kind=kind.value if kind else None,
        helpers=tuple(map(_span, helpers)),
        cap=int(max(caps)) if caps else None,
    )
