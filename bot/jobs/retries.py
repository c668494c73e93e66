"""What follows a failed attempt: another, a last job that says that it failed, or nothing."""

from dataclasses import replace
from typing import NamedTuple

from gidgethub import BadRequest

from bot.github.app import AccessLost
from bot.github.transport import RateLimited
from bot.jobs.store import OUTAGES
from handlers.events import Job
from handlers.repository import AnalysisFailed, TryLater

_OUTAGE_PAUSES = (1, 4, 15, 60, 240, 600)
_FAULT_PAUSES = (1, 4)  # A fault of our own is unlikely to pass.
_LAG_PAUSES = (1, 4)  # What an event names may not be in the API yet.
_CLOSING_PAUSES = (1, 60, 600, *[3600] * 24)  # An open check holds up a merge, so closing it outlasts an outage.
_MOST_ATTEMPTS = 60
_AWAITED = ("check", "command")  # Someone is waiting for these, and is told if they fail.


class Next(NamedTuple):
    job: Job
    delay: float = 0


def after_failure(job: Job, error: Exception) -> Next | None:
    if isinstance(error, AccessLost):
        return None
    if isinstance(error, RateLimited) and job.sequence < _MOST_ATTEMPTS * (2 if job.given_up else 1):
        return Next(replace(job, sequence=job.sequence + 1), error.seconds)
    pauses, cause = _treatment(error)
    if job.given_up and pauses == _OUTAGE_PAUSES:
        pauses = _CLOSING_PAUSES
    if job.failures < len(pauses):
        return Next(replace(job, sequence=job.sequence + 1, failures=job.failures + 1), pauses[job.failures])
    return give_up(job, cause)


def _treatment(error: Exception) -> tuple[tuple[int, ...], str]:
    """The pauses before further attempts, and what the author is told if those fail too."""
    if isinstance(error, BadRequest):
        pauses = _LAG_PAUSES if error.status_code in (404, 422) else ()
        return pauses, f"GitHub refused a request ({error.status_code.value} {error})"
    if isinstance(error, AnalysisFailed):
        return (), str(error)
    if isinstance(error, TryLater):
        return _OUTAGE_PAUSES, str(error)
    if isinstance(error, OUTAGES):
        return _OUTAGE_PAUSES, "complexity-bot could not use its database"
    if isinstance(error, OSError):
        return _OUTAGE_PAUSES, f"complexity-bot's host failed ({error.strerror or type(error).__name__})"
    return _FAULT_PAUSES, f"complexity-bot failed ({type(error).__name__})"


def give_up(job: Job, cause: str) -> Next | None:
    if job.kind not in _AWAITED or job.given_up:
        return None
    return Next(replace(job, sequence=job.sequence + 1, failures=0, given_up=cause))
