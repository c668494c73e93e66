"""Writes a judged candidate as a row, and keeps beside it what `check` needs to place it in a change."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scanners.cost.facts import Project
from scanners.lanes.tree import Function, Loop, Node
from scanners.model import CLASSES, SHOWN, Fix, Place, Proof, Row, Span, Target
from scanners.resolve.flow import runner
from scanners.usage.reach import Reach
from scanners.verdict.candidate import Candidate
from scanners.verdict.judgement import Judgement, describe
from scanners.verdict.outline import Outline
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
    accesses: tuple[Lines, ...] = ()  # Where one row stands for several statements, each of them.
    statements: int = 0  # How many it repeats. One more is new.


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
    candidate: Candidate[Any],
    outline: Outline,
    judgement: Judgement,
    reach: Reach | None,
    project: Project,
) -> Assessed:
    site, loops, operations, repeat = candidate.site, outline.loops, outline.operations, outline.repeat
    function, status = runner(loops[0] if loops else site), judgement.status
    related = [
        *(Place("loop", each.module.path, each.line) for each in loops[-1:]),
        *(Place("operation", each.module.path, each.line) for each in operations),
        *sorted(judgement.places, key=lambda place: place.role != "operation"),
        *entry_places(reach),
        *(
            Place("call", hop.call.module.path, hop.call.line, f"calls `{hop.function.qualified_name}`")
            for hop in (repeat.hops if repeat else ())
        ),
    ]
    sizes = "; ".join(dict.fromkeys(describe(*each) for each in judgement.sizes))
    is_header_only = isinstance(site, Loop) and site.iteration is None
    family = CLASSES[candidate.defect].family or candidate.defect
    identity = site.text.partition("\n")[0] if isinstance(site, Loop) else site.text
    subject = repeat.operation.subject.text if repeat else ""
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
        reason=judgement.reason,
        cause=judgement.closed.value if judgement.closed else "",
        precedent=judgement.precedent.value if judgement.precedent else None,
        evidence=judgement.evidence.value if judgement.evidence else "",
        unproven=tuple(link.value for link in judgement.unproven),
        settling_test=candidate.settling_test,
        related=tuple(dict.fromkeys(related)),
        proof=Proof("static", "read from the code, not run") if status in SHOWN else Proof(),
        target=_target(candidate, outline, judgement, function, project) if status in SHOWN else None,
    )
    cycle = outline.walk.cycle if outline.walk else None
    own: Sequence[Node] = cycle.functions if cycle else [*loops[-1:], site, *operations]
    causes = [
        node for _, size in judgement.sizes for node in (*filter(None, [size.place]), *reversed(size.trail), *size.via)
    ]
    if repeat and status in SHOWN:
        causes += filter(None, [project.types.of(repeat.operation.subject, repeat.frame()).place])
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


def _span(node: Node) -> Span:
    return Span(node.module.path, node.start, node.end)


def _target(
    candidate: Candidate[Any], outline: Outline, judgement: Judgement, function: Function, project: Project
) -> Target:
    subject, loops, repeat, walk = outline.subject, outline.loops, outline.repeat, outline.walk
    helpers = (
        [hop.function for hop in repeat.hops] if repeat else walk.cycle.functions[1:] if walk and walk.cycle else []
    )
    kind = project.types.kind(repeat.operation.subject, repeat.frame()) if repeat else None
    sizes = (size for _, size in judgement.sizes) if outline.limits is None else map(project.sizes.of, outline.limits)
    caps = [size.bound for size in sizes if size.bound]
    function = walk.function if walk else function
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
