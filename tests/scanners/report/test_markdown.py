import pytest

from scanners.model import Fix, blocked_report
from scanners.report.markdown import render
from tests.reports import proven_row, report, row

LINKS = "https://example.test/o/r/blob/abc"


def test_the_answer_comes_first_then_the_table_then_folded_details():
    page = render(report(proven_row(new=True), row(status="unconfirmed", new=True)), links=LINKS)
    assert page.startswith("### 1 new finding, 1 unconfirmed\n\n|")
    parts = [
        "4× the data took 16× the work · fix ready",
        "| 2 |",
        "<summary>1. Linear lookup",
        "640,800",
        "```diff",
        "def test_unknown",
        "<summary>Coverage",
        "§10",
    ]
    assert sorted(parts, key=page.index) == parts


def test_the_path_leads_from_the_entry_point_to_the_site():
    path = next(line for line in render(report(proven_row()), links=LINKS).splitlines() if "Path:" in line)
    stops = [f"({LINKS}/app/views.py#L10)", f"({LINKS}/app/views.py#L14)", f"({LINKS}/app/roster.py#L2)"]
    assert sorted(stops, key=path.index) == stops


def test_a_clean_report_is_an_answer_and_the_folded_coverage():
    page = render(report(row(status="refuted")))
    assert page.startswith("### No findings\n\n<details><summary>Coverage of ")


def test_a_blocked_scan_never_reads_as_clean():
    assert render(blocked_report("it ran out of time")).startswith("### Blocked: it ran out of time")


def test_suppressions_and_warnings_are_in_plain_sight_and_older_rows_are_folded():
    page = render(report(row(new=False), row(status="suppressed", reason="five at most")), warnings=["`budgit` is odd"])
    visible, _, rest = page.partition("<details>")
    assert "No new findings" in visible
    assert "five at most" in visible
    assert "`budgit` is odd" in visible
    assert rest.startswith("<summary>1 older row")


@pytest.mark.parametrize("limit", [10, 1500, 5000, 65_535])
def test_a_limit_is_kept_without_cutting_a_block(limit):
    page = render(report(*(proven_row(message="é" * 900) for _ in range(300))), links=LINKS, limit=limit)
    assert len(page.encode()) <= limit
    assert page.count("<details>") == page.count("</details>")
    assert page.count("```") % 2 == 0
    if limit > 1000:
        assert "of 300 rows" in page
        assert "§10" in page


def test_one_huge_patch_does_not_push_the_rows_out():
    page = render(report(row(fix=Fix("Use a set.", "+x\n" * 50_000)), row(line=9)), limit=65_535)
    assert "app/roster.py:9" in page


def test_no_field_can_mention_or_forge_a_marker():
    text = "@team <!-- marker --> </details>"
    hostile = row(message=text, sizes=text, entry=text, reason=text, function=f"`{text}", fix=Fix(text))
    page = render(report(hostile), warnings=[text])
    assert "@team" not in page
    assert "<!--" not in page
    assert page.count("</details>") == 2


def test_a_row_keeps_the_number_that_dismisses_it():
    page = render(report(row(fingerprint="second")), numbers={"second": 2}, dismissable=True)
    assert "| 2 |" in page
    assert "<summary>2. " in page
    assert "`/investigate dismiss 2 your reason`" in page


def test_an_added_suppression_is_in_plain_sight_even_if_it_silences_nothing():
    page = render(report(notes=("Suppression added at `a.py:1`", "N+1: 3 rows"), triggered=False))
    visible = page.partition("<details>")[0]
    assert "a.py:1" in visible
    assert "N+1" not in visible


def test_codes_stay_in_the_last_fold():
    doubted = row(status="unconfirmed", settling_test="count:\nwith counted():\n    get()")
    plain, _, coded = render(report(row(severity="high"), doubted)).partition("<summary>Coverage")
    for mark in ("V590", "§", "self-verified", "report-flagged", "CWE-"):
        assert mark in coded and mark not in plain
    assert "- **To confirm:** count:\n  ```py\n  with counted():\n      get()\n  ```" in plain


def test_rows_past_the_tenth_are_folded():
    first, _, rest = render(report(*(row(line=line) for line in range(1, 13)))).partition("<summary>2 more: 2 medium")
    assert "| 10 |" in first and "| 11 |" not in first and "| 12 |" in rest


def test_an_unverified_patch_says_what_to_check_and_a_missing_one_says_why():
    page = render(report(row(fix=Fix("Use a set.", "+x\n", check="keys hash")), row(fix=Fix("Page.", reason="no key"))))
    assert page.index("**Before applying:** keys hash") < page.index("```diff") < page.index("**No patch:** no key")
