"""Finds the files that look like samples, scripts or tests by name, but that production imports."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from scanners.index.patterns import words_in
from scanners.index.scope import Scope
from scanners.index.survey import Read, Survey
from scanners.lanes import SQL, lane_name, load_lane
from scanners.lanes.layout import Layout
from scanners.lanes.lowering import Unparsable
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Call, Constant, Import, Node

_LOADERS = ("import", "import_module", "include", "require")  # Calls that take a module's name, as Django's URLs do.
# Only spares the parsing of files that use a word such as `docs` in some other way.
_MAY_IMPORT = re.compile(
    rb"""\s*(?:(?:import|from|export|use|pub use)\b|\} from\b|(?:\w+ )?"?[\w./-]+"?(?: as \w+)?,?\s*$)"""
    rb"|.*\b(?:%b)\(" % "|".join(_LOADERS).encode()
)
_LONGEST_LINE = 300


class Imported:
    def __init__(self, scope: Scope, layout: Layout, survey: Survey, sources: Read) -> None:
        self._survey = survey
        self._scope = scope
        self._layout = layout
        self._sources = sources
        self._by_lane: dict[str, set[str]] = {SQL: set()}

    def __contains__(self, path: object) -> bool:
        lane = lane_name(str(path)) or SQL
        if lane not in self._by_lane:
            self._by_lane[lane] = self._find(lane)
        return path in self._by_lane[lane]

    def _find(self, lane: str) -> set[str]:
        paths = [path for path in self._layout.paths() if lane_name(path) == lane]
        doubtful = {path: names for path in paths if (names := self._scope.doubtful_names(path))}
        # An import that leads into such a folder, or to such a file, has to spell its name.
        spelled = (name.encode(errors="replace") for names in doubtful.values() for name in names)
        words = {max(words_in(name), key=len) for name in spelled}
        production = [path for path in paths if self._scope.is_plainly_production(path)] if words else []
        offsets = self._survey.ask(
            f"imports of {sorted(words)}", production, lambda text: sorted(_on_import_lines(text, words))
        )
        importers = self._sources([path for path, found in offsets.items() if found])
        pending = [target for path, source in importers for target in self._targets(lane, path, source, offsets[path])]
        found: set[str] = set()
        while pending:
            if (path := pending.pop()) in doubtful and path not in found:
                found.add(path)
                pending += (
                    target for _, source in self._sources([path]) for target in self._targets(lane, path, source)
                )
        return found

    def _targets(self, lane: str, path: str, source: bytes, offsets: Sequence[int] = ()) -> Iterator[str]:
        """The files imported by the top level, and by the functions at these offsets or else by all.

        The file is lowered apart from the index, whose trees depend on what production code there is.
        """
        try:
            module = Module(path, source, load_lane(lane))
        except (Unparsable, RecursionError):
            return
        units = filter(None, map(module.unit_at, offsets)) if offsets else module.units
        for unit in dict.fromkeys([module.main, *units]):
            for name in (name for node in module.nodes_of(unit) for name in _imported_names(node)):
                yield from module.lane.locate(self._layout, path, name)


def _on_import_lines(source: bytes, words: set[bytes]) -> Iterator[int]:
    for at in (at for word in words.intersection(words_in(source)) for at in word_offsets(source, word)):
        before = source[max(0, at - _LONGEST_LINE) : at].rpartition(b"\n")[2]
        if _MAY_IMPORT.match(before + source[at : at + _LONGEST_LINE].partition(b"\n")[0]):
            yield at


def _imported_names(node: Node) -> Iterator[str]:
    if isinstance(node, Import):
        yield node.source
        if node.member:  # It may be a module of that package.
            yield f"{node.source.removesuffix('.')}.{node.member}"
    elif isinstance(node, Call) and node.name in _LOADERS:
        names = (each.value for each in node.args[:1] if isinstance(each, Constant))
        yield from (name for name in names if isinstance(name, str))
