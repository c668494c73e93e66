"""Takes one row from its static evidence to a count, and from a proposed patch to a verified one."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.fixes.edits import Patch
from scanners.fixes.propose import propose
from scanners.fixes.site import Site, locate
from scanners.fixes.style import NoFix
from scanners.model import Fix, Proof, Row, Span, Target
from scanners.proof import Rescan, engines
from scanners.proof.bench import Bench, Demonstration
from scanners.proof.cut import scopes
from scanners.proof.oracle import NotApplicable, NotShown, Oracle
from scanners.proof.regression import failing_test
from scanners.proof.remedy import Remedy
from scanners.proof.sandbox import Budget, BudgetSpent, Stopped, Unloadable
from scanners.proof.search import search
from scanners.proof.verify import Differs, Rejected, Unfinished, changed_range, verify

RUN_FUEL = 120_000_000_000  # About 20 seconds.
ROW_FUEL = 16_000_000_000
_ROW_FEE = 200_000_000  # For the work outside the sandbox: cutting out, and scanning a patch again.
_MOST_STUBS = 4
_LONGEST_TEST = 12_000
_DIFFERS = "Done plainly, this changed a result or an exception on made-up input, so test your version."
_log = logging.getLogger(__name__)


class Prover:
    def __init__(self, project: Project, rescan: Rescan, fuel: int = RUN_FUEL) -> None:
        self._project, self._rescan, self._fuel = project, rescan, fuel
        folder = project.options.engine_dir
        self._home = engines.folder(folder) if engines.ready(folder) else None

    def prove(self, row: Row, target: Target, remedy: Remedy) -> Row:
        try:
            if self._fuel <= 0:
                raise BudgetSpent
            if target.lane == "sql":
                return self._prove_query(row, target, remedy)
            site = locate(self._project, target)
            patch, caveat = _proposal(site, remedy) if site else (None, "")
            row = replace(row, fix=_with_caveat(row.fix, caveat))
            return self._prove(row, site, patch, remedy)
        except (NotApplicable, Unloadable) as reason:
            return _not_run(row, str(reason))
        except NotShown as reason:
            return _not_run(row, str(reason), "Not counted")
        except BudgetSpent:
            own = self._fuel > 0
            return _not_run(row, "it needs more fuel than one proof may use" if own else "the proof budget is spent")
        except Exception:  # Whatever odd code does to the prover, it must cost only its own proof.
            _log.debug("the proof of %s:%d failed", row.path, row.line, exc_info=True)
            return _not_run(row, "the code could not be prepared for the sandbox")

    def _prove_query(self, row: Row, target: Target, remedy: Remedy) -> Row:
        if remedy.in_sql is None:
            raise NotApplicable("this class is not counted in SQL")
        self._fuel -= _ROW_FEE
        return replace(row, proof=remedy.in_sql(target, self._project))

    def _prove(self, row: Row, site: Site | None, patch: Patch | None, remedy: Remedy) -> Row:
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
                    return again if again.fix.verified else proved
            return proved

    @contextmanager
    def _allowance(self) -> Iterator[Budget]:
        granted = min(ROW_FUEL, self._fuel)
        budget = Budget(granted)
        try:
            yield budget
        finally:
            self._fuel -= granted - budget.fuel

    def _reported(self, row: Row, shown: Demonstration, patch: Patch | None) -> tuple[Row, bool]:
        """The row with its count and its patch, and whether a smaller scope might yet verify the patch."""
        evidence, assumed = shown.evidence, _assumed_list(shown)
        text, fix = evidence.text + (f" if `{assumed}` is a list" if assumed else ""), row.fix
        proof, may_retry = Proof("counted", "", bool(assumed), evidence.runs, test=_test(shown)), False
        if patch and not assumed:
            try:
                after = verify(shown, patch, lambda files: self._rescan(files, row))
            except Rejected as reason:
                _log.debug("the patch for %s:%d is rejected: %s\n%s", row.path, row.line, reason, patch.diff())
                may_retry = isinstance(reason, Unfinished) and shown.setup.cut.entry is not None
                if reason.is_doubt:
                    fix = Fix(f"{row.fix.text} The patch is not verified: {reason}.".strip(), patch.diff())
                elif isinstance(reason, Differs):
                    fix = _with_caveat(fix, _DIFFERS)
            else:
                text += f"; with the fix {after.text}"
                fix, proof = Fix(patch.summary, patch.diff(), verified=True), replace(proof, fixed_runs=after.runs)
        text = f"{text[0].upper()}{text[1:]}. {_what_ran(shown)}."
        return replace(row, proof=replace(proof, text=text), fix=fix), may_retry


def _proposal(site: Site, remedy: Remedy) -> tuple[Patch | None, str]:
    """The patch, or else what to beware of when fixing the row by hand."""
    try:
        return propose(site, remedy.writers), ""
    except NoFix as refusal:
        return None, str(refusal)
    except Exception:  # A patch that cannot be written must not cost the count.
        _log.debug("proposing a fix in %s failed", site.target.operation.path, exc_info=True)
        return None, ""


def _with_caveat(fix: Fix, caveat: str) -> Fix:
    return replace(fix, text=f"{fix.text} {caveat}".strip())


def _test(shown: Demonstration) -> str | None:
    try:
        test = failing_test(shown)
    except Exception:  # Nor must a test that cannot be written.
        _log.debug("writing a test for %s failed", shown.setup.cut.module.path, exc_info=True)
        return None
    return test if test and len(test) <= _LONGEST_TEST else None


def _demonstrations(bench: Bench, oracle: Oracle, patch: Patch | None) -> Generator[Demonstration, None, None]:
    """The scopes in which the defect shows; those that hold the whole patch first. Ends by raising `NotShown`."""
    site = oracle.site
    cover = Span(patch.path, *changed_range(patch)) if patch else None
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


def _assumed_list(shown: Demonstration) -> str:
    """The collection whose being a list the count rests on, if the code does not show its type."""
    site = shown.oracle.site
    if (
        site.subject
        and shown.oracle.needs_list
        and site.target.subject_kind is None
        and shown.evidence.reply.made_subject
    ):
        return " ".join(site.subject.text.split())[:60]
    return ""


def _what_ran(shown: Demonstration) -> str:
    entry = shown.setup.cut.entry
    subject = f"`{entry.name}`" if entry and entry.name else "the function" if entry else "the loop alone"
    stubs = list(dict.fromkeys(filter(None, shown.evidence.reply.stubs)))
    listed = ", ".join(f"`{name}`" for name in stubs[:_MOST_STUBS])
    more = f" and {len(stubs) - _MOST_STUBS} more" if len(stubs) > _MOST_STUBS else ""
    return f"Ran {subject} on made-up input" + (
        f", with {'stubs' if stubs[1:] else 'a stub'} for {listed}{more}" if stubs else ""
    )


def _not_run(row: Row, reason: str, label: str = "Not run") -> Row:
    static = row.proof.text.removesuffix(", not run").rstrip(".")
    text = f"{static[:1].upper()}{static[1:]}. {label}: {reason}." if static else f"{label}: {reason}."
    return replace(row, proof=replace(row.proof, text=text))
