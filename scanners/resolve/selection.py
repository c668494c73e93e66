"""Reads which elements a loop selects, and whether it selects them by a key that an index could look up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from scanners.index.patterns import matches
from scanners.lanes.tables import Kind, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Emit,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Node,
    Unary,
)
from scanners.resolve.bodies import emitted
from scanners.resolve.flow import always_exits, atoms

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts

_PREFIX_TEST = r"(?i)^starts?_?with\??$"


def walk_of(node: Node | None) -> Walk | None:
    return node.iteration.walk if isinstance(node, Loop) and node.iteration else None


def statements_of(loop: Loop) -> Sequence[Node]:
    body = loop.body.body if isinstance(loop.body, Function) else loop.body
    return body.statements if isinstance(body, Block) else [body]


def is_search(loop: Loop) -> bool:
    """Whether the library, or the reader of a lazy comprehension, stops at the first hit."""
    is_lazy = loop.iteration is not None and loop.iteration.returns is Kind.STREAM
    is_read_once = is_lazy and isinstance(loop.parent, Call) and loop.parent.name in ("next", "any", "all")
    return is_read_once or walk_of(loop) in (Walk.FIND, Walk.TEST)


def stops_at_a_hit(loop: Loop) -> bool:
    """Whether a loop written out by hand is left as soon as an element passes its test."""
    branches = (each.then for each in statements_of(loop) if isinstance(each, If) and loop.iteration is None)
    lasts = (each.statements[-1] if isinstance(each, Block) and each.statements else each for each in branches)
    skips = any(isinstance(each, If) and _skips_element(each.then) for each in statements_of(loop))
    ends = [*lasts, *(_trailing_exits(loop) if skips and loop.iteration is None else ())]
    return any(isinstance(each, Exit) and each.kind in ("break", "return") for each in ends)


def _trailing_exits(loop: Loop) -> Iterator[Node]:
    """The ends of the last statement, which only a hit reaches when the others were skipped."""
    last: Node = statements_of(loop)[-1]
    while isinstance(last, If | Block):
        last = last.then if isinstance(last, If) else last.statements[-1] if last.statements else loop
    yield last


def gates(loop: Loop) -> list[Node]:
    """The tests that decide whether the loop does anything with an element."""
    if walk_of(loop) in (Walk.FILTER, Walk.FIND, Walk.TEST):
        return [*emitted(loop), *(each.test for each in loop.body.find(If))]
    tests: list[Node] = []
    statements = statements_of(loop)
    for statement in statements:
        if isinstance(statement, Emit) and isinstance(statement.value, Binary) and not statement.is_yield:
            return [statement.value]
        is_last = statement is statements[-1]
        if isinstance(statement, If) and statement.otherwise is None and (is_last or always_exits(statement.then)):
            tests.append(statement.test)
        elif not _binds_locals(statement):
            # Work follows, so the tests so far gate it only if they skip to the next element.
            first = statements[0]
            return [] if isinstance(first, If) and not _skips_element(first.then) else tests
    return tests


def keys(loop: Loop, project: CodeFacts) -> Iterator[Node]:
    """The values that the gates match against something of the loop's element."""
    varies = project.variance.varies
    for atom in (atom for test in gates(loop) for atom in atoms(test)):
        left, op, right = project.library.comparison(atom) or _containment(atom, loop, project) or (atom, "", atom)
        if op in ("==", "!=") and varies(left, loop) != varies(right, loop) and _wants_equal(atom, op, loop, project):
            key = right if varies(left, loop) else left
            yield from () if isinstance(key, Constant) else [key]


def _containment(test: Node, loop: Loop, project: CodeFacts) -> tuple[Node, str, Node] | None:
    """`tag in item.tags` joins on the tag, and `path.startswith(folder)` on the folder, just as `==` would."""
    if isinstance(test, Call) and test.receiver and len(test.args) == 1 and matches(_PREFIX_TEST, test.name):
        return test.receiver, "==", test.args[0]
    collection, key = project.library.membership(test) or (None, None)
    if not isinstance(collection, Field) or key is None or not project.variance.varies(collection, loop):
        return None
    is_negated = isinstance(test, Binary) and test.op == "not in"
    is_collection = project.types.declared(collection).kind not in (Kind.STRING, None)
    return (collection, "!=" if is_negated else "==", key) if is_collection else None


def _wants_equal(test: Node, op: str, loop: Loop, project: CodeFacts) -> bool:
    """Work on all the unequal elements cannot be saved by an index; but dropping the equal ones from a list can."""
    assign, is_sole_test = loop.parent, not isinstance(test.parent, Binary)
    replaces_source = isinstance(assign, Assign) and loop.source and project.variables.same(assign.target, loop.source)
    replaces_source = replaces_source or loop.method in loop.module.lane.in_place
    if (is_search(loop) and walk_of(loop) is not Walk.FIND) or (replaces_source and is_sole_test):
        return True
    wants_equal = op == "=="
    for above in test.ancestors():
        if isinstance(above, Unary):
            wants_equal = not wants_equal
        elif not isinstance(above, Binary):
            return wants_equal != (isinstance(above, If) and above.test.holds(test) and _skips_element(above.then))
    return False


def _binds_locals(statement: Node) -> bool:
    return isinstance(statement, Assign) and not statement.op and not isinstance(statement.target, Field | Index)


def _skips_element(branch: Node) -> bool:
    (first, *rest) = branch.statements if isinstance(branch, Block) and branch.statements else [branch]
    if rest or not isinstance(first, Exit):
        return False
    gives_nothing = first.value is None or (isinstance(first.value, Constant) and not first.value.value)
    return first.kind == "continue" or (first.kind == "return" and first.scope.loop is not None and gives_nothing)
