"""Trees and blobs on disk, named by hash, in a folder per installation and repository.

No path from a repository ever names a file here.
"""

import json
import os
import re
import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from scanners.snapshot import blob_hash

_FORMAT = "v1"
_HASH = re.compile(r"[0-9a-f]{40}")
_BLOCK = 4096


class Entry(NamedTuple):
    mode: str
    sha: str
    size: int


Tree = dict[str, Entry]


@dataclass(frozen=True)
class RepositoryCache:
    folder: Path

    @property
    def answers(self) -> str:
        """The folder in which the analysis keeps what it has worked out about the blobs."""
        return f"{self.folder}/answers"

    def blobs(self) -> set[str]:
        try:
            return set(os.listdir(self.folder / "blobs"))
        except FileNotFoundError:
            return set()

    def read_blob(self, sha: str) -> bytes | None:
        content = self._read("blobs", sha)
        if content is not None and blob_hash(content) != sha:  # Torn by a power cut.
            Path(self._path("blobs", sha)).unlink(missing_ok=True)
            return None
        return content

    def write_blob(self, sha: str, content: bytes) -> None:
        self._write("blobs", sha, content)

    def read_tree(self, commit: str) -> Tree | None:
        try:
            return {path: Entry(*entry) for path, entry in json.loads(self._read("trees", commit) or b"").items()}
        except ValueError:
            return None

    def write_tree(self, commit: str, tree: Tree) -> None:
        self._write("trees", commit, json.dumps(tree, separators=(",", ":")).encode())

    def touch(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        os.utime(self.folder)

    def _path(self, kind: str, sha: str) -> str:
        if not _HASH.fullmatch(sha):
            raise ValueError(f"not a git hash: {sha!r}")
        return f"{self.folder}/{kind}/{sha}"  # pathlib would take longer than the read.

    def _read(self, kind: str, sha: str) -> bytes | None:
        try:
            with open(self._path(kind, sha), "rb", buffering=0) as file:
                return file.readall()
        except FileNotFoundError:
            return None

    def _write(self, kind: str, sha: str, content: bytes) -> None:
        path = self._path(kind, sha)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        descriptor, partial = tempfile.mkstemp(dir=os.path.dirname(path))
        with open(descriptor, "wb") as file:
            file.write(content)
        os.replace(partial, path)


class Cache:
    def __init__(self, data_dir: Path) -> None:
        self._root = data_dir / "cache" / _FORMAT

    def of(self, installation: int, repository: int) -> RepositoryCache:
        return RepositoryCache(self._root / str(installation) / str(repository))

    def forget(self, installation: int, repository: int | None = None) -> None:
        folder = self._root / str(installation) if repository is None else self.of(installation, repository).folder
        shutil.rmtree(folder, ignore_errors=True)

    def clear(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)

    def prune(self, most_bytes: int, most_idle_seconds: float) -> None:
        """Deletes whole repositories, the least recently used first. A scan that loses a file fetches it again."""
        kept = 0
        for used, folder in sorted(self._by_last_use(), reverse=True):
            size = _disk_use(folder)
            if kept + size > most_bytes or used < time.time() - most_idle_seconds:
                shutil.rmtree(folder, ignore_errors=True)
            else:
                kept += size

    def _by_last_use(self) -> list[tuple[float, Path]]:
        found = []
        for folder in self._root.glob("*/*"):
            with suppress(FileNotFoundError):
                found.append((folder.stat().st_mtime, folder))
        return found


def _disk_use(folder: Path) -> int:
    total = 0
    for kind in ("blobs", "trees", "answers"):
        with suppress(FileNotFoundError), os.scandir(folder / kind) as files:
            total += sum(-(-file.stat().st_size // _BLOCK) * _BLOCK for file in files)
    return total
