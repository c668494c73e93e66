"""`complexity-bot sizes` against real servers."""

import json
import uuid
from contextlib import contextmanager
from itertools import count

import pytest
import sqlalchemy as sa

from bot.sizes import measure as measuring
from bot.sizes import mysql, postgresql, sqlite
from scanners import measurements
from scanners.measurements import SIZES_PATH, Group
from tests.cli import run
from tests.standin import databases

DIGITS = "(" + " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10)) + ")"
NUMBERS = f"(SELECT 1 + a.d + 10 * b.d + 100 * c.d AS n FROM {DIGITS} a, {DIGITS} b, {DIGITS} c) numbers"
TRACKER = [
    "CREATE TABLE projects (id INTEGER PRIMARY KEY, name VARCHAR(40))",
    "CREATE TABLE tasks (id INTEGER PRIMARY KEY, project INTEGER NOT NULL, owner_id INTEGER, "
    "FOREIGN KEY (project) REFERENCES projects (id))",
    "CREATE TABLE drafts (id INTEGER PRIMARY KEY)",
    f"INSERT INTO projects SELECT n, 'Secret merger' FROM {NUMBERS} WHERE n <= 12",
    "INSERT INTO tasks SELECT n, CASE WHEN n <= 340 THEN 1 ELSE 2 + mod(n, 11) END, CASE WHEN n <= 7 THEN 987654 END "
    f"FROM {NUMBERS} WHERE n <= 850",
]
CATALOGS = {"postgresql": postgresql, "mysql": mysql, "sqlite": sqlite}


class Database:
    def __init__(self, url):
        self.url = url
        self.kind = url.partition(":")[0]
        driven = url.replace("postgresql:", "postgresql+psycopg:").replace("mysql:", "mysql+pymysql:")
        self.engine = sa.create_engine(driven, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)

    def execute(self, *statements):
        with self.engine.connect() as connection:
            for statement in statements:
                connection.execute(sa.text(statement))

    def analyse(self):
        self.execute("ANALYZE TABLE tasks" if self.kind == "mysql" else "ANALYZE")

    def measure(self, seconds=30, **options):
        sizes = measuring.measure(self.url, seconds, **options)
        return {each.name: each for each in sizes.tables}, dict(sizes.unmeasured)


@contextmanager
def opened(kind, folder):
    if kind == "sqlite":
        yield Database(f"sqlite:///{folder}/app.db")
        return
    if not (databases.SERVER_URL if kind == "postgresql" else databases.MYSQL_URL):
        pytest.skip(databases.NO_SERVER if kind == "postgresql" else databases.NO_MYSQL)
    with (databases.new_database if kind == "postgresql" else databases.new_mysql_database)() as url:
        yield Database(url)


@pytest.fixture(params=CATALOGS)
def tracker(request, tmp_path):
    with opened(request.param, tmp_path) as database:
        database.execute(*TRACKER)
        yield database


@pytest.fixture
def tasks_are_large(monkeypatch):
    monkeypatch.setattr(measuring, "SMALL_TABLE", 100)


def only(*kinds):
    return pytest.mark.parametrize("tracker", kinds, indirect=True)


def test_small_tables_are_counted_and_no_value_or_address_is_stored(tracker, tmp_path):
    result = run("sizes", "--database", tracker.url, cwd=tmp_path)

    content = (tmp_path / SIZES_PATH).read_text()
    assert result.code == 0
    assert "about 400 for one project" in result.out
    assert json.loads(content)["tables"] == {
        "drafts": {"rows": 0},
        "projects": {"rows": 20},
        "tasks": {
            "rows": 900,
            "largest_group": {"owner_id": {"about": 7}, "project": {"about": 400, "parent": "projects"}},
        },
    }
    assert measurements.dump(measurements.load(content.encode())) == content
    assert not any(each in content for each in ("Secret", "987654", "127.0.0.1", "app.db"))


def test_a_large_table_is_taken_from_statistics(tracker, tasks_are_large):
    tracker.analyse()
    tracker.execute("DELETE FROM tasks WHERE id > 700" if tracker.kind != "mysql" else "SELECT 1")

    tasks = tracker.measure()[0]["tasks"]

    assert tasks.rows == 900  # A count would have seen the deletion.
    is_sampled = tracker.kind == "postgresql"
    assert tasks.groups[1] == Group("project", *((400, "about") if is_sampled else (200, "at_least")), "projects")


@only("postgresql", "sqlite")
def test_a_large_table_without_statistics_is_unknown_until_a_scan_is_asked_for(tracker, tasks_are_large):
    tables, unmeasured = tracker.measure()
    assert "tasks" not in tables
    assert "--scan" in unmeasured["tasks"]

    tables, unmeasured = tracker.measure(may_scan=True)
    assert (tables["tasks"].rows, tables["tasks"].groups[1].rows, unmeasured) == (900, 400, {})


