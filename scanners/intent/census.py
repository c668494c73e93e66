"""Every use of a definition, found from the bytes of every file.

It errs towards too many: a mention that may be the definition is a site, and one that cannot be read as code is a
gap. So what holds at every site of a census without gaps holds for every use.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from scanners.index.scope import is_test
from scanners.intent.wording import cite
from scanners.intent.written import innermost, is_prose, is_prose_in, name_offset
from scanners.lanes import lane_name
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Constant,
    Field,
    Function,
    Import,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    This,
)
from scanners.triage.census import module_word, nodes_at
from scanners.triage.code import Code
from scanners.triage.files import Role, role_of
from scanners.triage.rubric import Cite

Definition = Function | Class | Variable
Lines = Mapping[str, Sequence[range]]

_BYTES_PER_NAME = 700_000  # Of source that is parsed in search of uses.
_BYTES_IN_ALL = 1_200_000
_LEAST_FILES = 4  # Read for each name whatever the limits, so that it has some evidence.
_FILES_OF_A_COMMON_METHOD = 40
_SAMPLED_FILES = 10
_SEARCHES_WORTH_AN_INDEX = 60
_EVERY_ROLE: tuple[Role, ...] = get_args(Role)
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))
_TEST_TITLE = re.compile(r"[xf]?(?:describe|it|test|context|suite)\b")
_COMPOUND = re.compile(r"[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]")


@dataclass(frozen=True)
class Gap:
    """A way in which the definition may be used unseen."""

    reason: str  # A clause, in lower case.
    place: Cite


@dataclass(frozen=True)
class Site:
    node: Name | Field
    is_sure: bool  # Otherwise only the name is the same.

    @property
    def call(self) -> Call | None:
        parent = self.node.parent
        return parent if isinstance(parent, Call) and parent.callee is self.node else None

    @property
    def is_test(self) -> bool:
        return is_test(self.node.module.path)

    @property
    def cite(self) -> Cite:
        return cite(self.node)


@dataclass
class Census:
    sites: list[Site] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    types: list[tuple[Node, Cite]] = field(default_factory=list)  # Declarations that name a class, and where.
    templates: list[Cite] = field(default_factory=list)
    docs: list[Cite] = field(default_factory=list)
    homes: list[Module] = field(default_factory=list)  # Its own file, and those that export it again.
    is_exported: bool = False
    is_partial: bool = False  # Some files that name it were not read.


def home_of(definition: Definition) -> Module:
    return definition.function.home if isinstance(definition, Variable) else definition.home


def owner_of(definition: Definition) -> Class | None:
    return definition.owner if isinstance(definition, Function) else None


def is_prototype(node: Node) -> bool:
    """Whether it stands for `Type.prototype.name = function`."""
    return isinstance(node, Class) and node.form == "extension" and node.text.startswith(f"{node.name}.prototype.")


def is_distinctive(name: str) -> bool:
    return _COMPOUND.search(name) is not None


def _is_message(text: str) -> bool:
    return " " in text and "(" not in text


class Enumerator:
    """Takes censuses, within one limit on how much is parsed. `ignored` lines are no evidence."""

    def __init__(self, code: Code, ignored: Lines) -> None:
        self.code, self.ignored = code, ignored
        self._parsed: set[str] = set()
        self._searches = 0
        self._words: dict[str, set[bytes]] = {}
        self.spent = 0

    def take(self, definition: Definition) -> Census:
        return _Search(self, definition).run()

    def module(self, path: str, limit: int = _BYTES_IN_ALL) -> Module | None:
        """None once the limit is reached."""
        if path not in self._parsed:
            if self.spent > min(limit, _BYTES_IN_ALL):
                return None
            self._parsed.add(path)
            self.spent += len(self.code.files.content(path))
        return self.code.project.index.module(path)

    def files_with(self, name: str) -> list[str]:
        """Of every role. A module's many names are worth one pass over all the words."""
        files = self.code.files
        self._searches += 1
        if self._searches < _SEARCHES_WORTH_AN_INDEX or not (name.isascii() and name.isidentifier()):
            return files.containing(name, *_EVERY_ROLE)
        if not self._words:
            self._words = {path: set(files.content(path).translate(_WORDS_ONLY).split()) for path in files.roles}
        word = name.encode()
        return [path for path, words in self._words.items() if word in words]

    def is_ignored(self, path: str, line: int) -> bool:
        return any(line in lines for lines in self.ignored.get(path, ()))


