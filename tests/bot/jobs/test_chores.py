import sqlite3
from contextlib import closing

from tests.bot.server.scenario import idle, small_pull
from tests.standin.bots import wait_until


def test_old_jobs_and_a_cache_over_its_size_are_pruned(github, start):
    server, pull = start(CACHE_MB=1), small_pull(github)
    pull.push({"data.py": "#\n" * 600_000})
    old, recent = pull.event("opened"), pull.event("reopened")
    for event in (old, recent):
        github.deliver(event)
    idle(server)
    assert server.stop() == 0 and list(server.data_dir.glob("cache/*/*/*"))
    with closing(sqlite3.connect(server.data_dir / "jobs.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE workflow_status SET completed_at = 1 WHERE instr(workflow_uuid, ?)", [old.delivery])
        server.start()
        wait_until(lambda: not list(server.data_dir.glob("cache/*/*/*")))
        left = database.execute("SELECT workflow_uuid FROM workflow_status").fetchall()
    assert [recent.delivery in id for (id,) in left] == [True, True]
