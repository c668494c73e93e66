from dataclasses import replace

from scanners.model import Coverage, Fix, Place, Proof, Unread, blocked_report
from scanners.report.text import render
from tests.reports import proven_row, report, row


def test_plain_words_come_first_and_the_coded_lines_follow():
    page = render(report(proven_row(), row(status="refuted")))
    assert page.startswith(
        """\
1 finding

1. app/roster.py:2  medium · linear lookup in a loop (CX-1)
   `known` is searched for each row.
   Fix (verified): Make `known` a set.
   Reached by: POST /import (authenticated)
   Sizes: `rows` and `known` have no cap.
   Proof: 40,200 operations at N=200, 640,800 at N=800 (15.9×).
   Called from: app/views.py:10 → :14

Next:
  --fix applies the verified fix, and --diff previews that.
  --tests shows how to test each one.

complexity-scan — lanes: python (1 file)
Context: no body limit
Findings: 1 · Unconfirmed: 0
  1. [report-with-fix] medium · §1 · CWE-407 CWE-1067 · V590
Verification: 2 candidates → 1 finding · 0 unconfirmed · 0 hardening · 1 refuted
Class coverage:
  §1  linear lookup in a loop      checked (1 row → 0)
"""
    )
    assert "  §10 loop progress                checked (1 row → 0)\n" in page


def test_rows_past_the_top_are_counted():
    many = report(*(row(line=line) for line in range(1, 13)), row(status="unconfirmed"))
    page = render(many, top=10)
    assert "10. app/roster.py:10" in page and "roster.py:11" not in page
    assert "And 3 more (2 medium, 1 unconfirmed). --top 0" in page
    assert "13. app/roster.py" in render(many)


def test_measuring_is_offered_only_where_a_size_is_a_guess():
    assert "complexity-bot sizes" in render(report(row(evidence="growth")))
    assert "complexity-bot sizes" not in render(
        report(row(evidence="measured"), row(status="refuted", evidence="name"))
    )


def test_a_path_is_given_once_and_a_longer_one_is_left_alone():
    sizes = "a (app/roster.py:1); b (web/app/roster.py:2); c (app/views.py:12); d (app/views.py:13)"
    assert "a (line 1); b (web/app/roster.py:2); c (app/views.py:12); d (views.py:13)" in render(
        report(proven_row(sizes=sizes))
    )


def test_the_code_of_a_settling_test_keeps_its_lines():
    doubted = row(status="unconfirmed", settling_test="count the queries:\nwith counted():\n    get()")
    assert "To confirm: count the queries:\n       with counted():\n           get()" in render(report(doubted))


def test_an_unsafe_fix_shows_its_diff_and_a_row_without_a_patch_says_why():
    unsafe = proven_row(fix=replace(proven_row().fix, verified=False, check="Check that it is a list."))
    page = render(report(unsafe, row(fix=Fix("Use a set.", reason="the loop changes it"))))
    assert "+    known = set(known)" in page and "--unsafe-fixes adds 1 diff with" in page
    assert "No patch: the loop changes it" in page
    assert "+    known" not in render(report(proven_row()))


def test_a_counted_row_without_a_test_file_gives_its_test_in_a_sentence():
    counted = proven_row(settling_test="Time it at two sizes.")
    assert "Time it" not in render(report(counted), tests=True)
    bare = report(replace(counted, proof=replace(counted.proof, test=None)))
    assert "To test: Time it at two sizes." in render(bare, tests=True) and "Time it" not in render(bare)


def test_a_precedent_does_not_look_like_a_class():
    assert "· precedent 5" in render(report(row(status="refuted", precedent=5)), everything=True)


def test_only_a_real_count_with_a_verified_fix_is_tagged_with_fix():
    for flagged in (row(), proven_row(status="unconfirmed"), proven_row(proof=Proof("counted", conditional=True))):
        assert "[report-flagged]" in render(report(flagged))


def test_a_high_finding_is_self_verified():
    assert "high, self-verified" in render(report(row(severity="high")))


def test_closed_rows_and_tests_are_shown_on_request():
    both = report(proven_row(), row(status="refuted", reason="capped at 20"))
    assert "capped at 20" not in render(both)
    assert "Closed: capped at 20" in render(both, everything=True)
    assert "def test_unknown" not in render(both)
    assert "def test_unknown" in render(both, tests=True)


def test_older_and_suppressed_rows_get_one_line_and_are_not_counted():
    page = render(report(row(new=False), row(status="suppressed", reason="five at most")))
    assert "Findings: 0" in page
    assert "Not new:\n  app/roster.py:4  CX-1" in page
    assert "Suppressed:\n  app/roster.py:4  CX-1  five at most" in page


def test_what_was_not_read_or_run_is_said():
    assert "a.py: binary file" in render(report(unread=(Unread("a.py", "binary file"),)))
    assert "Blocked: out of memory" in render(blocked_report("out of memory"))
    assert "Nothing to check" in render(report(triggered=False))
    assert "Nothing to check: no code" in render(report(coverage=(Coverage("CX-1", "n/a", "no code"),)))


def test_wrapping_cannot_start_a_line_with_a_workflow_command():
    page = render(report(row(message="::error::x " * 40 + "\x1b[2J")), width=60)
    assert not any(line.lstrip().startswith("::") for line in page.splitlines())
    assert "\x1b" not in page


def test_a_row_in_its_routes_own_function_has_no_trail():
    def page(path, line):
        return render(report(row(line=8, related=(Place("entry", path, line),))))

    assert "Called from" not in page("app/roster.py", 6)
    assert "Called from: line 20" in page("app/roster.py", 20)
    assert "Called from: app/views.py:6" in page("app/views.py", 6)
