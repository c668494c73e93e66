import pytest

from scanners.engine import analysis

pytest_plugins = ["tests.standin.fixtures"]


@pytest.fixture(autouse=True)
def analyser_faults_fail_the_test(monkeypatch):
    """A scan survives a crash in one function, which would pass every test that expects silence."""

    def fail(unit, error):
        pytest.fail(f"the analyser crashed on {unit.home.path}:{unit.line}: {error!r}")

    monkeypatch.setattr(analysis, "internal_error", fail)


@pytest.fixture(autouse=True)
def cache_of_its_own(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("COMPLEXITY_BOT_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
