"""How a class plugs into the scan."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic

from scanners.cost.facts import Project
from scanners.lanes.tree import Function
from scanners.resolve.flow import runner
from scanners.verdict.candidate import Candidate, Work
from scanners.verdict.judgement import Judgement
from scanners.verdict.outline import Outline
from scanners.verdict.reasons import Cause
from scanners.verdict.rows import Assessed, assessed
from scanners.verdict.status import reach_of


@dataclass(frozen=True)
class Rule(Generic[Work]):
    """`find` names shapes in a function, `judge` tries to refute each, and `outline` says where its parts are."""

    find: Callable[[Function, Project], Iterable[Candidate[Work]]]
    judge: Callable[[Work, Project], Judgement]
    outline: Callable[[Candidate[Work], Project], Outline]

    def run(self, unit: Function, project: Project) -> Iterator[tuple[object, Assessed]]:
        """Each candidate's result, after the key that all the candidates of one defect share."""
        for candidate in self.find(unit, project):
            judgement, outline = self.judge(candidate.work, project), self.outline(candidate, project)
            function = outline.repeat.function if outline.repeat else runner(candidate.site)
            if function.damaged and not judgement.closed:
                judgement.close(Cause.UNREADABLE, "the function has a syntax error")
            reach = reach_of(function, judgement, project)
            result = assessed(candidate, outline, judgement, reach, project)
            yield candidate.group or candidate.site, result
