from scanners.model import Coverage, Proof, Unread, blocked_report
from scanners.report.text import render
from tests.reports import proven_row, report, row


def test_the_report_has_the_lanes_the_rows_the_verification_and_all_classes():
    page = render(report(proven_row(), row(status="refuted")))
    assert page.startswith(
        """\
complexity-scan — lanes: python (1 file)
Context: no body limit

Findings: 1 · Unconfirmed: 0

1. app/roster.py:2                                          [report-with-fix]   medium
   §1 linear lookup in a loop (CX-1, CWE-407, CWE-1067) — `known` is searched for each row.
   Sizes: `rows` and `known` have no cap.
   Reached by: POST /import (authenticated)
   Proof: 40,200 operations at N=200, 640,800 at N=800 (15.9×).
   Fix (verified): Make `known` a set.
   See: source app/views.py:12, entry app/views.py:10, call app/views.py:14

--fix applies the verified fix, and --diff previews that. --tests prints a failing test for each counted row.

Verification: 2 candidates → 1 finding · 0 unconfirmed · 0 hardening · 1 refuted

Class coverage:
  §1  linear lookup in a loop      checked (1 row → 0)
"""
    )
    assert page.endswith("  §10 loop progress                checked (1 row → 0)\n")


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
