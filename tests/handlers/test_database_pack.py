"""A query per row, from the pull request to its suggestion or its dismissal."""

from scanners.settings import SETTINGS_PATH
from tests.samples import LIBRARY, PER_ROW

HELPED = {
    "library/queries.py": "from library.models import Loan\n\n\n"
    "def open_loans():\n    return list(Loan.objects.all())\n",
    "library/views.py": "from library.queries import open_loans\n\n\n"
    "def loans(request):\n    return [loan.member.name for loan in open_loans()]\n",
}


async def test_the_suggestion_stands_on_the_query_though_the_row_is_in_another_file(github, bot):
    pull = github.repository(LIBRARY).open_pull(HELPED)
    await bot.deliver(pull.event("opened"))
    (comment,) = pull.review_comments
    assert (pull.runs[0].annotations[0]["path"], comment.path) == ("library/views.py", "library/queries.py")
    assert '```suggestion\n    return list(Loan.objects.select_related("member"))\n```' in comment.body
    assert "[report-flagged]" in pull.runs[0].summary


async def test_a_row_can_be_dismissed(github, bot):
    base = LIBRARY | {SETTINGS_PATH: f"{LIBRARY[SETTINGS_PATH]}fail-on: low\n"}
    pull = github.repository(base).open_pull(PER_ROW)
    await bot.deliver(pull.event("opened"))
    await bot.deliver(pull.comment("/investigate dismiss 1 six loans at most", "maintainer").event())
    assert [run.conclusion for run in pull.runs] == ["failure", "success"]
    assert "withdrawn" in pull.review_comments[0].body
