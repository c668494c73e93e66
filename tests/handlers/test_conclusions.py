"""One commit in two pull requests: the finding is new to `main`, and old to `release`."""

import asyncio

import pytest

from scanners.settings import SETTINGS_PATH
from tests.samples import CLEAN, SETTINGS, SLOW
from tests.standin.bots import wait_until


@pytest.fixture
def pulls(github):
    repo = github.repository({**CLEAN, SETTINGS_PATH: f"{SETTINGS}fail-on: low\n"})
    head = repo.git.commit(repo.commit(SLOW, "release"), {"README.md": "Words\n"})
    return repo.open_pull(head_sha=head), repo.open_pull(head_sha=head, base="release")


def conclusions(pull):
    return [run.conclusion for run in pull.runs]


def test_the_newest_run_waits_for_the_other_and_shows_the_graver_result(github, start, pulls):
    start()
    failing, passing = pulls
    hold = github.fault("/compare/")
    github.deliver(failing.event("opened"))
    hold.wait()
    github.deliver(passing.event("opened"))
    wait_until(lambda: len(github.calls("GET .*/check-runs")) >= 4)
    assert conclusions(failing) == [None, None]
    hold.release()
    wait_until(lambda: conclusions(failing) == ["failure", "failure"])
    github.deliver(failing.runs[1].event())
    assert wait_until(lambda: conclusions(failing)[2:] and failing.runs[2].conclusion) == "failure"
    assert all(run.title.startswith("Fails in #1, on the same commit. In #2: Nothing") for run in failing.runs[1:])


async def test_a_graver_result_that_comes_after_the_wait_replaces_the_pass(github, bot, pulls, monkeypatch):
    monkeypatch.setattr("handlers.conclusions._MOST_PAUSES", 0)
    failing, passing = pulls
    hold = github.fault("/compare/")
    slow = asyncio.create_task(bot.deliver(failing.event("opened")))
    await asyncio.to_thread(hold.wait)
    await bot.deliver(passing.event("opened"))
    assert conclusions(failing) == [None, "success"]
    hold.release()
    await slow
    assert conclusions(failing) == ["failure", "failure"]


async def test_a_failure_that_is_dismissed_is_not_handed_back(bot, pulls):
    failing, _ = pulls
    for pull in pulls:
        await bot.deliver(pull.event("opened"))
    await bot.deliver(failing.comment("/investigate dismiss 1 a form allows ten").event())
    assert conclusions(failing) == ["failure", "failure", "success"]


async def test_a_closed_pull_request_no_longer_counts(bot, pulls):
    failing, passing = pulls
    await bot.deliver(failing.event("opened"))
    failing.state = "closed"
    await bot.deliver(passing.event("opened"))
    assert conclusions(passing) == ["failure", "success"]


async def test_two_that_end_together_see_each_other(bot, pulls):
    await asyncio.gather(*(bot.deliver(pull.event("opened")) for pull in pulls))
    assert conclusions(pulls[0])[-1] == "failure"
