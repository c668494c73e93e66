"""Recognises the code that runs when a call has failed, and whether it waits before it tries again."""

from collections.abc import Iterable

from scanners.index.patterns import matches
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Constant, Function, Name, Node, Try, Unknown
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import conditions, runner
from scanners.resolve.library import number_in

FAILED_STATUS = range(400, 600)
_PAUSE = r"(?i)sleep|delay|wait|back_?off|pause"  # For the helpers of libraries, which no table lists.


def failure_before(node: Node, project: CodeFacts) -> Node | None:
    """What must have failed for the node to run: a handler's body, or the test of an error or a status."""
    child = node
    for above in node.ancestors():
        if isinstance(above, Try) and child in above.handlers:
            return above.body
        if isinstance(above, Call) and above.name == "catch" and isinstance(child, Function):
            return above.receiver
        if isinstance(above, Function) and above.name:
            break
        child = above
    tests = ((test, truth) for test, truth in conditions(node) if isinstance(test, Binary))
    return next((test for test, truth in tests if _tells_of_failure(test, truth, project)), None)


def _tells_of_failure(test: Binary, truth: bool, project: CodeFacts) -> bool:
    if number_in(test.right) in FAILED_STATUS:
        return test.op in (("==", ">=", ">") if truth else ("!=", "<"))
    is_set = isinstance(test.right, Constant) and test.right.value is None and test.op == ("!=" if truth else "==")
    return is_set and test.module.lane.returns_errors and error_source(test.left, project) is not None


def error_source(error: Node, project: CodeFacts) -> Node | None:
    """The assignment that gave a variable the last result of a call, where that is the call's error."""
    for definition in project.flow.reaching(error) if isinstance(error, Name) else ():
        value = getattr(definition.node, "value", None)
        if isinstance(definition.node, Assign) and isinstance(value, Unknown | Call):
            return definition.node
    return None


def waits(nodes: Iterable[Node], project: CodeFacts) -> bool:
    """Whether the nodes, or the functions that they call, sleep or block."""
    calls = [each for each in nodes if isinstance(each, Call)]
    callees = {project.calls.callee(each) for each in calls} - {None, *map(runner, calls)}
    inner = (node for each in callees if each for node in each.body.find(Call))
    return any(project.library.does(each, Op.WAIT) or matches(_PAUSE, each.name) for each in (*calls, *inner))
