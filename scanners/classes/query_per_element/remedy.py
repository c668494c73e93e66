"""Counts the statements at N and 4N items, with a stub for the ORM. Batching them is left to the author."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.classes.query_per_element.rule import RULE
from scanners.fixes.queries.rows import work_of
from scanners.fixes.safety import quoted
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.values import trail
from scanners.lanes.tree import Call, Exit, If, Loop, Node
from scanners.model import Run
from scanners.proof.cut import Cut, span_of
from scanners.proof.oracle import Evidence, NotApplicable, Oracle, ratio, times
from scanners.proof.remedy import Remedy
from scanners.proof.runner import Reply, Runner, Trial
from scanners.resolve.flow import runner

_SIZE = 10
_IN_PROPORTION = 3  # Times the count at N, at 4N.
_DEEPEST = 3  # Helpers that run with the loop. Past that, the call in the loop's own body is counted.


class Statements(Oracle):
    not_shown = "the statement ran, but its count did not grow with made-up input"

    def __init__(self, site: Site) -> None:
        try:
            first = work_of(site, RULE).first
        except NoFix as lost:
            raise NotApplicable(str(lost)) from None
        loop, way = first.repetition.loop, first.repetition.trail
        if not isinstance(loop, Loop) or loop.module.is_template:
            raise NotApplicable("a framework runs the loop")
        self._is_direct = len(way) <= 1 + _DEEPEST and not first.statement.is_guessed
        self._way = way if self._is_direct else way[:1]
        self._noun = "writes" if first.statement.kind == "write" else "queries"
        helpers = tuple(span_of(runner(each)) for each in self._way[1:])
        target = replace(site.target, operation=span_of(self._way[-1]), helpers=helpers)
        super().__init__(replace(site, target=target, operation=self._way[-1]))
        self._size = max(2, min(_SIZE, (target.cap or 4 * _SIZE) // 4))
        self.starts = [Trial(self._size, links=links, most_hits=20_000) for links in ("pairs", "tree")]

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped in ("", "tests") and reply.hits >= max(2, trial.n // 2)

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        trials = [replace(trial, n=size) for size in (self._size, 4 * self._size)]
        replies = [runner.measure(each) for each in trials]
        runs = tuple(Run(each.n, counted.hits) for each, counted in zip(trials, replies, strict=True))
        if not all(each.ended and each.hits for each in replies) or ratio(runs) < _IN_PROPORTION:
            return None
        what = self._noun if self._is_direct else f"calls of {quoted(self._called)}"
        text = f"{runs[0].count:,} {what} at N={runs[0].n}, {runs[1].count:,} at N={runs[1].n} ({times(runs)})"
        return Evidence(trials[-1], runs, text, replies[-1])

    @property
    def _called(self) -> Node:
        return self._way[0].callee if isinstance(self._way[0], Call) else self._way[0]

    def assumptions(self, evidence: Evidence, stubbed: Sequence[Call], cut: Cut) -> Iterator[str]:
        if not self._is_direct:
            yield f"{quoted(self._called)} sends its statement each time"
        project, names = self.site.project, {each.rpartition(".")[2] for each in evidence.reply.stubs}
        read = {value.node for test in self._deciding() for each in test.walk() for value in trail(project, each)}
        source = self.site.loop.source if self.site.loop else None  # What gives the list is the input itself.
        read -= {value.node for each in (source.walk() if source else ()) for value in trail(project, each)}
        calls = sorted((each for each in read if isinstance(each, Call) and each.name in names), key=lambda c: -c.end)
        for call in (each for each in calls if not any(other is not each and other.holds(each) for other in calls)):
            yield f"{quoted(call.callee)} answers as its stub did"

    def _deciding(self) -> Iterator[Node]:
        """The tests that decide whether a round gets to the statement, and whether there is another round."""
        for node in self._way:
            is_in_body = node is self._way[0] and self.site.loop is not None
            region = self.site.loop if is_in_body and self.site.loop else runner(node)
            for each in region.walk():
                if isinstance(each, If | Loop) and each.test:
                    kinds = {leaving.kind for leaving in each.find(Exit)}
                    skips = bool(kinds) and each.end <= node.start
                    ends = is_in_body and (each is region or bool(kinds - {"continue"}))
                    if skips or ends or (each.holds(node) and not each.test.holds(node)):
                        yield each.test


REMEDY = Remedy(Statements, by_hand="batching changes when each row is read or written, which takes an author's eye")
