"""A real git repository for a test."""

import os
import subprocess
from pathlib import Path

ISOLATED_GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.invalid" for role in ("AUTHOR", "COMMITTER")},
}


def write(root, files):
    """Writes text or bytes by path; None deletes the file."""
    for path, content in files.items():
        file = Path(root, path)
        if content is None:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments):
        command = ["git", *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.path, env=os.environ | ISOLATED_GIT, text=True).strip()

    def write(self, files):
        write(self.path, files)

    def commit(self, files, message="Change"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")
