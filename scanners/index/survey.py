"""Asks one question of many files' text. With a cache, only the files that are new to it are read."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from scanners.index.cache import Answers, FileCache
from scanners.snapshot import Snapshot, Unreadable

Answer = TypeVar("Answer")
Read = Callable[[Sequence[str]], Sequence[tuple[str, bytes]]]


class Survey:
    def __init__(self, snapshot: Snapshot, read: Read, cache_dir: str | None) -> None:
        """`read` gives the path and text of those files that have any."""
        self._snapshot = snapshot
        self._read = read
        self._cache = FileCache(cache_dir) if cache_dir else None
        self._answers: dict[str, Answers] = {}  # By path.
        self._digests: dict[str, str] = {}
        self._unsaved: set[str] = set()

    def ask(self, question: str, paths: Sequence[str], answer: Callable[[bytes], Answer]) -> dict[str, Answer]:
        """By path, for the files that have text. `question` must name all that the answer, a JSON value, rests on."""
        key = hashlib.sha256(question.encode(errors="replace")).hexdigest()[:10]
        self._recall([path for path in paths if path not in self._answers])
        answers = self._answers
        for path, source in self._read([path for path in paths if key not in answers[path]]):
            answers[path][key] = answer(source)
            self._unsaved.add(path)
        return {path: known[key] for path in paths if key in (known := answers[path])}

    def about(self, path: str, key: str, answer: Callable[[], Answer]) -> Answer:
        """For a file that is being read anyway. The cache is not opened for it alone."""
        known = self._answers.get(path)
        if known is None:
            return answer()
        if key not in known:
            known[key] = answer()
            self._unsaved.add(path)
        kept: Answer = known[key]
        return kept

    def save(self) -> None:
        fresh = {self._digests[path]: self._answers[path] for path in self._unsaved if path in self._digests}
        if self._cache and fresh:
            self._cache.store(fresh)
        self._unsaved.clear()

    def _recall(self, paths: Sequence[str]) -> None:
        digests = {}
        for path in paths if self._cache else ():
            with suppress(Unreadable):
                digests[path] = self._snapshot.digest(path)
        kept = self._cache.load(list(digests.values())) if self._cache and digests else {}
        self._answers.update((path, kept.get(digests.get(path, ""), {})) for path in paths)
        self._digests.update(digests)
