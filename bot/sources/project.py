"""Finds the project that a path belongs to."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from bot.sources import SourceError
from bot.sources.folder import FolderSnapshot, plain_folder, work_tree
from bot.sources.git import Git, GitError, GitHistory
from bot.sources.revision import GitSnapshot
from scanners.settings import SETTINGS_PATH
from scanners.snapshot import History, Snapshot

_MANIFESTS = {
    *("pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml", "composer.json", "Gemfile"),
    *("pom.xml", "build.gradle", "build.gradle.kts"),
}
_MANIFEST_SUFFIXES = (".csproj", ".sln", ".gemspec")


@dataclass(frozen=True)
class Source:
    root: Path | None  # Where the snapshot's files are on disk; None for a bare repository.
    snapshot: Snapshot
    history: History | None = None
    only: tuple[str, ...] = ()  # The part that was asked for, if it is not the whole.
    prefix: str = ""  # From the repository's root to the project's, with a final slash.

    @property
    def is_part(self) -> bool:
        return bool(self.only) and list(self.only) != self.snapshot.paths()


def locate(path: Path) -> Source:
    """The whole repository around a path, since callers and caps lie anywhere in it.

    A folder with its own manifest is a project by itself, unless the repository has settings for the whole.
    """
    if not os.path.exists(path):
        raise SourceError(f"{path}: no such file or folder")
    if not os.access(path, os.R_OK):
        raise SourceError(f"{path}: permission denied")
    path = path.resolve()
    try:
        git = Git.around(path if path.is_dir() else path.parent)
    except GitError:
        return _outside_git(path)
    if git.bare:
        commit = git.commit("HEAD")
        return Source(None, GitSnapshot(git, commit), GitHistory(git, commit))
    if path == git.root:
        return Source(path, work_tree(git), GitHistory(git))
    if _is_project(path) and not (git.root / SETTINGS_PATH).exists():
        own, prefix = work_tree(git, path), f"{path.relative_to(git.root).as_posix()}/"
        return Source(path, own, GitHistory(Git(path)), prefix=prefix) if own.paths() else _outside_git(path)
    return _part_of(Source(git.root, work_tree(git), GitHistory(git)), path, path.relative_to(git.root))


def _outside_git(path: Path) -> Source:
    """Without a repository, the nearest manifest marks the root. For a folder, only if the user is inside that root."""
    shared = {Path.home(), Path(path.anchor), Path("/tmp")}
    root = next((each for each in (path, *path.parents) if each not in shared and _is_project(each)), path)
    if root == path or (path.is_dir() and not Path.cwd().is_relative_to(root)):
        return _alone(path)
    return _part_of(Source(root, plain_folder(root)), path, path.relative_to(root))


def _part_of(whole: Source, path: Path, relative: Path) -> Source:
    part = relative.as_posix()
    if any(f"{each}/".startswith(f"{part}/") for each in whole.snapshot.paths()):
        return replace(whole, only=(part,))
    return _alone(path)  # It is ignored, but the user named it.


def _alone(path: Path) -> Source:
    if path.is_dir():
        return Source(path, plain_folder(path))
    return Source(path.parent, FolderSnapshot(path.parent, lambda: [path.name]), only=(path.name,))


def _is_project(folder: Path) -> bool:
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    return any(name in _MANIFESTS or name.endswith(_MANIFEST_SUFFIXES) for name in names)
