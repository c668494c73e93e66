"""What follows a failed attempt: another, a last job that says that it failed, or nothing."""

from dataclasses import replace
from typing import NamedTuple

from gidgethub import BadRequest

from bot.github.app import AccessLost
from bot.github.transport import RateLimited
from handlers.events import Job
from handlers.repository import AnalysisFailed, TryLater

_OUTAGE_PAUSES = (1, 4, 15, 60, 240, 600)
_FAULT_PAUSES = (1, 4)  # A fault of our own is unlikely to pass.
_CLOSING_PAUSES = (1, 60, 600, *[3600] * 24)  # An open check holds up a merge, so closing it outlasts an outage.
_MOST_ATTEMPTS = 60
_AWAITED = ("check", "command")  # Someone is waiting for these, and is told if they fail.


class Next(NamedTuple):
    job: Job
    delay: float = 0


def after_failure(job: Job, error: Exception) -> Next | None:
    if isinstance(error, AccessLost):
        return None
    if isinstance(error, BadRequest):
        return give_up(job, f"GitHub refused a request ({error.status_code.value} {error})")
    if isinstance(error, AnalysisFailed):
        return give_up(job, str(error))
    if isinstance(error, RateLimited) and job.sequence < _MOST_ATTEMPTS * (2 if job.given_up else 1):
        return Next(replace(job, sequence=job.sequence + 1), error.seconds)
    passing = isinstance(error, TryLater)
    pauses = _CLOSING_PAUSES if passing and job.given_up else _OUTAGE_PAUSES if passing else _FAULT_PAUSES
    if job.failures < len(pauses):
        return Next(replace(job, sequence=job.sequence + 1, failures=job.failures + 1), pauses[job.failures])
    return give_up(job, str(error) if passing else f"complexity-bot failed ({type(error).__name__})")


def give_up(job: Job, cause: str) -> Next | None:
    if job.kind not in _AWAITED or job.given_up:
        return None
    return Next(replace(job, sequence=job.sequence + 1, failures=0, given_up=cause))
