from scanners.precedent import Precedent
from tests.snippets import report_of


def only_row(source):
    (row,) = report_of({"app.py": source}, assume_reachable=True).rows
    return row


def test_a_row_in_a_helper_quotes_its_own_line_and_names_the_caller_that_loops():
    row = only_row("""
        def is_known(email, known):
            return email in known

        def fresh(emails: list[str], known: list[str]):
            return [email for email in emails if not is_known(email, known)]
    """)
    assert row.message == (
        "`email in known` scans `known` for each `email` of `emails` in `fresh`, "
        "which gets here through `is_known(email, known)`."
    )


def test_long_code_is_cut_between_words():
    row = only_row("""
        def fresh(members: list, addresses_already_invited: list[str]):
            return [m for m in members if m.primary_contact.normalised_address not in addresses_already_invited]
    """)
    assert row.message.startswith("`m.primary_contact.normalised_address not in …` scans")


def test_a_precedent_is_a_number_apart_from_the_reason():
    row = only_row("""
        def fresh(emails: list[str]):
            known = ["a", "b"]
            return [email for email in emails if email in known]
    """)
    assert row.precedent == Precedent.SMALL_SIDE and "§" not in row.reason
