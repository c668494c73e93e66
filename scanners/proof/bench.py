"""Sets a scope up to be run: cuts it out, marks what to count, and gives it a runner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scanners.fixes.site import Site
from scanners.lanes.tree import Call, Function
from scanners.model import Span
from scanners.proof.cut import Cut, Scope, cut_out, span_of
from scanners.proof.instrument import Marks
from scanners.proof.oracle import Evidence, Oracle, costly_part
from scanners.proof.program import results_of, write_program
from scanners.proof.runner import Runner
from scanners.proof.sandbox import Budget
from scanners.proof.shapes import Shapes


@dataclass(frozen=True)
class Setup:
    cut: Cut
    marks: Marks
    results: Sequence[str]
    runner: Runner


@dataclass(frozen=True)
class Bench:
    home: Path
    budget: Budget

    def set_up(self, oracle: Oracle, scope: Scope) -> Setup | None:
        site = oracle.site
        cut = cut_out(site, scope)
        if cut is None:
            return None
        watched = span_of(site.loop) if oracle.watch == "rounds" and site.loop else site.target.operation
        marks, results = Marks(watched, oracle.watch, (), None), results_of(cut)
        if oracle.counts_work:
            subject = site.target.subject if oracle.watches_subject else None
            costly = site.target.operation if costly_part(site) is site.operation else span_of(costly_part(site))
            marks = Marks(watched, oracle.watch, (costly, *_called_helpers(site, cut)), subject)
        else:
            marks = replace(marks, siblings=tuple(map(span_of, oracle.watched()[1:])))
        program = write_program(cut, marks, results)
        # Only in a recursion is a method's name, on another record, likely to mean that same method.
        own = [(f".{site.function.name}", "own")] if site.function and site.loop and oracle.counts_work else []
        shapes = Shapes(site.is_python, [*program.declared, *own], site.target.subject_kind)
        return Setup(cut, marks, results, Runner(self.home, self.budget, site.is_python, program, shapes))


@dataclass(frozen=True)
class Demonstration:
    """A defect that showed, and all that is needed to run the same again."""

    bench: Bench
    oracle: Oracle
    setup: Setup
    evidence: Evidence

    @property
    def runner(self) -> Runner:
        return self.setup.runner


def _called_helpers(site: Site, cut: Cut) -> list[Span]:
    """The functions in the cut that the operation calls, whose work is the operation's."""
    members = [*cut.definitions.values(), *(each for members in cut.classes.values() for each in members)]
    functions = {each.name: each for each in members if isinstance(each, Function) and not each.holds(site.operation)}
    found = [site.operation]
    for node in found:
        found += [functions.pop(call.name) for call in node.find(Call) if call.name in functions]
    return [span_of(each) for each in found[1:]]
