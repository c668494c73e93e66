"""What a round of a loop has written, and what other code could have changed meanwhile."""

from __future__ import annotations

from collections.abc import Hashable

from scanners.classes.loop_progress.terms import Fresh, Item, Start, Term, is_constant, parts_of
from scanners.lanes.binding import Variable
from scanners.lanes.normal import root_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Binary, Call, Collection, Exit, Field, Name, Node, Pair
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import runner

HEAP = "heap"  # The cell that stands for all that unknown code can reach,
STORE = "store"  # and the one for the stored rows.


class Exposure:
    """Which variables hold something that code elsewhere could change."""

    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._exposed: dict[Variable, bool] = {}

    def is_fixed(self, node: Node) -> bool:
        """Whether it is a number or a text, which nothing changes in place."""
        definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
        is_counted = any(isinstance(each.node, Assign) and each.node.op == "-" for each in definitions)
        return is_counted or self._project.types.declared(node).kind in (Kind.NUMBER, Kind.STRING, Kind.BYTES)

    def is_exposed(self, node: Node) -> bool:
        root = root_of(node)
        if self.is_fixed(node):
            return False
        if root is not node or not isinstance(root, Name) or root.variable is None or is_shared(root.variable):
            return True
        if root.variable not in self._exposed:
            self._exposed[root.variable] = any(map(self._escapes, root.variable.uses))
        return self._exposed[root.variable]

    def _escapes(self, use: Name) -> bool:
        library, parent = self._project.library, use.parent
        if use.variable and runner(use) is not runner(use.variable.holder, inside=True):
            return True
        if isinstance(parent, Assign):
            aliased = parent.value.left if isinstance(parent.value, Binary) else parent.value
            return not parent.op and isinstance(aliased, Name | Field)
        if isinstance(parent, Field):
            return not library.measured(parent) and not library.use(parent.parent)
        is_held = isinstance(parent, Pair | Collection) and not isinstance(parent.parent, Exit)
        return is_held or (isinstance(parent, Call) and not library.use(parent))


def is_shared(variable: Variable) -> bool:
    """Whether another function can set it."""
    home = runner(variable.holder, inside=True)
    setters = (each.node for each in variable.definitions if each.source == "value")
    is_global = variable.is_top_level or variable.name in variable.function.outer_names
    return is_global or any(runner(each) is not home for each in setters)


class Memory:
    """Its cells are variables, `("field", name)` for that field of any object, `("inside", value)`, HEAP and STORE."""

    def __init__(self) -> None:
        self.cells: dict[Hashable, Term] = {}
        self.changed: dict[Hashable, int] = {}  # How many choices the path had made before each cell surely changed.
        self.choices = 0
        self.region: Node | None = None  # The branch or call that is being passed over.

    def read(self, cell: Hashable) -> Term:
        return self.cells.get(cell, Start(cell))

    def write(self, cell: Hashable, value: Term) -> None:
        if value != self.read(cell):
            self.cells[cell] = value
            if self.region is None:
                self.changed.setdefault(cell, self.choices)

    def fresh(self, source: Term = None) -> Term:
        """A value of which nothing is known, but whether it comes from the item at hand."""
        return Fresh(self.region), next((each for each in parts_of(source) if isinstance(each, Item)), None)

    def spoil(self, cell: Hashable) -> None:
        if cell not in self.changed or self.region is None:
            self.write(cell, self.fresh())

    def shared(self, value: Term) -> Term:
        """The value of something that unknown code can reach."""
        return (value, self.cells[HEAP]) if HEAP in self.cells else value

    def inside(self, value: Term) -> Term:
        """The value with all that it holds."""
        if is_constant(value) or ("inside", value) not in self.cells:
            return value
        held = self.cells["inside", value]
        return held if is_constant(held) else (value, held)

    def is_set(self, owner: Term, name: str) -> bool:
        last = self.read(("field", name))
        return isinstance(last, tuple) and last[0] == owner

    def field(self, owner: Term, name: str) -> Term:
        last = self.read(("field", name))
        if isinstance(last, tuple) and last[0] == owner:
            return self.shared(last[1])
        return self.shared((self.inside(owner), last))

    def set_field(self, owner: Term, name: str, value: Term) -> None:
        if value != self.field(owner, name):
            self.write(("field", name), (owner, value))
