"""A GitHub commit as the child process sees it: read from the cache, with the server asked to fill the gaps."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from bot.cache import Entry, RepositoryCache, Tree
from bot.isolation.channel import Channel
from handlers.limits import FILE_BYTES, MEGABYTE
from scanners.index.scope import is_wanted
from scanners.snapshot import Commit, Missing, NotAFile, Unreadable

_NO_CONTENT = {"120000": "symbolic link", "160000": "submodule"}
_LARGEST_GUESS = 256 * 1024  # Outside a tarball, a larger file may cost a request of its own; it waits to be read.
_ATTEMPTS = 3  # The cache may be pruned between a fetch and the read.


class CommitSnapshot:
    """Implements `Snapshot` and `History`."""

    def __init__(self, commit: str, cache: RepositoryCache, channel: Channel) -> None:
        self._commit = commit
        self._cache = cache
        self._channel = channel
        self._filled = False
        self._unavailable: dict[str, str] = {}

    def paths(self) -> Sequence[str]:
        return self._paths

    def read(self, path: str) -> bytes:
        entry = self._entry(path)
        if entry.size > FILE_BYTES:
            raise Unreadable(f"larger than {FILE_BYTES // MEGABYTE} MB")
        for _ in range(_ATTEMPTS):
            if (content := self._cache.read_blob(entry.sha)) is not None:
                return content
            if entry.sha in self._unavailable:
                raise Missing(self._unavailable[entry.sha])
            self._fetch([path])
        raise Missing("lost from the cache")

    def digest(self, path: str) -> str:
        return self._entry(path).sha

    def prefetch(self, paths: Iterable[str]) -> None:
        held = self._cache.blobs()
        if absent := [path for path in paths if self._is_fetchable(path) and self.digest(path) not in held]:
            self._fetch(absent)

    def recent_commits(self, path: str, limit: int) -> Sequence[Commit]:
        return list(self._channel.ask("commits", self._commit, path, limit))

    @cached_property
    def _tree(self) -> Tree:
        for _ in range(_ATTEMPTS):
            if (tree := self._cache.read_tree(self._commit)) is not None:
                return tree
            self._channel.ask("tree", self._commit)
        raise OSError("the cache does not keep what is written to it")

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._tree)

    def _entry(self, path: str) -> Entry:
        entry = self._tree.get(path)
        if entry is None:
            raise Unreadable("no such file")
        if entry.mode in _NO_CONTENT:
            raise NotAFile(_NO_CONTENT[entry.mode])
        return entry

    def _is_fetchable(self, path: str) -> bool:
        entry = self._tree.get(path)
        if entry is None or entry.mode in _NO_CONTENT:
            return False
        return entry.size <= FILE_BYTES and entry.sha not in self._unavailable

    def _fetch(self, needed: Sequence[str]) -> None:
        """Asks for these files and then for all that an analysis may read, since one request can bring them all."""
        cold = False
        if not self._filled or any(map(is_wanted, needed)):
            held = self._cache.blobs()
            largest = _LARGEST_GUESS if held else FILE_BYTES
            absent = (path for path, entry in self._tree.items() if entry.sha not in held and entry.size <= largest)
            needed, cold, self._filled = [*needed, *filter(is_wanted, absent)], not held, True
        sizes = {self._tree[path].sha: self._tree[path].size for path in needed if self._is_fetchable(path)}
        self._unavailable |= self._channel.ask("blobs", self._commit, sizes, cold)
