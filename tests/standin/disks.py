"""A small disk that can really fill up: a tmpfs in a mount namespace of its own, which needs no privilege."""

import errno
import subprocess
from contextlib import contextmanager
from pathlib import Path

_MOUNT = 'mount -t tmpfs -o size="$1"m tmpfs "$0" && echo mounted && exec cat'


class NoNamespaces(Exception):
    pass


class Disk:
    """Only processes started through `launcher` see it at `folder`."""

    def __init__(self, folder, megabytes=32):
        self._folder, self._megabytes = Path(folder), megabytes

    def __enter__(self):
        self._folder.mkdir(parents=True)
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", _MOUNT, self._folder, str(self._megabytes)]
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if self._holder.stdout.readline() != b"mounted\n":
            self._holder.communicate()
            raise NoNamespaces("a full disk was not tested: this machine allows no user namespaces")
        self.launcher = ["nsenter", f"--target={self._holder.pid}", "--user", "--mount", "--preserve-credentials"]
        return self

    def __exit__(self, *_):
        self._holder.communicate()

    @contextmanager
    def full(self):
        """Yields a function that takes up whatever room has been freed since."""
        ballast = Path(f"/proc/{self._holder.pid}/root{self._folder}/ballast")

        def fill():
            with ballast.open("ab", buffering=0) as file:
                try:
                    for _ in range(self._megabytes + 2):
                        file.write(bytes(1 << 20))
                except OSError as error:
                    assert error.errno == errno.ENOSPC

        fill()
        yield fill
        ballast.unlink()
