"""Snapshots of a commit and of the index, read from git's objects. No work tree is needed."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from bot.sources.blobs import Blobs
from bot.sources.git import Git
from scanners.snapshot import NotAFile, Unreadable

_NOT_FILES = {"120000": "symbolic link", "160000": "submodule"}


class GitSnapshot:
    """The files of a revision, or of the index if it is None. Nothing is listed until it is asked for."""

    def __init__(self, git: Git, revision: str | None, blobs: Blobs | None = None) -> None:
        self._git = git
        self._revision = revision
        self._blobs = blobs or Blobs(git)

    def paths(self) -> Sequence[str]:
        return self._paths

    def read(self, path: str) -> bytes:
        return self._blobs.read(self.digest(path))

    def digest(self, path: str) -> str:
        if path not in self._entries:
            raise Unreadable("no such file")
        mode, *rest = self._entries[path].split()
        if mode in _NOT_FILES:
            raise NotAFile(_NOT_FILES[mode])
        return rest[1 if self._revision else 0]

    def prefetch(self, paths: Iterable[str]) -> None:
        self._blobs.prefetch(self.digest(path) for path in paths if self._entries.get(path, "").startswith("100"))

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._entries)

    @cached_property
    def _entries(self) -> dict[str, str]:
        """By path, "mode type sha" in a tree and "mode sha stage" in the index."""
        command = ("ls-tree", "-r", "-z", "--full-tree", self._revision) if self._revision else ("ls-files", "-s", "-z")
        return {path: entry for entry, _, path in (record.partition("\t") for record in self._git.records(*command))}
