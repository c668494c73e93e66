import pytest

from bot.config import ConfigError, environment, load_config
from tests.standin.bots import PROJECT
from tests.standin.server import key_pair

KEY = key_pair()[0]
VALID = {"GH_APP_ID": "1", "GH_PRIVATE_KEY": KEY, "GH_SECRET": "s3cret"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GH_PRIVATE_KEY", "/path/to/key.pem"),
        ("GH_PRIVATE_KEY", KEY[:200]),
        ("GH_API_URL", "github.example"),
        ("GH_API_URL", "https://github.example:port"),
        ("PORT", "eighty"),
        ("PORT", "70000"),
        ("SCAN_PROCESSES", "0"),
        ("DATABASE_URL", "mysql://user:hunter2@db/name"),
    ],
    ids=range(8),
)
def test_a_bad_value_is_named_and_no_secret_is_repeated(name, value):
    with pytest.raises(ConfigError, match=f"^{name} must") as error:
        load_config(VALID | {name: value})
    assert "hunter2" not in str(error.value) and "BEGIN RSA" not in str(error.value)


@pytest.mark.parametrize("key", [KEY, KEY.replace("\n", "\\n"), '"' + KEY.replace("\n", "\\n") + '"'], ids=range(3))
def test_a_key_is_read_as_hosts_pass_it(key):
    assert load_config(VALID | {"GH_PRIVATE_KEY": key}).private_key.strip() == KEY.strip()


def test_herokus_database_url_is_understood_and_secrets_are_not_printed():
    config = load_config(VALID | {"DATABASE_URL": "postgres://user:hunter2@db/name"})
    assert config.store_url == "postgresql+psycopg://user:hunter2@db/name"
    assert not any(secret in repr(config) for secret in ("hunter2", "s3cret", "PRIVATE"))


def test_the_environment_wins_over_the_file_and_a_blank_secret_is_no_secret(tmp_path, monkeypatch):
    (tmp_path / ".env").write_bytes(
        f'\ufeffGH_APP_ID=1\r\nGH_PRIVATE_KEY="{KEY}"\r\nGH_SECRET= \r\nPORT=1\r\n'.encode()
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PORT", "2")
    with pytest.raises(ConfigError, match=r"^GH_SECRET must be set"):
        load_config(environment())
    assert load_config(environment(), needs_secret=False).port == 2


def test_the_deployment_page_names_every_variable():
    class Recorder(dict):
        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    asked = set(VALID)
    load_config(Recorder(VALID))
    page = (PROJECT / "docs/deployment.md").read_text()
    assert [name for name in asked - {"XDG_DATA_HOME"} if f"`{name}`" not in page] == []
