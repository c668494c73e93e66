"""Hands a job to its handler."""

from dataclasses import replace

from handlers.check import check, give_up, targets_of_suite
from handlers.check_runs import Target
from handlers.commands import Comment, read_comment
from handlers.events import Job, check_details
from handlers.investigate import answer_command, report_failure
from handlers.lag import require_shown
from handlers.linked_issues import comment_on_linked_issues
from handlers.repository import Json, Repository, TryLater, known_fields


async def handle(job: Job, repository: Repository) -> list[Job]:
    """Does the job's work, and returns the jobs that it calls for."""
    details = job.details
    if "announced" in details and not job.given_up:
        number = _target(details).number if job.kind == "check" else details["number"]
        await require_shown(repository, number, details["announced"], details["sent_at"], job.failures)
    follow_ups: list[Target] = []
    match job.kind:
        case "check" if job.given_up:
            await give_up(repository, _target(details), job.delivery, job.given_up)
        case "check":
            await check(repository, _target(details), job.delivery, asked=details["asked"], sent_at=details["sent_at"])
        case "suite":
            follow_ups = await targets_of_suite(repository, details["sha"])
        case "linked-issues":
            await comment_on_linked_issues(repository, details["number"])
        case "command" if job.given_up:
            await report_failure(repository, await _comment(repository, details), job.given_up)
        case "command":
            await answer_command(repository, await _comment(repository, details))
            follow_ups = [Target("pull", sha, number) for number, sha in repository.rechecks.items()]
        case _:
            raise TryLater("this kind of job needs a newer complexity-bot")
    fresh = replace(job, kind="check", sequence=0, failures=0)
    return [
        replace(
            fresh, delivery=f"{job.delivery}.{target.kind}{target.number}", details=check_details(target, asked=True)
        )
        for target in follow_ups
    ]


def _target(details: Json) -> Target:
    return Target(**known_fields(Target, details["target"]))


async def _comment(repository: Repository, details: Json) -> Comment:
    on_pull, in_review = details["on_pull"], details["in_review"]
    return await read_comment(repository, details["number"], details["id"], on_pull=on_pull, in_review=in_review)
