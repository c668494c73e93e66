"""Says that production code never runs a function, which takes a complete census of its uses."""

from scanners.lanes.tree import Function
from scanners.usage.facts import UsageFacts
from scanners.usage.hidden import may_run_unnamed


def is_uncalled(function: Function, project: UsageFacts) -> bool:
    is_plain = function.is_unit and function.owner is None and not function.decorators and bool(function.name)
    if not is_plain or project.calls.references(function) or project.calls.is_partial(function):
        return False
    return not (project.reach.of(function) or project.indirect_calls(function) or may_run_unnamed(project, function))