def test_the_connection_cannot_write(tracker):
    engine = CATALOGS[tracker.kind].engine(sa.make_url(tracker.url), 5)
    with engine.connect() as connection, pytest.raises(sa.exc.DBAPIError, match=r"(?i)read.?only"):
        connection.execute(sa.text("DELETE FROM tasks"))
    engine.dispose()


@only("sqlite")
def test_tables_that_the_time_did_not_reach_are_unknown(tracker):
    tables, unmeasured = tracker.measure(seconds=5, clock=count(step=3).__next__)
    assert (list(tables), sorted(unmeasured)) == (["projects"], ["drafts", "tasks"])
    assert "time" in unmeasured["tasks"]


@only("postgresql", "mysql")
def test_a_locked_table_costs_only_itself(tracker):
    with tracker.engine.connect() as holder:
        for statement in ["LOCK TABLES drafts WRITE"] if tracker.kind == "mysql" else ["BEGIN", "LOCK drafts"]:
            holder.exec_driver_sql(statement)
        tables, unmeasured = tracker.measure(seconds=4)
    assert (sorted(tables), list(unmeasured)) == (["projects", "tasks"], ["drafts"])


def test_odd_names_are_quoted(tracker):
    quote = "`" if tracker.kind == "mysql" else '"'
    tracker.execute(f"CREATE TABLE {quote}Order; 50%{quote} ({quote}userId{quote} INTEGER)")
    tracker.execute(f"INSERT INTO {quote}Order; 50%{quote} VALUES (1), (1)")
    assert tracker.measure()[0]["Order; 50%"].groups == (Group("userId", 2),)


@only("postgresql")
def test_rows_hidden_from_the_role_are_not_taken_for_an_empty_table(tracker):
    role = f"reader_{uuid.uuid4().hex}"
    tracker.execute(
        f"CREATE ROLE {role} LOGIN",
        f"GRANT SELECT ON tasks, drafts TO {role}",
        "ALTER TABLE tasks ENABLE ROW LEVEL SECURITY",
    )
    tables, unmeasured = Database(sa.make_url(tracker.url).set(username=role).render_as_string()).measure()
    tracker.execute(f"DROP OWNED BY {role}", f"DROP ROLE {role}")
    assert (list(tables), sorted(unmeasured)) == (["drafts"], ["projects", "tasks"])


@only("postgresql")
def test_partitions_are_summed_and_the_largest_tenant_counts(tracker, tasks_are_large):
    tracker.execute(
        "CREATE TABLE events (id INTEGER, task_id INTEGER) PARTITION BY HASH (id)",
        *(f"CREATE TABLE events_{n} PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER {n})" for n in (0, 1)),
        f"INSERT INTO events SELECT n, n FROM {NUMBERS}",
        "ANALYZE events_0, events_1",
        "CREATE SCHEMA acme",
        f"CREATE TABLE acme.drafts AS SELECT n AS id FROM {NUMBERS} WHERE n < 30",
    )
    tables, _ = tracker.measure()
    assert {name: each.rows for name, each in tables.items()} == {"drafts": 30, "events": 1000, "projects": 20}


@only("postgresql")
def test_groups_too_small_for_the_sample_get_a_ceiling(tracker, tasks_are_large):
    tracker.execute("UPDATE tasks SET owner_id = id", "ANALYZE")
    assert tracker.measure()[0]["tasks"].groups[0] == Group("owner_id", 4, "at_most")


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("oracle://scott:hunter2@db/orders", "must be like"),
        ("hunter2", "must be like"),
        ("sqlite:///missing.db", "cannot be read"),
    ],
)
def test_a_wrong_address_is_an_error_that_keeps_the_old_file(url, message, tmp_path):
    (tmp_path / ".github").mkdir()
    (tmp_path / SIZES_PATH).write_text("old")
    result = run("sizes", "--database", url, cwd=tmp_path)
    assert (result.code, (tmp_path / SIZES_PATH).read_text()) == (2, "old")
    assert message in result.err
    assert "hunter2" not in result.err
    assert not (tmp_path / "missing.db").exists()


@only("postgresql", "mysql")
def test_a_refused_login_does_not_show_the_password(tracker, tmp_path):
    url = sa.make_url(tracker.url).set(username="nobody_here", password="hunter2").render_as_string(False)
    result = run("sizes", "--database", url, cwd=tmp_path)
    assert result.code == 2
    assert "nobody_here" in result.err
    assert "hunter2" not in result.err


@only("sqlite")
def test_output_does_not_replace_some_other_file(tracker, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    result = run("sizes", "--database", tracker.url, "--output", "package.json", cwd=tmp_path)
    assert (result.code, (tmp_path / "package.json").read_text()) == (2, "{}")
