"""Finds the candidates of DB-1.

Shapes: read, write.
"""

from collections.abc import Iterator

from scanners.cost.facts import Project
from scanners.cost.repeated_queries import RepeatedQueries, RepeatedQuery
from scanners.lanes.tree import Function, Name
from scanners.verdict.candidate import Candidate, quote
from scanners.verdict.judgement import where
from scanners.verdict.query_rule import QueryRule, outline_of_repeated
from scanners.verdict.repeated_queries import how_often, judge, settling_test


def find(unit: Function, project: Project) -> Iterator[Candidate[RepeatedQuery]]:
    for defect in project.shared(RepeatedQueries).in_unit(unit):
        first = defect.first
        if not first.is_load:
            statement, advice = first.statement, first.statement.query.orm.advice
            is_write = statement.kind == "write"
            amount = (
                f"1 {'write' if is_write else 'query'}"
                if len(defect.parts) == 1
                else f"up to {len(defect.parts)} statements"
            )
            cause = quote(statement.query.last if isinstance(statement.node, Name) else statement.node)
            if first.call is not statement.node:
                cause = f"{quote(first.call)} leads to {cause} at {where(statement.node)}"
            fix = (
                f"Collect the changes in the loop, and use {advice.batch_write}."
                if is_write
                else f"Fetch for all the elements at once, before the loop: use {advice.batch_read}."
            )
            message = f"runs {amount} {how_often(first)}: {cause}."
            yield Candidate("DB-1", statement.kind, defect.site, defect, message, fix, settling_test(first))


RULE = QueryRule(find, judge, outline_of_repeated)
