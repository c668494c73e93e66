"""Reads a loop that moves through a text by searching it, for a search whose failure goes unnoticed."""

from scanners.facts.flow import conditions, loops_around
from scanners.facts.library import number_in
from scanners.facts.project import Project
from scanners.lanes.tree import Assign, Binary, Call, Constant, Loop, Name, Node


def unchecked_search(loop: Loop, project: Project) -> tuple[Call, Node, Node] | None:
    """The search, the position that it sets, and the text: `at = text.find("}", at) + 1` while `at < len(text)`."""
    sides = project.library.comparison(loop.test) if loop.test and loop.module.lane.text_searches else None
    text = project.library.measured(sides[2]) if sides and sides[1] in ("<", "<=") else None
    if sides is None or text is None:
        return None
    for write in project.storage.writes_to(sides[0]):
        is_own = isinstance(write.node, Assign) and next(loops_around(write.node), None) is loop
        value = write.value if is_own else None
        found = value.left if isinstance(value, Binary) and value.op == "+" and number_in(value.right) else value
        if found and (search := _search_behind(found, text, project)) and not _is_expected(search, project):
            is_relative = write.effect == "extend"  # Then only a step of exactly one stands still.
            if not is_relative or (isinstance(value, Binary) and number_in(value.right) == 1):
                return search, sides[0], text
    return None


def _search_behind(found: Node, text: Node, project: Project) -> Call | None:
    """The search of the text that gives the value, if nothing but sums and slices ever looks at that value."""
    values = list(project.sizes.origins.literals(found))
    search = values[0] if len(values) == 1 else None
    if not isinstance(search, Call) or search.name not in search.module.lane.text_searches:
        return None
    uses = found.variable.uses if isinstance(found, Name) and found.variable else []
    is_compared = any(_is_compared(each, project) for each in uses)
    return search if not is_compared and any(project.storage.same(each, text) for each in search.walk()) else None


def _is_compared(use: Node, project: Project) -> bool:
    above = list(use.ancestors())[:2]
    return any(project.library.comparison(each) or each.text.startswith("~") for each in above)


def _is_expected(search: Call, project: Project) -> bool:
    """Whether an earlier test asked for the same mark, or the search is for a mark that a variable holds."""
    mark = next((each for each in search.args if isinstance(each, Constant)), None)
    tests = (test for test, _ in conditions(search) if project.library.membership(test) or isinstance(test, Call))
    return mark is None or any(mark.text in each.text for each in tests)
