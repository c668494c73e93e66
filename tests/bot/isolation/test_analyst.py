import asyncio
import os
import sys
from contextlib import closing

import pytest

from bot.isolation.spawner import Spawner
from handlers.repository import AnalysisFailed, Revision, TryLater
from tests.bot.isolation import analyses
from tests.standin.bots import bot_in_process, wait_until


@pytest.fixture
def analyst(github, bot):
    return bot.repository(github.repository({"a.py": "pass\n"})).analyst


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


async def test_a_child_inherits_no_secret_and_no_socket_but_its_own(github, tmp_path, monkeypatch):
    monkeypatch.setenv("GH_PRIVATE_KEY", "key")
    monkeypatch.setenv("SOME_HOSTS_OWN_SECRET", "secret")
    with closing(Spawner()) as spawner:
        async with bot_in_process(github, tmp_path, spawner) as bot:
            analyst = bot.repository(github.repository()).analyst
            assert not {"GH_PRIVATE_KEY", "SOME_HOSTS_OWN_SECRET"} & (await analyst.run(analyses.environment)).keys()
            assert await analyst.run(analyses.open_sockets) == 1


@pytest.mark.parametrize(
    ("function", "cause"),
    [(analyses.crash, r"the scan crashed \(Segmentation fault"), (analyses.raise_error, r"crashed \(KeyError\)$")],
)
async def test_a_crash_costs_only_its_own_call(analyst, function, cause):
    with pytest.raises(AnalysisFailed, match=cause):
        await analyst.run(function)
    assert await analyst.run(analyses.echo, "still here") == "still here"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
async def test_memory_is_limited(github, spawner, tmp_path):
    async with bot_in_process(github, tmp_path, spawner, SCAN_MEMORY_MB=256) as bot:
        with pytest.raises(AnalysisFailed, match="needed more than its 256 MB of memory"):
            await bot.repository(github.repository()).analyst.run(analyses.allocate)


async def test_a_hung_child_is_killed(analyst, github, spawner, tmp_path):
    await analyst.run(analyses.echo, "the nursery is warm")
    async with bot_in_process(github, tmp_path, spawner, SCAN_SECONDS=2) as bot:
        with pytest.raises(AnalysisFailed, match="took longer than its limit of 2 s"):
            await bot.repository(github.repository(name="acme/slow")).analyst.run(analyses.hang, tmp_path / "pid")
    wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())))


async def test_cancelling_kills_the_child(analyst, tmp_path):
    task = asyncio.create_task(analyst.run(analyses.hang, tmp_path / "pid"))
    pid = int(
        await asyncio.to_thread(wait_until, lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
    )
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    wait_until(lambda: is_gone(pid))


async def test_a_dead_nursery_is_replaced(analyst, spawner):
    spawner._nursery.kill()
    spawner._nursery.wait()
    assert await analyst.run(analyses.echo, "again") == "again"


async def test_an_outage_while_fetching_is_not_the_scans_failure(github, bot):
    repo = github.repository({"a.py": "pass\n"})
    github.fault("GET .*/git/trees", 429)
    with pytest.raises(TryLater):
        await bot.repository(repo).analyst.run(analyses.read_all, Revision(repo.branches["main"]))


async def test_text_that_utf8_cannot_hold_still_comes_back(analyst):
    assert await analyst.run(analyses.echo, "é \udce9") == "é ?"
