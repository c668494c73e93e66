"""A fresh PostgreSQL database, on the server that TEST_DATABASE_URL names."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

SERVER_URL = os.environ.get("TEST_DATABASE_URL", "")
NO_SERVER = "PostgreSQL was not tested: set TEST_DATABASE_URL, as .ci/run does"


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
