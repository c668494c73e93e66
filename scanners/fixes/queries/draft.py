"""A patch to a query that is being written, with the imports that its names need."""

import re
from collections.abc import Iterator, Sequence

from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch
from scanners.fixes.safety import need
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import indent_at, source_of, statements, text_of
from scanners.index.patterns import matches
from scanners.lanes.tree import Class, Import, Name, Node
from scanners.resolve.names import Namespace

_CHECKERS = r"\b(mypy|(based)?pyright|pyrefly)\b"


class QueryDraft(Draft):
    """What a framework file knows as `Writing`."""

    def __init__(self, site: Site, near: Node) -> None:
        super().__init__(site, near)
        self._module, self._near = near.module, near
        self._imports = [each for each in self._module.imports if each.parent is self._module.main.body]
        self._wanted: dict[str, set[str]] = {}  # By source.

    @property
    def is_type_checked(self) -> bool:
        return self.style.is_typed and (not self.style.is_python or matches(_CHECKERS, self.project.index.manifests))

    def quoted(self, text: str) -> str:
        return self.style.quoted(text)

    def source(self, node: Node) -> str:
        return source_of(node)

    def imported(self, packages: str, member: str) -> str:
        sources = packages.split()
        known = [each for each in self._imports if each.source in sources and not self._is_shadowed(each.local)]
        if found := next((each for each in known if each.member == member), None):
            return found.local
        if whole := next((each for each in known if each.member is None and "." not in each.source), None):
            return f"{whole.local}.{member}"
        return self._add(next((each.source for each in known if each.member), sources[0]), member)

    def model(self, cls: Class | None) -> str:
        if cls is None:
            raise NoFix("the patch must name a model that was not found")
        if cls.home is self._module and not self._is_shadowed(cls.name):
            is_early = self._near.scope is self._module.main and self._near.start < cls.end
            need(not is_early, f"the query is built before `{cls.name}` is defined")
            return cls.name
        if name := next(self._names_of(cls), None):
            return name
        for each in (each for each in self._imports if each.member):
            homes = self.project.names.modules(Namespace(self._module, each.source))
            if any(self.project.names.global_name(home, cls.name) is cls for home in homes):
                return self._add(each.source, cls.name)
        raise NoFix(f"the patch must name `{cls.name}`, and the file imports nothing from {cls.home.path}")

    def _names_of(self, cls: Class) -> Iterator[str]:
        names = self.project.names
        visible = [(each, names.imported(each)) for each in self._imports if not self._is_shadowed(each.local)]
        yield from (each.local for each, symbol in visible if symbol is cls)
        # A module that merely imports the model too is no way to name it.
        for each, symbol in visible:
            homes = names.modules(symbol) if isinstance(symbol, Namespace) else ()
            is_home = any(
                home is cls.home or cls.home.path.startswith(home.path.removesuffix("__init__.py")) for home in homes
            )
            if is_home and names.global_name(self._module, f"{each.local}.{cls.name}") is cls:
                yield f"{each.local}.{cls.name}"

    def _is_shadowed(self, name: str) -> bool:
        is_inside = self._near.scope is not self._module.main
        uses = self._module.named_in(self._near.scope.unit).get(name, ()) if is_inside else ()
        return any(isinstance(each, Name) and each.variable and not each.variable.is_top_level for each in uses)

    def _add(self, source: str, member: str) -> str:
        is_taken = member in self._module.variables or self._is_shadowed(member)
        need(not is_taken, f"the patch needs `{member}`, a name that the file uses for something else")
        self._wanted.setdefault(source, set()).add(member)
        return member

    def finish(self, edits: Sequence[Edit], summary: str) -> Patch:
        imports = [edit for source, members in sorted(self._wanted.items()) for edit in self._edits(source, members)]
        return self.patch([*imports, *edits], summary)

    def _edits(self, source: str, members: set[str]) -> Iterator[Edit]:
        sibling = next((each for each in self._imports if each.source == source and each.member), None)
        listed = self._listed(sibling) if sibling else []
        if sibling is None or not listed:
            yield self._new_line(source, sorted(members, key=_as_sorted))
            return
        text = self._module.source
        is_stacked = b"\n" in text[sibling.start : listed[0][0]]
        gap = f",\n{indent_at(text, listed[0][0])}" if is_stacked else ", "
        for member in sorted(members, key=_as_sorted):
            after = next((start for start, _, name in listed if _as_sorted(name) > _as_sorted(member)), None)
            at, written = (after, member + gap) if after else (listed[-1][1], gap + member)
            yield Edit(at, at, written, True)

    def _listed(self, one: Import) -> list[tuple[int, int, str]]:
        """The range and text of each name that the import's statement lists."""
        statement = statements(self._module, one.start, one.end)[0]
        clauses = (each for clause in statement.named_children for each in clause.named_children)
        braces = next((each.named_children for each in clauses if each.type == "named_imports"), ())
        is_for_types = any(each.type == "type" for each in statement.children)
        names = statement.children_by_field_name("name") if self.style.is_python else () if is_for_types else braces
        return [
            (each.start_byte, each.end_byte, text_of(each, self._module)) for each in names if each.type != "comment"
        ]

    def _new_line(self, source: str, members: Sequence[str]) -> Edit:
        """Beside the import whose source is nearest in sorted order, which is most likely in the right block."""
        need(self._imports, "the file has no imports for a new one to stand beside")
        names, package = ", ".join(members), re.split(r"[./]", source)[0]
        line = f"from {source} import {names}"
        if not self.style.is_python:
            need(b"require(" not in self._module.source, "a new import would have to be a `require`")
            line = self.style.lines([f"import {{ {names} }} from {self.quoted(source)};"], "")
        family = [each for each in self._imports if re.split(r"[./]", each.source)[0] == package]
        own = [each for each in self._imports if self.project.names.modules(Namespace(self._module, each.source))]
        later = [each for each in family if each.source > source] if family else own
        beside = later[0] if later else (family or self._imports)[-1]
        statement = statements(self._module, beside.start, beside.end)[0]
        text = self._module.source
        if later and not family and beside is not self._imports[0]:  # At the end of the block above the project's own.
            beside, later = self._imports[self._imports.index(beside) - 1], []
            statement = statements(self._module, beside.start, beside.end)[0]
        if later:
            start = text.rfind(b"\n", 0, statement.start_byte) + 1
            return Edit(start, start, f"{line}\n", True)
        end = text.find(b"\n", statement.end_byte) + 1
        return Edit(end, end, f"{line}\n", True)


def _as_sorted(name: str) -> tuple[bool, bool, str]:
    """As isort orders names: constants, classes, and then the rest."""
    return not name.isupper(), name[:1].islower(), name.lower()
