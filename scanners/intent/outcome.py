"""Data flow inside one function: what a node depends on, and whether it can change the function's outcome."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from scanners.cost.facts import Project
from scanners.index.patterns import chain
from scanners.intent.vocabulary import LOGGING
from scanners.lanes.binding import Variable, bound_names
from scanners.lanes.tree import Assign, Block, Call, Emit, Exit, Function, If, Loop, Name, Node, Switch, This


def is_logging(node: Node) -> bool:
    return isinstance(node, Call) and LOGGING.search(chain(node)) is not None


def only_logs(node: Node | None) -> bool:
    statements = node.statements if isinstance(node, Block) else [node] if node else []
    return bool(statements) and all(map(is_logging, statements))


def nodes_in(root: Node, skipped: Sequence[Node] = ()) -> Iterator[Node]:
    pending: list[Node | None] = [root]
    while pending:
        node = pending.pop()
        if node is not None and node not in skipped:
            yield node
            pending.extend(reversed(node.children()))


class Outcome:
    """`unread` are parts of the result that no caller reads."""

    def __init__(self, project: Project, function: Function, unread: Sequence[Node] = ()) -> None:
        self._project, self._function, self._unread = project, function, unread
        self._feeders: dict[Variable, list[Node]] = {}
        self._effects: list[Node] = []
        for node in nodes_in(function.body, unread):
            self._record(node)
        self._live = self._sources(self._effects)

    def _record(self, node: Node) -> None:
        if isinstance(node, Loop) and node.source:
            parameters = node.body.parameters if isinstance(node.body, Function) else ()
            for target in (node.target, node.key, *(each.target for each in parameters)):
                for name, _ in bound_names(target):
                    self._feed(name.variable, node.source)
        written = self._written(node)
        for variable in written or ():
            self._feed(variable, node)
        if written is None and self._is_effect(node):
            self._effects.append(node)

    def _feed(self, variable: Variable | None, node: Node) -> None:
        if variable is not None:
            self._feeders.setdefault(variable, []).append(node)

    def _written(self, node: Node) -> list[Variable] | None:
        """The function's own variables that the node changes, if it changes nothing else."""
        if isinstance(node, Assign) and (names := [name for name, _ in bound_names(node.target)]):
            variables = [each.variable for each in names if each.variable and not each.variable.is_top_level]
            return variables if len(variables) == len(names) else None
        accesses = [self._project.variables.access(each.target) for each in self._project.variables.changes(node)]
        roots = [each.root for each in accesses if each and isinstance(each.root, Variable) and _is_own(each.root)]
        return roots if roots and len(roots) == len(accesses) else None

    def _is_effect(self, node: Node) -> bool:
        if isinstance(node, Exit):
            return node.kind == "throw" or (node.kind == "return" and node.scope.loop is None)
        if isinstance(node, Call):
            is_statement = isinstance(node.parent, Block)
            return not is_logging(node) and (is_statement or self._project.library.use(node) is None)
        return isinstance(node, Assign) or (isinstance(node, Emit) and node.is_yield) or bool(self._deletes(node))

    def _deletes(self, node: Node) -> bool:
        return getattr(node, "op", "") == "delete"

    def _sources(self, starts: Iterable[Node]) -> set[Node]:
        """The nodes whose values reach the starts, or decide whether they run."""
        found: set[Node] = set()
        pending = list(starts)
        while pending:
            start = pending.pop()
            if start not in found:
                for node in nodes_in(start, self._unread):
                    found.add(node)
                    if isinstance(node, Name) and node.variable:
                        pending.extend(self._feeders.get(node.variable, ()))
                pending.extend(self._controls(start))
        return found

    def _controls(self, node: Node) -> Iterator[Node]:
        for each in node.ancestors():
            if each is self._function:
                return
            if isinstance(each, Loop):
                yield from filter(None, (each.source, each.test))
            elif isinstance(each, If | Switch):
                yield from filter(None, [each.test if isinstance(each, If) else each.subject])

    def is_changed_by(self, node: Node) -> bool:
        jumps = (each for each in node.find(Exit) if each.kind in ("break", "continue") or each.scope.loop)
        loops = (loop for jump in jumps for loop in jump.ancestors() if isinstance(loop, Loop))
        regions = dict.fromkeys([node, *loops])
        return any(each in self._live for region in regions for each in region.walk())

    def inputs_of(self, node: Node) -> tuple[set[Variable], bool]:
        """The variables that the node's value comes from, and whether the own object is among its sources."""
        variables: set[Variable] = set()
        has_own = False
        pending = [node]
        while pending:
            for each in pending.pop().walk():
                has_own |= isinstance(each, This)
                if isinstance(each, Name) and each.variable and each.variable not in variables:
                    variables.add(each.variable)
                    pending.extend(self._feeders.get(each.variable, ()))
        return variables, has_own


def _is_own(variable: Variable) -> bool:
    """Whether it holds a container that was made here, so that changing it is no effect."""
    values = (each.node.value if isinstance(each.node, Assign) else None for each in variable.definitions)
    is_fresh = all(each is not None and (not each.children() or each.text.endswith("()")) for each in values)
    return (
        is_fresh
        and not variable.is_top_level
        and not any(isinstance(getattr(each.node, "value", None), Name | This) for each in variable.definitions)
    )
