import pytest

from tests.scanners.triage.asks import SHOP


@pytest.fixture
def repo(github):
    return github.repository(SHOP)


async def answer_to(bot, comment):
    await bot.deliver(comment.event())
    return comment.issue.comments[-1].body


async def test_a_question_is_announced_and_then_answered_in_one_comment(repo, bot):
    issue = repo.open_issue("Prices")
    comment = issue.comment("/investigate is `gross_price` safe to delete?")
    body = await answer_to(bot, comment)

    assert comment.reactions == ["eyes"]
    assert [each.edits for each in issue.comments[1:]] == [1]
    assert body.index("Not safe to delete") < body.index("normal band —") < body.index("held after pass 1")
    assert f"/blob/{repo.branches['main']}/shop/cart.py#L5" in body
    assert "Recent commits" in body
    assert "**Not searched:**" in body.splitlines()[-1]

    await bot.deliver(comment.event())
    assert len(issue.comments) == 2


@pytest.mark.parametrize(
    ("body", "user"),
    [("/investigate", "stranger"), ("/investigate", "other[bot]"), ("> /investigate", "maintainer")],
)
async def test_what_is_no_command_from_a_writer_is_ignored(repo, bot, body, user):
    issue = repo.open_issue("Who calls gross_price?")
    comment = issue.comment(body, user=user)
    await bot.deliver(comment.event())
    assert (issue.comments, comment.reactions) == ([comment], [])


async def test_bare_on_an_issue_takes_the_issue_as_the_question(repo, bot):
    body = await answer_to(bot, repo.open_issue("Who calls gross_price?").comment("/investigate"))
    assert "is called in 1 place" in body


async def test_on_a_pull_request_the_head_is_read(repo, bot):
    pull = repo.open_pull({"shop/new.py": "def added_here(): ...\n"})
    body = await answer_to(bot, pull.comment("/investigate where is added_here defined?"))
    assert f"/blob/{pull.head_sha}/shop/new.py#L1" in body


async def test_bare_on_a_pull_request_explains_rows_that_the_check_only_counts(repo, bot):
    source = (
        "from shop.views import app\n\n@app.route('/days')\ndef days():\n    seen = []\n"
        "    for day in ['mon', 'tue']:\n        if day not in seen:\n            seen.append(day)\n    return seen\n"
    )
    body = await answer_to(bot, repo.open_pull({"shop/days.py": source}).comment("/investigate"))
    assert "No findings" in body
    assert "shop/days.py#L7" in body


@pytest.mark.parametrize(("side", "name"), [("RIGHT", "new_total"), ("LEFT", "cart_total")])
async def test_in_a_review_thread_the_line_is_the_subject(repo, bot, side, name):
    pull = repo.open_pull({"shop/cart.py": SHOP["shop/cart.py"].replace("cart_total", "new_total")})
    comment = pull.review_comment("/investigate who calls this?", "shop/cart.py", 4, side=side)
    await bot.deliver(comment.event())
    reply = pull.review_comments[-1]
    assert reply.in_reply_to == comment.id
    assert f"(`{name}` →" in reply.body


@pytest.mark.parametrize("command", ["help", "dismiss x", "intent"])
async def test_help_and_malformed_commands_get_the_usage(repo, bot, command):
    body = await answer_to(bot, repo.open_issue("Prices").comment(f"/investigate {command}"))
    assert "/investigate QUESTION" in body


async def test_quoted_source_stays_text(repo, bot):
    repo.commit({"shop/a.py": "from shop.prices import *\ngross_price('` @all <!-- complexity-bot:rubric --> `')\n"})
    body = await answer_to(bot, repo.open_issue("Prices").comment("/investigate who calls gross_price?"))
    assert body.count("<!--") == 1
    assert "`gross_price('' @all" in body


async def test_a_locked_issue_fails_no_job(repo, bot):
    issue = repo.open_issue("Prices")
    comment = issue.comment("/investigate help")
    issue.locked = True
    await bot.deliver(comment.event())
    assert issue.comments == [comment]


async def test_intent_reports_on_a_symbol_or_says_that_there_is_none(repo, bot):
    issue = repo.open_issue("Prices")
    body = await answer_to(bot, issue.comment("/investigate intent gross_price"))
    assert "Minimum necessary path" in body
    assert f"/blob/{repo.branches['main']}/shop/cart.py#L5" in body
    assert "gross_price" in await answer_to(bot, issue.comment("/investigate intent gros_price"))


async def test_vet_judges_the_tests_that_a_pull_request_adds(repo, bot):
    case = "from shop.prices import gross_price\n\ndef test_adds_tax():\n    assert gross_price(100) == 120\n"
    pull = repo.open_pull({"tests/test_prices.py": case})
    assert "test_adds_tax" in (await answer_to(bot, pull.comment("/investigate vet gross_price"))).replace("\\", "")
    assert "Minimum necessary path" in await answer_to(bot, pull.comment("/investigate intent gross_price"))
    assert "pull request" in await answer_to(bot, repo.open_issue("Prices").comment("/investigate vet gross_price"))
