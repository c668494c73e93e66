"""The inside of a definition: its exits, its loops, what it calls, and the comments on it."""

import re
from collections.abc import Iterator
from itertools import groupby
from posixpath import basename

from scanners.engine.code import Code
from scanners.index.symbols import Cite, Symbol, cite
from scanners.lanes import lane_name
from scanners.lanes.tree import Call, Exit, Function, If, Node, Switch, Try
from scanners.model import Row
from scanners.resolve.bodies import own_nodes
from scanners.triage.answer import Claim, quoted

_COMMENT_LINE = re.compile(r"#|//|/?\*|\"\"\"|'''")
_COMMENT_LINES = 4
_MOST_CONDITIONS = 3
_IN_VIEW = 4  # Lines.


def title(code: Code, symbol: Symbol) -> str:
    """Its name between backticks. A handler with no name goes by its route, and a file by its last part."""
    node = code.node(symbol)
    entry = code.project.entries.of(node) if isinstance(node, Function) and not node.name else None
    return entry.label if entry and entry.route.path else f"`{basename(symbol.path) if symbol.is_path else symbol}`"


def located(code: Code, place: Cite, text: str) -> str:
    """The text, after the definition around the place."""
    within = code.symbol_at(place.path, place.line)
    return f"in {title(code, within)}: {text}" if within and within.kind != "variable" else text


def exits(code: Code, symbol: Symbol) -> Iterator[Claim]:
    """Each return or raise, with the nearest condition that leads to it."""
    function = code.node(symbol)
    for node in own_nodes(function) if isinstance(function, Function) else ():
        if isinstance(node, Exit) and node.kind in ("return", "throw") and node.scope is function:
            yield Claim(guarded(node), (Cite(symbol.path, node.line),))


def guarded(node: Node) -> str:
    """A statement, with the conditions under which it runs."""
    clauses = [clause for test, clause in guards(node) if not (node.start <= test.start and test.end <= node.end)]
    runs = groupby((each.partition(" ") for each in clauses[-_MOST_CONDITIONS:]), key=lambda each: each[0])
    merged = (f"{word} {(' or ' if word == 'unless' else ' and ').join(each[2] for each in run)}" for word, run in runs)
    return f"{quoted(node.text.rstrip(';'))} {', '.join(merged)}".rstrip()


def cites_of(node: Node) -> tuple[Cite, ...]:
    """Its line, and that of the nearest condition if that is not in view."""
    tests = (test for test, _ in guards(node)[-1:] if node.line - test.line > _IN_VIEW)
    return tuple(map(cite, (node, *tests)))


def guards(node: Node) -> list[tuple[Node, str]]:
    """The branches, cases and handlers around the node in its function, outermost first, each with its clause."""
    found = []
    for outer in node.ancestors():
        if isinstance(outer, Function) and outer.loop is None:
            break
        if isinstance(outer, If) and node is not outer.test and outer.test.text.strip():
            holds = (outer.then is node) != outer.is_unless
            found.append((outer.test, f"{'when' if holds else 'unless'} {quoted(outer.test.text)}"))
        elif (isinstance(outer, Try) and node in outer.handlers) or (isinstance(outer, Switch) and node in outer.arms):
            head = node.module.source[node.module.offset_of(node.line) : node.end].partition(b"\n")[0]
            found.append((node, f"in {quoted(head.decode(errors='replace').strip(' {}:'))}"))
        node = outer
    return found[::-1]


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
