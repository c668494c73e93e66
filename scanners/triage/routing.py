"""Finds the server's handler for a request as people write it: `POST /api/things/12/`."""

import re
from collections.abc import Iterable, Iterator

from scanners.engine.code import Code
from scanners.index.symbols import Symbol, file_symbol
from scanners.lanes.module import Module
from scanners.lanes.tree import Class, Function
from scanners.usage.entries import Entry

_PARAMETER = re.compile(r"[:<{\[*(]")
_OPTIONAL = re.compile(r"\(([/.:][^()]*)\)\??|(/:\w+)\?")  # `(/page/:page)`, `(.json)?`, `/:title?`
_Fit = tuple[bool, int, bool, bool]  # Is the whole path; literal steps; is no mere hook of a view; states the verb.


def handlers_of(code: Code, request: str) -> list[Symbol]:
    """Those that fit best. A view that only inherits its handler stands for it."""
    verb, _, path = request.rpartition(" ")
    steps, index = _steps(path), code.project.index
    word = next((each for each in reversed(steps) if not (_PARAMETER.search(each) or each.isdigit())), "")
    everywhere = [path for lane in index.lanes for path in index.files[lane.name]]
    holders = set(code.files.containing(word, "code")) if word else set()
    fits: dict[Function | Class, _Fit] = {}
    for paths in ([each for each in everywhere if each in holders or word in each], everywhere):
        for holder, entry in _entries(code, filter(None, map(index.module, paths))):
            for route in _spellings(entry, verb):
                if (fit := _fit(entry, verb, _steps(route), steps)) and fit > fits.get(holder, ()):
                    fits[holder] = fit
        if fits:
            break
    best = [each for each, fit in fits.items() if fit == max(fits.values())]
    symbols = (code.symbol_of(each) or code.symbol_at(each.home.path, each.line) for each in best)
    return list(dict.fromkeys(each or file_symbol(node.home.path) for each, node in zip(symbols, best, strict=True)))


def _entries(code: Code, modules: Iterable[Module]) -> Iterator[tuple[Function | Class, Entry]]:
    entries = code.project.entries
    for module in modules:
        for function in module.units:
            if (entry := entries.of(function)) and not (entry.rule and entry.rule.is_inner):
                yield function, entry
        yield from (
            (each, view) for each in module.classes if each.bases and (view := entries.of_view(each, module.main))
        )


def _spellings(entry: Entry, verb: str) -> set[str]:
    """Each of its paths that takes the verb, with and without the optional parts."""
    if entry.side != "request" or entry.route.path is None:
        return set()
    route = entry.route
    ways = [(route.verbs, route.path), *((each.verbs or route.verbs, each.path) for each in route.ways)]
    paths = (path for verbs, path in ways if path and (not verb or verb in (verbs or [verb])))
    return {_OPTIONAL.sub(each, path) for path in paths for each in ("", r"\1\2")}


def _fit(entry: Entry, verb: str, own: list[str], asked: list[str]) -> _Fit | None:
    """The route may lack a prefix that was not found, and the request one that was not written."""
    is_view = entry.function is entry.function.home.main
    if is_view and asked and (asked[-1].isdigit() or _PARAMETER.search(asked[-1])) and own[-1:] == asked[-2:-1]:
        asked = asked[:-1]
    pairs = list(zip(reversed(own), reversed(asked), strict=False))
    literal = sum(mine == theirs and not _PARAMETER.search(mine) for mine, theirs in pairs)
    if not literal or not all(mine == theirs or _PARAMETER.search(mine) for mine, theirs in pairs):
        return None
    return len(own) == len(asked), literal, not is_view, bool(entry.route.verbs) or not verb


def _steps(path: str) -> list[str]:
    return [each for each in path.strip("^$").split("/") if each]
