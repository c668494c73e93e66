"""The tests that a proof hands over are run here, on this suite's own snippets, before and after the patch."""

import subprocess
import sys

import pytest

from tests.scanners.proof.cases import COUNTABLE, FIXABLE
from tests.scanners.proof.harness import patched, proved

SAMPLE = ["py membership", "py dict copy", "py sum", "py front insert", "py sort", "py recursion by id", "py overlap"]


def passes(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_it.py"]
    done = subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        text=True,
        env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert "1 passed" in done.stdout or "E       assert" in done.stdout, done.stdout
    return done.returncode == 0


@pytest.mark.parametrize("name", SAMPLE)
def test_the_test_fails_first_and_passes_with_the_patch(name, tmp_path):
    case, _ = FIXABLE[name]
    row = proved(case)
    (tmp_path / "test_it.py").write_text(row.proof.test)
    (tmp_path / case.path).write_text(case.source)
    assert not passes(tmp_path)
    patched(case, row, tmp_path)
    assert passes(tmp_path)


def test_javascript_gets_a_vitest_file_that_imports_the_real_function():
    test = proved(FIXABLE["ts includes"][0]).proof.test
    assert "from 'vitest'" in test and 'const { omit } = await import("./app");' in test


def test_code_that_cannot_be_imported_gets_no_test():
    assert proved(COUNTABLE["py loop alone"]).proof.test is None
