"""Reads a loop that cuts its input into pieces of limited size, and stalls on an item that fits into none."""

from scanners.cost.facts import Project
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Exit, Loop, Name, Node
from scanners.resolve.flow import atoms, is_tested, loops_around
from scanners.resolve.selection import statements_of


def unfitting_item(loop: Loop, project: Project) -> Node | None:
    """The test for room, in an inner loop that alone moves the outer one on, and that may take nothing."""
    inner = next((each for each in statements_of(loop) if isinstance(each, Loop) and each.test), None)
    if loop.test is None or inner is None or inner.test is None or next(loop.body.find(Exit), None):
        return None
    tests = list(atoms(inner.test))
    if len(tests) != 2 or tests[0].text != loop.test.text or getattr(inner.test, "op", "") != "and":
        return None
    moves = [each.node for name in loop.test.find(Name) for each in project.variables.writes_in(loop, name)]
    sides = project.library.comparison(tests[1])
    asks_for_room = sides is not None and sides[1] in ("<", "<=") and getattr(sides[0], "op", "") == "+"
    is_only_mover = all(map(inner.holds, moves))
    is_filled = sides is not None and any(_starts_at_zero(each, loop, project) for each in sides[0].children() if each)
    return tests[1] if asks_for_room and is_only_mover and is_filled and _reads_the_item(tests) else None


def _starts_at_zero(total: Node, loop: Loop, project: Project) -> bool:
    writes = (each for each in project.variables.writes_in(loop, total) if each.effect == "set")
    return any(each.value is not None and each.value.text in ("0", "0.0", "0L") for each in writes)


def _reads_the_item(tests: list[Node]) -> bool:
    """Whether what is added comes from the input, and so can be any size."""
    inputs = {each.id for each in tests[0].find(Name)}
    return any(each.id in inputs for each in tests[1].find(Name))


def unmoved_break(loop: Loop, project: Project) -> tuple[Call, Node] | None:
    """The search and the text, where a line is broken at the last space, and nothing asks whether there was one."""
    if loop.test is None or next(loop.body.find(Exit), None) or len(list(atoms(loop.test))) > 1:
        return None
    text = next(filter(None, map(project.library.measured, loop.test.walk())), None)
    moves = [each for name in loop.test.find(Name) for each in project.variables.writes_in(loop, name)]
    if text is None or len(moves) != 1 or moves[0].effect != "set" or moves[0].value is None:
        return None
    for cut in moves[0].value.find(Name):
        made = [each.node for each in project.variables.writes_to(cut)]
        is_own = len(made) == 1 and isinstance(made[0], Assign) and next(loops_around(made[0]), None) is loop
        if is_own and cut.variable and not any(map(is_tested, cut.variable.uses)):
            search = _bare_search(getattr(made[0], "value", None), moves[0].target, moves[0].value is cut, project)
            if search and search.receiver and project.variables.same(search.receiver, text) and len(search.args) > 1:
                return search, text
    return None


def _bare_search(value: Node | None, position: Node, is_taken_as_is: bool, project: Project) -> Call | None:
    """The backward search that is the whole value. Keeping it from going behind the position moves nothing on."""
    floor = project.library.does(value, Op.MAX)
    if floor and is_taken_as_is and any(project.variables.same(each, position) for each in floor.inputs):
        value = next((each for each in floor.inputs if isinstance(each, Call)), None)
    if isinstance(value, Binary) and value.op == "or" and value.right.text == "-1":
        value = value.left
    return value if isinstance(value, Call) and value.name in value.module.lane.backward_searches else None
