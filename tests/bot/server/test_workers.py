"""Several real processes on one PostgreSQL."""

import signal

from tests.bot.server.scenario import assert_written_once, busy_pull, completed, idle, small_pull
from tests.standin.bots import wait_until
from tests.standin.databases import outage


def with_both_busy(github, pulls):
    """Stops every check just after it opened its run. One process takes three of an installation at a time."""
    hold = github.fault("POST .*/check-runs", after=True, times=len(pulls))
    for pull in pulls:
        github.deliver(pull.event("opened"))
    wait_until(lambda: all(pull.runs for pull in pulls))
    return hold


def test_a_dead_workers_jobs_are_taken_over_and_nothing_is_doubled(github, start, postgres):
    server, worker = (start(command, DATABASE_URL=postgres, WORKER_TIMEOUT=5) for command in ("serve", "worker"))
    pulls = [busy_pull(github, name=f"acme/shop{number}") for number in range(4)]
    hold = with_both_busy(github, pulls)
    worker.kill()
    hold.release()
    idle(server, worker)
    assert server.logged("took over")[0]["jobs"] >= 1
    for pull in pulls:
        assert_written_once(pull)


def test_a_worker_that_wakes_after_being_given_up_stops(github, start, postgres):
    server, worker = (start(command, DATABASE_URL=postgres, WORKER_TIMEOUT=3) for command in ("serve", "worker"))
    assert worker.get("/healthz") == "ok\n"
    worker.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: server.logged("took over"))
    worker.process.send_signal(signal.SIGCONT)
    assert worker.process.wait(60) == 1


def test_a_backlog_does_not_keep_another_installation_waiting(github, start, postgres):
    start(DATABASE_URL=postgres)
    crowd, other = small_pull(github), small_pull(github, name="other/shop", installation=2)
    github.fault("GET /repos/acme/shop/pulls", times=99)
    for _ in range(20):
        github.deliver(crowd.event("reopened"))
    github.deliver(other.event("opened"))
    assert completed(other).title == "1 new finding"
    assert crowd.runs == []


def test_without_its_database_a_server_acknowledges_nothing_and_then_recovers(github, start, postgres):
    server, pull = start(DATABASE_URL=postgres, WORKER_TIMEOUT=3), small_pull(github)
    event = pull.event("opened")
    with outage(postgres):
        wait_until(lambda: server.get("/healthz") == "the database is out of reach\n", pause=0.2)
        assert github.deliver(event) == 503
    wait_until(lambda: github.deliver(event) == 202, pause=0.2)
    assert completed(pull).title == "1 new finding"
