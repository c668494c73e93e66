"""Finds the rows behind a helper that gives one object for each: `return rows.map(toSummary)`."""

from scanners.lanes.orm import Form
from scanners.lanes.tables import Kind, Walk
from scanners.lanes.tree import Assign, Call, Cast, Function, If, Loop, Name, Node
from scanners.resolve.bodies import results_of
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.rows import fetched
from scanners.schema.queries.values import Frame, Stored, only


def converted_rows(call: Call, frame: Frame, evaluation: Evaluation, above: tuple[Function, ...] = ()) -> list[Stored]:
    entered = evaluation.effect(call, frame).entered
    if len(entered) != 1 or entered[0].is_guessed or entered[0].function.decorators or entered[0].function in above:
        return []
    inner, results = entered[0].frame, results_of(entered[0].function)
    result = _unchanged(results[0]) if len(results) == 1 else None
    if isinstance(result, Call):
        return converted_rows(result, inner, evaluation, (*above, inner.function))
    if not (isinstance(result, Loop) and result.source and _keeps_each(result)):
        return []
    source = _unchanged(result.source)
    rows = only(Stored, evaluation.value(source, inner)) if isinstance(source, Call) else []
    return [fetched(each, result) for each in rows if each.form is Form.ROWS or not each.orm.runs_when_awaited]


def _unchanged(node: Node) -> Node | None:
    """What a local is given, if this is its only use."""
    if isinstance(node, Cast):
        return _unchanged(node.value)
    if not isinstance(node, Name):
        return node
    variable = node.variable
    if variable is None or variable.is_top_level or len(variable.definitions) != 1 or variable.definitions[0].steps:
        return None
    made = variable.definitions[0].node
    is_alone = isinstance(made, Assign) and all(each in (node, made.target) for each in variable.uses)
    return _unchanged(made.value) if isinstance(made, Assign) and is_alone and made.value else None


def _keeps_each(loop: Loop) -> bool:
    """A comprehension's condition or second loop is in its body."""
    is_plain = isinstance(loop.body, Function) or not any(isinstance(each, If | Loop) for each in loop.body.walk())
    return (
        is_plain
        and loop.iteration is not None
        and loop.iteration.walk is Walk.MAP
        and loop.iteration.returns not in (Kind.MAP, Kind.SET)
    )
