"""The inside of a definition: its exits, its loops, what it calls, and the comments on it."""

import re
from collections.abc import Iterator

from scanners.engine.code import Code
from scanners.index.patterns import chain, matches
from scanners.index.symbols import Cite, Symbol
from scanners.lanes import lane_name
from scanners.lanes.tree import Call, Exit, Function, If, Loop, Node, Try
from scanners.model import Row
from scanners.resolve.calls import own_nodes
from scanners.triage.answer import Claim, quoted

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


def queries_in_loops(code: Code, symbol: Symbol) -> list[Cite]:
    node = code.node(symbol)
    if not isinstance(node, Function):
        return []
    tables = node.module.lane.frameworks
    repeated = (call for loop in node.find(Loop) for call in loop.body.find(Call))
    queries = (
        call for call in repeated if matches(tables.lookups, chain(call)) or matches(tables.queries, chain(call))
    )
    return list(dict.fromkeys(Cite(symbol.path, call.line) for call in queries))


def scan_rows(code: Code, symbols: list[Symbol]) -> list[Row]:
    """The scan's rows in these definitions, of every status, the gravest first."""
    from scanners.engine.analysis import Outcome, analyse_file
    from scanners.engine.reporting import report_of

    project, outcome = code.project, Outcome()
    paths = [path for path in dict.fromkeys(each.path for each in symbols if each.kind != "folder") if lane_name(path)]
    for path in paths:
        module = project.index.module(path)
        units = [
            unit
            for unit in ([module.main, *module.units] if module else ())
            if any(_shares_lines(each, unit) for each in symbols)
        ]
        outcome.add(analyse_file(path, project, units))
    rows = [each.row for each in outcome.results]
    # A file's recursive SQL is judged whole, wherever in it the definition lies.
    rows = [row for row in rows if row.path not in paths or any(_holds(each, row) for each in symbols)]
    return list(report_of(rows, outcome, paths, project, None, {}).rows) if rows else []


def _shares_lines(symbol: Symbol, unit: Function) -> bool:
    if unit is unit.home.main:
        return symbol.path == unit.home.path and symbol.kind in ("file", "variable")
    return symbol.spans(unit.home.path, unit.line) or (
        symbol.path == unit.home.path and unit.line <= symbol.line <= unit.end_line
    )


def _holds(symbol: Symbol, row: Row) -> bool:
    return symbol.spans(row.path, row.line) or any(
        symbol.spans(each.path, each.line) for each in row.related if each.role == "loop"
    )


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
