"""The definitions in a repository, in any lane, found by name or by place."""

import re

from scanners.index.outline import Outline
from scanners.index.symbols import Symbol
from scanners.index.texts import Role, Texts
from scanners.index.written import is_distinctive
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tree import Class, Node
from scanners.usage.facts import UsageFacts

# These only choose which files to parse first. The tree decides what is a definition.
_AFTER_KEYWORD = re.compile(
    rb"\b(?:def|class|function|func|fun|fn|const|let|var|val|type|interface|struct|enum|module|trait|object|record)"
    rb"[ *]+(?:\([^)]*\) *|\w+\.|\$)?$"
)
_AFTER_MODIFIERS = re.compile(
    rb"[ \t]*(?!(?:import|from|return|await|if|for|raise|throw|new|and|or|not|use|using|assert)\b)"
    rb"(?:@\w+(?:\([^)]*\))? +)*(?P<words>(?:[\w<>\[\]?*&.,:]+ +){0,8})"
    rb"(?:[$#*@:]|(?:self|this|exports|\w+\.prototype)\.)?"
)
_DECLARING = re.compile(rb"[?!]? *(?:[=:(<]|$)| +[\w*\[]")
_LONGEST_LINE = 200
_SEARCH_BYTES = 900_000  # The source that is parsed in search of one name.


class Definitions:
    def __init__(self, project: UsageFacts) -> None:
        self.project = project
        snapshot = project.index.snapshot
        self.files = snapshot if isinstance(snapshot, Texts) else Texts(snapshot, project.options.cache_dir)
        self._outlines: dict[str, Outline] = {}
        self._definitions: dict[str, list[Symbol]] = {}

    def outline(self, module: Module) -> Outline:
        if module.path not in self._outlines:
            self._outlines[module.path] = Outline(module)
        return self._outlines[module.path]

    def symbols_in(self, path: str, name: str = "") -> list[Symbol]:
        """All of a file's definitions, or those of one name."""
        if not (module := self.project.index.module(path)):
            return []
        return self.outline(module).named(name) if name else self.outline(module).everything()

    def node(self, symbol: Symbol) -> Node | None:
        return None if symbol.is_path else self._outlines[symbol.path].nodes[symbol]

    def definition(self, symbol: Symbol) -> Node | Variable | None:
        """What the names that mean it resolve to."""
        node = self.node(symbol)
        return node.module.variables[symbol.name] if node and symbol.kind == "variable" else node

    def symbol_of(self, meaning: object) -> Symbol | None:
        if isinstance(meaning, Variable):
            return self.outline(meaning.function.home).symbol_of(meaning)
        return self.outline(meaning.module).symbol_of(meaning) if isinstance(meaning, Node) else None

    def symbol_at(self, path: str, line: int) -> Symbol | None:
        module = self.project.index.module(path)
        return self.outline(module).at(line) if module else None

    def definitions(self, name: str) -> list[Symbol]:
        """Those in production code; failing that, those in tests and migrations."""
        if name not in self._definitions:
            self._definitions[name] = self._search(name, "code") or self._search(name, "test", "migration")
        return self._definitions[name]

    def _search(self, name: str, *roles: Role) -> list[Symbol]:
        ranks = {path: self._likelihood(name, path) for path in self.files.containing(name, *roles)}
        paths, budget = [], _SEARCH_BYTES
        for path in sorted(filter(ranks.get, ranks), key=lambda path: -ranks[path]):
            if budget > 0:
                paths.append(path)
                budget -= len(self.files.content(path))
        found = [each for path in sorted(paths) for each in self.symbols_in(path, name)]
        modules = filter(None, (self.project.index.module(path) for path in sorted(paths) if ranks[path] == 2))
        return found or [each for module in modules for each in self.outline(module).nested(name)]

    def _likelihood(self, name: str, path: str) -> int:
        content, best = self.files.content(path), 0
        for offset, _ in self.files.occurrences(name, path):
            before = content[max(0, offset - _LONGEST_LINE) : offset].rpartition(b"\n")[2]
            if _AFTER_KEYWORD.search(before):
                return 2
            if not best and (start := _AFTER_MODIFIERS.fullmatch(before)):
                after = content[offset + len(name) : offset + len(name) + 8].partition(b"\n")[0].rstrip()
                best = int(bool(start["words"] or name.isupper() or _DECLARING.match(after)))
        return best

    def handlers(self, label: str) -> list[Symbol]:
        """The functions with no name that are registered under this string."""
        registered = re.compile(rb"\(\s*[\"'`]%b[\"'`]," % re.escape(label.encode(errors="replace")))
        paths = (path for path in self.files.containing(label, "code") if registered.search(self.files.content(path)))
        return [each for path in paths for each in self.symbols_in(path, label)]

    def members_named(self, owner: str, name: str) -> list[Symbol]:
        """The member of each class of that name, be it declared there or inherited."""
        found = []
        for symbol in self.definitions(owner):
            if isinstance(node := self.node(symbol), Class):
                found += self.declared_in(list(self.project.names.lineage(node)), name)[:1]
        return list(dict.fromkeys(found))

    def declared_in(self, classes: list[Class], name: str) -> list[Symbol]:
        found = (self.outline(each.home).member(each, name) for each in classes)
        return list(dict.fromkeys(filter(None, found)))

    def owner(self, symbol: Symbol) -> Class | None:
        node = self.node(symbol)
        return next((each for each in node.ancestors() if isinstance(each, Class)), None) if node else None

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        """The ancestors' members that this one replaces."""
        owner = self.owner(symbol)
        inherited = self.declared_in(list(self.project.names.lineage(owner)), symbol.name) if owner else []
        return [each for each in inherited if each != symbol]

    def overriders(self, symbol: Symbol) -> list[Symbol]:
        return (
            [each for each in self.definitions(symbol.name) if symbol in self.overridden(each)] if symbol.owner else []
        )

    def has_distinctive_name(self, symbol: Symbol) -> bool:
        """Whether the bare name is distinctive: a compound that no member of an unrelated class bears."""
        if symbol.is_path or not is_distinctive(symbol.name):
            return False
        return not symbol.owner or set(self.definitions(symbol.name)) <= {symbol, *self.overriders(symbol)}
