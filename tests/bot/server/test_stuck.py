"""No check stays open and nothing stays doubled, whatever became of its job. Each test runs the real process."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

from tests.bot.server.scenario import completed, idle, small_pull
from tests.demo import sample
from tests.standin.bots import wait_until
from tests.standin.databases import outage
from tests.standin.state import APP_LOGIN

QUICK = {"WORKER_TIMEOUT": 12}  # The reconciler looks every two seconds.


def pull_with_a_fix(github):
    repo = github.repository(sample.BASE)
    return repo.open_pull(sample.CHANGE, body=f"Fixes #{repo.open_issue(*sample.ISSUE).number}")


def held(github, pull, request="git/trees"):
    hold = github.fault(f"/{pull.repo.full_name}/{request}")
    assert github.deliver(pull.event("opened")) == 202
    hold.wait()
    return hold


def jobs_database(server):
    return closing(sqlite3.connect(server.data_dir / "jobs.sqlite", isolation_level=None, timeout=30))


def test_checks_that_were_running_when_the_disk_filled_finish_once_it_is_freed(github, start, disk):
    data = disk("serve/data")
    server = start(disk=data, **QUICK)
    pulls = [small_pull(github, name=f"acme/shop{number}") for number in range(3)]
    holds = [held(github, pull) for pull in pulls]
    with data.full() as fill:
        assert server.get("/healthz") == "DATA_DIR is full\n"
        for hold in holds:
            hold.release()
        wait_until(lambda: fill() or len(server.logged("job retried")) >= 3)
        wait_until(lambda: fill() or "database or disk is full" in server.log_file.read_text())
    assert [completed(pull).title for pull in pulls] == ["1 new finding"] * 3
    assert server.get("/healthz") == "ok\n"


def test_a_delivery_that_could_not_be_stored_is_soon_asked_for_again(github, start, postgres):
    server, pull = start(DATABASE_URL=postgres, WORKER_TIMEOUT=3), small_pull(github)
    wait_until(lambda: len(github.calls("GET /app/hook/deliveries")) == 2)  # The next is ten minutes away.
    with outage(postgres):
        wait_until(lambda: server.get("/healthz") != "ok\n", pause=0.2)
        assert github.deliver(pull.event("opened")) == 503
    assert completed(pull).title == "1 new finding"


def test_a_full_cache_disk_delays_a_scan_and_does_not_keep_a_check_from_closing(github, start, disk):
    cache = disk("serve/data/cache")
    server, scanned, refused = start(disk=cache), small_pull(github), small_pull(github, name="acme/refused")
    github.fault("/acme/refused/compare", 403, message="Forbidden", times=99)
    with cache.full():
        for pull in (scanned, refused):
            github.deliver(pull.event("opened"))
        assert completed(refused).title.startswith("Blocked: GitHub refused")
        wait_until(lambda: any("No space left" in line["cause"] for line in server.logged("job retried")))
    assert completed(scanned).title == "1 new finding"


def test_a_run_whose_job_has_vanished_is_closed_and_a_live_jobs_is_not(github, start):
    server, lost, slow = start(**QUICK), small_pull(github), small_pull(github, name="acme/slow")
    hold = held(github, slow)
    github.fault("/acme/shop/compare", 403, headers={"retry-after": "3000"})
    github.deliver(lost.event("opened"))
    with jobs_database(server) as database:
        wait_until(lambda: database.execute("DELETE FROM workflow_status WHERE status = 'DELAYED'").rowcount)
    server.kill()  # It would remember the rate limit.
    hold.times = 99
    server.start()
    assert completed(lost).title == "Blocked: complexity-bot lost the job that was working on this"
    assert slow.runs[0].status == "in_progress"
    wait_until(lambda: 'complexity_bot_reconciled_total{kind="stuck_run"} 1.0' in server.get("/metrics"))
    hold.release()
    assert completed(slow).title == "1 new finding"


def test_a_job_that_only_stands_as_running_is_run_again(github, start):
    server, pull = start(**QUICK), small_pull(github)
    github.fault("PATCH .*/check-runs", 502, times=2)
    github.deliver(pull.event("opened"))
    stall = "UPDATE workflow_status SET status = 'PENDING', executor_id = 'local' WHERE status = 'DELAYED'"
    with jobs_database(server) as database:
        wait_until(lambda: database.execute(stall).rowcount)
    assert completed(pull).title == "1 new finding"
    assert len(server.logged("job revived")) == 1


def test_a_check_that_went_with_its_database_is_asked_for_again(github, start):
    server, pull, done = start(), small_pull(github), small_pull(github, name="acme/done")
    github.deliver(done.event("opened"))
    completed(done)
    hold = held(github, pull)
    server.kill()
    hold.release()
    shutil.rmtree(server.data_dir)
    server.start()
    assert completed(pull).title == "1 new finding"
    assert len(done.runs) == 1


def test_a_database_outage_during_the_review_leaves_no_lock_behind(github, start, postgres):
    server, pull = start(DATABASE_URL=postgres), pull_with_a_fix(github)
    hold = github.fault("POST .*/reviews", after=True)
    github.deliver(pull.event("opened"))
    hold.wait()
    with outage(postgres):
        hold.release()
        time.sleep(3)
    assert completed(pull).conclusion == "neutral"
    github.deliver(pull.runs[0].event())
    wait_until(lambda: pull.runs[1:] and pull.runs[1].conclusion)
    assert (len(pull.review_comments), server.logged("job retried")) == (1, [])


def test_writes_that_land_after_their_retries_are_taken_back(github, start):
    server, pull = start(**QUICK), pull_with_a_fix(github)
    issue = pull.repo.issues[1]
    late = [github.fault(f"POST .*/{each}$", 504, late=True) for each in ("check-runs", "reviews", "1/comments")]
    github.deliver(pull.event("opened"))
    idle(server)
    first, suggestion, comment = completed(pull), *pull.review_comments, *issue.comments
    for each in late:
        each.release()
    wait_until(lambda: len(server.logged("reconciled")) == 3)
    assert [(run.conclusion, run.title, run.summary) for run in pull.runs] == [
        ("neutral", first.title, first.summary)
    ] * 2
    assert (pull.review_comments, issue.comments) == ([suggestion], [comment])
    assert "recorded this review twice" in pull.reviews[1]


def test_an_event_waits_for_the_api_to_show_it(github, start):
    server = start()
    reopened, ready = small_pull(github), small_pull(github, "drafts: false\n", name="acme/drafts")
    events = [reopened.event("reopened"), ready.event("ready_for_review")]
    reopened.state, ready.draft = "closed", True
    for event in events:
        github.deliver(event)
    wait_until(lambda: len(server.logged("job retried")) >= 4)
    reopened.state, ready.draft = "open", False
    assert [completed(pull).title for pull in (reopened, ready)] == ["1 new finding"] * 2


def test_routes_that_fail_for_good_are_gone_around(github, start):
    start()
    pull = small_pull(github)
    pull.base_sha = pull.repo.commit({"later.py": "a = 1\n"})
    github.fault("/compare/", 422, message="Sorry, this diff is taking too long to generate.", times=99)
    github.fault("/graphql|/tarball/", 502, times=99)
    pull.push({"b.py": "b = 1\n", "c.py": "c = 1\n"})
    github.fault("GET .*/pulls/1$", 401, message="Bad credentials", times=3)
    github.deliver(pull.event("opened"))
    assert completed(pull).title == "1 new finding"
    assert len(github.calls("access_tokens")) == 1


def test_a_refused_review_is_logged_and_counted(github, start):
    server, pull = start(), pull_with_a_fix(github)
    pull.locked = True
    github.deliver(pull.event("opened"))
    assert completed(pull).conclusion == "neutral"
    assert "locked" in server.logged("write refused")[0]["answer"]
    assert 'complexity_bot_refused_writes_total{kind="reviews"} 1.0' in server.get("/metrics")


def test_scans_that_wait_for_github_hold_up_no_other(github, start):
    start(SCAN_PROCESSES=1)
    for number in range(3):
        held(github, small_pull(github, name=f"acme/shop{number}"))
    other = small_pull(github, name="other/shop", installation=2)
    github.deliver(other.comment("/investigate help").event())
    github.deliver(other.event("opened"))
    assert completed(other).title == "1 new finding"
    assert wait_until(lambda: other.comments[1:])[0].user == APP_LOGIN


def test_a_newer_versions_job_runs_and_keeps_its_fields(github, start):
    server, pull = start(), small_pull(github)
    hold = held(github, pull, "compare")
    server.kill()
    hold.release()
    with jobs_database(server) as database:
        for id, text in database.execute("SELECT workflow_uuid, inputs FROM workflow_input").fetchall():
            inputs = json.loads(text)
            job = inputs["positionalArgs"][0]
            job["priority"] = job["details"]["reason"] = job["details"].get("target", {})["label"] = "from tomorrow"
            database.execute("UPDATE workflow_input SET inputs = ? WHERE workflow_uuid = ?", [json.dumps(inputs), id])
        github.fault("PATCH .*/check-runs", 502)
        server.start()
        assert completed(pull).title == "1 new finding"
        (retry,) = database.execute("SELECT inputs FROM workflow_input WHERE workflow_uuid LIKE '%:check:1'").fetchone()
    assert json.loads(retry)["positionalArgs"][0]["priority"] == "from tomorrow"
