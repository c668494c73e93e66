"""Completes a run so that it hides no graver one.

GitHub keeps runs by commit, and only the newest of a name counts. Two pull requests from one commit to different
bases share that place, so it holds the graver of their results.
"""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

from gidgethub import BadRequest

from handlers.check_runs import CheckRun, Result, Target, runs_on, target_of
from handlers.limits import TEXT_BYTES, TITLE_CHARACTERS
from handlers.pulls import read_pull
from handlers.repository import Json, Repository
from scanners.report.escape import clip

_GRAVITY = {"success": 1, "neutral": 2, "failure": 3}  # Any other conclusion says nothing of the code.
_VERDICTS = {"success": "Passes", "neutral": "Needs a look", "failure": "Fails"}
_PAUSE = 2
_MOST_PAUSES = 15
_RAISED = re.compile(r"<!-- complexity-bot:own/(\w+) -->\n[^\n]*\n\n")


async def conclude(run: CheckRun, target: Target, result: Result) -> None:
    """Waits a while for another pull request's older run, as a pass shown meanwhile could let that one merge."""
    if target.kind != "pull":
        await run.complete(result)
        return
    for pauses_left in reversed(range(_MOST_PAUSES + 1)):
        async with run.repository.notes.lock(f"commit/{target.sha}"):
            runs = await _runs(run.repository, target)
            awaited = any(n != target.number and each["id"] < run.id and not each["conclusion"] for n, each in runs)
            if not (awaited and pauses_left and result.conclusion != "failure"):
                await _complete(run, target, result, _latest_completed(runs))
                return
        await asyncio.sleep(_PAUSE)


async def own_result(repository: Repository, target: Target) -> Result | None:
    """What the target's newest completed run found, without its annotations."""
    run = _latest_completed(await _runs(repository, target)).get(target.number)
    return _own(run) if run else None


async def _runs(repository: Repository, target: Target) -> list[tuple[int, Json]]:
    """The commit's runs of this kind, each with its pull request, the oldest first."""
    runs = sorted([run async for run in runs_on(repository, target.sha, target.name)], key=lambda run: run["id"])
    return [(each.number, run) for run in runs if (each := target_of(run)) and each.kind == target.kind]


def _latest_completed(runs: list[tuple[int, Json]]) -> dict[int, Json]:
    return {number: run for number, run in runs if run["conclusion"]}


async def _complete(run: CheckRun, target: Target, result: Result, latest: dict[int, Json]) -> None:
    others = {number: each for number, each in latest.items() if number != target.number}
    # A newer run is changed first, since a completed run tells a retry that nothing is left to do.
    if latest.get(target.number, {}).get("id", 0) < run.id:
        await _raise_newer(run, target, result, others)
    await run.complete(await _gravest(run.repository, target, result, others))


async def _raise_newer(run: CheckRun, target: Target, result: Result, others: dict[int, Json]) -> None:
    for number, other in others.items():
        if other["id"] > run.id and _gravity(result.conclusion) > _gravity(other["conclusion"]):
            raised = _raised(_own(other), number, result.conclusion, target.number)
            await CheckRun(run.repository, other["id"]).complete(replace(raised, actions=result.actions))


async def _gravest(repository: Repository, target: Target, result: Result, others: dict[int, Json]) -> Result:
    conclusions = {number: _own(run).conclusion for number, run in others.items()}
    for number, conclusion in sorted(conclusions.items(), key=lambda pair: -_gravity(pair[1])):
        if _gravity(conclusion) > _gravity(result.conclusion):
            with suppress(BadRequest):  # Deleted.
                pull = await read_pull(repository, number)
                if pull.open and pull.head_sha == target.sha:
                    return _raised(result, target.number, conclusion, number)
    return result


def _raised(own: Result, number: int, conclusion: str, other: int) -> Result:
    notice = (
        f"**#{other} has the same commit, and GitHub shows one check for both.** This run takes its conclusion, "
        f"`{conclusion}`; its rows are in its own run. Once it is mended or closed, choose **Re-run**. "
        f"Below is the result for #{number} alone."
    )
    title = f"{_VERDICTS[conclusion]} in #{other}, on the same commit. In #{number}: {own.title}"
    summary = f"<!-- complexity-bot:own/{own.conclusion} -->\n{notice}\n\n{own.summary}"
    return replace(own, conclusion=conclusion, title=clip(title, TITLE_CHARACTERS), summary=clip(summary, TEXT_BYTES))


def _own(run: Json) -> Result:
    """Undoes `_raised`, so that two pull requests do not hand one failure back and forth."""
    title, summary = (run["output"].get(part) or run["conclusion"] for part in ("title", "summary"))
    if raised := _RAISED.match(summary):
        return Result(raised[1], title.partition(": ")[2], summary[raised.end() :])
    return Result(run["conclusion"], title, summary)


def _gravity(conclusion: str) -> int:
    return _GRAVITY.get(conclusion, 0)
