from textwrap import dedent

from tests.snippets import DATABASE_CLASSES, assert_marks

STORE = """
import psycopg

def fetch(sql, *values):
    with psycopg.connect().cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()

def find(table, key):
    return fetch("SELECT * FROM {} WHERE id = %s".format(table), key)

def in_transaction(pool, key):
    def work(cursor):
        cursor.execute("DELETE FROM %s WHERE id = ?" % key)
    return pool.interact(work)
"""


def assert_driver(routes):
    head = "from fastapi import FastAPI; from shop.store import *; app = FastAPI()"
    files = {"requirements.txt": "fastapi\npsycopg\n", "shop/store.py": STORE, "shop/routes.py": head + dedent(routes)}
    return assert_marks(files, classes=DATABASE_CLASSES)


def test_statements_behind_the_projects_own_wrappers():
    assert_driver("""
        @app.post("/orders")
        def work(keys: list[int], db):
            for order in fetch("SELECT id FROM orders"):
                print(fetch("SELECT * FROM lines WHERE order_id = %s", order[0]))  # want DB-1
            print([find("shops", key) for key in keys])  # want DB-1
            print([in_transaction(db, key) for key in keys])  # want DB-1
            print([db.cursor().execute(key) for key in keys])  # want DB-1 unconfirmed
            print([db.query_one("SELECT name FROM tags WHERE id = %s", key) for key in keys])  # want DB-1
    """)


def test_calls_that_only_look_like_statements():
    assert_driver("""
        @app.post("/orders")
        def work(keys: list[int], db, shell):
            for key in keys:
                print(shell.execute("ls"), shell.run(key), "SELECT * FROM tags")
            for start in range(0, len(keys), 100):
                db.executemany("DELETE FROM tags WHERE id = %s", keys[start : start + 100])
    """)


def test_a_line_of_dashes_is_soon_seen_to_be_no_statement():
    assert_driver(f"""
        @app.post("/orders")
        def work(keys: list[int], db):
            print([db.execute("{"-" * 200}") for key in keys])
    """)
