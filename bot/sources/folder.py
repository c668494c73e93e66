"""A snapshot of files on disk, without those that git ignores."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from os.path import lexists
from pathlib import Path
from typing import TYPE_CHECKING

from bot.sources import MAX_FILE_BYTES, TOO_LARGE
from bot.sources.git import Git
from bot.sources.revision import GitSnapshot
from scanners.snapshot import NotAFile, Snapshot, Unreadable, blob_hash
from scanners.text import NotText, decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_SOURCE = {".git", ".hg", ".svn", "__pycache__", "node_modules"}


class FolderSnapshot:
    """A file keeps the content that it had when first read, so every step sees what was checked."""

    def __init__(self, root: Path, listing: Callable[[], Iterable[str]], index: Snapshot | None = None) -> None:
        """`index` supplies the listed files that a sparse checkout leaves off the disk."""
        self._root = root
        self._listing = listing
        self._index = index
        self._contents: dict[str, bytes] = {}

    def paths(self) -> Sequence[str]:
        return self._paths

    def read(self, path: str) -> bytes:
        if path not in self._listed:  # Also keeps a path taken from scanned code inside the folder.
            raise Unreadable("no such file")
        if path not in self._contents:
            file = os.path.join(self._root, path)
            self._contents[path] = self._index.read(path) if self._index and not lexists(file) else _read_file(file)
        return self._contents[path]

    def digest(self, path: str) -> str:
        return blob_hash(self.read(path))

    def prefetch(self, paths: Iterable[str]) -> None:
        """Files are no faster in bulk."""

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self._listing())

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._listed)


def work_tree(git: Git, folder: Path | None = None) -> FolderSnapshot:
    """The tracked and untracked files of a work tree, or of one folder in it."""
    root = folder or git.root

    def listing() -> set[str]:
        records = git.records("-C", str(root), "ls-files", "-z", "-t", "-c", "-d", "-o", "--exclude-standard")
        deleted = {record[2:] for record in records if record[0] == "R"}
        return {record[2:].removesuffix("/") for record in records} - deleted

    return FolderSnapshot(root, listing, GitSnapshot(Git(root), None))


def plain_folder(root: Path) -> FolderSnapshot:
    """A folder outside git. Its .gitignore files still count."""
    return FolderSnapshot(root, lambda: _walk(root))


def _read_file(path: str) -> bytes:
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode):
            kinds = {stat.S_IFLNK: "symbolic link", stat.S_IFDIR: "submodule"}
            raise NotAFile(kinds.get(stat.S_IFMT(status.st_mode), "not a regular file"))
        if status.st_size > MAX_FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from None


def _walk(root: Path) -> Iterator[str]:
    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [("", [])]
    while pending:
        prefix, rules = pending.pop()
        try:
            with os.scandir(root / prefix) as listing:
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        except OSError:
            yield prefix.removesuffix("/")
            continue
        if prefix and "pyvenv.cfg" in entries:
            continue
        if ".gitignore" in entries:
            rules = [(prefix, _ignore_rules(root / prefix / ".gitignore")), *rules]
        for name, is_folder in entries.items():
            path = prefix + name + "/" * is_folder
            if name in _NEVER_SOURCE or _is_ignored(path, rules):
                continue
            if is_folder:
                pending.append((path, rules))
            else:
                yield path


def _is_ignored(path: str, rules: Sequence[tuple[str, "GitIgnoreSpec"]]) -> bool:
    """The nearest .gitignore with an opinion decides."""
    opinions = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in rules)
    return next((opinion for opinion in opinions if opinion is not None), False)


def _ignore_rules(file: Path) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    try:
        lines = decode(_read_file(str(file))).splitlines()
    except (Unreadable, NotText):
        lines = []
    return GitIgnoreSpec.from_lines(filter(is_valid, lines))
