"""The rule for an eager load that a change takes away, where the rows cannot be followed to what reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

from scanners.cost.facts import Project
from scanners.lanes.tree import Node
from scanners.schema.queries.values import Stored
from scanners.size.evidence import Origin
from scanners.size.statement_rounds import rows_of
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.judgement import Judgement, where
from scanners.verdict.query_rule import QueryOutline, QueryRule
from scanners.verdict.reasons import Cause, Link
from scanners.verdict.repeated_queries import element_of


@dataclass(frozen=True)
class Dropped:
    query: Stored
    site: Node  # The query as it is now, or the class that no longer refines it.
    paths: Sequence[str]
    read: Node  # The nearest place that may read the first of them.


def candidate_for(dropped: Dropped) -> Candidate[Dropped]:
    query, paths = dropped.query, " and ".join(f"`{each}`" for each in dropped.paths)
    message = (
        f"may now run a query for each {element_of(query.table) if query.table else 'row'}: "
        f"this change stops loading {paths}, and {quote(dropped.read)} is still read at {where(dropped.read)}."
    )
    test = f"{query.orm.advice.test} with 2 and with 8 rows"
    return Candidate("DB-2", "dropped", dropped.site, dropped, message, f"Keep loading {paths} with the query.", test)


def judge(dropped: Dropped, project: Project) -> Judgement:
    judgement = Judgement()
    size = rows_of(dropped.query, project) if dropped.query.origin.module is dropped.site.module else None
    if size and size.origin is Origin.CODE:
        return judgement.close(Cause.BY_CODE, "a unique key lets only one row match")
    judgement.is_capped = True  # Whatever shows the rows most likely pages them.
    return judgement.doubt(Link.SIZE, f"that this query's rows get to {where(dropped.read)}: they were not followed")


def outline(dropped: Dropped, project: Project) -> QueryOutline:
    table = dropped.query.table
    return QueryOutline([dropped.query], [dropped.read], dropped.site, (table.name if table else "", *dropped.paths))


RULE = QueryRule[Dropped](lambda unit, project: (), judge, outline)
