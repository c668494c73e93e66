import pytest

from scanners.cost.facts import Project
from scanners.lanes.normal import form_of
from scanners.lanes.tree import Binary, If
from scanners.snapshot import MemorySnapshot


def conditions_in(path, source):
    (function,) = Project.of(MemorySnapshot({path: source})).index.module(path).units
    return [each.test for each in function.find(If)]


@pytest.mark.parametrize(
    ("spellings", "normal"),
    [
        (("a <= b", "b >= a", "not (a > b)", "not b < a"), ("a", "<=", "b")),
        (("len(a) > 5", "5 < len(a)", "not len(a) <= 5"), ("len(a)", ">", "5")),
        (("a == LIMIT", "LIMIT == a", "not (LIMIT != a)"), ("a", "==", "LIMIT")),
        (("a not in b", "not a in b"), ("a", "not in", "b")),
    ],
)
def test_spellings_of_one_comparison_are_one_tree(spellings, normal):
    tests = conditions_in("a.py", "def f(a, b):\n" + "".join(f"    if {each}: pass\n" for each in spellings))
    assert {(each.left.text, each.op, each.right.text) for each in tests if isinstance(each, Binary)} == {normal}
    assert len({form_of(each) for each in tests}) == 1


def test_a_turned_comparison_still_knows_how_strict_it_is():
    (test,) = conditions_in("a.js", "function f(a) { if (!(null === a)) {} }")
    assert (test.left.text, test.op, test.written) == ("a", "!=", "===")


def test_a_form_ignores_layout_but_tells_variables_of_one_name_apart():
    source = "function f(a) { if (a.b /* why */ .c) {} if ((a.b).c) {} { let a; if (a.b.c) {} } }"
    first, second, shadowed = map(form_of, conditions_in("a.js", source))
    assert first == second != shadowed
