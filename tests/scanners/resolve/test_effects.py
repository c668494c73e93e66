"""What one call of a function may change, in its own terms."""

from textwrap import dedent

import pytest

from scanners.cost.facts import Project
from scanners.resolve.effects import ELSEWHERE, Effects
from scanners.snapshot import MemorySnapshot

SOURCE = dedent("""
    LOG = []
    count = 0

    def sets_a_field(desk, name):
        desk.holder = name

    def through_helpers(desks):
        for desk in spare(desks):
            sets_a_field(desk, "a")

    def spare(desks):
        return [desk for desk in desks if not desk.holder]

    def changes_its_own_copy(desks):
        mine = list(desks)
        mine.sort()
        return {"first": mine.pop()}

    def changes_outer_names(line):
        global count
        count += 1
        LOG.append(line)

    def hands_it_on(desk, floor):
        archive(desk.history)

    def ping(left, right, n):
        return pong(right, left, n - 1)

    def pong(left, right, n):
        left.append(n)
        return n and ping(left, right, n)

    def climbs(node):
        while node.parent:
            node = node.parent
            node.seen = True

    class Floor:
        def __init__(self, desks):
            self.desks = desks

        def clear(self):
            self.desks.clear()

    def makes_and_clears(desks):
        Floor(desks).clear()
""")


def changes(name):
    project = Project.of(MemorySnapshot({"app.py": SOURCE}))
    function = next(each for each in project.index.module("app.py").units if each.name == name)
    found = (each for each in project.shared(Effects).of(function) if each.target.root != ELSEWHERE)
    return {".".join([getattr(each.target.root, "name", "this"), *each.target.steps, each.field]) for each in found}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sets_a_field", {"desk.holder"}),
        ("through_helpers", {"desks.[*].holder"}),
        ("spare", set()),
        ("changes_its_own_copy", set()),
        ("hands_it_on", {"desk.history.[**]"}),
        ("ping", {"left.[*]", "right.[*]"}),
        ("clear", {"this.desks.[*]"}),
        ("makes_and_clears", {"desks.[*]"}),
    ],
)
def test_the_summary_is_exact(name, expected):
    assert changes(name) == expected


def test_outer_variables_are_changed_or_rebound():
    assert {"LOG.[*]", "count.[=]"} <= changes("changes_outer_names")


def test_a_recursive_path_is_widened():
    assert "node.parent.parent.parent.parent.seen" in changes("climbs")


def test_many_paths_through_a_recursion_are_widened_to_their_root():
    calls = "".join(f"    visit(node.link{number})\n" for number in range(30))
    project = Project.of(MemorySnapshot({"app.py": f"def visit(node):\n    node.seen = True\n{calls}"}))
    [change] = project.shared(Effects).of(project.index.module("app.py").units[0])
    assert (change.target.root.name, change.target.is_wide, change.field) == ("node", True, "seen")
