from http import HTTPStatus

import pytest
from gidgethub import BadRequest

from bot.github.app import AccessLost
from bot.github.transport import RateLimited, Unavailable
from bot.jobs.retries import after_failure
from handlers.events import Job


def life_of(kind, error):
    """Every attempt after the first, when each fails alike."""
    job, attempts = Job(kind, "delivery", 1), []
    while following := after_failure(job, error):
        attempts.append(following)
        job = following.job
        assert len(attempts) < 500
    return attempts


@pytest.mark.parametrize("error", [Unavailable("down"), RateLimited(9), KeyError("bug"), BadRequest(HTTPStatus(404))])
def test_a_failing_check_ends_but_first_tries_to_close_its_run(error):
    attempts = life_of("check", error)
    assert attempts[-1].job.given_up
    assert [each.job.sequence for each in attempts] == list(range(1, len(attempts) + 1))


def test_a_rate_limit_is_waited_out_without_counting_as_a_failure():
    first = life_of("command", RateLimited(9))[0]
    assert (first.delay, first.job.failures) == (9, 0)


def test_closing_a_check_outlasts_a_day_of_outage():
    assert sum(each.delay for each in life_of("check", Unavailable("down")) if each.job.given_up) > 86_400


def test_nothing_follows_lost_access_or_a_refused_comment_that_no_one_asked_for():
    assert life_of("check", AccessLost()) == life_of("linked-issues", BadRequest(HTTPStatus(403))) == []
