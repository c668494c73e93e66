"""The main job: a commit gets its check run."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace

from gidgethub import BadRequest

from handlers import results
from handlers.check_runs import NAME, CheckRun, Target, find_run, open_run, runs_on, target_of
from handlers.conclusions import conclude
from handlers.dismissals import row_numbers
from handlers.pulls import Pull, compare, compare_pull, read_pull
from handlers.repository import AnalysisFailed, Repository, Revision, TryLater
from handlers.review import review
from handlers.scanning import Outcome, scan_change, scan_tree
from handlers.settings import read_settings
from scanners.model import blocked_report
from scanners.settings import Settings, parse_settings

_WATCH_SECONDS = 2


class _Obsolete(Exception):
    """Nobody is waiting for this scan any more. The message says why."""


async def check(repository: Repository, target: Target, delivery: str, *, asked: bool, sent_at: str = "") -> None:
    """`asked` is for a run that someone requested: it goes on even if the pull request has moved or closed."""
    pull, run = await asyncio.gather(_pull_of(repository, target), find_run(repository, target, delivery))
    if run and run.completed:
        return
    watched = None if asked else pull
    try:
        if watched:
            if watched.head_sha != target.sha and watched.updated_at < sent_at:
                raise TryLater("GitHub's API does not show the push yet")
            _require_current(watched, target)
        run = run or await open_run(repository, target, delivery)
        settings = await read_settings(repository, _settings_ref(repository, target, pull))
        if watched and watched.draft and not settings.drafts:
            await conclude(run, target, results.DRAFT)
            return
        scan = _scan(repository, target, pull, settings)
        outcome = await (_while_current(repository, target, watched, scan) if watched else scan)
    except _Obsolete as reason:
        if run:
            await conclude(run, target, results.cancelled(str(reason)))
        return
    # The review comes first, since a completed run tells a retry that nothing is left to do.
    if pull and pull.open and pull.head_sha == target.sha and settings.post.suggestions:
        await review(repository, pull, outcome.report, outcome.suggestions)
    await _publish(run, target, settings, outcome)


async def give_up(repository: Repository, target: Target, delivery: str, cause: str) -> None:
    """Completes as blocked the run of a job that will not be tried again."""
    run = await find_run(repository, target, delivery) or await open_run(repository, target, delivery)
    if not run.completed:
        settings = parse_settings(None)
        with suppress(BadRequest):
            pull = await _pull_of(repository, target)
            settings = await read_settings(repository, _settings_ref(repository, target, pull))
        await _publish(run, target, settings, Outcome(blocked_report(cause)))


async def targets_of_suite(repository: Repository, sha: str) -> list[Target]:
    """A suite has no `external_id`, and for a fork no pull requests, so its runs and the open heads are asked."""
    earlier = [target async for run in runs_on(repository, sha, NAME) if (target := target_of(run))]
    if earlier:
        return list(dict.fromkeys(earlier))
    pulls = repository.github.getiter("/repos/{owner}/{repo}/pulls?state=open&per_page=100")
    return [Target("pull", sha, pull["number"]) async for pull in pulls if pull["head"]["sha"] == sha]


async def _pull_of(repository: Repository, target: Target) -> Pull | None:
    return await read_pull(repository, target.number) if target.kind == "pull" else None


def _settings_ref(repository: Repository, target: Target, pull: Pull | None) -> str:
    return pull.base_ref if pull else target.base_sha or repository.default_branch


async def _scan(repository: Repository, target: Target, pull: Pull | None, settings: Settings) -> Outcome:
    try:
        if target.kind == "tree":
            return await repository.analyst.run(scan_tree, Revision(target.sha), settings.options)
        if pull:
            comparison = await compare_pull(repository, replace(pull, head_sha=target.sha))
        else:
            comparison = await compare(repository, target.base_sha, target.sha)
        return await scan_change(repository, comparison, settings.options, target.number)
    except AnalysisFailed as failure:
        return Outcome(blocked_report(str(failure)))


async def _while_current(repository: Repository, target: Target, pull: Pull, scan: Awaitable[Outcome]) -> Outcome:
    """Stops the scan at a new push. GitHub is asked, since deliveries come in any order; a 304 is free."""
    task = asyncio.ensure_future(scan)
    try:
        while not (await asyncio.wait([task], timeout=_WATCH_SECONDS))[0]:
            with suppress(TryLater):
                now = await read_pull(repository, target.number)
                if now.updated_at >= pull.updated_at:  # Else a replica that lags has answered.
                    _require_current(now, target)
        return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


def _require_current(pull: Pull, target: Target) -> None:
    if not pull.open:
        raise _Obsolete("The pull request was closed")
    if pull.head_sha != target.sha:
        raise _Obsolete(f"Superseded by {pull.head_sha[:7]}")


async def _publish(run: CheckRun, target: Target, settings: Settings, outcome: Outcome) -> None:
    repository = run.repository
    numbers = await row_numbers(repository, target.number, outcome.report) if target.number else {}
    await conclude(run, target, results.result_of(outcome, settings, target, repository.blob_url(target.sha), numbers))
