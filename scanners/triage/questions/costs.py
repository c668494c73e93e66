"""What does it cost, and why is it slow? Its queries and loops, and the scan's rows, the dearest first."""

from collections import Counter
from collections.abc import Iterator

from scanners.engine.code import Code
from scanners.index.symbols import Cite, cite
from scanners.lanes.tree import Call, Loop
from scanners.model import SHOWN, Row
from scanners.report.phrases import listed
from scanners.resolve.bodies import own_nodes
from scanners.triage.anatomy import scan_rows
from scanners.triage.answer import Claim, Conclusion, Part, part, quoted
from scanners.triage.evidence import Evidence
from scanners.triage.questions.calls import Step, queued_by, steps_from
from scanners.triage.questions.queries import Query, Round, claims_of, queries_of
from scanners.triage.questions.sizes import extent

_DEPTH = 4
_SCANNED_FUNCTIONS = 25
_SHOWN_ROWS = 3


class Costs:
    def __init__(self, evidence: Evidence) -> None:
        code, functions = evidence.code, evidence.functions
        self._project, self._symbol, self._title = code.project, evidence.symbol, evidence.title
        steps = [each for each in steps_from(code, functions, _DEPTH) if not _is_elsewhere(code, each)]
        queries = queries_of(code, functions, steps)
        self._repeated = sorted((each for each in queries if each.rounds), key=self._weight, reverse=True)
        self._single = [each for each in queries if not each.rounds]
        loops = (node for each in functions for node in own_nodes(each) if isinstance(node, Loop))
        self._loops = [Round(each, self._project.sizes.rounds(each)) for each in loops]
        below = filter(None, (code.symbol_of(each.function) for each in steps[:_SCANNED_FUNCTIONS]))
        self._rows = sorted(scan_rows(code, [self._symbol, *below]), key=lambda row: not self._is_own(row))
        self._open = [
            row for row in self._rows if row.status in SHOWN or (row.status == "unreviewed" and self._is_own(row))
        ]

    def in_all(self) -> Conclusion:
        once, repeated = len(self._single), self._repeated
        per_loop = Counter(str(each.rounds[0]) for each in repeated)
        per_batch = " or once per batch" * any(each.is_batched for each in self._single)
        clauses = [f"{_queries(once)} outside loops{per_batch}"] * bool(once)
        clauses += [f"{_queries(number)} {loop}" for loop, number in per_loop.items()]
        text = f"In {self._title} and what it calls, the search found {listed(clauses, 3) or 'no query'}."
        if len(per_loop) == 1 and not per_batch and all(len(each.rounds) == 1 for each in repeated):
            text += f" For n rounds that is {f'{once} + ' * bool(once)}{len(repeated)} × n, if every branch runs."
        if any(each.is_by_chain for each in (*repeated, *self._single)):
            text += " Its ORM is known only by the names of its calls, so the count is rough."
        if repeated:
            text += f" The {'first ' * (len(per_loop) > 1)}collection {extent(repeated[0].rounds[0].size)}."
        return Conclusion("answered" if clauses else "no-conclusion", Claim(text, (self._symbol.cite,)), self._parts())

    def dearest(self) -> Conclusion:
        if cause := next(self._causes(), None):
            return Conclusion("answered", cause, self._parts(cause))
        is_scanned = self._project.index.scope.is_production(self._symbol.path)
        why = "no costly loop or query was found, and nothing was timed" if is_scanned else "it is not production code"
        claim = Claim(f"No conclusion was drawn on {self._title}: {why}.", (self._symbol.cite,))
        return Conclusion("no-conclusion", claim, self._parts())

    def _causes(self) -> Iterator[Claim]:
        for row in (each for each in self._rows if each.status == "finding" and self._is_own(each)):
            yield Claim(f"The likely cause: {row.message}", (Cite(row.path, row.line),))
        for query in (each for each in self._repeated if each.weight[0]):
            repeated = query.rounds[0]
            text = (
                f"A possible cause: {quoted(query.site.text)} runs a query {repeated}, which {extent(repeated.size)}."
            )
            yield Claim(text, claims_of([query])[0].cites)
        for row in self._open:
            yield Claim(
                f"A possible cause, if the input is large or cyclic: {row.message}", (Cite(row.path, row.line),)
            )
        for query in (each for each in self._single if self._project.sizes.of(each.node).is_open):
            yield Claim(f"A possible cause: no limit was found on {quoted(query.node.text)}.", (cite(query.node),))
        for each in (each for each in self._loops if each.size.is_large):
            yield Claim(f"A possible cause: it does work {each}, which {extent(each.size)}.", (cite(each.loop),))

    def _weight(self, query: Query) -> tuple[bool, bool, object]:
        """Of those that repeat often, the ones that the function's own loops set off come first."""
        return query.weight[0] > 0, self._symbol.spans(query.site.module.path, query.site.line), query.weight

    def _is_own(self, row: Row) -> bool:
        """A row in a helper may be sized by another of its callers."""
        places = [Cite(each.path, each.line) for each in row.related if each.role in ("loop", "entry")]
        return any(self._symbol.spans(each.path, each.line) for each in (Cite(row.path, row.line), *places))

    def _parts(self, cause: Claim | None = None) -> tuple[Part, ...]:
        """Beside a cause, only the other possible causes stay in view."""
        loops = [Claim(f"{each}, which {extent(each.size)}", (cite(each.loop),)) for each in self._loops]
        repeated = [each for each in claims_of(self._repeated) if not (cause and each.cites == cause.cites)]
        shown = {place for each in filter(None, (cause, *repeated)) for place in each.cites}
        new = [row for row in self._open if Cite(row.path, row.line) not in shown and row.status in SHOWN]
        found = [Claim(row.message, (Cite(row.path, row.line),)) for row in new[:_SHOWN_ROWS]]
        return (
            *part("Queries in loops", repeated, leads=True),
            *part("What the scan found", found, leads=True),
            *part("Queries outside loops", claims_of(self._single), leads=not (cause and self._repeated)),
            *part("Its loops", loops, leads=not self._repeated),
            *part("All that the scan says here", list(map(row_claim, self._rows))),
        )


def _is_elsewhere(code: Code, step: Step) -> bool:
    """What a queued job costs is not its caller's cost."""
    is_queued = isinstance(step.site, Call) and queued_by(code, step.site) is step.function
    return is_queued or (step.above is not None and _is_elsewhere(code, step.above))


def row_claim(row: Row) -> Claim:
    sentences = [row.message, row.sizes, row.reason, f"Fix: {row.fix.text}" * (row.status in SHOWN)]
    text = " ".join(f"{each[0].upper()}{each[1:].removesuffix('.')}." for each in sentences if each)
    return Claim(f"{row.status.capitalize()}: {text}", (Cite(row.path, row.line),))


def _queries(number: int) -> str:
    return f"{number} {'query' if number == 1 else 'queries'}"
