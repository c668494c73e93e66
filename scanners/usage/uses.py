"""What a census finds: the places that name a definition, and the ways in which it may be used unseen."""

from dataclasses import dataclass, field
from typing import Literal

from scanners.index.outline import label_of
from scanners.index.scope import is_test
from scanners.index.symbols import Cite, cite
from scanners.index.texts import Role, role_of
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tree import Assign, Call, Class, Field, Function, Name, Node

Definition = Node | Variable
"""A function, class or variable; or a field, as its `Member`, its `Parameter` or the `Assign` in its constructor."""

UseKind = Literal["call", "read", "write", "import", "string", "text", "comment"]

Match = Literal["resolved", "likely", "possible", "unlikely"]
"""Imports and types lead there; dispatch or a name that nothing else bears does; only the name is the same; an
inferred type, which can be wrong, leads elsewhere."""


@dataclass(frozen=True)
class Gap:
    """A way in which the definition may be used unseen."""

    reason: str  # A clause, in lower case.
    place: Cite
    kind: Literal["hidden", "listed", "outside"] = "hidden"  # "listed": the place is among the census's uses.


@dataclass(frozen=True)
class Use:
    kind: UseKind
    path: str
    line: int
    resolved: bool = False  # Imports and types lead to this definition. Otherwise only the name is the same.
    node: Node | None = field(default=None, compare=False)

    @property
    def cite(self) -> Cite:
        return Cite(self.path, self.line)

    @property
    def is_code(self) -> bool:
        return self.kind in ("call", "read", "write")

    @property
    def is_inheritance(self) -> bool:
        return isinstance(self.node, Class) and self.node.line == self.line


@dataclass(frozen=True)
class Site:
    """A name or field in code that may mean the definition."""

    node: Name | Field
    match: Match

    @property
    def is_sure(self) -> bool:
        return self.match in ("resolved", "likely")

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

    @property
    def use(self) -> Use:
        parent = self.node.parent
        is_written = isinstance(parent, Assign) and parent.target is self.node
        is_exported = parent in self.node.module.exports.values()  # As in `export default observer(Page)`.
        kind: UseKind = "call" if self.call else "write" if is_written else "import" if is_exported else "read"
        return Use(kind, self.cite.path, self.cite.line, self.match == "resolved", self.node)


@dataclass
class Census:
    sites: list[Site] = field(default_factory=list)  # Production code first.
    others: list[Use] = field(default_factory=list)  # Imports, types, strings, comments and files that are no code.
    gaps: list[Gap] = field(default_factory=list)
    homes: list[Module] = field(default_factory=list)  # Its own file, and those that export it again.
    unparsed: list[str] = field(default_factory=list)  # Files that name it, and were beyond the limit or unreadable.
    is_exported: bool = False

    @property
    def uses(self) -> list[Use]:
        """Every place, in the order of the files, but for the unlikely sites."""
        uses = {*(each.use for each in self.sites if each.match != "unlikely"), *self.others}
        return sorted(uses, key=lambda use: (use.path, use.line, use.kind, use.resolved))

    @property
    def has_all_production_code(self) -> bool:
        return all(role_of(path) != "code" for path in self.unparsed)

    @property
    def types(self) -> list[tuple[Node, Cite]]:
        """The declarations that name a class, and where."""
        return [(each.node, each.cite) for each in self.others if each.kind == "read" and each.node]

    def files(self, role: Role) -> list[Cite]:
        """The first place in each file of a role that holds no code."""
        firsts = {each.path: each.cite for each in reversed(self.others) if role_of(each.path) == role}
        return list(reversed(firsts.values()))


def home_of(definition: Definition) -> Module:
    return definition.function.home if isinstance(definition, Variable) else definition.module


def name_of(definition: Definition) -> str:
    if isinstance(definition, Function):
        return definition.name or label_of(definition)
    return str(getattr(definition.target if isinstance(definition, Assign) else definition, "name", ""))


def owner_of(definition: Definition) -> Class | None:
    if isinstance(definition, Variable):
        return None
    if isinstance(definition, Function | Class):
        return definition.parent if isinstance(definition.parent, Class) else None
    return next((each for each in definition.ancestors() if isinstance(each, Class)), None)


def is_prototype(node: Node) -> bool:
    """Whether it stands for `Type.prototype.name = function`."""
    return isinstance(node, Class) and node.form == "extension" and bool(node.home.lane.attaches)
