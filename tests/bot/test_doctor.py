import pytest

from bot.doctor import examine
from tests.cli import run
from tests.standin.bots import free_port, settings_for
from tests.standin.databases import limited_role
from tests.standin.deliveries import Attempt
from tests.standin.server import key_pair


@pytest.fixture
def settings(github, tmp_path):
    github.repository()
    return settings_for(github, tmp_path / "data")


def faults(settings):
    return {each.subject: each.text for each in examine(settings) if each.state == "FAIL"}


def test_a_sound_deployment_passes_and_a_broken_one_exits_1(github, settings, tmp_path):
    (tmp_path / ".env").write_text("".join(f'{name}="{value}"\n' for name, value in settings.items()))
    result = run("doctor", cwd=tmp_path)
    assert (result.code, "FAIL" in result.out) == (0, False)
    assert all(word in result.out for word in ("key", "permissions", "events", "database", "proof engine"))
    github.events.clear()
    assert run("doctor", cwd=tmp_path).code == 1


def test_missing_grants_are_named(github, settings):
    github.permissions["issues"] = "read"
    github.events.remove("merge_group")
    found = faults(settings)
    assert found.keys() == {"permissions", "events"}
    assert "grant issues: write" in found["permissions"] and "subscribe to merge_group" in found["events"]


def test_a_secret_that_differs_shows_in_the_last_delivery(github, settings):
    github.attempts.append(Attempt(github.repositories["acme/shop"].event("ping", None), 401, 0))
    assert "Make GH_SECRET match" in faults(settings)["webhook"]


def test_another_apps_key_is_caught(settings):
    assert "did not accept it" in faults(settings | {"GH_PRIVATE_KEY": key_pair("other")[0]})["key"]


def test_an_unreachable_database_is_reported_without_its_password(settings):
    found = faults(settings | {"DATABASE_URL": f"postgres://user:hunter2@127.0.0.1:{free_port()}/name"})
    assert "DATABASE_URL cannot be used" in found["database"] and "hunter2" not in found["database"]


def test_no_settings_point_to_setup():
    assert "complexity-bot setup" in faults({})["settings"]


def test_a_role_that_cannot_create_the_queues_schema_fails(settings, postgres):
    with limited_role(postgres) as url:
        assert "GRANT CREATE ON DATABASE" in faults(settings | {"DATABASE_URL": url})["database"]
    assert faults(settings | {"DATABASE_URL": postgres}) == {}
