import pytest

from scanners.settings import SETTINGS_PATH
from tests.samples import CLEAN, SETTINGS, SLOW_FUNCTION

TWO = SLOW_FUNCTION + SLOW_FUNCTION.replace("repeated", "again")


@pytest.fixture
async def pull(github, bot):
    pull = github.repository({**CLEAN, SETTINGS_PATH: f"{SETTINGS}fail-on: low\n"}).open_pull({"roster.py": TWO})
    await bot.deliver(pull.event("opened"))
    return pull


async def say(bot, pull, text, user="maintainer"):
    await bot.deliver(pull.comment(text, user).event())


async def test_rows_keep_their_numbers_and_stay_dismissed_across_pushes_and_in_the_merge_queue(bot, pull):
    await say(bot, pull, "/investigate dismiss 1 a form allows ten, says @admin")
    assert pull.runs[-1].annotations[0]["title"].startswith("2. ")
    assert "dismissed by maintainer: a form allows ten" in pull.runs[-1].summary
    assert "@admin" not in pull.runs[-1].summary + pull.comments[-1].body
    await say(bot, pull, "/investigate dismiss 2 the same")
    assert [run.conclusion for run in pull.runs] == ["failure", "failure", "success"]

    await bot.deliver(pull.push({"roster.py": "import os\n\n" + TWO}))
    ref = f"refs/heads/gh-readonly-queue/main/pr-{pull.number}-{pull.base_sha}"
    group = {"head_sha": pull.head_sha, "base_sha": pull.base_sha, "head_ref": ref}
    await bot.deliver(pull.repo.event("merge_group", "checks_requested", merge_group=group))
    assert [run.conclusion for run in pull.runs] == ["success", "success"]


async def test_a_dismissal_holds_for_one_pull_request_only(bot, pull):
    await say(bot, pull, "/investigate dismiss 1 fine here")
    other = pull.repo.open_pull({"roster.py": TWO + "\n"})
    await bot.deliver(other.event("opened"))
    assert other.runs[0].title == "2 new findings"


async def test_a_reader_or_a_wrong_number_dismisses_nothing(bot, pull):
    await say(bot, pull, "/investigate dismiss 1 trust me", "stranger")
    await say(bot, pull, "/investigate dismiss 3 no such row")
    assert (len(pull.runs), len(pull.comments)) == (1, 3)
    assert "no row 3" in pull.comments[-1].body
