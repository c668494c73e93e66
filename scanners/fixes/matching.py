"""Recognises an inner loop that only works on the elements whose key equals some value."""

from dataclasses import dataclass

from scanners.fixes.safety import is_plain, need, quoted, result_of, uses_variable
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.lanes.tree import Binary, Block, Call, Emit, Exit, Function, If, Loop, Name, Node

_SEARCHES = ("find", "findLast", "findIndex", "filter", "some")


@dataclass(frozen=True)
class Join:
    loop: Loop
    element: Name
    key: Node  # The side of the equality that depends on the element.
    wanted: Node
    equality: Binary  # Or the inequality that turns the other elements away.
    test: Node  # The whole condition, of which the equality is the first part.
    guard: If | None  # The statement or clause that holds the condition.

    def key_of(self, value: str) -> str:
        """The key's text for another element."""
        text = self.key.text.encode()
        for name in reversed([each for each in self.key.find(Name) if each.variable is self.element.variable]):
            text = text[: name.start - self.key.start] + value.encode() + text[name.end - self.key.start :]
        return text.decode()


def join_at(site: Site) -> Join:
    """Raises `NoFix`."""
    loop = next(site.operation.find(Loop), None)
    if loop is None:
        raise NoFix
    element = loop.target
    if isinstance(callback := loop.body, Function):
        need(len(callback.parameters) == 1 and not callback.text.startswith("async"))
        need(not callback.parameters[0].gathers)
        element = callback.parameters[0].target
    test, guard, skips = _condition(loop)
    equality = test
    while isinstance(equality, Binary) and equality.op == ("or" if skips else "and"):
        equality = equality.left
    if not (test and isinstance(element, Name) and element.variable and isinstance(equality, Binary)):
        raise NoFix
    strict = ("!=" if skips else "==") + "=" * (not site.is_python)
    need(equality.written != strict[:-1], "`==` converts types, and a map's keys would not")
    need(strict.startswith(equality.op) and equality.written in (strict, f"! {strict}"))  # After TypeScript's `key!`.
    key, wanted = sorted((equality.left, equality.right), key=lambda side: not uses_variable(side, element.variable))
    need(uses_variable(key, element.variable) and not uses_variable(wanted, element.variable))
    need(is_plain(key) and is_plain(wanted), f"{quoted(equality)} calls code that may have effects")
    need(
        all(name.variable in (None, element.variable) for name in key.find(Name)),
        f"{quoted(key)} depends on more than the element",
    )
    # A Python loop leaves its variable behind, and would now leave another.
    is_own = all(loop.holds(use) or _is_rebound(use) for use in element.variable.uses)
    need(is_own, f"{quoted(element)} is read after its loop, and would have another value")
    return Join(loop, element, key, wanted, equality, test, guard)


def _condition(loop: Loop) -> tuple[Node | None, If | None, bool]:
    """The test of each element, the statement that holds it, and whether it is true of the elements passed over."""
    body = loop.body
    if isinstance(body, Function):
        if loop.method in _SEARCHES:
            return result_of(body), None, False
        need(loop.method == "forEach")
        body = body.body
    first, *rest = _statements(body) or [body]
    if isinstance(first, Emit) and not rest and callee_of(loop) in ("any", "all"):
        return first.value, None, callee_of(loop) == "all"
    if not (isinstance(first, If) and first.otherwise is None):
        raise NoFix
    if not rest:
        return first.test, first, False
    skip = "return" if isinstance(loop.body, Function) else "continue"
    ways = _statements(first.then)
    need(len(ways) == 1 and isinstance(ways[0], Exit) and ways[0].text.rstrip(";") == skip)
    return first.test, first, True


def _statements(node: Node) -> list[Node]:
    return list(node.statements) if isinstance(node, Block) else [node]


def _is_rebound(use: Name) -> bool:
    loops = (each for each in use.ancestors() if isinstance(each, Loop))
    return any(isinstance(each.target, Name) and each.target.variable is use.variable for each in loops)


def callee_of(loop: Loop) -> str:
    return loop.parent.callee.text if isinstance(loop.parent, Call) else ""


def quantifier(join: Join) -> Node | None:
    """The call of `any` or `all` whose element is the test."""
    is_bare = join.guard is None and not isinstance(join.loop.body, Function)
    return join.loop.parent if is_bare and callee_of(join.loop) in ("any", "all") else None
