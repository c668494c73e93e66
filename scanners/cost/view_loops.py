"""Finds the loops of views that call a method for each item, with what the action gave them to go over."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from scanners.index.written import is_distinctive
from scanners.lanes.tree import Assign, Call, Field, Function, Node, This
from scanners.resolve.flow import loops_around
from scanners.schema.presenters import presenters_for
from scanners.schema.presenters.views import Views
from scanners.size.facts import SizeFacts


class ViewLoop(NamedTuple):
    call: Call  # In the view.
    rows: Node  # In the action.


def view_loops(method: Function, project: SizeFacts) -> Iterator[ViewLoop]:
    lane = method.home.lane
    presenters = presenters_for(project, lane) if method.owner and method.is_public and method.parameters else ()
    for views in (each for each in presenters if isinstance(each, Views)):
        for view in filter(None, (views.module(path, method) for path in views.templates_with(method.name))):
            calls = (each for page in view.units for each in page.find(Call) if each.name == method.name)
            for call in (each for each in calls if _may_run(each, method, project)):
                for name in _looped_variables(call, project):
                    actions = (each for each in views.filling(view.path, lane) if isinstance(each, Function))
                    assigns = (each for action in actions for each in action.find(Assign) if _own(each.target) == name)
                    yield from (ViewLoop(call, each.value) for each in assigns if each.value)


def _may_run(call: Call, method: Function, project: SizeFacts) -> bool:
    """Whether an action keeps an object of the method's class under the receiver's name, or the name is rare."""
    name = _own(call.receiver)
    if not name or method.owner is None:
        return False
    made = (each.call.parent for each in project.calls.references(method.owner) if each.call)
    if any(isinstance(each, Assign) and _own(each.target) == name for each in made):
        return True
    return is_distinctive(method.name) and list(project.calls.methods_named(method.name, method.home)) == [method]


def _looped_variables(call: Call, project: SizeFacts) -> Iterator[str]:
    for loop in loops_around(call):
        if loop.source and any(project.variance.varies(each, loop) for each in call.args):
            yield from islice(filter(None, map(_own, loop.source.walk())), 1)


def _own(node: Node | None) -> str:
    """The name of an instance variable, which a view shares with its action."""
    return node.name.lstrip("@") if isinstance(node, Field) and isinstance(node.owner, This) else ""
