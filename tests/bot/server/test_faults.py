"""The real `serve` process on SQLite, with things going wrong."""

import os
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from tests.bot.server.scenario import assert_written_once, busy_pull, completed, idle, small_pull
from tests.samples import CLEAN
from tests.standin.bots import wait_until

WRITES = [
    ("POST .*/check-runs", 0),
    ("POST .*/issues/1/comments", 0),
    ("POST .*/reviews", 0),
    ("PATCH .*/check-runs", 0),
    ("PATCH .*/check-runs", 1),
]


def held_scan(github, server, pull):
    """Starts the pull request's scan, and keeps it waiting for the tree."""
    hold = github.fault(f"/{pull.repo.full_name}/git/trees")
    assert github.deliver(pull.event("opened")) == 202
    hold.wait()
    return hold, wait_until(server.scans)[0]


def test_a_kill_at_any_step_doubles_nothing(github, start):
    """One pull request is stopped at each step, so a single kill tries them all."""
    server = start(SCAN_PROCESSES=4)
    steps = [("GET .*/pulls/2$", 0), ("GET .*/git/trees", 0), *WRITES]
    for first in range(0, len(steps), 4):
        pulls = [
            busy_pull(github, name=f"team{n}/shop", installation=n + 1) for n in range(len(steps))[first : first + 4]
        ]
        holds = [
            github.fault(pattern.replace(".*", f"/repos/{pull.repo.full_name}.*"), after=True, skip=skip)
            for pull, (pattern, skip) in zip(pulls, steps[first:], strict=False)
        ]
        assert {github.deliver(pull.event("opened")) for pull in pulls} == {202}
        for hold in holds:
            hold.wait()
        server.kill()
        for hold in holds:
            hold.release()
        server.start()
        for pull in pulls:
            completed(pull)
            wait_until(lambda pull=pull: pull.repo.issues[1].comments)
    idle(server)
    for repo in github.repositories.values():
        assert_written_once(repo.pulls[0])


@pytest.mark.parametrize("status", [502, None], ids=["5xx", "time-out"])
def test_a_failure_after_github_applied_the_write_doubles_nothing(github, start, status):
    server = start(GH_TIMEOUT=2 if status is None else 30)
    pulls = [busy_pull(github, name=f"team{n}/shop", installation=n + 1) for n in range(len(WRITES))]
    faults = [
        github.fault(pattern.replace(".*", f"/repos/{pull.repo.full_name}.*"), status, after=True, skip=skip)
        for pull, (pattern, skip) in zip(pulls, WRITES, strict=True)
    ]
    for pull in pulls:
        github.deliver(pull.event("opened"))
    idle(server)
    assert all(fault.reached.is_set() for fault in faults)
    for pull in pulls:
        assert_written_once(pull)


def test_sigterm_finishes_the_running_job_and_takes_no_more(github, start):
    server, pull = start(), small_pull(github)
    hold, scan = held_scan(github, server, pull)
    for pid in (server.process.pid, scan):  # As a host that signals every process does.
        os.kill(pid, signal.SIGTERM)
    wait_until(lambda: github.deliver(pull.repo.event("ping", None)) == 0)
    hold.release()
    assert server.process.wait(60) == 0
    assert pull.runs[0].title == "1 new finding"


def test_repeated_late_and_missed_deliveries(github, start):
    server, pull = start(), small_pull(github)
    opened = pull.event("opened")
    pushed = pull.push({"README.md": "Words\n"})
    assert [github.deliver(each) for each in (pushed, pushed, opened, pushed)] == [202] * 4
    idle(server)
    assert pull.repo.check_runs == [completed(pull)]

    server.kill()
    assert github.deliver(pull.push(CLEAN)) == 0
    server.start()
    assert completed(pull).conclusion == "success"
    assert len(github.calls("POST .*/attempts")) == 1


def test_a_new_push_or_closing_stops_the_running_scan(github, start):
    server, pushed, closed = start(), small_pull(github), small_pull(github, name="acme/other")
    old = pushed.head_sha
    held_scan(github, server, pushed)
    held_scan(github, server, closed)
    closed.state = "closed"
    github.deliver(pushed.push(CLEAN))
    assert completed(pushed).conclusion == "success"
    assert (completed(pushed, old).conclusion, completed(pushed, old).title) == (
        "cancelled",
        f"Superseded by {pushed.head_sha[:7]}",
    )
    assert completed(closed).title == "The pull request was closed"
    wait_until(lambda: not server.scans())


