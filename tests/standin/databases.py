"""A fresh PostgreSQL database, on the server that TEST_DATABASE_URL names."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

SERVER_URL = os.environ.get("TEST_DATABASE_URL", "")
NO_SERVER = "PostgreSQL was not tested: set TEST_DATABASE_URL, as .ci/run does"


@contextmanager
def outage(url):
    import psycopg

    name = urlsplit(url).path[1:]
    with psycopg.connect(SERVER_URL, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        connection.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
        yield
        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


@contextmanager
def new_database():
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(SERVER_URL, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(SERVER_URL)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
