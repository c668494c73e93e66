"""The text files of a repository: what each is for, which surface it belongs to, and where a word occurs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from posixpath import basename, splitext
from typing import Literal, get_args

from scanners.index.scope import is_migration, is_test
from scanners.index.survey import Survey
from scanners.index.symbols import Cite
from scanners.index.words import Words, word_pattern
from scanners.lanes import lane_name
from scanners.snapshot import Snapshot, Unreadable
from scanners.text import NotText, utf8

Role = Literal["code", "template", "config", "test", "migration", "docs", "generated"]
ROLES: tuple[Role, ...] = get_args(Role)
LIVE: tuple[Role, ...] = ("code", "template", "config")


def _extensions(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


_UNSEARCHED = _extensions(
    "png jpg jpeg gif webp avif heic ico svg bmp tif tiff psd pdf woff woff2 ttf otf eot mp3 mp4 wav webm "
    "mov zip gz tgz "
    "bz2 xz 7z tar jar war class so dll exe bin wasm pyc po pot mo map lock sum snap doc docx xls xlsx pptx sqlite3 db"
)
_DOCS = _extensions("md markdown mdx rst txt adoc")
_TEMPLATES = _extensions("html htm jinja jinja2 j2 erb haml slim hbs ejs twig cshtml razor jsp ftl tmpl tpl mustache")
_OTHER_CODE = _extensions("sh bash ps1 css scss less vue svelte swift dart c h cc cpp m scala groovy ex exs lua pl")
_GENERATED = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|dist|generated|__generated__|[\w.-]+-v?\d+\.\d+\.\d+)/"
    r"|[.-]min\.(?:js|css)$|_pb2\.py$|\.pb\.go$"
    r"|\.(?:generated|g|designer)\.\w+$"
)
_FRONTEND_FILE = re.compile(
    r"\.(?:css|scss|less|jsx|tsx|vue|svelte)$|(?:^|/)(?:client|frontend|web|ui|static\w*|components)/"
)
_LOCK_FILE = re.compile(r"(?:-lock|\.lock)\.(?:json|yaml)$")
_GROUPING_FOLDERS = frozenset({"src", "lib", "libs", "packages", "apps", "plugins", "services", "crates", "internal"})
_DOMINANT_SHARE = 0.6


def is_searched(path: str) -> bool:
    """Whether a use of a name could be written in the file: it is no image, archive, translation or lock file."""
    return splitext(path)[1].lower() not in _UNSEARCHED and not _LOCK_FILE.search(path)


@lru_cache(maxsize=100_000)
def role_of(path: str) -> Role:
    extension = splitext(path)[1].lower()
    if _GENERATED.search(path):
        return "generated"
    if is_test(path):
        return "test"
    if is_migration(path) and lane_name(path):
        return "migration"
    if extension in _TEMPLATES or ("templates/" in path and not lane_name(path) and extension not in _OTHER_CODE):
        return "template"
    if extension in _DOCS and not basename(path).startswith(("requirements", "entry_points", "CMakeLists")):
        return "docs"
    return "code" if lane_name(path) or extension in _OTHER_CODE else "config"


def is_frontend(path: str) -> bool:
    return role_of(path) == "template" or _FRONTEND_FILE.search(path) is not None


class Texts:
    """Also a `Snapshot`, which reads each file only once."""

    def __init__(self, snapshot: Snapshot, cache_dir: str | None = None) -> None:
        self._snapshot = snapshot
        self._paths = snapshot.paths()
        self.roles = {path: role_of(path) for path in self._paths if is_searched(path)}
        self.unread: dict[str, str] = {}  # Why each file that a search needed could not be read.
        self._contents: dict[str, bytes] = {}
        self._lines: dict[str, list[bytes]] = {}
        self._words: dict[Role, Words] = {}
        self._survey = Survey(snapshot, self._read, cache_dir)

    def paths(self) -> Sequence[str]:
        return self._paths

    def read(self, path: str) -> bytes:
        return self._contents.get(path) or self._snapshot.read(path)

    def digest(self, path: str) -> str:
        return self._snapshot.digest(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        self._snapshot.prefetch(path for path in paths if path not in self._contents)

    def with_role(self, *roles: Role) -> list[str]:
        return [path for path, role in self.roles.items() if role in roles]

    def content(self, path: str) -> bytes:
        """Empty for a file that is binary or cannot be read."""
        if path not in self._contents:
            self._contents[path] = b""
            try:
                self._contents[path] = utf8(self._snapshot.read(path))
            except NotText:
                pass
            except Unreadable as error:
                if str(error) != "symbolic link":  # What it points to is searched under its own path.
                    self.unread[path] = str(error)
        return self._contents[path]

    def optional(self, path: str) -> bytes:
        """Empty if there is no such file."""
        return self.content(path) if path in self.roles else b""

    def lines(self, path: str) -> list[bytes]:
        if path not in self._lines:
            self._lines[path] = self.content(path).split(b"\n")
        return self._lines[path]

    def line(self, path: str, number: int) -> str:
        lines = self.lines(path)
        return lines[number - 1].decode(errors="replace").strip() if 0 < number <= len(lines) else ""

    def cite(self, path: str, offset: int) -> Cite:
        return Cite(path, self.content(path).count(b"\n", 0, offset) + 1)

    def containing(self, word: str, *roles: Role) -> list[str]:
        """The files of these roles in which the word stands whole."""
        for role in set(roles) - self._words.keys():
            self._words[role] = Words(self._survey, self.with_role(role), self.content)
            self._survey.save()
        return sorted(path for role in roles for path in self._words[role].holding(word))

    def occurrences(self, word: str, path: str) -> Iterator[tuple[int, int]]:
        """The byte offset and the line of each place where the word stands whole."""
        content, line, counted = self.content(path), 1, 0
        for match in word_pattern(word).finditer(content):
            line += content.count(b"\n", counted, match.start())
            counted = match.start()
            yield counted, line

    def surfaces(self, paths: Iterable[str]) -> list[str]:
        return sorted({self.surface(path) for path in paths})

    def surface(self, path: str) -> str:
        """The first folder that names one part of the product, such as `packages/api`; "." for a file above them."""
        folders = path.split("/")[:-1]
        for depth, folder in enumerate(folders, 1):
            prefix = "/".join(folders[:depth])
            if depth == len(folders) or not (folder in _GROUPING_FOLDERS or prefix in self._dominant_folders):
                return prefix
        return "."

    def _read(self, paths: Sequence[str]) -> list[tuple[str, bytes]]:
        self.prefetch(paths)
        return [(path, content) for path in paths if (content := self.content(path))]

    @cached_property
    def _dominant_folders(self) -> set[str]:
        code = self.with_role("code")
        counts = Counter(path[: slash.start()] for path in code for slash in re.finditer("/", path))
        return {folder for folder, count in counts.items() if count > len(code) * _DOMINANT_SHARE}
