"""The git repository behind a stand-in repository. It never touches a work tree."""

import os
import subprocess
from functools import cache
from typing import NamedTuple

from tests.repos import ISOLATED_GIT

_STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
_LARGEST_PATCH = 400_000


class Link(NamedTuple):
    target: str


class Submodule(NamedTuple):
    sha: str


class NoSuchObject(Exception):
    pass


class Git:
    def __init__(self, path):
        self.path = path
        self._environment = ISOLATED_GIT | {"GIT_LITERAL_PATHSPECS": "1", "GIT_NO_LAZY_FETCH": "1"}
        self.read = cache(self.run)  # For questions about hashes, whose answers never change.

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True)
        git = cls(path)
        git.run("init", "--quiet", "--bare", "--template=")
        return git

    def run(self, *arguments, input=None):
        environment = os.environ | self._environment
        done = subprocess.run(["git", *arguments], cwd=self.path, env=environment, input=input, capture_output=True)
        if done.returncode:
            raise NoSuchObject(done.stderr.decode(errors="replace").strip())
        return done.stdout

    def resolve(self, revision):
        return self.read("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()

    def commit(self, parent, files, message="Change"):
        """Files are text, bytes, a `Link` or a `Submodule`, by path; None deletes one."""
        stream = [b"commit refs/heads/scratch\nmark :1\ncommitter test <test@example.invalid> 1767225600 +0000\n"]
        stream += [_data(message.encode()), f"from {parent}\n".encode() if parent else b""]
        for path, content in files.items():
            name = b'"%b"' % b"".join(b"\\%03o" % byte for byte in path.encode())
            if content is None:
                stream.append(b"D %b\n" % name)
            elif isinstance(content, Submodule):
                stream.append(b"M 160000 %b %b\n" % (content.sha.encode(), name))
            else:
                mode, content = (b"120000", content.target) if isinstance(content, Link) else (b"100644", content)
                stream += [b"M %b inline %b\n" % (mode, name), _data(_bytes(content))]
        stream.append(b"\nget-mark :1\n")
        return self.run("fast-import", "--quiet", "--force", input=b"".join(stream)).decode().strip()

    def undo(self, base, earlier, scratch):
        """A commit on `base` that goes back to `earlier`. It is kept in `scratch`, so the repository is not written."""
        objects = self.run("rev-parse", "--path-format=absolute", "--git-path", "objects").decode().strip()
        scratch.mkdir()
        self._environment |= {"GIT_OBJECT_DIRECTORY": str(scratch), "GIT_ALTERNATE_OBJECT_DIRECTORIES": objects}
        return self.run("commit-tree", "-p", base, "-m", "Undo", f"{earlier}^{{tree}}").decode().strip()

    def merge_base(self, one, other):
        return self.read("merge-base", one, other).decode().strip()

    def blob(self, name):
        return self.read("cat-file", "blob", name)

    def blobs(self, shas):
        """The content of each that exists."""
        output, found, at = self.run("cat-file", "--batch", input="\n".join(shas).encode() + b"\n"), {}, 0
        for sha in shas:
            end = output.index(b"\n", at)
            header, at = output[at:end].split(), end + 1
            if header[1] != b"missing":
                found[sha], at = output[at : at + int(header[2])], at + int(header[2]) + 1
        return found

    def tree(self, sha, recursive):
        entries = []
        for record in self.read("ls-tree", "-z", "--long", *["-r", "-t"] * recursive, sha).split(b"\0")[:-1]:
            about, _, path = record.decode(errors="replace").partition("\t")
            mode, kind, digest, size = about.split()
            entries.append({"path": path, "mode": mode, "type": kind, "sha": digest})
            if size.isdigit():
                entries[-1]["size"] = int(size)
        return entries

    def archive(self, sha):
        return self.read("archive", "--format=tar.gz", "-1", f"--prefix=repository-{sha[:7]}/", sha)

    def log(self, sha, path, count):
        lines = self.read("log", f"-{count}", "--format=%H %cI %s", sha, "--", *[path] * bool(path)).decode()
        return [[*line.split(" ", 2), ""][:3] for line in lines.splitlines()]

    def changed_files(self, base, head):
        """As GitHub lists them: hunks only, and none for a binary or large file."""
        diff = ("diff-tree", "-r", "--find-renames", base, head)
        words = iter(self.read(*diff, "--name-status", "-z").decode(errors="replace").split("\0")[:-1])
        sections = iter((b"\n" + self.read(*diff, "--patch")).split(b"\ndiff --git ")[1:])
        files = []
        for letters in words:
            file = {"status": _STATUSES[letters[0]]}
            if letters[0] == "R":
                file["previous_filename"] = next(words)
            file["filename"] = next(words)
            section = next(sections)
            if letters == "T":  # git shows a deletion and an addition.
                next(sections)
            elif b"\n@@ " in section and len(section) < _LARGEST_PATCH:
                file["patch"] = section[section.index(b"\n@@ ") + 1 :].decode(errors="replace").removesuffix("\n")
            files.append(file)
        return files


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def _data(content):
    return b"data %d\n%b\n" % (len(content), content)
