"""Reads a walk up the folders, which must notice the root, whose parent is itself."""

from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Constant, Field, Loop, Name, Node
from scanners.resolve.flow import atoms, is_endless, loops_around

_ANY_ROOT = r"\.root\b|\.anchor\b|\bsep\b.*\)|\(['\"]/['\"]\)"


def unnoticed_root(loop: Loop, project: Project) -> tuple[Assign, Node | None] | None:
    """The step up, and the folder that the loop is sure to pass, if it names one."""
    for step in (each for each in loop.find(Assign) if next(loops_around(each), None) is loop):
        use = project.library.does(step.value, Op.PARENT_PATH)
        if not (use and use.subject and project.variables.same(use.subject, step.target)):
            continue
        comparisons = [sides for each in loop.walk() if (sides := project.library.comparison(each))]
        name = step.target.text
        ends = [b if a.text == name else a for a, _, b in comparisons if name in (a.text, b.text)]
        is_bounded = any(op not in ("==", "!=") for _, op, _ in comparisons)
        asks_more = any(
            name in each.text and not project.library.comparison(each)
            for each in (atoms(loop.test) if loop.test else ())
        )
        if asks_more and not all(map(_is_one_root, ends)):
            continue  # Such as whether it is still inside that folder.
        if (
            not is_bounded
            and not any(_is_any_root(each, loop, project) for each in ends)
            and (ends or is_endless(loop))
        ):
            return step, next((each for each in ends if not _is_one_root(each)), None)
    return None


def _is_any_root(end: Node, loop: Loop, project: Project) -> bool:
    """Whether it is the folder before, or the root that the platform gives."""
    values = project.flow.values(end)
    if isinstance(end, Name) and any(each.steps == ("root",) for each in project.flow.reaching(end)):
        return True
    return project.variance.varies(end, loop) or any(matches(_ANY_ROOT, each.text) for each in values)


def _is_one_root(end: Node) -> bool:
    return isinstance(end, Constant) or (isinstance(end, Field) and end.name == "sep")
