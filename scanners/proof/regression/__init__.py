"""Writes the test that fails until a counted row is fixed, in pytest or vitest form."""

from scanners.proof.bench import Demonstration
from scanners.proof.regression.for_pytest import PytestWriter
from scanners.proof.regression.for_vitest import VitestWriter


def failing_test(shown: Demonstration) -> str | None:
    writer = PytestWriter if shown.oracle.site.is_python else VitestWriter
    entry, expected = shown.setup.cut.entry, shown.oracle.expectation(shown.evidence)
    if entry and expected and entry.is_unit and entry.name and writer.can_import(entry):
        return writer(shown, entry, expected).test()
    return None
