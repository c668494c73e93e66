import pytest

from bot.github import transport
from handlers import pulls
from handlers.pulls import compare_pull, read_pull
from tests.samples import CLEAN, SLOW


@pytest.mark.parametrize("status", [422, 502])
async def test_without_compare_the_merge_base_is_found_in_the_histories(github, bot, monkeypatch, status):
    monkeypatch.setattr(transport, "_READ_PAUSES", ())
    monkeypatch.setattr(pulls, "_COMMITS_PER_PAGE", 2)
    repo = github.repository(CLEAN)
    fork = repo.commit({"before.py": ""})
    pull = repo.open_pull(SLOW)
    for number in range(5):
        pull.base_sha = repo.commit({"later.py": str(number)})
    github.fault("/compare/", status, times=99)
    repository = bot.repository(repo)
    comparison = await compare_pull(repository, await read_pull(repository, 1))
    assert (comparison.merge_base, [file.path for file in comparison.files]) == (fork, ["roster.py"])


async def test_without_any_list_of_files_the_trees_say_what_changed_and_vet_does_not_guess(github, bot):
    pull = github.repository(CLEAN).open_pull(SLOW)
    github.fault("/compare/|/files", 422, times=99)
    await bot.deliver(pull.event("opened"))
    assert pull.runs[0].title == "1 new finding"
    await bot.deliver(pull.comment("/investigate vet repeated").event())
    assert "did not list the changed files" in pull.comments[1].body
