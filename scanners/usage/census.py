"""Every use of a definition, found from the bytes of every file, so that one which no lane models is still seen.

It errs towards too many: a mention that may be the definition is a site, and one that cannot be read as code is a
gap. So what holds at every site of a census without gaps holds for every use that writes its name.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from scanners.index.patterns import chain
from scanners.index.scope import is_test
from scanners.index.symbols import Cite, cite
from scanners.index.texts import ROLES, Role, role_of
from scanners.index.written import innermost, is_distinctive, is_prose, is_prose_in, module_word, name_offset, nodes_at
from scanners.lanes import lane_name
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Collection,
    Constant,
    Field,
    Function,
    Import,
    Member,
    Name,
    Node,
    Pair,
)
from scanners.usage.definitions import Definitions
from scanners.usage.identity import Identity
from scanners.usage.uses import (
    Census,
    Definition,
    Gap,
    Match,
    Site,
    Use,
    UseKind,
    home_of,
    is_prototype,
    name_of,
    owner_of,
)

Lines = Mapping[str, Sequence[range]]

_LEAST_FILES = 4  # Parsed for each name whatever the limits, so that it has some evidence.
_TEST_TITLE = re.compile(r"[xf]?(?:describe|it|test|context|suite)\b")
_NOT_FOLLOWED = "its name is written where it cannot be followed"


class Censuses:
    """Takes censuses, parsing at most `budget` bytes for one name and `in_all` for all. `ignored` lines are no use."""

    def __init__(
        self, code: Definitions, budget: int = 700_000, in_all: float = float("inf"), ignored: Lines | None = None
    ) -> None:
        self.code, self.budget, self.spent = code, budget, 0
        self._in_all, self._ignored = in_all, ignored or {}
        self._parsed: set[str] = set()
        self._taken: dict[tuple[Definition, tuple[Role, ...]], Census] = {}

    def of(self, definition: Definition, roles: tuple[Role, ...] = ROLES) -> Census:
        if (definition, roles) not in self._taken:
            self._taken[definition, roles] = _Search(self, definition, roles).run()
        return self._taken[definition, roles]

    def module(self, path: str, limit: float = float("inf")) -> Module | None:
        """None once a limit is reached."""
        if path not in self._parsed:
            if self.spent > min(limit, self._in_all):
                return None
            self._parsed.add(path)
            self.spent += len(self.code.files.content(path))
        return self.code.project.index.module(path)

    def is_ignored(self, path: str, line: int) -> bool:
        return any(line in lines for lines in self._ignored.get(path, ()))


class _Search:
    def __init__(self, censuses: Censuses, definition: Definition, roles: tuple[Role, ...]) -> None:
        self.censuses, self.definition, self.roles = censuses, definition, roles
        self.code, self.project, self.files = censuses.code, censuses.code.project, censuses.code.files
        self.name, self.home, self.owner = name_of(definition), home_of(definition), owner_of(definition)
        self.identity = Identity(self.code, definition)
        self.census = Census(homes=[self.home])
        self.sites: dict[Name | Field, Match] = {}
        self.limit = censuses.spent + censuses.budget
        self.other_names: list[tuple[Module, str]] = []  # What files export it as, where that is not its name.
        self.has_namesake = False
        self.files_read = 0

    def run(self) -> Census:
        for path in self._paths() if self.name else ():
            self._in_file(path)
        for home, exported in self.other_names:
            self._under_other_name(home, exported)
        is_sole = isinstance(self.definition, Function) and self.owner and is_distinctive(self.name)
        if is_sole and not (self.has_namesake or self.census.unparsed):
            unsure = (node for node, match in self.sites.items() if match != "resolved" and isinstance(node, Field))
            self.sites |= dict.fromkeys(unsure, "likely")
        sites = (Site(node, match) for node, match in self.sites.items())
        self.census.sites = sorted(sites, key=lambda each: (each.is_test, each.cite.path, each.node.start))
        return self.census

    def _paths(self) -> list[str]:
        """The likeliest users first."""
        definition, home = self.definition, self.home
        is_nested = isinstance(definition, Node) and definition.scope is not home.main
        is_member = self.owner or (isinstance(definition, Node) and isinstance(definition.parent, Pair))
        records = (each for each in home.exports.values() if isinstance(each, Collection))
        offered = [*home.exports.values(), *(pair.value for each in records for pair in each.find(Pair))]
        is_kept_back = home.exports and b"exports" not in home.source and not any(map(self.identity.is_it, offered))
        if not is_member and (is_nested or is_kept_back):
            return [home.path] * (role_of(home.path) in self.roles)
        hint = (self.owner.name if self.owner else module_word(home.path)).encode(errors="replace")
        found = self.files.containing(self.name, *self.roles)
        return sorted(found, key=lambda path: (path != home.path, hint not in self.files.content(path), is_test(path)))

    def _in_file(self, path: str) -> None:
        places = [
            each for each in self.files.occurrences(self.name, path) if not self.censuses.is_ignored(path, each[1])
        ]
        role = role_of(path)
        is_code = lane_name(path) == self.home.lane.name and role != "generated"
        if places and is_code and (module := self._parsed(path)):
            self._in_module(module, [offset for offset, _ in places])
        elif places and not (is_code and role == "code"):
            self.census.others += [Use("text", path, line) for _, line in places]
            if role != "docs" and not is_code:
                reason = "its name is written in a template, in configuration or in another language"
                self.census.gaps.append(Gap(reason, Cite(path, places[0][1]), "listed"))

    def _parsed(self, path: str) -> Module | None:
        self.files_read += 1
        is_assured = self.files_read <= _LEAST_FILES
        module = self.project.index.module(path) if is_assured else self.censuses.module(path, self.limit)
        if module is None:
            cause = self.project.index.unread.get(path)
            reason = f"a file that names it is {cause}" if cause else "too many files name it to read"
            self.census.gaps += [Gap(reason, Cite(path))] * (not self.census.unparsed)
            self.census.unparsed.append(path)
        return module

    def _in_module(self, module: Module, offsets: Sequence[int]) -> None:
        mentions = {name_offset(each): each for each in module.mentions(self.name)}
        declared = self.code.outline(module).declarations(self.name)
        for offset in offsets:
            if any(start <= offset < end for start, end in module.damage):
                self._note("text", module, offset, "a file that names it could not be parsed in full")
            elif offset in mentions:
                self._mention(mentions[offset], is_declaration=offset in declared)
            else:
                self._other(module, offset, is_declaration=offset in declared)
        for exported, node in module.exports.items() if not self.owner else ():
            if self.identity.is_it(node):
                self.census.is_exported = True
                self.census.homes.append(module)
                self._exported_as(module, exported, node)

    def _mention(self, node: Name | Field, is_declaration: bool) -> None:
        meaning = self.identity.meaning(node)
        if not self.identity.is_it(meaning):
            self.has_namesake |= is_declaration  # A plain function can be called as a member of its module too.
            if match := self.identity.match(node, meaning):
                self.sites.setdefault(node, match)
        elif node in node.module.exports.values():
            self._note("import", node.module, node.start, resolved=True)
        elif not (isinstance(node.parent, Assign) and node.parent.target is node) or not (
            is_declaration or node.parent.declares
        ):
            self.sites[node] = "resolved"

    def _other(self, module: Module, offset: int, is_declaration: bool) -> None:
        """A definition, an import, a string, a comment, a type or a key."""
        around = nodes_at(module, offset)
        node, imports = innermost(around), [each for each in around if isinstance(each, Import)]
        is_own = isinstance(node, Function | Class) and node.name == self.name and self._names_itself(node, offset)
        if is_own or (is_declaration and not isinstance(node, Constant)):
            self._namesake(node, Cite(module.path, module.line_at(offset)))
        elif is_prose_in(node, module, offset):
            self._note("comment", module, offset)
        elif isinstance(node, Name) and node in module.exports.values():
            return
        elif imports:
            self._imported(module, imports, offset)
        elif isinstance(node, Constant):
            self._string(node, offset)
        elif isinstance(self.definition, Class) and node:
            meaning = self.project.names.global_name(module, self.name)
            if meaning in (self.definition, None):
                self.census.others.append(Use("read", module.path, module.line_at(offset), bool(meaning), node))
        else:
            self._note("text", module, offset, _NOT_FOLLOWED)

    def _names_itself(self, node: Function | Class, offset: int) -> bool:
        return offset == next(word_offsets(node.home.source, self.name.encode(), node.start), None)

    def _namesake(self, node: Node | None, place: Cite) -> None:
        if node is self.definition or node is None:
            return
        is_member = isinstance(node, Member) or isinstance(node.parent, Class | Pair) or is_prototype(node)
        if isinstance(self.definition, Function) and node.start <= self.definition.start < node.end:
            is_member = is_member and node.module is not self.home  # The field that holds an arrow function.
        self.has_namesake |= isinstance(node, Function) and not is_member
        if self.owner and is_member:
            self.has_namesake = True
            self.census.gaps.append(
                Gap("another member has its name, so it may be an override or be overridden", place)
            )
        elif not self.owner and not is_member and node.module is self.home:
            self.census.gaps.append(Gap("its name is defined twice", place))

    def _string(self, node: Constant, offset: int) -> None:
        parent, definition, module = node.parent, self.definition, node.module
        said = str(node.value)
        is_harmless = isinstance(parent, Call) and is_test(module.path) and _TEST_TITLE.match(chain(parent.callee))
        is_message = isinstance(definition, Node) and definition.holds(node) and " " in said and "(" not in said
        is_key = False
        if isinstance(parent, Pair) and parent.key is node:
            if parent.value.start == node.start or parent.value is definition:
                return  # The value of a shorthand is a mention of its own.
            is_key = not self.owner
            self.has_namesake |= isinstance(parent.value, Function)
        if any(isinstance(each, Assign) and chain(each.target) == "__all__" for each in node.ancestors()):
            self._note("import", module, offset, "`__all__` declares it public API")
        else:
            is_gap = not (is_harmless or is_message or is_key)
            self._note("string", module, offset, "its name is written in a string" * is_gap, node=node)

    def _imported(self, module: Module, imports: Sequence[Import], offset: int) -> None:
        for each in imports if not self.owner else ():
            if self.name not in (each.member, each.local):
                continue
            if (is_it := self.identity.is_it(each)) or self.project.names.imported(each) is None:
                self._note("import", module, offset, resolved=is_it)
                self.census.homes += [module] * (module_word(module.path) not in module.path.rpartition("/")[2])
                if each.local != self.name:
                    self._under_alias(each, "resolved" if is_it else "possible")

    def _under_alias(self, node: Import, match: Match) -> None:
        module, alias = node.module, node.local
        mentions = [each for each in module.mentions(alias) if isinstance(each, Name)]
        uses = [each for each in mentions if each.variable and any(d.node is node for d in each.variable.definitions)]
        for use in (each for each in uses if not self.censuses.is_ignored(module.path, each.line)):
            exported = next((name for name, each in module.exports.items() if each is use), None)
            if exported:
                self._exported_as(module, exported, use)
            else:
                self.sites[use] = match
        seen = {each.start for each in mentions}
        offsets = word_offsets(module.source, alias.encode()) if alias != self.name else ()
        for offset in (each for each in offsets if each not in seen and not node.start <= each < node.end):
            if not (is_prose(module, offset) or self.censuses.is_ignored(module.path, module.line_at(offset))):
                self._note("text", module, offset, _NOT_FOLLOWED)

    def _exported_as(self, module: Module, exported: str, node: Node) -> None:
        if exported != self.name and (module, exported) not in self.other_names:
            self.other_names.append((module, exported))
            self.census.gaps += [Gap("it is exported under another name", cite(node))] * (exported != "default")

    def _under_other_name(self, home: Module, exported: str) -> None:
        """Whoever imports it by that name, or as the default, need never write its own."""
        for node in self._imports(home, exported):
            self._note("import", node.module, node.start, resolved=True)
            if node.local.startswith("<"):
                self._exported_as(node.module, node.local.strip("<>"), node)
            else:
                self._under_alias(node, "resolved")

    def _imports(self, home: Module, exported: str) -> Iterator[Import]:
        roles = [role for role in self.roles if role in ("code", "test")]
        paths = (
            self._default_importers(home, roles) if exported == "default" else self.files.containing(exported, *roles)
        )
        for path in sorted(paths, key=lambda path: (is_test(path), path)):
            module = self._parsed(path) if lane_name(path) == home.lane.name else None
            for each in module.imports if module else ():
                if (each.member or "default") == exported and each.local != "*":
                    is_direct = home.path in home.lane.locate(self.project.index.layout, path, each.source)
                    yield from [each] * (is_direct or (exported != "default" and self.identity.is_it(each)))

    def _default_importers(self, home: Module, roles: Sequence[Role]) -> list[str]:
        files, word = self.files, module_word(home.path)
        as_source = re.compile(rf"""["'/]{re.escape(word)}(?:/index)?(?:\.\w+)?["']""".encode())
        paths = {path for path in files.containing(word, *roles) if as_source.search(files.content(path))}
        if word not in home.path.rpartition("/")[2]:  # An index file is "." or ".." to those below it.
            below = (path for path in files.with_role(*roles) if path.startswith(home.path.rpartition("/")[0]))
            paths |= {path for path in below if re.search(rb"""["'][./]+(?:index)?["']""", files.content(path))}
        return list(paths)

    def _note(
        self,
        kind: UseKind,
        module: Module,
        offset: int,
        gap: str = "",
        resolved: bool = False,
        node: Node | None = None,
    ) -> None:
        use = Use(kind, module.path, module.line_at(offset), resolved, node)
        self.census.others.append(use)
        self.census.gaps += [Gap(gap, use.cite, "listed")] * bool(gap)
