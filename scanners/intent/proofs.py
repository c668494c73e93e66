"""What the text of a function proves by itself, whoever calls it. Each proof is narrow, so that it is sure."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanners.index.symbols import cite
from scanners.intent.cases import is_assert_statement
from scanners.intent.model import Judgement, Smell, accidental, unknown
from scanners.intent.values import is_awaited, is_inert
from scanners.lanes.dialect import dialect_of
from scanners.lanes.tree import Assign, Binary, Block, Constant, Exit, Function, If, Name, Node, Try
from scanners.resolve.flow import Condition, enclosing_conditions, passed, split
from scanners.usage.reading import is_hidden


def spelling(node: Node) -> object:
    """Equal for two nodes that are the same code."""
    shape = [(type(each), getattr(each, "variable", None), len(each.children())) for each in node.walk()]
    return shape, [each.text for each in node.find(Constant)], node.text.split(), is_awaited(node)


def same_arms(branch: If) -> Judgement | None:
    other = _only(branch.otherwise) if branch.otherwise else _next_statement(branch)
    then = _only(branch.then)
    if other is None or not then.text or spelling(then) != spelling(other):
        return None
    if branch.otherwise is None and not isinstance(then, Exit):
        return None
    if is_inert(branch.test) and dialect_of(branch).is_modelled:
        return accidental(Smell.SAME_BRANCHES, "Both sides run the same code, and the test has no effect.", cite(other))
    reason = "Both sides run the same code. It can go if evaluating the test has no effect."
    return unknown(reason, smell=Smell.SAME_BRANCHES)


def _only(node: Node) -> Node:
    return node.statements[0] if isinstance(node, Block) and len(node.statements) == 1 else node


def _next_statement(node: Node) -> Node | None:
    siblings = list(node.parent.statements) if isinstance(node.parent, Block) else [node]
    following = siblings[siblings.index(node) + 1 :]
    return following[0] if following and _column(following[0]) == _column(node) else None


def _column(node: Node) -> int:
    """Statements that the tree has as siblings may stand at two depths, as in and after Python's `with`."""
    return node.start - node.module.offset_of(node.line)


def settled_earlier(branch: If) -> tuple[bool, Node] | None:
    """The outcome of a test that repeats an earlier one on unchanged variables, and that earlier test."""
    if not (is_inert(branch.test) and dialect_of(branch).is_modelled) or is_assert_statement(branch):
        return None
    for outcome in (True, False):
        needed = list(split(branch.test, outcome))
        known = [(test, holds) for test, holds in _known_at(branch) if is_inert(test)]
        matched = [next((each for each, held in known if _agree((each, held), want)), None) for want in needed]
        if all(each is not None and _is_unchanged(each, branch.test) for each in matched):
            return outcome, matched[0] or branch
    return None


def _known_at(branch: If) -> Iterator[Condition]:
    yield from enclosing_conditions(branch, branch.scope)
    child: Node = branch
    for outer in branch.ancestors():
        if isinstance(outer, Function):
            return
        for each in outer.statements if isinstance(outer, Block) else ():
            if each.end <= child.start and _column(each) == _column(child) and not is_assert_statement(each):
                yield from passed(each)
        child = outer


def _agree(known: Condition, wanted: Condition) -> bool:
    (one, holds), (other, should) = known, wanted
    if spelling(one) == spelling(other):
        return holds == should
    if not (isinstance(one, Binary) and isinstance(other, Binary) and {one.op, other.op} == {"==", "!="}):
        return False
    same_sides = spelling(one.left) == spelling(other.left) and spelling(one.right) == spelling(other.right)
    return same_sides and _strictness(one) == _strictness(other) and holds != should


def _strictness(comparison: Binary) -> int:
    return len(re.findall(r"[=!]", comparison.written))


def _is_unchanged(earlier: Node, later: Node) -> bool:
    """A comparison with a constant survives any call. A container's truth survives only if nothing runs between."""
    is_about_identity = (
        isinstance(earlier, Binary) and earlier.op in ("==", "!=") and isinstance(earlier.right, Constant)
    )
    is_about_identity = is_about_identity and isinstance(earlier, Binary) and isinstance(earlier.left, Name)
    for name in earlier.find(Name):
        variable = name.variable
        if variable is None or is_hidden(variable) or variable.function is not later.scope:
            return False
        writes = [each.node for each in variable.definitions if each.source != "parameter"]
        if any(each.scope is not later.scope or each.end > earlier.start for each in writes):
            return False
    return is_about_identity or _nothing_runs_between(earlier, later)


def _nothing_runs_between(earlier: Node, later: Node) -> bool:
    """But for the exit that the earlier test guards, which the later one never sees."""
    guard = next((each for each in earlier.ancestors() if isinstance(each, If)), None)
    branch = later.parent
    if guard is None or branch is None:
        return False
    firsts = [_first(each) for each in (guard.then, guard.otherwise) if each]
    return is_inert(guard.test) and (branch in firsts or (guard.otherwise is None and _next_statement(guard) is branch))


def _first(node: Node) -> Node:
    return node.statements[0] if isinstance(node, Block) and node.statements else node


def needless_handler(attempt: Try, handler: Node) -> Judgement | None:
    if not dialect_of(attempt).is_modelled:
        return None
    if all(map(_cannot_fail, attempt.body.walk())) and not re.search(r"\b(await|with)\b", attempt.body.text):
        reason = "What it guards only moves constants and variables, which raises nothing."
        return accidental(Smell.IMPOSSIBLE_ERROR, reason, cite(attempt.body))
    if len(attempt.handlers) == 1 and _only_raises_again(attempt, handler):
        return accidental(Smell.FORWARDING, "It only raises the same error again.", cite(handler))
    return None


def _cannot_fail(node: Node) -> bool:
    if isinstance(node, Name):
        variable = node.variable
        is_set_here = isinstance(node.parent, Assign) and node.parent.target is node
        return variable is not None and (is_set_here or [each.source for each in variable.definitions] == ["parameter"])
    is_plain_assignment = isinstance(node, Assign) and not node.op
    return (
        is_plain_assignment or isinstance(node, Block | Constant) or (isinstance(node, Exit) and node.kind != "throw")
    )


def _only_raises_again(attempt: Try, handler: Node) -> bool:
    last = _only(handler.statements[-1]) if isinstance(handler, Block) and handler.statements else None
    if not (isinstance(last, Exit) and last.kind == "throw"):
        return False
    head = attempt.module.source[attempt.body.end : last.start].decode(errors="replace")
    head = re.sub(r"(?:#|//).*", "", head)
    caught = re.fullmatch(r"\s*(?:except[\w\s.,()]*?(?: as (\w+))?:|catch ?\((\w+)(?:: \w+)?\) ?\{)\s*", head)
    return caught is not None and last.text.rstrip(";").split()[1:] in ([], [caught[1] or caught[2]])
