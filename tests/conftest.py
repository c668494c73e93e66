import pytest

from scanners.engine import analysis

pytest_plugins = ["tests.standin.fixtures"]


@pytest.fixture(autouse=True)
def analyser_faults_fail_the_test(monkeypatch):
    """A scan survives a crash in one function, which would pass every test that expects silence."""

    def fail(unit, error):
        pytest.fail(f"the analyser crashed on {unit.home.path}:{unit.line}: {error!r}")

    monkeypatch.setattr(analysis, "internal_error", fail)
