"""The manifests, and the clones that their cases name."""

import json
import subprocess
from functools import lru_cache
from pathlib import Path

from bot.sources.git import Git
from bot.sources.revision import GitSnapshot
from scanners.engine.code import Code


def cases_in(manifest):
    return [json.loads(line) for line in Path(manifest).read_text().splitlines()]


class Clones:
    def __init__(self, folder):
        self._folder = Path(folder)
        self.code = lru_cache(maxsize=1)(self._code)

    def git(self, repository, *arguments):
        command = ["git", "-C", self._clone(repository), *arguments]
        return subprocess.check_output(command, text=True, errors="replace").splitlines()

    def snapshot(self, repository, commit):
        return GitSnapshot(Git.around(self._clone(repository)), commit)

    def _code(self, repository, commit):
        return Code(self.snapshot(repository, commit))

    def _clone(self, repository):
        clone = self._folder / repository.replace("/", "+")
        return clone / "repo" if (clone / "repo").is_dir() else clone
