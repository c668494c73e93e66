"""Whether a value is surely there. A declared type is a claim, so it is traced back to what is really passed."""

from scanners.intent.study import Study
from scanners.intent.values import Input, given, value_of
from scanners.intent.vocabulary import ADMITS_NOTHING
from scanners.lanes.binding import Definition
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Call, Class, Function, Loop, Name, Node, Parameter
from scanners.resolve.bodies import results_of
from scanners.resolve.flow import always_exits
from scanners.usage.reading import is_hidden

_DEEPEST = 4


def is_present(study: Study, node: Node | None, depth: int = 0) -> bool:
    if node is None or depth > _DEEPEST:
        return False
    if value := value_of(study.project, node):
        return not value.is_nothing
    if isinstance(node, Loop):
        return node.iteration is not None and not node.method and isinstance(node.iteration.returns, Kind)
    if isinstance(node, Call):
        return _gives_a_value(study, node, depth)
    variable = node.variable if isinstance(node, Name) else None
    if variable is None or len(variable.definitions) != 1 or is_hidden(variable):
        return False
    return _is_given_a_value(study, variable.definitions[0], node, depth)


def _gives_a_value(study: Study, call: Call, depth: int) -> bool:
    callee = study.project.names.symbol(call.callee)
    if isinstance(callee, Class):
        return True
    if not isinstance(callee, Function) or callee.owner or callee.decorators or not always_exits(callee.body):
        return False
    has_bare_return = any(getattr(each, "kind", "") == "return" and not any(each.children()) for each in callee.walk())
    return not has_bare_return and all(is_present(study, each, depth + 1) for each in results_of(callee))


def _is_given_a_value(study: Study, definition: Definition, use: Node, depth: int) -> bool:
    made = definition.node
    if isinstance(made, Assign) and not definition.steps:
        has_run = made.parent is not None and made.parent.holds(use) and made.end <= use.start
        return has_run and is_present(study, made.value, depth + 1)
    if not isinstance(made, Parameter) or definition.steps:
        return False
    function, wanted = made.scope, Input(made.name, made, made, None)
    if not (_is_filled_by_a_route(study, function) or study.gap(function) is None):
        return False
    sites = study.sites(function)
    if not sites:
        return made.type is not None and wanted.is_required and not ADMITS_NOTHING.search(made.text)
    return all(is_present(study, given(study.project, each, wanted).node, depth + 1) for each in sites)


def _is_filled_by_a_route(study: Study, function: Function) -> bool:
    """Such a framework fills a required parameter or refuses the request, unless a dependency supplies it."""
    entry = study.project.entries.of(function)
    is_route = bool(entry and entry.side == "request" and entry.rule and entry.rule.inputs and not entry.registration)
    return is_route and not study.sites(function) and all(map(study.project.entries.takes_input, function.parameters))
