"""Takes one row from its static evidence to a count, and from a proposed patch to a verified one."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.fixes.edits import Patch, unified_diff
from scanners.fixes.propose import propose
from scanners.fixes.site import Site, locate
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import parsed, parsed_as
from scanners.fixes.wrapping import line_width, wrapped
from scanners.model import Fix, Proof, Row, Span, Target
from scanners.proof import Rescan, engines
from scanners.proof.bench import Bench, Demonstration
from scanners.proof.conditions import conditions_of
from scanners.proof.cut import Cut, scopes
from scanners.proof.oracle import NotApplicable, NotShown, Oracle, listed
from scanners.proof.regression import failing_test
from scanners.proof.remedy import Remedy
from scanners.proof.sandbox import Budget, BudgetSpent, Stopped, Unloadable
from scanners.proof.search import search
from scanners.proof.verify import Rejected, Unfinished, changed_range, verify

RUN_FUEL = 120_000_000_000  # About 20 seconds.
ROW_FUEL = 16_000_000_000
_ROW_FEE = 200_000_000  # For the work outside the sandbox: cutting out, and scanning a patch again.
_MOST_STUBS = 4
_MOST_CONDITIONS = 3
_SAME = "the results are the same"
_log = logging.getLogger(__name__)


class Prover:
    def __init__(self, project: Project, rescan: Rescan, fuel: int = RUN_FUEL, row_fuel: int = ROW_FUEL) -> None:
        self._project, self._rescan, self._fuel = project, rescan, fuel
        self._row_fuel = row_fuel
        self._tests = Budget(fuel // 2)  # Apart from the rest, so that no test costs a later row its count.
        folder = project.options.engine_dir
        self._home = engines.folder(folder) if engines.ready(folder) else None

    def prove(self, row: Row, target: Target, remedy: Remedy) -> Row:
        patch = None
        try:
            if self._fuel <= 0:
                row = _unpatched(row, "the proof budget is spent")
                raise BudgetSpent
            if target.lane == "sql":
                row = _unpatched(row, "none is written for SQL")
                return self._prove_query(row, target, remedy)
            site = locate(self._project, target)
            patch, reason = _proposal(site, remedy)
            row = _unpatched(row, reason)
            return self._prove(row, site, patch, remedy)
        except (NotApplicable, Unloadable) as error:
            reason, label = str(error), "Not run"
        except NotShown as error:
            reason, label = str(error), "Not counted"
            if error.final and patch:
                row, patch = _unpatched(row, reason), None
        except BudgetSpent:
            reason, label = (
                "it needs more fuel than one proof may use" if self._fuel > 0 else "the proof budget is spent",
                "Not run",
            )
        except Exception:  # Whatever odd code does to the prover, it must cost only its own proof.
            _log.debug("the proof of %s:%d failed", row.path, row.line, exc_info=True)
            reason, label = "the code could not be prepared for the sandbox", "Not run"
        return _not_run(self._untried(row, patch) if patch else row, reason, label)

    def _prove_query(self, row: Row, target: Target, remedy: Remedy) -> Row:
        if remedy.in_sql is None:
            raise NotApplicable("this class is not counted in SQL")
        self._fuel -= _ROW_FEE
        return replace(row, proof=remedy.in_sql(target, self._project))

    def _prove(self, row: Row, site: Site | None, patch: Patch | None, remedy: Remedy) -> Row:
        if remedy.oracle is None:
            return self._by_model(row, site, patch, remedy)
        if self._home is None:
            raise NotApplicable("the proof engines are not built")
        if site is None:
            raise NotApplicable("the flagged code could not be cut out")
        self._fuel -= _ROW_FEE
        oracle = remedy.oracle(site)
        with self._allowance() as budget, closing(_demonstrations(Bench(self._home, budget), oracle, patch)) as found:
            proved, may_retry = self._reported(row, next(found), patch)
            if may_retry:  # The function failed after its loop, so compare the results of the loop alone.
                with suppress(NotShown, BudgetSpent):
                    again, _ = self._reported(row, next(found), patch)
                    return again if again.proof.fixed_runs else proved
            return proved

    def _by_model(self, row: Row, site: Site | None, patch: Patch | None, remedy: Remedy) -> Row:
        """Nothing is run. The patch is in a form that tests prove on the real library, and the model must agree."""
        module = self._project.index.module(patch.path) if patch else None
        if not (site and patch and module and remedy.is_cured):
            return row
        self._fuel -= _ROW_FEE
        if parsed_as(module, patch.apply()).has_error and not parsed(module).has_error:
            return _unpatched(row, "the usual one does not parse")
        if not remedy.is_cured(site, patch):
            return _unpatched(row, "the scan still reports the code with the usual one")
        return self._offered(row, patch)

    @contextmanager
    def _allowance(self) -> Iterator[Budget]:
        granted = min(self._row_fuel, self._fuel)
        budget = Budget(granted)
        try:
            yield budget
        finally:
            self._fuel -= granted - budget.fuel

    def _reported(self, row: Row, shown: Demonstration, patch: Patch | None) -> tuple[Row, bool]:
        """The row with its count and its patch, and whether a smaller scope might yet verify the patch."""
        evidence, conditions = shown.evidence, conditions_of(shown)[:_MOST_CONDITIONS]
        text = evidence.text + (f" if {listed(conditions)}" if conditions and shown.oracle.counts_work else "")
        tried, may_retry = None, False
        if patch:
            try:
                tried = verify(shown, patch, lambda files: self._rescan(files, row))
            except Rejected as reason:
                _log.debug(
                    "the patch for %s:%d is rejected: %s\n%s", row.path, row.line, reason, patch.apply().decode()
                )
                may_retry = isinstance(reason, Unfinished) and shown.setup.cut.entry is not None
                row = (
                    self._offered(row, patch, f"{_SAME}: {reason}") if reason.is_doubt else _unpatched(row, str(reason))
                )
            else:
                text += f"; with the fix {tried.evidence.text}"
                row = self._offered(row, patch)
        text += f". That holds only if {listed(conditions)}" if conditions and not shown.oracle.counts_work else ""
        text = f"{text[0].upper()}{text[1:]}. {_what_ran(shown)}."
        fixed_runs, test = tried.evidence.runs if tried else (), self._test(shown, tried.cut if tried else None)
        return replace(
            row, proof=Proof("counted", text, bool(conditions), evidence.runs, fixed_runs, test, tuple(conditions))
        ), may_retry

    def _untried(self, row: Row, patch: Patch) -> Row:
        """With no count there is no trial, but the patch is worth reading if it parses and ends the report."""
        before = self._project.index.module(patch.path)
        if before is None or (parsed_as(before, patch.apply()).has_error and not parsed(before).has_error):
            return _unpatched(row, "the usual one does not parse")
        self._fuel -= _ROW_FEE
        if self._rescan({patch.path: patch.apply()}, row):
            return _unpatched(row, "the scan still reports the code with the usual one")
        return self._offered(row, patch, f"{_SAME}: the patch could not be run")

    def _offered(self, row: Row, patch: Patch, doubt: str = "") -> Row:
        index, check = self._project.index, next(iter(patch.risks), doubt)
        module, patched = index.module(patch.path), patch.apply()
        patched = wrapped(module, patched, line_width(index.layout, module)) if module else patched
        diff = unified_diff(patch.path, patch.source, patched)
        return replace(row, fix=Fix(patch.summary, diff, not check, f"Check that {check}." * bool(check)))

    def _test(self, shown: Demonstration, fixed: Cut | None) -> str | None:
        try:
            return failing_test(shown, fixed, self._tests)
        except Exception:  # A test that cannot be written must not cost the count.
            _log.debug("writing a test for %s failed", shown.setup.cut.module.path, exc_info=True)
            return None


def _proposal(site: Site | None, remedy: Remedy) -> tuple[Patch | None, str]:
    """The patch, or else why there is none."""
    try:
        return (propose(site, remedy.writers), "") if site else (None, "the flagged code could not be found again")
    except NoFix as refusal:
        return None, str(refusal) or remedy.by_hand
    except Exception:  # Nor must a patch that cannot be written.
        _log.debug("proposing a fix failed", exc_info=True)
        return None, "writing one failed"


def _unpatched(row: Row, reason: str) -> Row:
    return replace(row, fix=replace(row.fix, reason=reason))


def _demonstrations(bench: Bench, oracle: Oracle, patch: Patch | None) -> Generator[Demonstration, None, None]:
    """The scopes in which the defect shows; those that hold the whole patch first. Ends by raising `NotShown`."""
    site = oracle.site
    cover = Span(patch.path, *changed_range(patch)) if patch else None
    unit = (site.loop or site.operation).scope.unit
    if cover and (cover.path != unit.module.path or cover.end < unit.start or unit.end < cover.start):
        cover = None  # The patch is in a helper.
    failure: NotShown | None = None
    programs = set()
    for scope in dict.fromkeys(
        [*(scopes(site, oracle.counts_work, cover) if cover else ()), *scopes(site, oracle.counts_work)]
    ):
        setup = bench.set_up(oracle, scope)
        if setup is None or setup.runner.program in programs:
            continue
        programs.add(setup.runner.program)
        with closing(setup.runner):
            try:
                setup.runner.prepare()
                evidence = search(setup.runner, oracle)
            except Stopped as stop:
                failure = failure or NotShown(f"the code does not run by itself: {stop}")
            except NotShown as reason:
                if reason.final:
                    raise
                failure = reason if failure is None or reason.hits > failure.hits else failure
            else:
                yield Demonstration(bench, oracle, setup, evidence)
    raise failure or NotShown("the flagged code could not be cut out")


def _what_ran(shown: Demonstration) -> str:
    entry = shown.setup.cut.entry
    subject = f"`{entry.name}`" if entry and entry.name else "the function" if entry else "the loop alone"
    stubs = list(dict.fromkeys(filter(None, shown.evidence.reply.stubs)))
    listed = ", ".join(f"`{name}`" for name in stubs[:_MOST_STUBS])
    more = f" and {len(stubs) - _MOST_STUBS} more" if len(stubs) > _MOST_STUBS else ""
    return f"Ran {subject} on made-up input" + (
        f", with {'stubs' if stubs[1:] else 'a stub'} for {listed}{more}" if stubs else ""
    )


def _not_run(row: Row, reason: str, label: str) -> Row:
    static = row.proof.text.removesuffix(", not run").rstrip(".")
    text = f"{static[:1].upper()}{static[1:]}. {label}: {reason}." if static else f"{label}: {reason}."
    return replace(row, proof=replace(row.proof, text=text))
