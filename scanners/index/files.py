"""The files of a snapshot, read, searched and lowered on demand."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from scanners.index.frameworks import frameworks_used
from scanners.index.imported import Imported
from scanners.index.patterns import all_found, in_bytes, matches
from scanners.index.scope import Scope, is_generated
from scanners.index.survey import Survey
from scanners.index.words import Words
from scanners.lanes import SQL, lane_name, load_lane
from scanners.lanes.layout import Layout
from scanners.lanes.lowering import Unparsable
from scanners.lanes.module import FindRepetitions, Module, word_offsets
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Field, Name
from scanners.options import Options
from scanners.snapshot import Snapshot, Unreadable
from scanners.text import NotText, encoding_of, utf8

_MANIFEST = re.compile(
    r"(^|/)(package\.json|pyproject\.toml|requirements[\w-]*\.txt|go\.mod|pom\.xml|build\.gradle(\.kts)?"
    r"|Gemfile(\.lock)?|Cargo\.toml|composer\.json|[^/]*\.csproj)$"
)
_END_OF_PATH = re.compile(rb"""[\w.]*(['"])""")
_LONGEST_PATH = 300
_MOST_MANIFESTS = 20
LARGEST_FILE = 2_000_000
_LONGEST_LEAD = 20


class Index:
    def __init__(
        self, snapshot: Snapshot, options: Options | None = None, like: Index | None = None, scope: Scope | None = None
    ) -> None:
        """`like` is another revision, whose scope is shared, as are its lowered files of the same content."""
        self.snapshot = snapshot
        self.options = options or Options()
        self.scope: Scope = like.scope if like else scope or Scope(snapshot, self.options)
        self.survey = Survey(snapshot, self.sources, self.options.cache_dir)
        if like is None:
            self.scope.imported = Imported(self.scope, self.layout, self.survey, self.sources)
        self.errors: dict[str, Exception] = {}  # Why each file that was needed could not be read.
        self._generated: dict[str, bool] = {}
        self.find_repetitions: FindRepetitions | None = None  # Given by the layer that resolves names.
        self._like = like
        self._lanes: dict[str, Lane] = {}
        self._sources: dict[str, bytes | None] = {}
        self._written: dict[str, list[str]] = {}
        self._words: dict[str, Words] = {}
        self._getters: dict[str, set[str]] = {}
        self._files_matching: dict[tuple[str, str], list[str]] = {}
        self._finders: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._matches: dict[tuple[str, str], tuple[str, int, str] | None] = {}
        self.forget_trees()

    def forget_trees(self) -> None:
        """Lets go of every lowered file. What is known of the text stays."""
        self.lowered_bytes = 0
        self._modules: dict[str, Module | None] = {}

    @property
    def unread(self) -> dict[str, str]:
        return {path: str(error) for path, error in self.errors.items()}

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.snapshot)

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """The production files of each lane that has any."""
        files = defaultdict(list)
        for path in self.snapshot.paths():
            if (lane := lane_name(path)) and self.scope.is_production(path):
                files[lane].append(path)
        return dict(files)

    @property
    def lanes(self) -> list[Lane]:
        """The lanes with a shared tree that have production files."""
        return [self.lane(name) for name in self.files if name != SQL]

    def lane(self, name: str) -> Lane:
        """The lane with this project's frameworks. Two revisions share them, as they share lowered files."""
        if self._like:
            return self._like.lane(name)
        if name not in self._lanes:
            self._lanes[name] = replace(
                load_lane(name), select=lambda lane: frameworks_used(lane, self.layout, self.survey, self.written(name))
            )
        return self._lanes[name]

    def source(self, path: str) -> bytes | None:
        """The file as UTF-8; None if it cannot be read, with the reason in `unread`."""
        if path not in self._sources:
            self._sources[path] = None
            try:
                content = self.snapshot.read(path)
                if len(content) > LARGEST_FILE:
                    self._generated[path] = self.scope.is_generated(path, content)
                    if self._generated[path]:
                        return None
                    raise Unreadable(f"larger than {LARGEST_FILE // 1_000_000} MB")
                source = utf8(content, self.survey.about(path, "encoding", lambda: encoding_of(content)))
                self._sources[path] = source if b"\n" in source else source.replace(b"\r", b"\n")
            except (Unreadable, NotText) as error:
                self.errors[path] = error.with_traceback(None)
        return self._sources[path]

    def sources(self, paths: Sequence[str]) -> list[tuple[str, bytes]]:
        """The path and source of each of these files that can be read, fetched together."""
        if unread := [path for path in paths if path not in self._sources]:
            self.snapshot.prefetch(unread)
        return [(path, source) for path in paths if (source := self.source(path))]

    def is_generated(self, path: str) -> bool:
        if path not in self._generated:
            looks_so = self.survey.ask("generated", [path], is_generated).get(path, False)
            self._generated.setdefault(path, looks_so and self.scope.is_generated(path, self.source(path) or b""))
        return self._generated[path]

    def module(self, path: str) -> Module | None:
        """Any file with a shared tree, production or not."""
        if path not in self._modules:
            self._modules[path] = self._lower(path)
        return self._modules[path]

    def _lower(self, path: str) -> Module | None:
        lane = lane_name(path)
        if lane is None or lane == SQL or (source := self.source(path)) is None:
            return None
        twin = self._like._modules.get(path) if self._like else None
        if twin and twin.source == source:
            return twin
        self.lowered_bytes += len(source)
        try:
            return Module(path, source, self.lane(lane), self.find_repetitions)
        except Unparsable as error:
            self.errors[path] = error.with_traceback(None)
        except RecursionError:
            self.errors[path] = Unparsable("nested too deeply")
        return None

    def written(self, lane: str) -> Sequence[str]:
        """The production files of a lane that a person wrote, and that can be read."""
        if lane not in self._written:
            looks = self.survey.ask("generated", self.files.get(lane, []), is_generated)
            self._written[lane] = [path for path, so in looks.items() if not (so and self.is_generated(path))]
        return self._written[lane]

    def code(self, lane: str) -> Sequence[tuple[str, bytes]]:
        """Those files with their source. This reads them all, which `files_matching` and `found` seldom need to."""
        return self.sources(self.written(lane))

    def files_matching(self, pattern: str, lane: str) -> Sequence[str]:
        if (pattern, lane) not in self._files_matching:
            self._files_matching[pattern, lane] = self._matching(pattern, self.written(lane)) if pattern else []
        return self._files_matching[pattern, lane]

    def _matching(self, pattern: str, paths: Sequence[str]) -> list[str]:
        hits = self.survey.ask(f"matches {pattern}", paths, lambda text: int(bool(in_bytes(pattern).search(text))))
        return [path for path, hit in hits.items() if hit]

    def found(self, pattern: str, lane: str) -> dict[str, list[str]]:
        """By file, the different texts that the pattern's one group finds."""
        return self.survey.ask(f"finds {pattern}", self.written(lane), lambda text: all_found(pattern, text))

    def files_with(self, word: str, lane: Lane) -> Sequence[str]:
        """The lane's production files that hold the whole word."""
        return self._words_of(lane).holding(word)

    def files_importing(self, module: Module) -> Iterator[str]:
        """The files with a quoted path that spells this file's name and leads to it. None of them is parsed."""
        lane, stem = module.lane, module.path.rpartition("/")[2].partition(".")[0]
        for path in self.files_with(stem, lane):
            quoted = _quoted_around(stem.encode(errors="surrogateescape"), self.source(path) or b"")
            if any(module.path in lane.locate(self.layout, path, each) for each in quoted):
                yield path

    def index_words(self) -> None:
        """Makes every later `files_with` a look-up, for a scan that is sure to ask often."""
        for lane in self.lanes:
            self._words_of(lane).index()

    def files_declaring(self, word: str, lane: Lane) -> Sequence[str]:
        """The files that may declare a name which others see without an import."""
        return self._finding(word, lane.declarations, lane) if lane.declarations else self.files_with(word, lane)

    def files_defining(self, word: str, lane: Lane) -> Sequence[str]:
        """Those that declare such a name for a function, or for a type that may have some."""
        return self._finding(word, lane.callables or lane.declarations, lane)

    def _finding(self, word: str, pattern: str, lane: Lane) -> Sequence[str]:
        if (pattern, lane.name) not in self._finders:
            finders = self._finders[pattern, lane.name] = defaultdict(list)
            for path, names in self.found(pattern, lane.name).items():
                for name in names:
                    finders[name].append(path)
        return self._finders[pattern, lane.name].get(word, ())

    def modules_with(self, word: str, lane: Lane, pattern: str = "") -> Iterator[Module]:
        """The production modules that hold the word, and whose source also matches the pattern if given."""
        paths = self.files_with(word, lane)
        return filter(None, map(self.module, self._matching(pattern, paths) if pattern else paths))

    def modules_declaring(self, method: str, lane: Lane) -> Iterator[Module]:
        """As `modules_with`, without parsing the files whose text shows that they only call the method."""
        lead = in_bytes(rf"(?:{lane.before_method})\Z")
        for path in self.files_with(method, lane):
            source = self.source(path) or b""
            leads = (
                lead.search(source, max(0, at - _LONGEST_LEAD), at) for at in word_offsets(source, method.encode())
            )
            if any(leads) and (module := self.module(path)):
                yield module

    def mentions(self, word: str, lane: Lane) -> Iterator[Name | Field]:
        return (node for module in self.modules_with(word, lane) for node in module.mentions(word))

    def first_match(self, pattern: str, lane: Lane) -> tuple[str, int, str] | None:
        """The path, line and text (its group, if any) of the match nearest the root, in production code."""
        key = (lane.name, pattern)
        if key not in self._matches:
            self._matches[key] = None
            for path in sorted(self.files_matching(pattern, lane.name), key=lambda path: path.count("/")):
                if match := in_bytes(pattern).search(source := self.source(path) or b""):
                    text = next(filter(None, match.groups()), match[0])
                    self._matches[key] = path, source.count(b"\n", 0, match.end()) + 1, text.decode(errors="replace")
                    break
        return self._matches[key]

    def may_have_getter(self, name: str, lane: Lane) -> bool:
        """A test on the text alone, so that most fields need no type."""
        if lane.getters and lane.name not in self._getters:
            self._getters[lane.name] = {
                each for names in self.found(lane.getters, lane.name).values() for each in names
            }
        return not lane.getters or name in self._getters[lane.name]

    def body_limit(self, lane: Lane) -> str:
        """The limit on request bodies, in words and with its place; empty if there is none."""
        if limit := self.first_match(lane.frameworks.body_limit, lane):
            return f"body limit {limit[2].strip()} ({limit[0]}:{limit[1]})"
        has_default = matches(lane.frameworks.default_body_limit, self.manifests)
        return "the framework's default body limit" if has_default else ""

    @cached_property
    def manifests(self) -> str:
        """The text of the dependency manifests nearest the root."""
        listed = (path for path in self.snapshot.paths() if _MANIFEST.search(path) and "node_modules/" not in path)
        return "\n".join(map(self.layout.text, sorted(listed, key=lambda path: path.count("/"))[:_MOST_MANIFESTS]))

    def _words_of(self, lane: Lane) -> Words:
        if lane.name not in self._words:
            self._words[lane.name] = Words(self.survey, self.written(lane.name), self.source)
        return self._words[lane.name]


def _quoted_around(word: bytes, source: bytes) -> Iterator[str]:
    """The quoted paths that end in the word, but for a file's ending."""
    for at in word_offsets(source, word):
        if end := _END_OF_PATH.match(source, at + len(word)):
            start = source.rfind(end[1], max(0, at - _LONGEST_PATH), at)
            yield from [source[start + 1 : end.start(1)].decode(errors="replace")] if start >= 0 else ()
