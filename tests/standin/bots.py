"""The App pointed at the stand-in: as its real process, or inside the test's own without the queue."""

import asyncio
import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path

from tests.standin.state import APP_ID

PROJECT = Path(__file__).parents[2]


def settings_for(github, data_dir, **more):
    credentials = {"GH_APP_ID": str(APP_ID), "GH_PRIVATE_KEY": github.private_key, "GH_SECRET": github.secret}
    values = {**credentials, "GH_API_URL": github.url, "HOST": "127.0.0.1", "DATA_DIR": data_dir, **more}
    return {name: str(value) for name, value in values.items()}


def wait_until(condition, seconds=150, pause=0.02):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Process:
    """`complexity-bot serve` or `worker`."""

    def __init__(self, github, folder, command="serve", disk=None, **settings):
        self.folder, self._command, self._launcher = Path(folder), command, disk.launcher if disk else []
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir, self.log_file = self.folder / "data", self.folder / "log"
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.settings = settings_for(github, self.data_dir, PORT=port, WORKER_PORT=port, **settings)
        if command == "serve":
            github.webhook_url = f"{self.url}/webhook"

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        inherited = {name: os.environ[name] for name in ("PATH", "HOME", "XDG_CACHE_HOME") if name in os.environ}
        environment = {**inherited, "PYTHONPATH": str(PROJECT), **self.settings}
        starts = len(self.logged("started"))
        with self.log_file.open("ab") as log:
            command = [*self._launcher, sys.executable, "-m", "bot", self._command]
            self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        wait_until(lambda: len(self.logged("started")) > starts or self.process.poll() is not None, pause=0.05)
        assert self.process.poll() is None, self.log_file.read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def logged(self, message):
        lines = self.log_file.read_text().split("\n")[:-1] if self.log_file.exists() else []
        return [json.loads(line) for line in lines if f'"message": "{message}' in line]

    def get(self, path):
        with closing(http.client.HTTPConnection(self.url.removeprefix("http://"))) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def scans(self):
        """The ids of the running analyses: the children of this process's child."""
        return [scan for child in children_of(self.process.pid) for scan in children_of(child)]


def children_of(pid):
    listing = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True)
    return [int(each) for each in listing.stdout.split()]


class Bot:
    """Runs a delivery's jobs at once, and lets their errors through."""

    def __init__(self, runner):
        self.runner = runner

    async def deliver(self, event):
        from handlers.events import jobs_for

        jobs = jobs_for(event.name, event.delivery, event.payload)
        while jobs:
            jobs += await self.runner.work(jobs.pop(0))

    def repository(self, repo):
        """What a handler would be given."""
        from handlers.events import Job

        job = Job("check", "test", repo.installation, {}, repo.id, repo.full_name, repo.html_url, "main")
        return self.runner.repository(job)


@asynccontextmanager
async def bot_in_process(github, folder, spawner, **settings):
    from bot.config import load_config
    from bot.github.app import GitHubApp
    from bot.github.client import Clients
    from bot.github.transport import Transport
    from bot.jobs.runner import Runner
    from bot.jobs.store import open_store

    folder.mkdir(parents=True, exist_ok=True)
    config = load_config(settings_for(github, folder, **settings))
    transport = Transport(config.api_url, config.api_timeout)
    clients = Clients(GitHubApp(transport, config.app_id, config.private_key), write_interval=0)
    with closing(open_store(config)) as store:
        try:
            yield Bot(Runner.assemble(config, clients, spawner, store, "test"))
        finally:
            await transport.close()
            await asyncio.sleep(0)
