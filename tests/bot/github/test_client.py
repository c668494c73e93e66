import asyncio

import pytest
from gidgethub import BadRequest

from bot.github import transport
from bot.github.app import AccessLost
from bot.github.transport import ForeignHost, RateLimited, Unavailable, wait_seconds
from tests.standin import contract
from tests.standin.bots import bot_in_process
from tests.standin.server import StandIn

ISSUE = "/repos/{owner}/{repo}/issues/1"


@pytest.fixture
def repo(github):
    repo = github.repository()
    repo.open_issue("First")
    return repo


@pytest.fixture
def client(bot, repo, monkeypatch):
    monkeypatch.setattr(transport, "_READ_PAUSES", (0, 0))
    monkeypatch.setattr("bot.github.client._NEW_TOKEN_SECONDS", 0.1)
    return bot.repository(repo).github


async def test_one_token_is_made_and_it_opens_one_repository(github, client, repo):
    github.repository(name="acme/secrets").open_issue("Hidden")
    await asyncio.gather(*(client.getitem(ISSUE) for _ in range(5)))
    assert [each.data for each in github.calls("access_tokens")] == [{"repository_ids": [repo.id]}]
    with pytest.raises(BadRequest, match="Not Found"):
        await client.getitem("/repos/acme/secrets/issues/1")


async def test_an_expired_token_is_replaced(github, client):
    await client.getitem(ISSUE)
    for token in github.tokens.values():
        token.expires = 0
    await client.post(ISSUE + "/comments", data={"body": "once"})
    assert len(github.calls("access_tokens")) == 2
    assert [each.body for each in github.repositories["acme/shop"].issues[1].comments] == ["once"]


async def test_a_removed_installation_is_told_from_an_outage(github, client):
    await client.getitem(ISSUE)
    github.uninstall(1)
    with pytest.raises(AccessLost):
        await client.getitem(ISSUE)


async def test_a_token_goes_to_no_other_host(github, client):
    with pytest.raises(ForeignHost):
        await client.getitem(f"{github.download_origin}/codeload")
    assert github.calls("codeload") == []


async def test_an_unchanged_answer_comes_from_the_etag_cache_and_a_changed_one_does_not(github, client, repo):
    (await client.getitem(ISSUE))["title"] = "changed by the caller"
    assert (await client.getitem(ISSUE))["title"] == "First"
    repo.issues[1].title = "Second"
    assert (await client.getitem(ISSUE))["title"] == "Second"
    assert github.unmodified == 1


async def test_a_list_that_grows_past_a_full_page_is_read_to_its_end(client, repo):
    for total in (30, 31):
        while len(repo.issues[1].comments) < total:
            repo.issues[1].comment("text")
        assert len([each async for each in client.getiter(ISSUE + "/comments")]) == total


async def test_reads_are_repeated_and_writes_are_not(github, client):
    github.fault("GET", 502, times=2)
    assert (await client.getitem(ISSUE))["title"] == "First"
    github.fault("POST .*/comments", 520, after=True)
    with pytest.raises(Unavailable):
        await client.post(ISSUE + "/comments", data={"body": "text"})
    assert len(github.calls("POST .*/comments")) == 1


async def test_a_renamed_repository_is_followed_with_the_method_kept(github, client, repo):
    github.repositories["acme/store"] = github.repositories.pop("acme/shop")
    github.renamed["acme/shop"] = "acme/store"
    await client.post(ISSUE + "/comments", data={"body": "text"})
    assert len(await client.getitem(ISSUE + "/comments")) == 1


@pytest.mark.parametrize(
    ("status", "how"),
    [
        (403, {"headers": {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9999999999"}}),
        (403, {"message": "You have exceeded a secondary rate limit."}),
        (429, {"headers": {"retry-after": "30"}}),
    ],
)
async def test_a_rate_limit_stops_one_installation_only(github, bot, client, status, how):
    github.fault("GET", status, **how)
    for _ in range(2):
        with pytest.raises(RateLimited):
            await client.getitem(ISSUE)
    assert len(github.calls("GET")) == 1
    other = github.repository(name="other/shop", installation=2)
    other.open_issue("Theirs")
    assert (await bot.repository(other).github.getitem(ISSUE))["title"] == "Theirs"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7", "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1500"}, 7),
        ({"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1500"}, 501),
        ({"x-ratelimit-remaining": "9", "x-ratelimit-reset": "1500"}, 60),
        ({"x-ratelimit-remaining": "0", "x-ratelimit-reset": "900"}, 1),
        ({"retry-after": "soon"}, 60),
    ],
)
def test_the_wait_follows_githubs_order(headers, seconds):
    assert wait_seconds(headers, now=1000) == seconds


async def test_comments_are_paced_and_other_writes_are_not(bot, repo, monkeypatch):
    bot.runner.clients.write_interval = 100
    client, pauses = bot.repository(repo).github, []

    async def sleep(seconds):
        pauses.append(seconds > 0)

    monkeypatch.setattr(client, "sleep", sleep)
    for _ in range(2):
        await client.post(ISSUE + "/comments", data={"body": "text"})
        await client.post("/repos/{owner}/{repo}/check-runs", data={"name": "n", "head_sha": repo.branches["main"]})
    assert pauses == [False, True]


async def test_enterprise_server_has_its_own_rest_and_graphql_paths(tmp_path, spawner):
    with StandIn(tmp_path / "github", enterprise=True) as github:
        repo = github.repository({"a.py": "a = 1\n", "b.py": "b = 1\n"})
        pull = repo.open_pull({"a.py": "a = 2\n"}, body=f"Fixes #{repo.open_issue('`a` is wrong').number}")
        async with bot_in_process(github, tmp_path / "data", spawner) as bot:
            await bot.deliver(pull.event("opened"))
    assert (pull.runs[0].conclusion, len(repo.issues[1].comments)) == ("success", 1)
    assert {each.path[:8] for each in github.requests} == {"/api/v3/", "/api/gra", "/codeloa"}
    if contract.INSTALLED:
        assert [fault for each in github.requests for fault in contract.violations(each, "ghes-3.19")] == []
