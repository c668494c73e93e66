import pytest

from tests.scanners.triage.asks import SHOP

CHANGE = {"notes.txt": "x"}


@pytest.fixture
def repo(github):
    return github.repository(SHOP)


async def test_a_closed_issue_gets_the_rubric_at_the_merge_base(repo, bot):
    base = repo.branches["main"]
    issue = repo.open_issue("gross_price rounds wrongly", "Seen by @someone in #7.")
    pull = repo.open_pull({"shop/prices.py": "\n\n\n" + SHOP["shop/prices.py"]}, body=f"Fixes #{issue.number}")
    repo.commit({"shop/prices.py": None})
    await bot.deliver(pull.event("opened"))

    (comment,) = issue.comments
    visible, _, folded = comment.body.partition("<details>")
    assert "investigate-codebase · light band" in visible
    assert f"/blob/{base}/shop/prices.py#L4" in visible
    assert "Proposal score" in folded
    assert "Classified as SIMPLE" in folded
    assert "@someone" not in comment.body


async def test_the_comment_is_edited_only_when_it_changes(repo, bot):
    issue = repo.open_issue("Who calls gross_price?")
    pull = repo.open_pull(CHANGE, linked=[issue])
    await bot.deliver(pull.event("opened"))
    await bot.deliver(pull.push({"notes.txt": "y"}))
    assert [comment.edits for comment in issue.comments] == [0]
    assert "Assessment" not in issue.comments[0].body

    issue.title = "Remove gross_price"
    await bot.deliver(pull.event("edited", changes={"body": {"from": ""}}))
    assert [comment.edits for comment in issue.comments] == [1]
    assert "a deletion" in issue.comments[0].body


async def test_an_issue_in_another_repository_gets_nothing(github, repo, bot):
    namesake = repo.open_issue("gross_price")
    foreign = github.repository(SHOP, name="acme/public").open_issue("gross_price")
    await bot.deliver(repo.open_pull(CHANGE, body="Fixes acme/public#1").event("opened"))
    assert foreign.comments == namesake.comments == []


async def test_locked_missing_forbidden_and_empty_issues_hold_up_nothing(github, repo, bot):
    locked, forbidden, empty, good = (repo.open_issue(title) for title in ("Fix a", "Fix b", "?", "Fix c"))
    locked.locked = True
    github.fault(rf"POST .*/issues/{forbidden.number}/comments", 403, message="Resource not accessible by integration")
    pull = repo.open_pull(CHANGE, body="Fixes #1, fixes #2, fixes #3, fixes #4, fixes #99")
    await bot.deliver(pull.event("opened"))
    assert [len(each.comments) for each in (locked, forbidden, empty, good)] == [0, 0, 0, 1]
    assert pull.runs[-1].conclusion == "success"


async def test_keywords_are_read_when_graphql_refuses(github, repo, bot):
    closed, example = repo.open_issue("Fix a"), repo.open_issue("Fix b")
    github.fault("POST /graphql", 403, message="Resource not accessible by integration", times=9)
    await bot.deliver(repo.open_pull(CHANGE, body="### Closes: #1\n<!-- Fixes #2 -->\n`fixes #2`").event("opened"))
    assert (len(closed.comments), len(example.comments)) == (1, 0)


@pytest.mark.parametrize("settings", ["post: {linked-issues: false}", "trial: true"])
async def test_a_setting_turns_it_off(repo, bot, settings):
    repo.commit({".github/complexity-bot.yml": settings})
    issue = repo.open_issue("Fix gross_price")
    await bot.deliver(repo.open_pull(CHANGE, body="Fixes #1").event("opened"))
    assert issue.comments == []


async def test_a_broken_configuration_is_named_and_the_defaults_are_used(repo, bot):
    repo.commit({"sprint_bookends.yaml": "medium_at: many"})
    issue = repo.open_issue("Fix gross_price")
    await bot.deliver(repo.open_pull(CHANGE, body="Fixes #1").event("opened"))
    assert "The defaults were used" in issue.comments[0].body


async def test_the_places_and_their_routes_stand_above_the_announcement(repo, bot):
    found, lost = repo.open_issue("The total of the cart is too high"), repo.open_issue("Dark theme flickers")
    await bot.deliver(repo.open_pull(CHANGE, linked=[found, lost]).event("opened"))
    above = found.comments[0].body.partition("> <sub>investigate-cod")[0]
    assert "1. `cart_total` ([`shop/cart.py:4`]" in above
    assert ", reached from `" in above
    assert [line[:22] for line in lost.comments[0].body.splitlines() if line and "<!--" not in line] == [
        "> <sub>investigate-cod"
    ]
