"""What does it cost, and why is it slow? Its queries and loops, and the scan's rows, the dearest first."""

from collections.abc import Iterator
from dataclasses import dataclass

from scanners.engine.code import Code
from scanners.index.patterns import chain, matches, steps_of
from scanners.index.symbols import Cite, cite
from scanners.lanes.tree import Call, Function, Loop, Node
from scanners.model import SHOWN, Row
from scanners.report.phrases import listed
from scanners.report.wording import count
from scanners.resolve.calls import own_nodes
from scanners.resolve.flow import loops_around
from scanners.size.evidence import Size
from scanners.triage.anatomy import scan_rows
from scanners.triage.answer import Claim, Conclusion, Part, part, quoted
from scanners.triage.evidence import Evidence
from scanners.triage.questions.calls import Step, steps_from
from scanners.triage.questions.sizes import extent

_DEPTH = 4
_SCANNED_FUNCTIONS = 25


@dataclass(frozen=True)
class _Query:
    node: Node
    step: Step | None
    loops: tuple[Loop, ...]  # Those that repeat it and are not small, innermost first.

    @property
    def claim(self) -> Claim:
        inside = f"in `{self.step.name}`: " if self.step else ""
        rounds = "".join(f", {_each(loop)}" for loop in self.loops[:2])
        sites = [self.node, *self.loops[:1]]
        return Claim(f"{inside}{quoted(self.node.text)}{rounds}", tuple(dict.fromkeys(map(cite, sites))))


class Costs:
    def __init__(self, evidence: Evidence) -> None:
        self._code, self._symbol = evidence.code, evidence.symbol
        steps = list(steps_from(self._code, evidence.functions, _DEPTH))
        held: list[tuple[Function, Step | None]] = [(each, None) for each in evidence.functions]
        held += [(each.function, each) for each in steps]
        found = (
            _Query(node, step, self._repeating(node, step))
            for each, step in held
            for node in _queries(self._code, each)
        )
        queries = {each.node: each for each in sorted(found, key=lambda each: len(each.loops))}.values()
        self.repeated = sorted((each for each in queries if each.loops), key=self._weight, reverse=True)
        self.single = [each for each in queries if not each.loops]
        self.loops = [node for each in evidence.functions for node in own_nodes(each) if isinstance(node, Loop)]
        below = filter(None, (self._code.symbol_of(each.function) for each in steps[:_SCANNED_FUNCTIONS]))
        self.rows = scan_rows(self._code, [self._symbol, *below])

    def in_all(self) -> Conclusion:
        once, loops = len(self.single), list(dict.fromkeys(each.loops[0] for each in self.repeated))
        clauses = [f"{_count(once)} outside loops"] * bool(once)
        clauses += [f"{_count(sum(each.loops[0] is loop for each in self.repeated))} {_each(loop)}" for loop in loops]
        text = f"With what it calls, `{self._symbol}` has {listed(clauses, 3) or 'no query that was recognised'}."
        if len(loops) == 1 and all(len(each.loops) == 1 for each in self.repeated):
            text += f" For n rounds that is {f'{once} + ' * bool(once)}{len(self.repeated)} × n, if every branch runs."
        if loops:
            text += f" The collection {extent(self._rounds(loops[0]))}."
        return Conclusion("answered" if clauses else "no-conclusion", Claim(text, (self._symbol.cite,)), self._parts())

    def dearest(self) -> Conclusion:
        symbol, shown = self._symbol, [row for row in self.rows if row.status in SHOWN]
        large = [each for each in self.single if self._code.project.sizes.of(each.node).is_open]
        causes = [("The likely cause", _row_cause(row)) for row in shown if row.status == "finding"]
        for query in self.repeated[:1]:
            text = f"it runs a query {_each(query.loops[0])}, which {extent(self._rounds(query.loops[0]))}."
            causes.append(("A possible cause", Claim(text, query.claim.cites)))
        causes += [("A possible cause, if the input is large or cyclic", _row_cause(row)) for row in self._open_rows]
        for query in large[:1]:
            text = f"no limit was found on the rows of {quoted(query.node.text)}."
            causes.append(("A possible cause", Claim(text, query.claim.cites)))
        if causes:
            label, cause = causes[0]
            return Conclusion("answered", Claim(f"{label}: {cause.text}", cause.cites), self._parts())
        is_scanned = self._code.project.index.scope.is_production(symbol.path)
        why = (
            "no costly loop or repeated query was found. Nothing was timed"
            if is_scanned
            else "it is not production code"
        )
        return Conclusion(
            "no-conclusion", Claim(f"No conclusion was drawn on `{symbol}`: {why}.", (symbol.cite,)), self._parts()
        )

    @property
    def _open_rows(self) -> list[Row]:
        return [row for row in self.rows if row.status not in ("refuted", "suppressed", "hardening")]

    def _parts(self) -> tuple[Part, ...]:
        loops = [Claim(f"{_each(each)}, which {extent(self._rounds(each))}", (cite(each),)) for each in self.loops]
        return (
            *part("Queries in loops", [each.claim for each in self.repeated], leads=True),
            *part("What the scan found", [row_claim(row) for row in self._open_rows], leads=True),
            *part("Queries outside loops", [each.claim for each in self.single], leads=True),
            *part("Its loops", loops, leads=not self.repeated),
            *part("Ruled out", [row_claim(row) for row in self.rows if row not in self._open_rows]),
        )

    def _rounds(self, loop: Loop) -> Size:
        return self._code.project.sizes.rounds(loop)

    def _repeating(self, node: Node, step: Step | None) -> tuple[Loop, ...]:
        loops = (*loops_around(node), *(step.loops if step else ()))
        return tuple(each for each in loops if (self._rounds(each).bound or 2) > 1)

    def _weight(self, query: _Query) -> tuple[int, tuple[float, bool, float]]:
        sizes = [self._rounds(each) for each in query.loops]
        return sum(not each.is_small for each in sizes), max(each.rank for each in sizes)


def row_claim(row: Row) -> Claim:
    sentences = [row.message, row.sizes, row.reason, f"Fix: {row.fix.text}" * (row.status in SHOWN)]
    text = " ".join(f"{each[0].upper()}{each[1:].removesuffix('.')}." for each in sentences if each)
    return Claim(f"{row.status.capitalize()}: {text}", (Cite(row.path, row.line),))


def _row_cause(row: Row) -> Claim:
    return Claim(row.message, (Cite(row.path, row.line),))


def _queries(code: Code, function: Function) -> Iterator[Node]:
    """The last call of each chain that goes to a database."""
    tables = function.home.lane.frameworks
    for call in (each for each in own_nodes(function) if isinstance(each, Call)):
        is_last = getattr(call.parent, "owner", None) is not call or not isinstance(
            call.parent and call.parent.parent, Call
        )
        names = [chain(each) for each in steps_of(call)] if is_last else []
        if any(matches(tables.lookups, each) or matches(tables.queries, each) for each in names):
            yield call


def _each(loop: Loop) -> str:
    return (
        f"for each of {quoted(loop.source.text)}" if loop.source else f"in each round of the loop at line {loop.line}"
    )


def _count(queries: int) -> str:
    return count(queries, "query").replace("querys", "queries")
