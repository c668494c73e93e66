"""Whether a maintainer would batch a statement that really is repeated."""

from __future__ import annotations

from scanners.cost.facts import Project
from scanners.cost.repeated_queries import PerElement, RepeatedQuery
from scanners.lanes.serving import Access
from scanners.lanes.tree import Call, Exit, Function, Loop, Node, Try
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import runner, within
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.values import Stored
from scanners.schema.queries.waits import Waits
from scanners.schema.tables import Relation
from scanners.size.extent import Evidence, Scale
from scanners.size.statement_rounds import listed_by
from scanners.usage.reach import Reach
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, where
from scanners.verdict.reasons import Cause, Link

_CHANGES = frozenset(("POST", "PUT", "PATCH", "DELETE"))
_MANY_TABLES = 3
_DEEP = 4  # Calls. A service, its repository and that one's own helper make three.


def weigh_depth(defect: RepeatedQuery, judgement: Judgement) -> None:
    first = defect.first
    calls = [each for each in first.repetition.trail[:-1] if isinstance(each, Call) and not each.module.is_template]
    depth = len(calls[:1]) + sum(not _only_hands_on(each) for each in calls[1:])
    if depth >= _DEEP and not first.is_load and isinstance(first.repetition.loop, Loop):
        # Like the list's length, it is a doubt of the row's worth: together they do not hide a statement that repeats.
        judgement.doubt(Link.SIZE, f"that it can be batched: it lies {depth} calls deep in each element's work")


def _only_hands_on(call: Call) -> bool:
    """Whether its function calls nothing else."""
    return all(each is call or type(each) is not Call for each in own_nodes(runner(call)))


def weigh_way_in(reach: Reach, function: Function, is_change: bool, judgement: Judgement) -> None:
    if reach.guessed:
        return
    if is_change and reach.entry.access is Access.ADMIN:
        judgement.close(Cause.MILD, "it is a change that only an administrator makes, and waits for")
    elif reach.entry.is_start_up and not _is_callback(function) and all(map(_is_direct, reach.hops)):
        judgement.close(Cause.MILD, "it runs once, as the program starts")


def weigh_change_to_one_row(reach: Reach, judgement: Judgement) -> None:
    """A page is shown over and over. A request that changes one record is made now and then."""
    verbs = reach.entry.route.verbs
    if verbs and _CHANGES.issuperset(verbs) and not (judgement.closed or judgement.doubts):
        judgement.doubt(Link.SIZE, "that one record has enough of them to slow a change to it")


def _is_direct(hop: Node) -> bool:
    """What is handed over at the start, or is called from a callback, may run at any later time."""
    return not _is_callback(runner(hop)) and (isinstance(hop, Call) or getattr(hop.parent, "callee", None) is hop)


def _is_callback(function: Function) -> bool:
    is_run_in_place = function is function.home.main or getattr(function.parent, "callee", None) is function
    return not (function.is_unit and (function.owner or function.declares or is_run_in_place))


def weigh_writes(defect: RepeatedQuery, judgement: Judgement) -> None:
    """Reads can nearly always be batched. A loop that writes often needs each element's own steps."""
    first, writes = defect.first, [each for each in defect.beside if each.kind == "write"]
    if first.is_load or not writes:
        return
    extent = first.rounds.extent
    tables = {each.query.table for each in defect.beside if each.query.table}
    steps = {each.node for each in writes if each.query.table}
    if extent and extent.scale <= Scale.FEW:
        judgement.close(Cause.STAYS_SMALL, f"it changes a few rows: {extent.words}")
    elif len(tables) >= _MANY_TABLES and len(steps) > 1 and _is_an_import(first.repetition):
        judgement.close(Cause.MILD, f"each element is stored by steps of its own, in {len(tables)} tables")
    elif hook := _hook_of(first.statement):
        judgement.doubt(Link.CONTROL, f"that a bulk statement will do: it would skip the hook at {where(hook)}")
    elif len(steps) > 1 or (len(tables) > 1 and steps):
        judgement.doubt(Link.SIZE, "that bulk statements will do: each element takes several steps")
    elif _fails_alone(first):
        judgement.doubt(Link.SIZE, "that a bulk statement will do: the loop goes on when one element fails")
    elif _is_seldom_long(first):
        judgement.doubt(Link.SIZE, "that the list gets long enough for a bulk statement to matter")


def weigh_other_waits(defect: RepeatedQuery, judgement: Judgement, project: Project) -> None:
    """A write that records how a mail or a request went costs little beside it, and must not wait for the others."""
    first = defect.first
    loop, trail, waits = first.repetition.loop, first.repetition.trail, project.shared(Waits)
    if judgement.closed or not isinstance(loop, Loop):
        return
    if pause := waits.pause_in(loop):
        judgement.close(Cause.INTENDED, "the loop sleeps on every round, so it is slow on purpose", pause)
    elif first.statement.kind == "write":
        places = zip(trail, (loop, *map(runner, trail[1:2])), strict=False)
        if wait := next(filter(None, (waits.before(node, within) for node, within in places)), None):
            judgement.close(Cause.MILD, f"the write costs little beside the wait for {quote(wait.callee)}", wait)


def _is_an_import(repetition: Repetition) -> bool:
    """Elements that are all started at once do not depend on one another, and each takes a connection."""
    loop = repetition.loop
    is_gathered = isinstance(loop, Loop) and loop.iteration and loop.module.lane.passes_records and not repetition.waits
    return not (listed_by(repetition) or is_gathered)


def _fails_alone(part: PerElement) -> bool:
    loop, call = part.repetition.loop, part.call
    attempts = (each for each in within(call, loop) if isinstance(each, Try)) if loop.holds(call) else ()
    handlers = (handler for each in attempts if each.body.holds(call) for handler in each.handlers)
    is_write = part.statement.kind == "write"
    return is_write and any(all(leaving.kind != "throw" for leaving in each.find(Exit)) for each in handlers)


def _hook_of(statement: Statement) -> Node | None:
    table = statement.query.table
    return statement.override or (table.reader.hooks(table) if table and statement.hooks else None)


def _is_seldom_long(part: PerElement) -> bool:
    """What a form picks, the parts of one row, or the rows that two parents share."""
    rows, extent = listed_by(part.repetition), part.rounds.extent
    if part.rounds.is_modest or len(_parents_of(rows)) > 1:
        return True
    if extent is not None:
        is_of_one = bool(_parents_of(rows)) and extent.evidence is Evidence.UNMEASURED
        return extent.scale <= Scale.LIKELY_FEW or (is_of_one and part.statement.kind == "write")
    return part.rounds.is_sent and _changes_one_rows_part(part.statement.query)


def _changes_one_rows_part(query: Stored) -> bool:
    """It picks a row by its own key, and makes sure of its parent."""
    columns = query.table.columns.values() if query.table else ()
    return bool(_parents_of(query)) and any(each.is_primary and each.name in query.keys for each in columns)


def _parents_of(rows: Stored | None) -> list[Relation]:
    links = rows.table.declared.values() if rows and rows.table else ()
    return [each for each in links if rows and each.key and not rows.keys.isdisjoint((each.name, each.key.name))]
