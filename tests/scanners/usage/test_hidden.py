import pytest

from scanners.cost.facts import Project
from scanners.snapshot import MemorySnapshot
from scanners.usage.census import Censuses
from scanners.usage.definitions import Definitions
from scanners.usage.hidden import gaps

CLOSED = {"shop/tax.py": "def _add_tax(net): ...\n\nprint(_add_tax(1))\n"}


def gap(files):
    project = Project.of(MemorySnapshot(CLOSED | files))
    return next(gaps(Censuses(Definitions(project)), project.index.module("shop/tax.py").units[0]), None)


def test_a_private_function_that_is_only_called_has_no_gap():
    assert gap({}) is None


@pytest.mark.parametrize(
    "files",
    [
        {"jobs.yml": "run: shop.tax._add_tax"},
        {"shop/b.py": "from shop.tax import _add_tax; STEPS = [_add_tax]"},
        {"shop/b.py": "def run(module, kind): getattr(module, f'_add_{kind}')"},
    ],
)
def test_a_gap_says_where_it_is(files):
    assert str(gap(files).place) == f"{next(iter(files))}:1"
