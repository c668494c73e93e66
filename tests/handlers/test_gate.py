"""A check succeeds only if the change was read."""

import pytest

from bot.isolation.analyst import ChildAnalyst
from handlers.repository import AnalysisFailed
from scanners.settings import SETTINGS_PATH, parse_settings
from tests.samples import CLEAN, DISGUISES, PADDING, SETTINGS, SLOW, SLOW_FUNCTION, UNTRACED


async def checked(github, bot, files, gate="fail-on: low\n", settings=SETTINGS):
    pull = github.repository({**CLEAN, SETTINGS_PATH: settings + gate}).open_pull(files)
    await bot.deliver(pull.event("opened"))
    return pull.runs[-1]


@pytest.mark.parametrize("name", DISGUISES)
async def test_a_change_cannot_exempt_itself(github, bot, name):
    run = await checked(github, bot, DISGUISES[name])
    assert (run.conclusion, run.title) == ("failure", "1 new finding")


@pytest.mark.parametrize(("gate", "conclusion"), [("fail-on: high\n", "failure"), ("", "neutral")])
async def test_an_unread_file_is_never_a_success(github, bot, gate, conclusion):
    run = await checked(github, bot, {"roster.py": SLOW_FUNCTION + PADDING}, gate)
    assert (run.conclusion, run.title) == (conclusion, "1 file not read · no findings in the rest")
    assert "`roster.py`: larger than 2 MB" in run.summary and "`ignore`" in run.summary


async def test_source_that_is_left_out_is_listed(github, bot):
    run = await checked(github, bot, {"lims/samples/views.py": SLOW_FUNCTION})
    assert run.conclusion == "success"
    assert "<summary>1 source file left out</summary>" in run.summary and "`lims/samples/`" in run.summary


async def test_a_loop_that_was_not_judged_is_in_the_summary_and_has_no_annotation(github, bot):
    run = await checked(github, bot, UNTRACED, settings="")
    assert (run.conclusion, run.title) == ("success", "No findings · 1 loop not judged")
    assert "feed.py#L6" in run.summary and "feed.py:5" in run.summary
    assert [each["path"] for each in run.annotations] == [".github"]
    assert "--all" not in run.summary + run.annotations[0]["message"]


@pytest.mark.parametrize(("deaths", "title"), [(1, "1 new finding"), (9, "Blocked")])
async def test_the_gate_holds_when_the_settings_parser_dies(github, bot, monkeypatch, deaths, title):
    left, run_child = list(range(deaths)), ChildAnalyst.run

    async def dying(analyst, function, *arguments):
        if function is parse_settings and left:
            raise AnalysisFailed(f"the scan crashed ({left.pop()})")
        return await run_child(analyst, function, *arguments)

    monkeypatch.setattr(ChildAnalyst, "run", dying)
    run = await checked(github, bot, SLOW)
    assert (run.conclusion, run.title.startswith(title)) == ("failure", True)
