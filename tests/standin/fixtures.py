from contextlib import ExitStack, closing

import pytest

from tests.standin import contract, databases
from tests.standin.bots import Process, bot_in_process
from tests.standin.disks import Disk, NoNamespaces
from tests.standin.server import StandIn


@pytest.fixture
def github(tmp_path, monkeypatch):
    """Whatever a test sends to the stand-in, and is answered, is then checked against GitHub's descriptions."""
    for name in ("GH_APP_ID", "GH_PRIVATE_KEY", "GH_SECRET", "GH_API_URL", "DATABASE_URL", "DATA_DIR", "HOST", "PORT"):
        monkeypatch.delenv(name, raising=False)  # A developer's own App must not be reached.
    with StandIn(tmp_path / "github") as standin:
        yield standin
    if contract.INSTALLED:
        assert [fault for exchange in standin.requests for fault in contract.violations(exchange)] == []


@pytest.fixture(scope="session")
def spawner():
    from bot.isolation.spawner import Spawner

    with closing(Spawner()) as spawner:
        yield spawner


@pytest.fixture
async def bot(github, spawner, tmp_path):
    async with bot_in_process(github, tmp_path / "data", spawner) as bot:
        yield bot


@pytest.fixture
def start(github, tmp_path):
    """Starts real processes of the App, and kills them after the test."""
    with ExitStack() as stack:

        def start(command="serve", name=None, **settings):
            return stack.enter_context(Process(github, tmp_path / (name or command), command, **settings))

        yield start


@pytest.fixture
def postgres():
    if not databases.SERVER_URL:
        pytest.skip(databases.NO_SERVER)
    with databases.new_database() as url:
        yield url


@pytest.fixture
def disk(tmp_path):
    """Mounts a small disk at a path under the test's folder, for a process that is started with `disk=`."""
    with ExitStack() as stack:

        def mount(path):
            try:
                return stack.enter_context(Disk(tmp_path / path))
            except NoNamespaces as reason:
                pytest.skip(str(reason))

        yield mount
