import asyncio
import time
from contextlib import closing

import pytest
import sqlalchemy

from bot.config import ConfigError, load_config
from bot.jobs.notes import StoredNotes
from bot.jobs.store import open_store
from tests.standin.server import key_pair


@pytest.fixture(params=["sqlite", "postgres"])
def config(request, tmp_path):
    database = {"DATABASE_URL": request.getfixturevalue("postgres")} if request.param == "postgres" else {}
    values = {"GH_APP_ID": "1", "GH_PRIVATE_KEY": key_pair()[0], "DATA_DIR": str(tmp_path), **database}
    return load_config(values, needs_secret=False)


@pytest.fixture
def store(config):
    with closing(open_store(config)) as store:
        yield store


async def test_a_lock_admits_one_job_at_a_time_across_workers(store):
    async def count(worker):
        notes = StoredNotes(store, worker, (1, 1))
        async with notes.lock("counter"):
            await notes.put("counter", (await notes.get("counter") or 0) + 1)

    await asyncio.gather(*map(count, "aabb"))
    assert store.get((1, 1), "counter") == 4


def test_a_dead_workers_locks_are_freed(store):
    assert store.acquire("key", "dead", 1) and not store.acquire("key", "alive", 2)
    store.bury("dead")
    assert store.acquire("key", "alive", 2)


def test_a_claim_whose_answer_was_lost_can_be_repeated_and_frees_no_other(store):
    assert store.acquire("key", "worker", 1.5) and store.acquire("key", "worker", 1.5)
    store.release("key", "worker", 1.5)
    assert store.acquire("key", "worker", 2.5)
    store.release("key", "worker", 1.5)
    assert not store.acquire("key", "worker", 3.5)


def test_one_worker_gets_a_due_entry_and_a_removal_deletes_it(store):
    assert [store.enter((1, 2), "key", {"kind": "check"}, {"comments": 1}, 5) for _ in range(2)] == [True, False]
    (entry,) = store.due(5, 10)
    assert (store.postpone(entry, 9), store.postpone(entry, 9), store.due(8, 10)) == (True, False, [])
    store.record_removal(1, 0)
    store.delete_notes(store.removals()[0])
    assert store.due(9, 10) == []


def test_a_worker_is_given_up_only_if_it_has_not_beaten_and_then_learns_of_it(store):
    store.join("worker")
    assert store.beat("worker") and not store.retire("worker", beats=0)
    assert store.retire("worker", beats=1) and not store.beat("worker")


def test_a_removal_deletes_its_own_notes_and_pruning_the_old(store):
    scopes = [(1, 1), (1, 2), (2, 1)]
    for scope in scopes:
        store.put(scope, "key", "value")
    store.record_removal(1, 2)
    store.delete_notes(store.removals()[0])
    assert [store.get(scope, "key") for scope in scopes] == ["value", None, "value"]
    store.prune(time.time() + 1, time.time() + 1)
    assert (store.get((1, 1), "key"), store.removals()) == (None, [])


def test_a_newer_format_is_refused(config, store):
    engine = sqlalchemy.create_engine(config.store_url, poolclass=sqlalchemy.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("INSERT INTO complexity_bot_format VALUES (99)")
    with pytest.raises(ConfigError, match="newer complexity-bot"):
        open_store(config)
