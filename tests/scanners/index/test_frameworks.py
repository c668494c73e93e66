import re

import pytest

from scanners.index.files import Index
from scanners.lanes import EXTENSIONS, SQL, load_lane
from tests.snippets import snapshot_of


def packages_on(files, lane):
    return [each.packages for each in Index(snapshot_of(files)).lane(lane).active if each.packages]


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "Flask-SQLAlchemy==3.1", "a.py": "x = 1"},
        {"requirements.txt": "requests", "a.py": "from sqlalchemy.orm import Session"},
    ],
)
def test_a_manifest_or_an_import_switches_a_framework_on(files):
    on = frozenset().union(*packages_on(files, "python"))
    assert "sqlalchemy" in on
    assert "django" not in on


def test_with_no_manifest_all_stay_on_and_the_imported_one_leads():
    on = packages_on({"a.ts": "import { Entity } from 'typeorm';"}, "javascript")
    assert "typeorm" in on[0]
    assert any("prisma" in each for each in on)


@pytest.mark.parametrize("name", sorted(EXTENSIONS.keys() - {SQL}))
def test_the_patterns_of_a_lane_can_be_joined(name):
    for value in vars(load_lane(name).frameworks).values():
        assert not isinstance(value, str) or re.compile(value)
