"""All that the analysis sees of a repository. A folder, a git revision and a GitHub commit each implement it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


class Unreadable(Exception):
    """A listed file has no content to give. The message says why: "symbolic link", "missing git object"."""


class NotAFile(Unreadable):
    """A link or a submodule: it holds no source of its own."""


class Missing(Unreadable):
    """The content exists, but this clone or download lacks it."""


class Snapshot(Protocol):
    """The files of one revision. A snapshot must keep working in a forked process."""

    def paths(self) -> Sequence[str]:
        """Every entry, sorted, relative to the root, with forward slashes. Links and submodules are listed too."""

    def read(self, path: str) -> bytes:
        """The stored bytes. Raises `Unreadable`."""

    def digest(self, path: str) -> str:
        """The git blob hash of the content. Raises `Unreadable`."""

    def prefetch(self, paths: Iterable[str]) -> None:
        """A hint that these paths are about to be read, for sources that are faster in bulk."""


@dataclass(frozen=True)
class Commit:
    sha: str
    date: str
    subject: str


class History(Protocol):
    def recent_commits(self, path: str, limit: int) -> Sequence[Commit]:
        """The latest commits that changed the file, newest first."""


def blob_hash(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class MemorySnapshot:
    """A snapshot of files given as text or bytes."""

    def __init__(self, files: Mapping[str, str | bytes]) -> None:
        self._files = {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
        self._paths = sorted(files)

    def paths(self) -> Sequence[str]:
        return self._paths

    def read(self, path: str) -> bytes:
        if path not in self._files:
            raise Unreadable("no such file")
        return self._files[path]

    def digest(self, path: str) -> str:
        return blob_hash(self.read(path))

    def prefetch(self, paths: Iterable[str]) -> None:
        """Everything is in memory already."""


class Overlay:
    """A snapshot with the content of some files replaced."""

    def __init__(self, under: Snapshot, files: Mapping[str, bytes]) -> None:
        self._under = under
        self._files = files

    def paths(self) -> Sequence[str]:
        return self._under.paths()

    def read(self, path: str) -> bytes:
        return self._files[path] if path in self._files else self._under.read(path)

    def digest(self, path: str) -> str:
        return blob_hash(self._files[path]) if path in self._files else self._under.digest(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        self._under.prefetch(paths)
