"""Verifies a patch: it parses, the count is linear, results are the same, and the scan no longer reports the row."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from scanners.cost.facts import Project
from scanners.fixes.edits import Patch
from scanners.fixes.site import locate
from scanners.fixes.syntax import statement_range
from scanners.lanes.module import Module
from scanners.model import Span
from scanners.proof.bench import Demonstration
from scanners.proof.cut import Cut, Scope, cut_out, span_of
from scanners.proof.instrument import Marks
from scanners.proof.oracle import Evidence, Oracle
from scanners.proof.program import write_program
from scanners.proof.runner import Runner, Trial
from scanners.proof.sandbox import BudgetSpent, Stopped
from scanners.proof.search import choices_for
from scanners.proof.shapes import COLLECTIONS, Choice
from scanners.proof.walking import CYCLES
from scanners.snapshot import Overlay

_SIZE = 7
_SEEDS = 6
_MOST_VARIANTS = 20
_log = logging.getLogger(__name__)


class Rejected(Exception):
    """The trial was not passed. With `is_doubt` it could not be held, so the patch is still worth reading."""

    def __init__(self, reason: str, is_doubt: bool = False) -> None:
        super().__init__(reason)
        self.is_doubt = is_doubt


class Differs(Rejected):
    def __init__(self, is_foreseen: bool) -> None:
        super().__init__("the usual one changed a result or an exception on made-up input", is_foreseen)


class Unfinished(Rejected):
    def __init__(self) -> None:
        super().__init__("the code never ran to its end on made-up input", True)


@dataclass(frozen=True)
class Tried:
    evidence: Evidence  # The counts with the patch.
    cut: Cut  # The patched code.


def changed_range(patch: Patch) -> tuple[int, int]:
    edits = [edit for edit in patch.edits if not edit.is_import]
    return min(edit.start for edit in edits), max(edit.end for edit in edits)


def verify(shown: Demonstration, patch: Patch, is_still_reported: Callable[[Mapping[str, bytes]], bool]) -> Tried:
    """Raises `Rejected`."""
    try:
        cut, runner = _patched(shown, patch)
        with closing(runner) as patched:
            patched.prepare()
            _compare(shown, patched, _trials(shown, patch), bool(patch.risks))
            after = shown.oracle.recheck(patched, shown.evidence)
            if after is None:
                raise Rejected("the usual one left the count as it was")
            if is_still_reported({patch.path: patch.apply()}):
                raise Rejected("the scan still reports the code with the usual one")
    except Stopped as stop:
        raise Rejected(f"with the usual one {stop}") from None
    except BudgetSpent:
        raise Rejected("the fuel ran out before it was run", is_doubt=True) from None
    return Tried(after, cut)


def _patched(shown: Demonstration, patch: Patch) -> tuple[Cut, Runner]:
    before, setup = shown.oracle.site, shown.setup
    project = Project.of(
        Overlay(before.project.index.snapshot, {patch.path: patch.apply()}), before.project.options, like=before.project
    )
    original, module = before.project.index.module(patch.path), project.index.module(patch.path)
    if module is None or original is None or len(module.damage) > len(original.damage):
        raise Rejected("the usual one does not parse")

    def moved(span: Span, widen: bool = False) -> Span:
        return Span(span.path, *patch.moved(span.start, span.end, widen)) if span.path == patch.path else span

    scope = setup.cut.scope
    span = moved(scope.span) if _is_in_helpers(setup.cut, patch) else _patched_span(scope, patch, original, module)
    target = replace(
        before.target,
        function=before.target.function and moved(before.target.function),
        loop=before.target.loop and moved(before.target.loop),
        operation=moved(before.target.operation),
        subject=None,
        helpers=tuple(map(moved, before.target.helpers)),
    )
    site = locate(project, target)
    cut = cut_out(site, replace(scope, span=span)) if site else None
    if site is None or cut is None:
        raise Rejected("the usual one does not parse")
    cut.parameters = cut.parameters[: len(setup.cut.parameters)]  # Callers do not pass one that the patch adds.
    marks = _patched_marks(shown.oracle, setup.marks, patch, moved)
    return cut, replace(setup.runner.unstarted(), program=write_program(cut, marks, setup.results))


def _is_in_helpers(cut: Cut, patch: Patch) -> bool:
    """Whether the patch changes only functions and classes that the scope uses, and that run with it."""
    first, last = changed_range(patch)
    helpers = (each for each in (*cut.definitions.values(), *cut.constructed) if each is not cut.entry)
    return any(each.module.path == patch.path and each.start <= first and last <= each.end for each in helpers)


def _patched_span(scope: Scope, patch: Patch, original: Module, patched: Module) -> Span:
    span, (first, last) = scope.span, changed_range(patch)
    whole = min(first, span.start), max(last, span.end)
    if (
        span.path == patch.path
        and scope.form == "statements"
        and statement_range(original, *whole) == (span.start, span.end)
    ):
        return Span(span.path, *statement_range(patched, *patch.moved(*whole, True)))
    if span.path == patch.path and scope.form == "function" and span.start <= first and last <= span.end + 200:
        return Span(span.path, *patch.moved(span.start, span.end))
    raise Rejected("only a part of the code that it changes could be run", is_doubt=True)


def _patched_marks(oracle: Oracle, marks: Marks, patch: Patch, moved: Callable[[Span], Span]) -> Marks:
    """Counts what the operation became, and all the new code with it."""
    site = oracle.site
    if not oracle.counts_work:
        return replace(marks, operation=moved(marks.operation), siblings=tuple(map(moved, marks.siblings)))
    metered = (*map(moved, marks.metered), *(Span(patch.path, *each) for each in patch.written()))
    if marks.watch == "repeated":
        value = oracle.watched()[-1]
        source, words = patch.apply(), value.text.encode().split()
        for start, end in patch.written():
            at = source.find(words[0], start, end)
            if at >= 0:
                return Marks(
                    Span(patch.path, at, source.rfind(words[-1], at, end) + len(words[-1])), "hit", metered, None
                )
    return Marks(moved(span_of(site.loop or site.operation)), "rounds", metered, None)


def _trials(shown: Demonstration, patch: Patch) -> Iterator[Trial]:
    """Empty and tiny input, keys that match, repeat, tie or never meet, any order, and each other path."""
    base = replace(shown.evidence.trial, n=_SIZE, keys="matching", most_hits=2000)
    layouts = ("chain", "diamond", "tree", *CYCLES) if base.walking else tuple(dict.fromkeys((base.links, "tree")))
    layouts = tuple(each for each in layouts if not (patch.visits_once and each == "diamond"))
    base = replace(base, links=layouts[0])
    if patch.visits_once:  # The first record would otherwise hold all the others, which also hold one another.
        shapes = shown.runner.shapes
        held = [
            key
            for key in list(shapes.uses)
            if key.startswith(".") and shapes.kind(key) in COLLECTIONS and "outer" in shapes.uses[key]
        ]
        base = replace(base, choices=(*base.choices, *(Choice(key, "size", 1) for key in held)))
    yield from (replace(base, links=links) for links in layouts)
    yield from (replace(base, n=n) for n in (0, 1, 2))
    yield replace(base, keys="disjoint")
    if not patch.visits_once:  # Equal keys make one record of several.
        yield replace(base, keys="tied")
        yield from (replace(base, n=_SIZE + seed, keys="random", seed=seed) for seed in range(_SEEDS))
    chosen = shown.evidence.trial.choices
    yield from (replace(base, choices=tuple(each for each in base.choices if each != one)) for one in chosen)
    choices = choices_for(shown.runner, base, shown.runner.explore(base))
    # A stream would answer a lookup with some other record, which no walk could make sense of.
    choices = [each for each in choices if not (base.walking and each.aspect == "stream")]
    choices = [each for each in choices if not (patch.visits_once and each.value == "all")]
    yield from (replace(base, choices=(*base.choices, each)) for each in choices[:_MOST_VARIANTS])


def _compare(shown: Demonstration, patched: Runner, trials: Iterable[Trial], is_unsafe: bool) -> None:
    is_exercised = False
    for trial in trials:
        if trial.choices != shown.evidence.trial.choices or trial.seed == 1:
            shown.runner.explore(trial)  # Another path may ask more of its input.
        before = shown.runner.measure(trial, compare=True)
        is_mistyped = before.error in ("TypeError", "AttributeError")  # Then it matters little how far either got.
        is_other_kind = any(each.aspect == "kind" for each in trial.choices if each not in shown.evidence.trial.choices)
        if before.ended and not (is_mistyped and is_other_kind and not before.hits):  # Not input that it can take.
            after = patched.measure(trial, compare=True)
            is_same = after.result == before.result or is_mistyped
            if not (after.ended and after.error == before.error and is_same):
                _log.debug("%s gave %s, and with the patch %s", trial, before, after)
                raise Differs(is_foreseen=is_unsafe and bool(after.error))  # As the thing to check warns that it may.
            is_exercised |= bool(before.hits) and not before.error
    if not is_exercised:
        raise Unfinished
