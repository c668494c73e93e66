import pytest

from handlers import commands
from handlers.commands import CommentedLine, admit, read_comment, reply
from tests.standin.state import APP_LOGIN


@pytest.fixture
def pull(github):
    return github.repository().open_pull({"a.py": "a = 1\nb = 2\n"})


async def read(repository, comment):
    return await read_comment(repository, 1, comment.id, on_pull=True, in_review=hasattr(comment, "path"))


@pytest.mark.parametrize(("role", "admitted"), [("admin", True), ("write", True), ("read", False), ("none", False)])
async def test_only_writers_are_admitted_and_get_a_reaction(bot, pull, role, admitted):
    pull.repo.roles["someone"] = role
    repository, comment = bot.repository(pull.repo), pull.comment("/investigate", "someone")
    assert await admit(repository, await read(repository, comment)) == admitted
    assert comment.reactions == ["eyes"] * admitted


async def test_past_the_limit_a_user_is_told_once_and_a_retry_does_not_count_twice(bot, pull, monkeypatch):
    monkeypatch.setattr(commands, "COMMANDS_PER_HOUR", 2)
    repository = bot.repository(pull.repo)
    given = [await read(repository, pull.comment("/investigate")) for _ in range(5)]
    assert [await admit(repository, each) for each in [given[0], *given]] == [True] * 3 + [False] * 3
    (told,) = [each.body for each in pull.comments if each.user == APP_LOGIN]
    assert "2 commands an hour" in told


async def test_an_answer_in_a_thread_replies_to_its_first_comment(bot, pull):
    first = pull.review_comment("Is this slow?", "a.py", 2)
    repository = bot.repository(pull.repo)
    comment = await read(repository, pull.review_comment("/investigate", "a.py", 2, in_reply_to=first.id))
    assert comment.subject == CommentedLine("a.py", 2, pull.head_sha, deleted=False)
    for text in ("Searching", "Found"):
        await reply(repository, comment, text)
    (answer,) = pull.review_comments[2:]
    assert (answer.in_reply_to, answer.body.endswith("Found")) == (first.id, True)
