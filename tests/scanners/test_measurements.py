import pytest

from scanners.measurements import Group, load, rounded_up

VERSION_1 = b"""{"version": 1, "date": "2026-03-02", "database": "mysql",
"tables": {"tasks": {"rows": 900, "largest_group": {"project_id": {"at_least": 70, "parent": "projects"}}}},
"unmeasured": {"events": "no statistics"}}"""


def test_version_1_opens_whole():
    sizes = load(VERSION_1)
    assert sizes.tables[0].groups == (Group("project_id", 70, "at_least", "projects"),)
    assert (sizes.date.year, sizes.unmeasured) == (2026, (("events", "no statistics"),))


@pytest.mark.parametrize(("count", "rounded"), [(0, 0), (7, 7), (10, 10), (11, 20), (901, 1000), (140_253, 200_000)])
def test_counts_are_rounded_up(count, rounded):
    assert rounded_up(count) == rounded


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"[" * 100_000, *(VERSION_1.replace(b"900", each) for each in (b"-1", b"NaN", b'"9"', b"true"))],
)
def test_a_damaged_file_is_refused(content):
    with pytest.raises(ValueError, match="is not a file that"):
        load(content)


def test_a_newer_file_is_refused_by_its_version():
    with pytest.raises(ValueError, match="version 2"):
        load(VERSION_1.replace(b'"version": 1', b'"version": 2'))
