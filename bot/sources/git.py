"""Runs git in one repository. It never fetches, not even the objects that a partial clone lacks."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.sources import SourceError
from scanners.snapshot import Commit

_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # For a git too old to know the line above.
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_DIFF_OPTS": "-u0",  # It outranks --unified.
    "LC_ALL": "C",
}
_COMMAND = (
    "git",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "core.quotePath=false",
    "-c",
    "log.showSignature=false",
    "-c",
    "log.follow=false",
)
_DEFAULT_BRANCHES = [
    "refs/remotes/origin/HEAD",
    *(
        f"refs/{place}/{name}"
        for name in ("main", "master", "trunk", "develop")
        for place in ("remotes/origin", "heads")
    ),
]


class GitError(SourceError):
    """A git command failed."""


@dataclass(frozen=True)
class Git:
    root: Path  # The top of the work tree, or a bare repository's folder.
    bare: bool = False

    @classmethod
    def around(cls, folder: Path) -> "Git":
        """The repository that holds this folder. Raises `SourceError`."""
        if not folder.is_dir():
            raise SourceError(f"{folder}: no such folder")
        try:
            inside, _, up = cls(folder).text("rev-parse", "--is-inside-work-tree", "--show-cdup").partition("\n")
        except GitError as error:
            cause = "not a git repository" if "not a git repository" in str(error) else str(error)
            raise GitError(f"{folder.resolve()}: {cause}") from None
        return cls((folder / up).resolve()) if inside == "true" else cls(folder.resolve(), bare=True)

    def start(self, *arguments: str, errors: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                [*_COMMAND, *arguments],
                cwd=self.root,
                env=os.environ | _ENVIRONMENT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except OSError as error:
            raise GitError(f"git could not be run: {error.strerror}") from None

    def run(self, *arguments: str) -> bytes:
        process = self.start(*arguments)
        output, errors = process.communicate()
        if process.returncode:
            lines = os.fsdecode(errors).splitlines() or [f"git {arguments[0]} failed"]
            raise GitError(
                next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")
            )
        return output

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).strip()

    def records(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    def find_commit(self, revision: str) -> str | None:
        try:
            found = self.text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        except GitError:
            return None
        return found if found.isalnum() else None

    def commit(self, revision: str) -> str:
        if found := self.find_commit(revision):
            return found
        raise SourceError(f"no such commit: {revision}{self._shallow_hint()}")

    def merge_base(self, one: str, other: str) -> str:
        commits = self.commit(one), self.commit(other)
        try:
            return self.text("merge-base", *commits)
        except GitError:
            raise SourceError(f"{one} and {other} have no common ancestor{self._shallow_hint()}") from None

    def default_branch(self) -> str:
        present = self.text("for-each-ref", "--format=%(refname)", *_DEFAULT_BRANCHES).split()
        return next((name for name in _DEFAULT_BRANCHES if name in present), "HEAD")

    def empty_tree(self) -> str:
        return self.text("hash-object", "-t", "tree", "--stdin")

    def log(self, limit: int, *arguments: str) -> list[Commit]:
        records = self.records("log", "-z", f"--max-count={limit}", "--format=%H %cs %s", *arguments)
        return [Commit(*record.split(" ", 2)) for record in records]

    def _shallow_hint(self) -> str:
        shallow = self.text("rev-parse", "--is-shallow-repository") == "true"
        return " (this clone is shallow: try `git fetch --unshallow`)" if shallow else ""


@dataclass(frozen=True)
class GitHistory:
    git: Git
    revision: str = "HEAD"

    def recent_commits(self, path: str, limit: int) -> Sequence[Commit]:
        try:
            return self.git.log(limit, self.revision, "--", path)
        except GitError:  # No commit yet, or trees that a partial clone lacks.
            return []
