"""Objects with no class: those that a structural type describes, or that a factory makes."""

from __future__ import annotations

from scanners.lanes.tree import Function, Node
from scanners.schema.queries.effects import Entered
from scanners.schema.queries.evaluator import Evaluator
from scanners.schema.queries.values import Opaque, Shape, Values, join


class Shapes:
    def __init__(self, evaluation: Evaluator) -> None:
        self._evaluation = evaluation

    def opened(self, values: Values, node: Node) -> Values:
        """With each type that names a value, or a function's result, replaced by that."""
        meant = (self._meant(each, node) if isinstance(each, Shape) else (each,) for each in values)
        return join(value for each in meant for value in each if not isinstance(value, Opaque))

    def field(self, shape: Shape, name: str, node: Node) -> Values:
        declared = dict(shape.ref.fields).get(name)
        return self.opened(self._evaluation.declared.typed(declared, node, shape.module), node)

    def _meant(self, shape: Shape, node: Node) -> Values:
        evaluation, ref = self._evaluation, shape.ref
        if ref.fields:
            return (shape,)
        is_result = ref.name != "typeof"
        named = ref.args[0].args if is_result else ref.args
        symbol = evaluation.project.names.global_name(shape.module, named[0].name) if named else None
        if not is_result:
            return evaluation.of_symbol(symbol, node) if symbol else ()
        return evaluation.result(Entered(evaluation.root(symbol)), node) if isinstance(symbol, Function) else ()
