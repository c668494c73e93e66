"""A snapshot with some of its files changed in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scanners.snapshot import Snapshot, blob_hash


@dataclass(frozen=True)
class Overlay:
    under: Snapshot
    changed: dict[str, bytes]

    def paths(self) -> Sequence[str]:
        return self.under.paths()

    def read(self, path: str) -> bytes:
        return self.changed[path] if path in self.changed else self.under.read(path)

    def digest(self, path: str) -> str:
        return blob_hash(self.changed[path]) if path in self.changed else self.under.digest(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        self.under.prefetch(paths)
