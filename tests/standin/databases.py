"""Fresh databases, on the servers that TEST_DATABASE_URL (PostgreSQL) and TEST_MYSQL_URL name."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

SERVER_URL = os.environ.get("TEST_DATABASE_URL", "")
NO_SERVER = "PostgreSQL was not tested: set TEST_DATABASE_URL, as .ci/run does"
MYSQL_URL = os.environ.get("TEST_MYSQL_URL", "")
NO_MYSQL = "MariaDB was not tested: set TEST_MYSQL_URL, as .ci/run does"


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


@contextmanager
def new_mysql_database():
    import pymysql

    name, server = f"test_{uuid.uuid4().hex}", urlsplit(MYSQL_URL)
    login = {"host": server.hostname, "port": server.port, "user": server.username, "password": server.password or ""}
    with pymysql.connect(**login) as connection:
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield server._replace(path=f"/{name}").geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name}")


@contextmanager
def limited_role(url):
    """The same database, as a user who may create tables but no schema."""
    import psycopg

    name, parts = f"test_{uuid.uuid4().hex}", urlsplit(url)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{name}'; GRANT ALL ON SCHEMA public TO {name}")
        try:
            yield parts._replace(netloc=f"{name}:{name}@{parts.netloc.rpartition('@')[2]}").geturl()
        finally:
            connection.execute(f"DROP OWNED BY {name}; DROP ROLE {name}")