class _Search:
    def __init__(self, enumerator: Enumerator, definition: Definition) -> None:
        self.enumerator, self.definition = enumerator, definition
        self.code, self.project = enumerator.code, enumerator.code.project
        self.name, self.home, self.owner = definition.name, home_of(definition), owner_of(definition)
        self.census = Census(homes=[self.home])
        self.limit = enumerator.spent + _BYTES_PER_NAME
        self.default_homes: list[Module] = []
        self.has_namesake = False
        self.files_read = 0

    def run(self) -> Census:
        if not self.name:
            return self.census
        for path in self._paths():
            self._in_file(path)
        for home in self.default_homes:
            self._default_importers(home)
        if self.owner and is_distinctive(self.name) and not (self.has_namesake or self.census.is_partial):
            self.census.sites = [
                Site(each.node, each.is_sure or isinstance(each.node, Field)) for each in self.census.sites
            ]
        sites = {each.node: each for each in self.census.sites}.values()
        self.census.sites = sorted(sites, key=lambda each: (each.is_test, each.cite.path, each.node.start))
        return self.census

    def _paths(self) -> list[str]:
        definition, files = self.definition, self.code.files
        is_nested = isinstance(definition, Node) and definition.scope is not self.home.main
        is_member = isinstance(definition, Node) and isinstance(definition.parent, Class | Pair)
        is_exported = any(self._is_exported_by(each) for each in self.home.exports.values())
        if not is_member and (is_nested or (self.home.exports and not is_exported and self._exports_are_plain())):
            return [self.home.path]
        hint = (self.owner.name if self.owner else module_word(self.home.path)).encode()
        found = self.enumerator.files_with(self.name)
        found.sort(key=lambda path: (path != self.home.path, hint not in files.content(path), is_test(path)))
        if self.owner and len(found) > _FILES_OF_A_COMMON_METHOD * (2 if is_distinctive(self.name) else 1):
            self._cut_short("too many files name it to read", cite(self.owner))
            tests = [path for path in found if is_test(path) and hint in files.content(path)]
            return list(dict.fromkeys([*found[:_SAMPLED_FILES], *tests[: _SAMPLED_FILES // 2]]))
        return found

    def _exports_are_plain(self) -> bool:
        return b"exports" not in self.home.source

    def _is_exported_by(self, exported: Node) -> bool:
        """Also inside a wrapper, as in `export default observer(Page)`."""
        while isinstance(exported, Call) and exported.args:
            exported = exported.args[0]
        names = self.project.names
        found = names.imported(exported) if isinstance(exported, Import) else names.symbol(exported)
        return found is self.definition

    def _in_file(self, path: str) -> None:
        role, places = role_of(path), list(self.code.files.occurrences(self.name, path))
        places = [each for each in places if not self.enumerator.is_ignored(path, each[1])]
        if not places:
            return
        first = Cite(path, places[0][1])
        if role == "docs":
            self.census.docs.append(first)
        elif lane_name(path) != self.home.lane.name or role == "generated":
            self.census.templates += [first] * (role == "template" and is_distinctive(self.name))
            self._gap("its name is written in a template, in configuration or in another language", first)
        elif module := self.project.index.module(path) if path == self.home.path else self._parsed(path):
            self._in_module(module, [offset for offset, _ in places])

    def _parsed(self, path: str) -> Module | None:
        self.files_read += 1
        is_assured = self.files_read <= _LEAST_FILES
        module = self.project.index.module(path) if is_assured else self.enumerator.module(path, self.limit)
        if module is None:
            reason = self.project.index.unread.get(path)
            self._cut_short(
                f"a file that names it is {reason}" if reason else "too many files name it to read", Cite(path)
            )
        return module

    def _cut_short(self, reason: str, place: Cite) -> None:
        self._gap(reason, place)
        self.census.is_partial = True

    def _in_module(self, module: Module, offsets: Sequence[int]) -> None:
        mentions = {name_offset(each): each for each in module.mentions(self.name)}
        declared = self.code.outline(module).declarations(self.name)
        for offset in offsets:
            if any(start <= offset < end for start, end in module.damage):
                self._gap("a file that names it has a syntax error", Cite(module.path, module.line_at(offset)))
            elif offset in mentions:
                self._mention(mentions[offset], is_declaration=offset in declared)
            else:
                self._other(module, offset, is_declaration=offset in declared)
        for exported, node in module.exports.items() if not self.owner else ():
            if self._is_exported_by(node):
                self.census.is_exported = True
                self.census.homes.append(module)
                self.default_homes += [module] * (exported == "default")
                if exported not in ("default", self.name):
                    self._gap("it is exported under another name", cite(node))

    def _mention(self, node: Name | Field, is_declaration: bool = False) -> None:
        meaning = self.project.calls.meaning(node)
        if meaning is self.definition:
            assign = node.parent
            is_defined = isinstance(assign, Assign) and assign.target is node and (is_declaration or assign.declares)
            if not (is_defined or node in node.module.exports.values()):
                self.census.sites.append(Site(node, True))
        elif self._may_be(node, meaning):
            self.census.sites.append(Site(node, self._may_dispatch(node, meaning)))

    def _may_dispatch(self, node: Name | Field, meaning: object) -> bool:
        """A call of the method that this one overrides, on an object that may be of this one's class."""
        if not (self.owner and isinstance(node, Field) and isinstance(meaning, Function)):
            return False
        is_super = isinstance(node.owner, This) and node.owner.inherited
        return not is_super and self.project.types.declared(node.owner).cls in self.project.names.lineage(self.owner)

    def _may_be(self, node: Name | Field, meaning: object) -> bool:
        if isinstance(node, Field):
            # An inferred type can be wrong, so only a path of names rules a field out.
            return self.owner is not None or self.project.names.symbol(node) is None
        definitions = node.variable.definitions if node.variable else ()
        if any(self.name in each.steps for each in definitions):
            return True  # Taken out of an object, which may be a module or an instance.
        if self.owner:
            return not definitions or node.scope is self.home.main
        is_rebound = len(definitions) > 1 and any(each.source in ("import", "declaration") for each in definitions)
        return meaning is None or is_rebound

    def _other(self, module: Module, offset: int, is_declaration: bool) -> None:
        """A definition, an import, a string, a comment, a type or a key."""
        around, place = nodes_at(module, offset), Cite(module.path, module.line_at(offset))
        node, imports = innermost(around), [each for each in around if isinstance(each, Import)]
        is_own = isinstance(node, Function | Class) and node.name == self.name and self._names_itself(node, offset)
        if is_own or (is_declaration and not isinstance(node, Constant)):
            self._namesake(node, place)
        elif is_prose_in(node, module, offset) or (isinstance(node, Name) and node in module.exports.values()):
            return
        elif imports:
            self._imported(module, imports)
        elif isinstance(node, Constant):
            self._string(node, place)
        elif isinstance(self.definition, Class) and isinstance(node, Parameter | Function | Member | Class | Assign):
            if self.project.names.global_name(module, self.name) in (self.definition, None):
                self.census.types.append((node, place))
        else:
            self._gap("its name is written where it cannot be followed", place)

    def _names_itself(self, node: Function | Class, offset: int) -> bool:
        return offset == next(word_offsets(node.home.source, self.name.encode(), node.start), None)

    def _namesake(self, node: Node | None, place: Cite) -> None:
        if node is self.definition or node is None:
            return
        is_member = isinstance(node, Member) or isinstance(node.parent, Class | Pair) or is_prototype(node)
        if isinstance(self.definition, Function) and node.start <= self.definition.start < node.end:
            is_member = is_member and node.module is not self.home  # The field that holds an arrow function.
        if self.owner and is_member:
            self.has_namesake = True
            self._gap("another member has its name, so it may be an override or be overridden", place)
        elif not self.owner and not is_member and node.module is self.home:
            self._gap("its name is defined twice", place)

    def _string(self, node: Constant, place: Cite) -> None:
        parent, definition = node.parent, self.definition
        if isinstance(parent, Call) and is_test(place.path) and _TEST_TITLE.match(parent.callee.text):
            return
        if isinstance(parent, Pair) and parent.key is node:
            is_shorthand = parent.value.start == node.start  # Its value is a mention of its own.
            if is_shorthand or not self.owner or parent.value is definition:
                return
            self.has_namesake |= isinstance(parent.value, Function)
        if any(isinstance(each, Assign) and each.target.text == "__all__" for each in node.ancestors()):
            self._gap("`__all__` declares it public API", place)
        elif not (isinstance(definition, Node) and definition.holds(node) and _is_message(node.text)):
            self._gap("its name is written in a string", place)

    def _imported(self, module: Module, imports: Sequence[Import]) -> None:
        for each in imports if not self.owner else ():
            if each.member == self.name and self.project.names.imported(each) in (self.definition, None):
                self.census.homes += [module] * (module_word(module.path) not in module.path.rpartition("/")[2])
                if each.local != self.name:
                    self._under_alias(each, self.project.names.imported(each) is self.definition)

    def _under_alias(self, node: Import, is_sure: bool) -> None:
        module, alias = node.module, node.local
        mentions = [each for each in module.mentions(alias) if isinstance(each, Name)]
        uses = [each for each in mentions if each.variable and any(d.node is node for d in each.variable.definitions)]
        for use in (each for each in uses if not self.enumerator.is_ignored(module.path, each.line)):
            if use not in module.exports.values():
                self.census.sites.append(Site(use, is_sure))
            elif alias != self.name:
                self._gap("it is exported under another name", cite(use))
        seen = {each.start for each in mentions}
        offsets = word_offsets(module.source, alias.encode()) if alias != self.name else ()
        for offset in (each for each in offsets if each not in seen and not node.start <= each < node.end):
            if not (is_prose(module, offset) or self.enumerator.is_ignored(module.path, module.line_at(offset))):
                self._gap("its name is written where it cannot be followed", Cite(module.path, module.line_at(offset)))

    def _default_importers(self, home: Module) -> None:
        """Whoever imports a default export need never write its name."""
        for node in self._imports_of(home):
            if not node.local.startswith("<"):
                self._under_alias(node, True)
            elif node.local != f"<{self.name}>":
                self._gap("it is exported under another name", cite(node))

    def _imports_of(self, home: Module) -> Iterator[Import]:
        files, word = self.code.files, module_word(home.path)
        as_source = re.compile(rf"""["'/]{re.escape(word)}(?:/index)?(?:\.\w+)?["']""".encode())
        paths = {path for path in files.containing(word, "code", "test") if as_source.search(files.content(path))}
        if word not in home.path.rpartition("/")[2]:  # An index file is "." or ".." to those below it.
            below = (path for path in files.with_role("code", "test") if path.startswith(home.path.rpartition("/")[0]))
            paths |= {path for path in below if re.search(rb"""["'][./]+(?:index)?["']""", files.content(path))}
        for path in sorted(paths, key=lambda path: (is_test(path), path)):
            module = self._parsed(path) if lane_name(path) == home.lane.name else None
            for each in module.imports if module else ():
                wants_default = each.member in (None, "default") and each.local != "*"
                if wants_default and home.path in home.lane.locate(self.project.index.layout, path, each.source):
                    yield each

    def _gap(self, reason: str, place: Cite) -> None:
        self.census.gaps.append(Gap(reason, place))
