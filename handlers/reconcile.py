"""Puts right what a delivery's jobs left on GitHub, once none of them is alive."""

from handlers.check import give_up
from handlers.check_runs import Target, delivered_runs
from handlers.comments import ISSUE_COMMENTS, REVIEW_COMMENTS, delete_repeats
from handlers.conclusions import conclude, own_result
from handlers.repository import Json, Repository, TryLater, known_fields
from handlers.review import retract_reviews

_LOST = "complexity-bot lost the job that was working on this"


async def reconcile(repository: Repository, delivery: str, subject: Json) -> list[str]:
    """`subject` is what a job entered in the ledger. Returns the kind of each thing that was put right."""
    match subject:
        case {"run": dict(target)}:
            return await _finish_runs(repository, Target(**known_fields(Target, target)), delivery)
        case {"comments": int(number)}:
            return ["comment" for _ in await delete_repeats(repository, ISSUE_COMMENTS, number)]
        case {"review_comments": int(number)}:
            repeats = await delete_repeats(repository, REVIEW_COMMENTS, number)
            await retract_reviews(repository, number, repeats)
            return ["comment" for _ in repeats]
    raise TryLater("a newer complexity-bot wrote this entry")


async def _finish_runs(repository: Repository, target: Target, delivery: str) -> list[str]:
    """A run cannot be deleted, and GitHub shows the newest. So a second one is given the result of the first."""
    runs = await delivered_runs(repository, target, delivery)
    stuck = bool(runs) and not any(run.completed for run in runs)
    if stuck:
        await give_up(repository, target, delivery, _LOST)
        runs = await delivered_runs(repository, target, delivery)
    repeats = [run for run in runs if not run.completed]
    if repeats and (result := await own_result(repository, target)):
        for run in repeats:
            await conclude(run, target, result)
    return ["stuck_run"] * stuck + ["repeated_run"] * len(repeats)
