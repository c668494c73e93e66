"""The queries that some functions issue, with what they call, each under the loops that repeat it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scanners.engine.code import Code
from scanners.index.patterns import steps_of
from scanners.index.symbols import cite
from scanners.lanes.tree import Call, Function, Loop, Node
from scanners.report.phrases import listed
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import loops_around
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.statements import Statements
from scanners.size.evidence import Size
from scanners.size.statement_rounds import rounds_of, takes_batches
from scanners.triage.answer import Claim, quoted
from scanners.triage.questions.calls import Step

_NAMED = 2


class Round(NamedTuple):
    loop: Node
    size: Size

    def __str__(self) -> str:
        if not isinstance(self.loop, Loop):
            return f"for each row that {quoted(self.loop.text)} presents"
        source = self.loop.source
        return f"for each of {quoted(source.text)}" if source else f"in each round of the loop at line {self.loop.line}"


@dataclass(frozen=True)
class Query:
    node: Node
    site: Node  # Where the loop around it, or else the function that was asked about, sets it off.
    rounds: tuple[Round, ...]  # The largest first.
    is_load: bool = False
    is_batched: bool = False  # A loop over chunks or pages repeats it, which is not among its rounds.
    is_by_chain: bool = False

    def __str__(self) -> str:
        return quoted(self.node.text) + " (a lazy load)" * self.is_load + " once per batch" * self.is_batched

    @property
    def weight(self) -> tuple[int, tuple[float, bool, float]]:
        return sum(not each.size.is_small for each in self.rounds), self.rounds[0].size.rank


def claims_of(queries: Sequence[Query]) -> list[Claim]:
    """One for all that the same call sets off."""
    by_site: dict[Node, list[Query]] = {}
    for each in queries:
        by_site.setdefault(each.site, []).append(each)
    claims = []
    for site, group in by_site.items():
        first = group[0]
        through = f"{quoted(site.text)} runs " * (site is not first.node)
        text = through + listed(map(str, group), _NAMED) + "".join(f", {each}" for each in first.rounds[:2])
        claims.append(Claim(text, tuple(dict.fromkeys(map(cite, (site, *(each.node for each in group[:_NAMED])))))))
    return claims


def queries_of(code: Code, functions: Sequence[Function], steps: Sequence[Step]) -> list[Query]:
    found = list(_evaluated(code, functions)) or list(_by_their_chains(code, functions, steps))
    return list({(each.node, each.site): each for each in found}.values())


def _evaluated(code: Code, functions: Sequence[Function]) -> Iterator[Query]:
    project = code.project
    evaluation, statements = project.shared(Evaluation), project.shared(Statements)
    for function in (each for root in functions for each in root.find(Function) if each.loop is None):
        for statement in _once_each(statements.among(own_nodes(function), evaluation.root(function))):
            repetitions = [each for each in statement.repetitions if not takes_batches(each, statement, project)]
            trail = repetitions[0].trail if repetitions else statement.trail
            rounds = _largest_first([Round(each.loop, rounds_of(each, project)) for each in repetitions])
            is_batched = len(repetitions) < len(statement.repetitions)
            yield Query(statement.node, (*trail, statement.node)[0], rounds, statement.kind == "load", is_batched)


def _once_each(statements: Iterable[Statement]) -> Iterable[Statement]:
    """An object keeps what it has loaded, so only the first read of its relation is a query."""
    firsts: dict[object, Statement] = {}
    for each in statements:
        is_kept = each.kind == "load" and each.once_for is not None
        firsts.setdefault((each.once_for, each.query.path, each.column) if is_kept else each, each)
    return firsts.values()


def _by_their_chains(code: Code, functions: Sequence[Function], steps: Sequence[Step]) -> Iterator[Query]:
    """For an ORM with no model, only the calls that fetch are known."""
    project = code.project
    for function, step in (*((each, None) for each in functions), *((each.function, each) for each in steps)):
        calls = (each for each in own_nodes(function) if isinstance(each, Call))
        lasts = (each for each in calls if getattr(each.parent, "owner", None) is not each)
        fetches = [each for each in lasts if any(map(project.library.stored, steps_of(each)))]
        given = (each for call in fetches for step in steps_of(call) for each in (step.receiver, *step.args) if each)
        built = {value for each in given for value in project.flow.values(each)}  # Another of them runs these.
        for call in (each for each in fetches if each not in built):
            loops = (*loops_around(call), *(step.loops if step else ()))
            yield Query(
                call,
                call,
                _largest_first([Round(each, project.sizes.rounds(each)) for each in loops]),
                is_by_chain=True,
            )


def _largest_first(rounds: list[Round]) -> tuple[Round, ...]:
    return tuple(sorted(rounds, key=lambda each: each.size.rank, reverse=True))
