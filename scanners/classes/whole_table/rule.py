"""Finds and judges the candidates of DB-3.

Shapes: count, exists, aggregate, limit, filter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.classes.whole_table.conversions import converted_rows
from scanners.classes.whole_table.uses import Use, may_be_reduced, readers_of, use_of
from scanners.cost.facts import Project
from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Field, Function, Node
from scanners.resolve.flow import loops_around, runner
from scanners.schema.queries.awaiting import is_promised
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.messages import meanings
from scanners.schema.queries.promises import Promises
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import Stored, only
from scanners.size.evidence import LARGE, Origin
from scanners.size.extent import Evidence
from scanners.size.statement_rounds import rows_of
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.judgement import Judgement
from scanners.verdict.query_rule import QueryOutline, QueryRule
from scanners.verdict.reasons import Cause, Link

_PURPOSES = {
    "count": "count them",
    "exists": "see whether there is one",
    "aggregate": "work out one number",
    "limit": "keep a few",
    "filter": "pick some by a column",
}


@dataclass(frozen=True)
class Waste:
    rows: Stored
    site: Node  # What gives the rows.
    uses: Sequence[Use]


def find(unit: Function, project: Project) -> Iterator[Candidate[Waste]]:
    evaluation = project.shared(Evaluation)
    for call in unit.home.nodes_of(unit) if evaluation.catalogue.readers(unit.home.lane) else ():
        if type(call) is Call and (waste := _waste_at(call, project)) and waste.rows.table and waste.rows.table.name:
            purpose = max(waste.uses, key=lambda each: each.purpose != "exists").purpose
            advice = waste.rows.orm.advice
            which = f"{'matching ' * waste.rows.is_filtered}`{waste.rows.table.name}`"
            message = f"fetches every {which} row only to {_PURPOSES[purpose]}: {quote(waste.uses[0].node)}."
            fix = f"Let the database do it, with {getattr(advice, purpose)}."
            test = "log the statement: it should return as many rows for 8 stored as for 2"
            yield Candidate("DB-3", purpose, call, waste, message, fix, test)


def _waste_at(call: Call, project: Project) -> Waste | None:
    if project.shared(Promises).are_needed(call.module.lane) and not is_promised(call):
        return None
    evaluation = project.shared(Evaluation)
    known = (
        each
        for reader in evaluation.catalogue.readers(call.module.lane)
        for each in meanings(reader.orm, call.name, call)
    )
    is_first_of_all = any(each.fetches_all for each in known)
    readers = readers_of(call, project)
    if not (is_first_of_all or (readers and all(map(may_be_reduced, readers)))):
        return None
    frame = evaluation.root(runner(call))
    given = only(Stored, evaluation.value(call, frame))
    for rows in given or converted_rows(call, frame, evaluation):
        if rows.form is Form.ROW and rows.is_first_of_all and is_first_of_all:
            # A builder that is handed around may be narrowed to one row wherever it goes.
            is_seen_whole = not rows.orm.builds_in_place or all(map(call.holds, (rows.origin, *rows.steps)))
            return Waste(rows, call, [Use("limit", call)]) if is_seen_whole else None
        if (
            not rows.is_many
            or rows.is_loaded
            or rows.is_listed
            or not rows.is_traced
            or (rows.path and rows.form is Form.QUERY)
        ):
            continue
        if rows.writes or (rows.form is Form.QUERY and (rows.orm.runs_when_awaited or rows.orm.builds_in_place)):
            continue
        # A further step on a query makes a query of its own, and does not use these rows.
        using = [each for each in readers if rows.form is not Form.QUERY or not _is_stepped(each, rows)]
        uses = [use for each in using if (use := use_of(each, rows, project))]
        if any(not loop.holds(call) for each in using for loop in loops_around(each)):
            continue  # They are fetched once for many rounds, which is the cure of a query per element.
        if not given and any(each.purpose not in ("count", "exists") for each in uses):
            continue  # Only their number is the same as the rows'.
        if all(each.purpose == "exists" for each in uses) and _is_unread_step(call, rows, project):
            continue  # It was taken to give the query back, but what is only tested may well be a yes or a no.
        if uses and len(uses) == len(using) and not _is_kept(call, project):
            return Waste(rows, call, uses)
    return None


def _is_stepped(query: Node, rows: Stored) -> bool:
    """Whether the database does what comes next, which it does not for Active Record's `length`."""
    step = query.parent
    return isinstance(step, Field) and not any(each.fetches_all for each in meanings(rows.orm, step.name, step))


def _is_unread_step(call: Call, rows: Stored, project: Project) -> bool:
    """A method of a query that is neither the ORM's nor found in the project."""
    evaluation = project.shared(Evaluation)
    is_unknown = rows.form is Form.QUERY and call not in rows.steps and not meanings(rows.orm, call.name, call)
    return is_unknown and not evaluation.effect(call, evaluation.root(runner(call))).entered


def _is_kept(call: Call, project: Project) -> bool:
    """Whether a helper gives rows that it fetched for someone else, or remembers."""
    evaluation = project.shared(Evaluation)
    effect = evaluation.effect(call, evaluation.root(runner(call)))
    issued = list(project.shared(Statements).of_effect(effect, call)) if effect.entered else []
    is_fetched = any(each.form is Form.ROWS for each in only(Stored, evaluation.given_by(effect, call)))
    return (
        bool(effect.entered) and is_fetched and not any(each.memo is None and each.once_for is None for each in issued)
    )


def judge(waste: Waste, project: Project) -> Judgement:
    rows, judgement = waste.rows, Judgement()
    size = rows_of(rows, project)
    judgement.weigh(waste.site, size)
    if size.origin is not Origin.DATA:
        return judgement.close(Cause.CAPPED, "the query has a limit")
    if size.extent and (size.stays_few or (size.most is not None and size.most < LARGE)):
        return judgement.close(Cause.STAYS_SMALL, f"the table stays small: {size.extent.words}")
    if rows.key_list is not None:
        return judgement.close(Cause.STAYS_SMALL, "it fetches the rows of a list that is already in memory")
    if rows.keys and all(each.purpose in ("filter", "limit") for each in waste.uses):
        return judgement.close(Cause.MILD, "the query already narrows the rows by a key")
    if sum(each.purpose == "filter" for each in waste.uses) > 1:
        return judgement.close(Cause.MILD, "one query serves several filters, which may need all the rows between them")
    judgement.is_capped = size.is_modest
    if size.evidence is not Evidence.MEASURED and (rows.relation or any(_is_parent(each, rows) for each in rows.keys)):
        judgement.doubt(Link.SIZE, "that one parent has many such rows")
    return judgement


def _is_parent(key: str, rows: Stored) -> bool:
    relations = rows.table.declared.values() if rows.table else ()
    return any(key in (each.name, each.key and each.key.name) for each in relations)


def outline(waste: Waste, project: Project) -> QueryOutline:
    rows = waste.rows
    operations = list(dict.fromkeys([rows.ran or waste.site, *(each.node for each in waste.uses)]))
    identity = (rows.table.name if rows.table else "", waste.site.text)
    return QueryOutline([rows], operations, waste.site, identity, subject=waste.uses[0].node)


RULE = QueryRule(find, judge, outline)
