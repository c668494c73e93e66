"""Writes the test that fails until a counted row is fixed, in pytest or vitest form."""

from scanners.proof.bench import Demonstration
from scanners.proof.regression.for_pytest import PytestWriter
from scanners.proof.regression.for_vitest import VitestWriter


def failing_test(shown: Demonstration) -> str:
    return (PytestWriter if shown.oracle.site.is_python else VitestWriter)(shown).test()
