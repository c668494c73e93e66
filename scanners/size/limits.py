"""The limits that a query puts on its rows: a count, a page, or a list of keys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, steps_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Binary, Call, Collection, Constant, Node, Pair, Template, Unary
from scanners.resolve.frames import Frame, Value
from scanners.resolve.library import number_in
from scanners.size.evidence import Origin, Size, Source

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace

_SQL_LIMIT = re.compile(r"\b(?:limit|fetch first|top)\s+(\d+|[$?:@%{])", re.I)
_UNIQUE_KEY = re.compile(r"(id|pk|uuid|_id|email|slug)(__in)?")
_LONGEST_TRAIL = 400  # As far as the trace goes that found the limit to be the code's own.


class Limits:
    def __init__(self, project: SizeFacts, trace: Trace) -> None:
        self._project = project
        self._trace = trace

    def under(self, rows: Size, call: Call, frame: Frame | None) -> Size:
        """The rows of a query that ends in this call."""
        limits = [each for step in steps_of(call) for each in self._of_step(step, frame)]
        for limit, place in limits:
            rows = rows.at_most(limit, place) if limit else rows
        pages = call.module.lane.frameworks.pages
        if not limits and (paged := next((each for each in steps_of(call) if each.name in pages), None)):
            rows = rows.at_most(Size(Origin.CODE, pages[paged.name].default, source=Source.PAGE), paged)
        for keys in self._key_lists(call) if rows.is_open else ():
            listed = replace(self._trace.of(keys, frame), stored=True)
            rows = rows if rows.stays_few else listed
        return rows

    def _of_step(self, step: Call, frame: Frame | None) -> Iterator[tuple[Size | None, Node]]:
        """Each limit with its place. None stands for one that is switched off."""
        tables = step.module.lane.frameworks
        options = [each for each in self._options(step) if each.name in tables.limits]
        yield from ((self._limit(each.value, frame), each) for each in options)
        if page := tables.pages.get(step.name):
            given = step.args[page.position : page.position + 1] if page.position is not None else ()
            yield from ((self._limit(each, frame), step) for each in given)
        elif step.name in tables.limits and step.args:
            yield self._limit(step.args[-1], frame), step
        for text in filter(None, map(self._sql_text, step.args[:2])):
            if limit := _SQL_LIMIT.search(text.text):
                yield Size(Origin.CODE, int(limit[1]) if limit[1].isdigit() else None), text
        for argument in step.args if tables.page_types else ():
            ref = self._project.types.declared(argument).ref
            if ref and (most := tables.page_types.get(ref.name)):
                yield Size(Origin.CODE, most, source=Source.PAGE), step

    def _limit(self, limit: Node, frame: Frame | None) -> Size | None:
        """Zero and null mean no limit where they are written out; a negative number, wherever it comes from."""
        size = self._trace.of(limit, frame)
        if size.origin is Origin.NOTHING or (size.origin is Origin.CODE and size.bound == 0):
            return None
        trail = self._project.provenance.trail(Value(limit, (), frame), _LONGEST_TRAIL)
        given = trail if size.origin is Origin.CODE else ()
        is_negative = any(isinstance(each.node, Unary | Constant) and (number_in(each.node) or 0) < 0 for each in given)
        return None if is_negative else size

    def _key_lists(self, call: Call) -> Iterator[Node]:
        """The lists of unique keys that a query selects by: it gives no more rows than they hold."""
        options = list(self._options(call)) if call.name != "exclude" else []
        where = (pair.value for pair in options if pair.name == "where" and isinstance(pair.value, Collection))
        joined = (each for argument in call.args if isinstance(argument, Call | Binary) for each in argument.find(Pair))
        items = [item for each in where for item in each.items if isinstance(item, Pair)]
        for pair in [*options, *items, *(each for each in joined if call.name == "filter")]:
            key = _UNIQUE_KEY.fullmatch(pair.name or "")
            inner = pair.value.items[0] if isinstance(pair.value, Collection) and pair.value.items else None
            if key and isinstance(inner, Pair) and (inner.name or chain(inner.key)).rpartition(".")[2] in ("in", "$in"):
                yield inner.value
            elif key and (key[2] or self._project.types.declared(pair.value).kind is Kind.LIST):
                yield pair.value

    def _options(self, call: Call) -> Iterator[Pair]:
        yield from call.named
        for argument in call.args:
            for record in self._project.flow.values(argument):
                yield from (item for item in record.children() if isinstance(item, Pair))

    def _sql_text(self, node: Node) -> Node | None:
        """The text of a statement is its meaning, so this reads it."""
        parts = (part for each in self._project.flow.values(node) for part in each.walk())
        texts = (each for each in parts if isinstance(each, Constant | Template))
        return next((each for each in texts if "select " in each.text.lower()), None)
