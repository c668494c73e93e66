"""How a database class plugs into the scan. Its loops may be a framework's, and its causes lie in several files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from scanners.cost.facts import Project
from scanners.cost.repeated_queries import RepeatedQuery
from scanners.index.patterns import matches
from scanners.lanes.orm import Orm
from scanners.lanes.serving import Access
from scanners.lanes.tree import Class, Function, Loop, Member, Node
from scanners.model import SEVERITIES, Severity, Span
from scanners.resolve.flow import runner
from scanners.schema.queries.values import Stored
from scanners.size.statement_rounds import listed_by
from scanners.usage.entries import Entry
from scanners.usage.reach import Reach
from scanners.verdict.candidate import Candidate, Work
from scanners.verdict.judgement import Judgement
from scanners.verdict.outline import Outline
from scanners.verdict.query_frequency import belongs_to_one_row
from scanners.verdict.query_worth import weigh_change_to_one_row, weigh_way_in
from scanners.verdict.reasons import Cause, Link
from scanners.verdict.rows import Assessed, Lines, assessed, fingerprint, lines_of
from scanners.verdict.settling import fetch_test, statements_test
from scanners.verdict.status import reach_of

_MOST_OPERATIONS = 3
_READ = "read from the model of the data, not run"


@dataclass(frozen=True)
class QueryOutline:
    queries: Sequence[Stored]  # The statement's first, then the one that made the list.
    operations: Sequence[Node]
    runner: Node  # Where to start looking for an entry point.
    identity: tuple[str, ...]  # What tells it from the other defects of its function.
    loop: Node | None = None
    accesses: Sequence[Node] = ()  # Each line that a change can add to make it worse.
    statements: int = 0
    crowd: Node | None = None  # What it shares with the rows that one change would likely cure too.
    is_change: bool = False  # The loop is part of changing data, not of showing it.
    is_of_one_row: bool = False  # The list belongs to a single record.
    way: Sequence[Node] = ()  # The calls from the loop, or from the view, down to the statement.
    entry: Entry | None = None
    subject: Node | None = None  # The expression that a patch changes.
    loads: tuple[str, ...] = ()


@dataclass(frozen=True)
class QueryRule(Generic[Work]):
    """A candidate's message goes on from the name of its entry point: "runs 1 query for each loan"."""

    find: Callable[[Function, Project], Iterable[Candidate[Work]]]
    judge: Callable[[Work, Project], Judgement]
    outline: Callable[[Work, Project], QueryOutline]

    def run(self, unit: Function, project: Project) -> Iterator[tuple[object, Assessed]]:
        """Each result, after a key that no other shares: `find` has grouped them already."""
        return ((object(), self.assess(each, unit, project)) for each in self.find(unit, project))

    def assess(self, candidate: Candidate[Work], unit: Function, project: Project) -> Assessed:
        judgement, outline = self.judge(candidate.work, project), self.outline(candidate.work, project)
        function = runner(outline.runner, inside=True)
        if function.damaged and not judgement.closed:
            judgement.close(Cause.UNREADABLE, "the function has a syntax error")
        is_known = outline.entry is not None and not judgement.closed
        reach = Reach(outline.entry) if outline.entry and is_known else reach_of(function, judgement, project)
        if reach and not (is_known or judgement.closed) and _only_brings_data(reach, function, project):
            judgement.doubt(Link.REACH, f"that a route, job or page reaches it ({project.reach.lost(function)})")
            reach = None
        _count_reach_with_worth(judgement)
        if reach and not judgement.closed:
            weigh_way_in(reach, function, outline.is_change, judgement)
            if outline.is_of_one_row:
                weigh_change_to_one_row(reach, judgement)
        return _written(candidate, outline, judgement, reach, unit, project)


def _only_brings_data(reach: Reach, function: Function, project: Project) -> bool:
    """The entry point makes such a list, but neither calls the function nor makes its object."""
    if project.options.assume_reachable or not reach.hops or project.reach.of(function):
        return False
    constructor = project.names.constructor(function.unit.owner) if function.unit.owner else None
    return not any(reach.hops[-1] in project.calls.callers(each) for each in (function.unit, constructor) if each)


def _count_reach_with_worth(judgement: Judgement) -> None:
    """The statement repeats either way, and whoever finds the caller also sees whether its list is worth batching."""
    worth = next((each for each in judgement.doubts if each.link in (Link.SIZE, Link.CONTROL)), None)
    if worth is not None:
        judgement.doubts = [
            replace(worth, text=each.text) if each.link is Link.REACH else each for each in judgement.doubts
        ]


