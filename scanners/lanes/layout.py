"""A repository's file names and manifests, as far as a lane needs them to follow an import."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from scanners.snapshot import Snapshot, Unreadable
from scanners.text import NotText, decode

T = TypeVar("T")


class Layout:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths = frozenset(snapshot.paths())
        self._remembered: dict[object, Any] = {}

    def paths(self) -> Sequence[str]:
        return self._snapshot.paths()

    def has(self, path: str) -> bool:
        return path in self._paths

    def named(self, file_name: str) -> Sequence[str]:
        """The paths with this last part."""
        return self._by_name.get(file_name, ())

    def in_folder(self, folder: str) -> Sequence[str]:
        return self._by_folder.get(folder, ())

    def nearest(self, file_name: str, path: str) -> str | None:
        """The file of this name in the closest folder above the path."""
        parts = path.split("/")
        candidates = ("/".join([*parts[:depth], file_name]) for depth in reversed(range(len(parts))))
        return next((candidate for candidate in candidates if candidate in self._paths), None)

    def text(self, path: str) -> str:
        """A file's text; empty if it cannot be read."""
        try:
            return decode(self._snapshot.read(path)) if path in self._paths else ""
        except (Unreadable, NotText):
            return ""

    def remember(self, key: object, compute: Callable[[], T]) -> T:
        """Computes a lane's own view of the manifests once."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        result: T = self._remembered[key]
        return result

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(posixpath.basename)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(posixpath.dirname)

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in self._snapshot.paths():
            groups[key(path)].append(path)
        return dict(groups)
