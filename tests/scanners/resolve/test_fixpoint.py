import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanners.resolve.fixpoint import Fixpoint


def reaching(edges):
    solver = Fixpoint(lambda node: frozenset([node]).union(*map(solver.of, edges.get(node, ()))), frozenset())
    return solver


@given(st.dictionaries(st.integers(0, 40), st.lists(st.integers(0, 40), max_size=3)), st.permutations(range(41)))
def test_circles_give_the_same_answers_in_any_order(edges, order):
    solver = reaching(edges)
    for start in order:
        seen, pending = set(), [start]
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                pending += edges.get(node, ())
        assert solver.of(start) == seen


def test_a_long_chain_needs_no_stack_and_few_rounds():
    runs = []

    def ends(node):
        runs.append(node)
        return node == 20_000 or solver.of(node + 1)

    solver = Fixpoint(ends, False)
    assert solver.of(0)
    assert len(runs) <= 2 * 20_001


def test_an_interrupted_question_leaves_no_half_answer():
    faults = [TimeoutError()]

    def depth(node):
        if node == 3 and faults:
            raise faults.pop()
        return 0 if node == 3 else 1 + solver.of(node + 1)

    solver = Fixpoint(depth, 0)
    with pytest.raises(TimeoutError):
        solver.of(0)
    assert solver.of(0) == 3
