"""Judges a statement that a loop repeats, for the classes of explicit statements and of lazy loads alike."""

from __future__ import annotations

import re

from scanners.cost.facts import Project
from scanners.cost.repeated_queries import PerElement, RepeatedQuery
from scanners.index.patterns import matches
from scanners.index.written import is_distinctive
from scanners.lanes.tree import Field, Loop, Node
from scanners.resolve.flow import enclosing_conditions, is_tested
from scanners.schema.queries.elsewhere import Elsewhere
from scanners.schema.readers.declarations import snake_case
from scanners.schema.tables import Table
from scanners.size.evidence import Origin
from scanners.size.extent import Scale
from scanners.size.statement_rounds import listed_by
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, number, where
from scanners.verdict.query_frequency import weigh_frequency
from scanners.verdict.query_worth import weigh_depth, weigh_other_waits, weigh_writes
from scanners.verdict.reasons import Cause, Link


def judge(defect: RepeatedQuery, project: Project) -> Judgement:
    first = defect.first
    statement, repetition, rounds = first.statement, first.repetition, first.rounds
    judgement, subject = Judgement(), repetition.source or repetition.loop
    if first.is_batched:
        return judgement.close(Cause.CHEAP, "a round of the loop is a chunk, a page or an attempt, not one element")
    if rounds.origin not in (Origin.UNKNOWN, Origin.PER_ELEMENT):
        judgement.weigh(subject, rounds)
    if not first.is_repeated_often:
        return judgement.close(Cause.STAYS_SMALL, f"{quote(subject)} holds a handful, fixed by the code")
    if statement.memo:
        return judgement.close(Cause.GUARDED_ELSEWHERE, "its results are remembered by key", statement.memo)
    if statement.is_unsure:
        return judgement.close(
            Cause.UNTRACED, f"what the query at {where(statement.query.origin)} loads is decided as it runs"
        )
    if held := project.shared(Elsewhere).holding_parents(statement, repetition):
        return judgement.close(Cause.GUARDED, "the related rows are already in the session", held)
    if first.is_load and _is_spared(first, judgement, project):
        return judgement
    if rounds.origin in (Origin.UNKNOWN, Origin.PER_ELEMENT) or rounds.indirect:
        listed = f"that {quote(subject)} holds more than a handful" if repetition.source else repetition.doubt
        judgement.doubt(Link.SIZE, listed or "that there are more than a handful of rounds")
    is_seldom_long = rounds.extent is not None and (rounds.extent.scale <= Scale.LIKELY_FEW or rounds.is_modest)
    judgement.is_capped = rounds.origin is Origin.CAPPED or is_seldom_long
    _doubt_the_statement(first, judgement)
    weigh_depth(defect, judgement)
    weigh_writes(defect, judgement)
    if first.is_load and (later := project.shared(Elsewhere).filling_session(statement, repetition)):
        judgement.doubt(Link.SIZE, f"that the query at {where(later)} leaves many of them out of the session")
    weigh_frequency(defect, judgement, project)
    weigh_other_waits(defect, judgement, project)
    return judgement


def _is_spared(part: PerElement, judgement: Judgement, project: Project) -> bool:
    query, elsewhere = part.statement.query, project.shared(Elsewhere)
    if batching := project.index.first_match(query.orm.batches_loads, part.statement.node.module.lane):
        judgement.close(Cause.GUARDED, f"relations are loaded for whole lists at once ({batching[0]}:{batching[1]})")
    elif matches(query.orm.batches_loads, project.index.manifests):
        judgement.close(Cause.GUARDED, "a dependency loads relations for whole lists at once")
    elif part.statement.is_partly_loaded and any(any(enclosing_conditions(each)) for each in part.repetition.trail):
        judgement.close(Cause.UNTRACED, "it is loaded on some paths and read on some, which may be the same ones")
    elif late := elsewhere.loading_late(part.statement):
        judgement.close(Cause.GUARDED, "the relation is loaded after the query has run", late)
    elif not query.is_traced and query.path and (loading := elsewhere.loading(query.path, part.statement.node)):
        judgement.close(
            Cause.UNTRACED, f"the rows were not traced to their query, and {where(loading)} loads the relation"
        )
    elif not query.is_traced and query.path and query.orm.written_loads:
        spelled = query.orm.written_loads.replace("{name}", re.escape(query.path[-1].name))
        if text := project.index.first_match(spelled, part.statement.node.module.lane):
            judgement.close(
                Cause.UNTRACED, f"the rows were not traced to their query, and {text[0]}:{text[1]} loads the relation"
            )
    return judgement.closed is not None


def _doubt_the_statement(part: PerElement, judgement: Judgement) -> None:
    statement = part.statement
    if part.repetition.doubt:
        judgement.doubt(Link.SIZE, part.repetition.doubt)
    if statement.is_guessed:
        # A name of several words that only one method has is too good a guess to hide the row with an untraced size.
        is_rare = is_distinctive(getattr(part.call, "name", "")) and Link.SIZE in judgement.unproven
        judgement.doubt(
            Link.SIZE if is_rare else Link.SHAPE,
            f"that {quote(part.call)} leads to the statement: one call was matched by name alone",
        )
    if statement.query.is_guessed:
        judgement.doubt(Link.SHAPE, f"that {quote(statement.query.origin)} is the relation of that name")
    if statement.is_unread:
        judgement.doubt(Link.SHAPE, "that the statements are alike: their SQL was not found")
    relation = statement.query.relation
    if part.is_load and relation and relation.key and relation.is_optional and _is_only_tested(statement.node):
        judgement.doubt(Link.SIZE, f"that many of the rows have `{relation.name}` set: the others take no query")
    if statement.is_partly_loaded:
        judgement.doubt(Link.CONTROL, "that it is read on the path that does not load it")


def _is_only_tested(read: Node) -> bool:
    return is_tested(read) and (not isinstance(read.parent, Field) or read.parent.name in read.module.lane.methods)


def element_of(table: Table) -> str:
    words = snake_case(table.name).replace("_", " ")
    return f"row of `{table.name}`" if re.search(r"[^sui]s$", words) else words


def how_often(part: PerElement) -> str:
    """Such as "for each loan, 50 a page"."""
    rows, rounds, source = listed_by(part.repetition), part.rounds, part.repetition.source
    if rows and rows.table and rows.table.name:
        each = f"for each {element_of(rows.table)}"
    elif part.repetition.element:
        each = f"for each `{part.repetition.element}` in a list"
    elif source is None and not isinstance(part.repetition.loop, Loop):
        each = "for each element of a list"
    else:
        each = f"for each item of {quote(source)}" if source else "on every round of the loop"
    if rounds.origin is not Origin.CAPPED:
        return each
    is_page = rows is not None and rows.limit is not None and rows.limit.is_page
    if rounds.bound is None:
        return f"{each} on a page" if is_page else each
    return f"{each}, {number(rounds.bound)} a page" if is_page else f"{each}, up to {number(rounds.bound)}"


def settling_test(part: PerElement) -> str:
    return f"{part.statement.query.orm.advice.test} with 2 and with 8 rows"
