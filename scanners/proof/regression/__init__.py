"""Writes the test that fails until a counted row is fixed, in pytest or vitest form. It imports the real code."""

from scanners.proof.bench import Demonstration
from scanners.proof.cut import Cut
from scanners.proof.regression.for_pytest import PytestWriter
from scanners.proof.regression.for_routes import route_test
from scanners.proof.regression.for_vitest import VitestWriter
from scanners.proof.regression.rehearsal import rehearse
from scanners.proof.regression.writer import Unwritable
from scanners.proof.sandbox import Budget

_LONGEST = 12_000


def failing_test(shown: Demonstration, fixed: Cut | None, budget: Budget) -> str | None:
    """`fixed` is the patched code, if a patch passed its trial."""
    site, cut, expected = shown.oracle.site, shown.setup.cut, shown.oracle.expectation(shown.evidence)
    entry = cut.entry
    # How far a cost falls depends on the fix, so only a patch can show that a test of it can pass.
    if entry is None or expected is None or (expected.costs and fixed is None):
        return None
    try:
        if (found := site.project.entries.of(entry)) and found.side == "request":
            return route_test(shown, entry, expected)
        writer = PytestWriter if site.is_python else VitestWriter
        test = (
            writer(shown, entry, expected).test() if entry.is_unit and entry.name and writer.can_import(entry) else ""
        )
    except Unwritable:
        return None
    if not 0 < len(test) <= _LONGEST:
        return None
    failures = ("failed",) if expected.costs else ("failed", "endless")
    if rehearse(test, cut, shown.bench.home, budget) not in failures:
        return None
    return test if fixed is None or rehearse(test, fixed, shown.bench.home, budget) == "passed" else None
