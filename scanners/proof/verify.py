"""Verifies a patch: it parses, the count is linear, results are the same, and the scan no longer reports the row."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.fixes.edits import Patch
from scanners.fixes.site import locate
from scanners.fixes.syntax import statement_range
from scanners.model import Span
from scanners.proof.bench import Demonstration
from scanners.proof.cut import cut_out, span_of
from scanners.proof.instrument import Marks
from scanners.proof.oracle import Evidence, Oracle
from scanners.proof.program import write_program
from scanners.proof.runner import Runner, Trial
from scanners.proof.sandbox import BudgetSpent, Stopped
from scanners.proof.search import choices_for
from scanners.snapshot import Snapshot, blob_hash

_SIZE = 7
_SEEDS = 6
_MOST_VARIANTS = 20
_log = logging.getLogger(__name__)


class Rejected(Exception):
    """The patch is not verified. With `is_doubt` nothing showed it wrong, so it is still worth reading."""

    def __init__(self, reason: str, is_doubt: bool = False) -> None:
        super().__init__(reason)
        self.is_doubt = is_doubt


class Differs(Rejected):
    def __init__(self) -> None:
        super().__init__("it changes a result")


class Unfinished(Rejected):
    def __init__(self) -> None:
        super().__init__("the code never ran to its end on made-up input, so results could not be compared", True)


def changed_range(patch: Patch) -> tuple[int, int]:
    edits = [edit for edit in patch.edits if not edit.is_import]
    return min(edit.start for edit in edits), max(edit.end for edit in edits)


def verify(shown: Demonstration, patch: Patch, is_still_reported: Callable[[Mapping[str, bytes]], bool]) -> Evidence:
    """The counts with the patch. Raises `Rejected`."""
    try:
        with closing(_patched_runner(shown, patch)) as patched:
            patched.prepare()
            _compare(shown, patched, _trials(shown))
            after = shown.oracle.recheck(patched, shown.evidence)
            if after is None:
                raise Rejected("the defect still shows")
            if is_still_reported({patch.path: patch.apply()}):
                raise Rejected("the scan still reports it")
            if patch.hashes:
                _compare_unhashable(shown, patched)
    except Stopped as stop:
        raise Rejected(str(stop)) from None
    except BudgetSpent:
        raise Rejected("the fuel ran out before it was run", is_doubt=True) from None
    return after


def _patched_runner(shown: Demonstration, patch: Patch) -> Runner:
    before, setup = shown.oracle.site, shown.setup
    project = Project.of(_Patched(before.project.index.snapshot, patch), before.project.options, like=before.project)
    original, module = before.project.index.module(patch.path), project.index.module(patch.path)
    if module is None or original is None or len(module.damage) > len(original.damage):
        raise Rejected("it does not parse")

    def moved(span: Span, widen: bool = False) -> Span:
        return Span(span.path, *patch.moved(span.start, span.end, widen)) if span.path == patch.path else span

    scope, (first, last) = setup.cut.scope, changed_range(patch)
    span = moved(scope.span)
    if scope.form == "statements":
        span = Span(
            span.path,
            *statement_range(module, *patch.moved(min(first, scope.span.start), max(last, scope.span.end), True)),
        )
    is_covered = scope.form == "statements" and statement_range(
        original, min(first, scope.span.start), max(last, scope.span.end)
    ) == (scope.span.start, scope.span.end)
    if scope.span.path != patch.path or not (
        is_covered or (scope.form == "function" and scope.span.start <= first and last <= scope.span.end + 200)
    ):
        raise Rejected("only a part of the code that it changes could be run", is_doubt=True)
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
        raise Rejected("it does not parse")
    cut.parameters = cut.parameters[: len(setup.cut.parameters)]  # Callers do not pass one that the patch adds.
    marks = _patched_marks(shown.oracle, setup.marks, patch, moved)
    return replace(setup.runner.unstarted(), program=write_program(cut, marks, setup.results))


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


def _trials(shown: Demonstration) -> Iterator[Trial]:
    """Empty and tiny input, keys that match, repeat, tie or never meet, any order, and each other path."""
    base = replace(shown.evidence.trial, n=_SIZE, keys="matching", most_hits=2000)
    layouts = ("chain", "diamond", "tree") if base.walking else tuple(dict.fromkeys((base.links, "tree")))
    base = replace(base, links=layouts[0])
    yield from (replace(base, links=links) for links in layouts)
    yield from (replace(base, n=n) for n in (0, 1, 2))
    yield from (replace(base, keys=keys) for keys in ("disjoint", "tied"))
    yield from (replace(base, n=_SIZE + seed, keys="random", seed=seed) for seed in range(_SEEDS))
    yield from (replace(base, choices=tuple(each for each in base.choices if each != one)) for one in base.choices)
    choices = choices_for(shown.runner, base, shown.runner.explore(base))
    # A stream would answer a lookup with some other record, which no walk could make sense of.
    choices = [each for each in choices if not (base.walking and each.aspect == "stream")]
    yield from (replace(base, choices=(*base.choices, each)) for each in choices[:_MOST_VARIANTS])


def _compare(shown: Demonstration, patched: Runner, trials: Iterable[Trial]) -> None:
    is_exercised = False
    for trial in trials:
        if trial.choices != shown.evidence.trial.choices or trial.seed == 1:
            shown.runner.explore(trial)  # Another path may ask more of its input.
        before = shown.runner.measure(trial, compare=True)
        if before.ended:
            after = patched.measure(trial, compare=True)
            # When made-up input is of the wrong type, it does not matter how far either version got.
            is_same = after.result == before.result or before.error in ("TypeError", "AttributeError")
            if not (after.ended and after.error == before.error and is_same):
                _log.debug("%s gave %s, and with the patch %s", trial, before, after)
                raise Differs
            is_exercised |= bool(before.hits) and not before.error
    if not is_exercised:
        raise Unfinished


def _compare_unhashable(shown: Demonstration, patched: Runner) -> None:
    trial = replace(shown.evidence.trial, n=_SIZE, keys="unhashable")
    before, after = (runner.measure(trial, compare=True) for runner in (shown.runner, patched))
    if (after.error, after.result) != (before.error, before.result):
        raise Rejected("it needs hashable values, and no declared type shows that they are", is_doubt=True)


class _Patched:
    """A snapshot with one file patched."""

    def __init__(self, snapshot: Snapshot, patch: Patch) -> None:
        self._snapshot, self._path, self._content = snapshot, patch.path, patch.apply()

    def paths(self) -> Sequence[str]:
        return self._snapshot.paths()

    def read(self, path: str) -> bytes:
        return self._content if path == self._path else self._snapshot.read(path)

    def digest(self, path: str) -> str:
        return blob_hash(self._content) if path == self._path else self._snapshot.digest(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        self._snapshot.prefetch(paths)
