"""Hands a job to its handler."""

from dataclasses import replace

from handlers.check import check, give_up, targets_of_suite
from handlers.check_runs import Target
from handlers.commands import read_comment
from handlers.events import Job, check_details
from handlers.investigate import answer_command, report_failure
from handlers.linked_issues import comment_on_linked_issues
from handlers.repository import Repository


async def handle(job: Job, repository: Repository) -> list[Job]:
    """Does the job's work, and returns the jobs that it calls for."""
    details = job.details
    follow_ups: list[Target] = []
    match job.kind:
        case "check" if job.given_up:
            await give_up(repository, Target(**details["target"]), job.delivery, job.given_up)
        case "check":
            target = Target(**details["target"])
            await check(repository, target, job.delivery, asked=details["asked"], sent_at=details["sent_at"])
        case "suite":
            follow_ups = await targets_of_suite(repository, details["sha"])
        case "linked-issues":
            await comment_on_linked_issues(repository, details["number"])
        case "command" if job.given_up:
            await report_failure(repository, await read_comment(repository, **details), job.given_up)
        case "command":
            await answer_command(repository, await read_comment(repository, **details))
            follow_ups = [Target("pull", sha, number) for number, sha in repository.rechecks.items()]
    fresh = replace(job, kind="check", sequence=0, failures=0)
    return [
        replace(
            fresh, delivery=f"{job.delivery}.{target.kind}{target.number}", details=check_details(target, asked=True)
        )
        for target in follow_ups
    ]
