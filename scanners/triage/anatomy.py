"""The inside of a definition: its exits, its loops, what it calls, and the comments on it."""

import re
from collections.abc import Iterator

from scanners.facts.calls import own_nodes
from scanners.lanes.tree import Call, Exit, Function, If, Loop, Node, Try
from scanners.triage.answer import Claim, quoted
from scanners.triage.code import Code
from scanners.triage.rubric import Cite
from scanners.triage.symbols import Symbol

_COMMENT_LINE = re.compile(r"#|//|/?\*|\"\"\"|'''")
_COMMENT_LINES = 4


def exits(code: Code, symbol: Symbol) -> Iterator[Claim]:
    """Each return or raise, with the nearest condition that leads to it."""
    function = code.node(symbol)
    for node in own_nodes(function) if isinstance(function, Function) else ():
        if isinstance(node, Exit) and node.kind in ("return", "throw") and node.scope is function:
            yield Claim(quoted(node.text) + _condition(node), (Cite(symbol.path, node.line),))


def _condition(node: Node) -> str:
    for outer in node.ancestors():
        if isinstance(outer, Function):
            break
        if isinstance(outer, If) and outer.test.text.strip():
            # A lane may make up the negation, as for an assertion; then the test's text is the opposite of its value.
            is_made_up = getattr(outer.test, "op", "") == "not" and not re.match(r"\(*(?:not\b|!)", outer.test.text)
            return f" {'when' if (outer.then is node) != is_made_up else 'unless'} {quoted(outer.test.text)}"
        if isinstance(outer, Try) and node in outer.handlers:
            return " on an error"
        node = outer
    return ""


def loops(code: Code, symbol: Symbol) -> list[Cite]:
    node = code.node(symbol)
    return list(dict.fromkeys(Cite(symbol.path, each.line) for each in node.find(Loop))) if node else []


def callees(code: Code, symbol: Symbol) -> list[Symbol]:
    node, calls = code.node(symbol), code.project.calls
    found = (code.symbol_of(calls.callee(call) or calls.guess(call)) for call in (node.find(Call) if node else ()))
    return list(dict.fromkeys(filter(None, found)))


def comments_on(code: Code, symbol: Symbol) -> Iterator[Cite]:
    """The comment lines just above a definition, and the one that opens its body."""
    above = range(symbol.first_line - 1, max(0, symbol.first_line - 1 - _COMMENT_LINES), -1)
    for lines in (above, range(symbol.line + 1, min(symbol.line + 2, symbol.end_line + 1))):
        for line in lines:
            if not _COMMENT_LINE.match(code.files.line(symbol.path, line)):
                break
            yield Cite(symbol.path, line)