def _written(
    candidate: Candidate[Work],
    outline: QueryOutline,
    judgement: Judgement,
    reach: Reach | None,
    unit: Function,
    project: Project,
) -> Assessed:
    loop, holder = outline.loop, _holder(outline.loop or outline.runner)
    if loop and not isinstance(loop, Loop):
        judgement.cite("loop", loop)
    for query in outline.queries if loop else ():
        judgement.cite(
            "source",
            query.origin if query.is_listed or (query.is_many and query is not outline.queries[0]) else None,
            "the query that makes the list",
        )
    for call in outline.way:
        judgement.cite("call", call if call is not candidate.site and call not in outline.operations else None)
    plain = Outline([loop] if isinstance(loop, Loop) else [], outline.operations[:_MOST_OPERATIONS], outline.subject)
    result = assessed(candidate, plain, judgement, reach, project)
    names = (_name_of(outline.runner), _name_of(holder))
    who = reach.entry.label if reach else f"`{names[0]}`" if names[0] else "This code"
    row = replace(
        result.row,
        message=f"{who[:1].upper()}{who[1:]} {candidate.message}",
        severity=_grade(reach, judgement, outline.queries[0].orm, candidate.site, project),
        fingerprint=fingerprint(candidate.defect, *names, *outline.identity),
        function=_name_of(candidate.site),
        settling_test=_settling_test(candidate, outline, who, unit, project),
        crowd=f"{candidate.defect} {outline.crowd.module.path} {outline.crowd.start}" if outline.crowd else "",
        proof=replace(result.row.proof, text=_READ) if result.row.proof.text else result.row.proof,
        target=result.row.target and replace(result.row.target, unit=_span_of(unit), loads=outline.loads),
    )
    steps = [node for each in outline.queries for node in (*sorted(each.steps, key=lambda step: step.end), each.origin)]
    relations = [step for each in outline.queries[:1] for step in each.path]
    defaults = [node for each in relations for node in each.owner.reader.defaults(each.owner)]
    anchors = [each for each in outline.way[:1] if unit.holds(each)]
    return replace(
        result,
        row=row,
        own=tuple(dict.fromkeys((*result.own, *map(lines_of, (*filter(None, [loop]), *outline.operations, *anchors))))),
        functions=tuple(dict.fromkeys((*result.functions, *(lines_of(_holder(each)) for each in (*steps, holder))))),
        trail=tuple(
            dict.fromkeys(
                (
                    *map(lines_of, (*steps, *defaults)),
                    *(Lines(each.module.path, each.line, each.line) for each in outline.way),
                    *result.trail,
                )
            )
        ),
        likenesses=(fingerprint("DB", *names, outline.identity[0]), fingerprint("DB", *outline.identity)),
        accesses=tuple(dict.fromkeys(map(lines_of, outline.accesses))),
        statements=outline.statements,
    )


def _settling_test(
    candidate: Candidate[Work], outline: QueryOutline, who: str, unit: Function, project: Project
) -> str:
    plain, rows, lane = candidate.settling_test, outline.queries[-1], unit.home.lane
    who = "this code" if who == "This code" else who
    if candidate.defect == "DB-3":
        return fetch_test(plain, rows, who, lane, candidate.shape)
    listed = rows if len(outline.queries) > 1 or outline.loop is None else replace(rows, table=None)
    return statements_test(plain, listed, who, lane, project)


def _span_of(unit: Function) -> Span:
    return Span(unit.home.path, *((0, 0) if unit is unit.home.main else (unit.start, unit.end)))


def _holder(node: Node) -> Node:
    """The function around the node; failing that, its class, or the node itself."""
    around = (
        each
        for each in (node, *node.ancestors())
        if isinstance(each, Class) or (isinstance(each, Function) and not each.loop)
    )
    return next((each for each in around if each is not node.module.main), node)


def _name_of(node: Node) -> str:
    holder = _holder(node)
    return (
        holder.qualified_name
        if isinstance(holder, Function)
        else holder.name
        if isinstance(holder, Class | Member)
        else ""
    )


def _grade(reach: Reach | None, judgement: Judgement, orm: Orm, near: Node, project: Project) -> Severity:
    entry = reach.entry if reach else None
    if entry and (entry.side == "browser" or entry.access is Access.ADMIN):
        return "low"
    step = (2 if entry and entry.side == "request" else 1) - judgement.is_capped
    index, lane = project.index, near.module.lane
    is_local = index.first_match(orm.in_process, lane) and not (
        matches(orm.over_network, index.manifests) or index.first_match(orm.over_network, lane)
    )
    return SEVERITIES[max(0, step - bool(is_local))]


def outline_of_repeated(defect: RepeatedQuery, project: Project) -> QueryOutline:
    first = defect.first
    statement, repetition, query = first.statement, first.repetition, first.statement.query
    is_in_template = repetition.loop.module.is_template
    outer = [each for each in statement.trail if not each.module.is_template]
    # A template is run by the call that renders it, which is the last one before the template's own.
    renderer = [each for each in statement.trail[: len(statement.trail) - len(repetition.trail) + 1] if each in outer][
        -1:
    ]
    start = statement.caller or (renderer[0] if is_in_template and renderer else repetition.runner)
    head = repetition.source or repetition.loop
    return QueryOutline(
        queries=[query, *filter(None, [listed_by(repetition)])],
        operations=list(dict.fromkeys(each.statement.node for each in defect.parts)),
        runner=start,
        identity=(query.table.name if query.table else "", head.text.partition("\n")[0]),
        loop=repetition.loop,
        accesses=[node for each in defect.parts for node in (each.statement.node, each.call)],
        statements=len({each.statement.missing if each.is_load else each.statement.node for each in defect.parts}),
        crowd=query.last if first.is_load and query.is_traced else repetition.loop,
        is_change=any(each.kind == "write" for each in defect.beside),
        is_of_one_row=belongs_to_one_row(first),
        way=[*statement.trail, *filter(None, [statement.caller])],
        entry=repetition.entry,
        subject=query.last if first.is_load and query.is_traced else None,
    )
