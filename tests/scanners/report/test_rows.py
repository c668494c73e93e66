from scanners.report.rows import message, title
from tests.reports import row


def test_an_annotation_has_no_codes_and_keeps_the_lines_of_a_test():
    doubted = row(status="unconfirmed", severity="high", reason="that it grows", settling_test="count:\nget()\n::end::")
    assert title(doubted) == "Linear lookup in a loop (high, unconfirmed)"
    assert message(doubted).splitlines() == [
        "`known` is searched for each row.",
        "Fix: Use a set.",
        "Not confirmed: that it grows",
        "To confirm: count:",
        "get()",
        ": :end::",
    ]
