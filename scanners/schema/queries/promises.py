"""Where every statement gives a promise, code that meets none issues nothing. That spares evaluating most of a UI."""

from collections.abc import Sequence

from scanners.index.patterns import matches
from scanners.lanes.tables import Lane, Op
from scanners.lanes.tree import Call, Function, Node
from scanners.resolve.bodies import own_nodes
from scanners.resolve.facts import CodeFacts
from scanners.resolve.fixpoint import Fixpoint
from scanners.schema.catalogue import Catalogue


class Promises:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._catalogue = project.shared(Catalogue)
        self._has_any = Fixpoint[Function, bool](self._in_function, False)

    def are_needed(self, lane: Lane) -> bool:
        return lane.io_gives_promises and not any(each.orm.is_synchronous for each in self._catalogue.readers(lane))

    def may_query(self, function: Function, nodes: Sequence[Node]) -> bool:
        """Whether these nodes of the function may issue a statement. It may wait for them elsewhere, all at once."""
        if not self.are_needed(function.home.lane):
            return True
        return any(map(self._waits, own_nodes(function))) or any(map(self._starts_work, nodes))

    def _in_function(self, function: Function) -> bool:
        nodes = own_nodes(function)
        return any(map(self._waits, nodes)) or any(map(self._starts_work, nodes))

    def _waits(self, node: Node) -> bool:
        waiting = (Op.HOLD, Op.GATHER, Op.THEN)
        return node.is_awaited or (type(node) is Call and self._project.library.does(node, *waiting) is not None)

    def _starts_work(self, node: Node) -> bool:
        if type(node) is Function and node.loop is None:
            return self._has_any.of(node)
        if type(node) is not Call or self._project.library.use(node):
            return False
        callee = self._project.calls.callee(node)
        orms = (each.orm for each in self._catalogue.readers(node.module.lane))
        return (callee is not None and self._has_any.of(callee)) or any(
            node.name in orm.methods or any(matches(each, node.name) for each in orm.patterns) for orm in orms
        )
