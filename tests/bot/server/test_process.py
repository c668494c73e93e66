import pytest

from tests.cli import run
from tests.standin.bots import settings_for


@pytest.fixture
def refusal(github, tmp_path):
    def refusal(command, **changed):
        settings = settings_for(github, tmp_path / "data", PORT=0) | changed
        (tmp_path / ".env").write_text("".join(f'{name}="{value}"\n' for name, value in settings.items()))
        result = run(command, cwd=tmp_path)
        assert (result.code, result.err.count("\n")) == (2, 1)
        return result.err

    return refusal


def test_there_is_no_start_without_a_secret(refusal):
    assert "GH_SECRET must be set" in refusal("serve", GH_SECRET="")


def test_a_worker_needs_postgresql(refusal):
    assert "needs DATABASE_URL" in refusal("worker")


def test_a_second_process_cannot_share_sqlite_or_the_port(refusal, start):
    running = start().settings
    assert "another process uses" in refusal("serve", DATA_DIR=running["DATA_DIR"])
    assert "cannot listen on" in refusal("serve", PORT=running["PORT"])
