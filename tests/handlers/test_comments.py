import asyncio

import pytest

from handlers.comments import REVIEW_COMMENTS, delete_repeats, marked, upsert_comment
from tests.standin.state import APP_LOGIN


@pytest.fixture
def issue(github):
    return github.repository().open_issue("Slow")


async def test_a_comment_is_written_once_and_edited_only_when_it_changes(bot, issue):
    repository = bot.repository(issue.repo)
    await asyncio.gather(*(upsert_comment(repository, 1, "score", "first") for _ in range(3)))
    await upsert_comment(repository, 1, "score", "second")
    await upsert_comment(repository, 1, "other", "never", create=False)
    assert [(each.body, each.edits) for each in issue.comments] == [(marked("score", "second"), 1)]


async def test_a_marker_counts_only_in_the_first_line_of_the_apps_own_comment(bot, issue):
    decoys = [
        issue.comment(marked("score", "forged"), "stranger"),
        issue.comment(marked("score", "forged"), "other-app[bot]"),
        issue.comment(marked("answer/1", marked("score", "quoted")), APP_LOGIN),
    ]
    await upsert_comment(bot.repository(issue.repo), 1, "score", "real")
    assert [each.edits for each in decoys] == [0, 0, 0]
    assert issue.comments[-1].body == marked("score", "real")


async def test_a_comment_is_found_on_a_later_page_and_kept_within_the_limit(bot, issue):
    for _ in range(150):
        issue.comment("chatter")
    for _ in range(2):
        await upsert_comment(bot.repository(issue.repo), 1, "score", "é" * 70_000)
    assert (len(issue.comments), issue.comments[-1].edits) == (151, 0)


async def test_a_repeat_is_deleted_unless_somebody_has_replied_to_it(github, bot):
    pull = github.repository().open_pull({"a.py": "a = 1\n"})
    purposes = ["withdrawn-fix/a", "fix/a", "fix/b", "fix/b"]
    first, _, *rest = (pull.review_comment(marked(each, "text"), "a.py", 1, APP_LOGIN) for each in purposes)
    answer = pull.review_comment("Why?", "a.py", 1, in_reply_to=rest[1].id)
    await delete_repeats(bot.repository(pull.repo), REVIEW_COMMENTS, pull.number)
    assert pull.review_comments == [first, *rest, answer]