def test_a_limited_installation_waits_alone(github, start):
    server = start()
    limited, other = small_pull(github), small_pull(github, name="other/shop", installation=2)
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3000)}
    github.fault("/repos/acme/", 403, headers=spent, times=99)
    for _ in range(10):
        github.deliver(limited.event("reopened"))
    github.fault("POST /repos/other/shop/check-runs", 429, headers={"retry-after": "1"})
    github.fault("PATCH /repos/other/shop/check-runs", 401, message="Bad credentials")
    github.deliver(other.event("opened"))
    assert completed(other).title == "1 new finding"
    waits = wait_until(lambda: len(lines := server.logged("job retried")) >= 11 and lines)
    assert all(line["delay"] > 2000 for line in waits if line["repository"] == "acme/shop")
    assert limited.runs == [] and len(github.calls("/repos/acme/")) <= 6


def test_a_scan_that_crashes_hangs_or_is_killed_for_memory_dies_alone(github, start):
    server = start(SCAN_SECONDS=4)
    causes = {
        signal.SIGSEGV: "crashed",
        signal.SIGKILL: "out of memory",
        signal.SIGSTOP: "longer than its limit of 4 s",
    }
    for number, cause in causes.items():
        pull = small_pull(github, name=f"acme/{number.name}")
        wait_until(lambda: not server.scans())
        hold, scan = held_scan(github, server, pull)
        os.kill(scan, number)
        hold.release()
        run = completed(pull)
        assert run.title.startswith("Blocked") and cause in run.title and "Re-run" in run.summary
    github.deliver(run.event())
    assert wait_until(lambda: pull.runs[1:] and pull.runs[1].title) == "1 new finding"


def test_a_refusal_or_a_fault_that_stays_ends_as_blocked(github, start):
    start()
    deleted, broken = small_pull(github), small_pull(github, name="acme/broken")
    github.fault("/acme/shop/compare", 404, message="Not Found", times=99)  # The branch and its commits are gone.
    github.fault("/acme/broken/compare", 200, times=99)  # An answer with nothing in it.
    for pull in (deleted, broken):
        github.deliver(pull.event("opened"))
    assert completed(deleted).title == "Blocked: GitHub refused a request (404 Not Found)"
    assert completed(broken).title == "Blocked: complexity-bot failed (KeyError)"
    assert len(github.calls("/acme/broken/compare")) == 3


def test_a_job_that_is_running_at_every_crash_is_given_up(github, start):
    server, pull = start(WORKER_TIMEOUT=3), small_pull(github)
    github.fault("/compare/", times=99)
    github.deliver(pull.event("opened"))
    wait_until(lambda: github.calls("/compare/"))
    server.kill()
    with closing(sqlite3.connect(server.data_dir / "jobs.sqlite")) as database, database:
        # As if it had happened five times before, which would take as many restarts.
        database.execute("UPDATE workflow_status SET recovery_attempts = recovery_attempts + 5")
    server.start()
    assert "stopped several times" in completed(pull).title


def test_no_secret_is_kept_or_shown_and_uninstalling_deletes_the_rest(github, start):
    server = start(WORKER_TIMEOUT=3)
    leaving, staying = small_pull(github, name="leaving/shop"), small_pull(github, name="staying/shop", installation=2)
    event = leaving.event("opened")
    github.deliver(event)
    github.deliver(staying.event("opened"))
    idle(server)
    assert event.delivery in {line["delivery"] for line in server.logged("job done")}
    figures = server.get("/metrics")
    assert 'complexity_bot_jobs_total{kind="check",outcome="done"} 2.0' in figures and "shop" not in figures
    assert server.get("/healthz") == "ok\n"
    kept = b"".join(file.read_bytes() for file in server.folder.rglob("*") if file.is_file())
    assert not any(each.encode() in kept for each in (*github.tokens, github.secret, github.private_key[40:90]))

    hold, _ = held_scan(github, server, late := small_pull(github, name="leaving/late"))
    github.uninstall(1)
    hold.release()
    assert "AccessLost" in wait_until(lambda: server.logged("job abandoned"))[0]["cause"]
    github.deliver(late.repo.event("installation", "deleted"))
    wait_until(lambda: [each.name for each in server.data_dir.glob("cache/*/*")] == ["2"])
    with closing(sqlite3.connect(server.data_dir / "jobs.sqlite")) as database:
        dump = "\n".join(database.iterdump())
        assert database.execute("SELECT installation FROM complexity_bot_notes WHERE installation").fetchall() == [(2,)]
    assert "staying/shop" in dump and "leaving/" not in dump


def test_a_command_that_fails_for_good_says_so(github, start):
    start()
    issue = github.repository(CLEAN).open_issue("Prices")
    github.fault("GET .*/(branches|git/ref)", 422, times=99)
    assert github.deliver(issue.comment("/investigate what calls `total`?").event()) == 202
    wait_until(lambda: len(issue.comments) == 2 and "could not be finished" in issue.comments[1].body)
    assert "Post the command again" in issue.comments[1].body
