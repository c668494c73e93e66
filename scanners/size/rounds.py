"""How often a loop can run: by its source, by what its test counts, or by what it drains or fetches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Collection, Function, Loop, Name, Node, Slice
from scanners.resolve.calls import own_nodes, results_of
from scanners.resolve.flow import atoms, loops_around
from scanners.resolve.provenance import Frame, Value
from scanners.size.batches import gives_rows
from scanners.size.evidence import Origin, Size, Source, largest, unknown

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace

_PAGE_NAME = r"(?i)page|cursor|offset|token|next"


class Rounds:
    def __init__(self, project: SizeFacts, trace: Trace) -> None:
        self._project = project
        self._trace = trace

    def _size(self, node: Node | None, frame: Frame | None) -> Size:
        return self._trace.derivation.size_of(node, frame)

    def of(self, loop: Loop, frame: Frame | None) -> Size:
        if loop.source is not None:
            source = loop.source
            length = source.entry("length") if isinstance(source, Collection) else None
            items = self._size(length or source, frame)
            return self._of_iterable(source) or items if items.origin is Origin.UNKNOWN else items
        sizes = [size for test in atoms(loop.test) if (size := self._bound_by(test, loop, frame))] if loop.test else []
        if sizes and not any(each.origin is Origin.UNKNOWN for each in sizes):
            is_either = isinstance(loop.test, Binary) and loop.test.op == "or"
            return largest(sizes) if is_either else min(sizes, key=lambda each: each.rank)
        return self._fed_by(loop, frame)

    def _of_iterable(self, source: Node) -> Size | None:
        """What an object of the project's own class hands to a loop."""
        owner = self._project.types.declared(source).cls
        method = self._project.names.member(owner, source.module.lane.iterator_method) if owner else None
        results = results_of(method) if isinstance(method, Function) else ()
        return largest(self._size(each, None) for each in results) if results else None

    def _bound_by(self, test: Node, loop: Loop, frame: Frame | None) -> Size | None:
        """The size that one part of a loop's test counts up to, or down from."""
        library = self._project.library
        if any(self._is_refetched(each, loop) for each in test.find(Name)):
            return None  # The length of one page says nothing of how many there are.
        if comparison := library.comparison(test):
            left, op, right = comparison
            if op not in ("==", "!=") or library.measured(left):
                return largest(self._size(each, frame) for each in (left, right) if not self._counts_up(each, loop))
            return None
        if (taken := library.membership(test)) and test is loop.test and getattr(test, "op", "in") == "in":
            return self._size(taken[0], frame)  # Looking for a free name, it may meet every one that is taken.
        if measured := library.measured(test):
            return self._size(measured, frame)
        if isinstance(test, Assign) and test.op == "-":
            return self._size(test.target, frame)
        if use := library.does(test.value if isinstance(test, Assign) else test, Op.IS_EMPTY, Op.TAKE, Op.TAKE_FRONT):
            return self._size(use.subject, frame)
        writes = self._project.variables.writes_in(loop, test)
        is_drained = any(each.effect == "shrink" or isinstance(each.value, Slice) for each in writes)
        return self._size(test, frame) if is_drained else None

    def _is_refetched(self, name: Name, loop: Loop) -> bool:
        writes = self._project.variables.writes_in(loop, name)
        calls = (call for each in writes if each.effect == "set" and each.value for call in each.value.find(Call))
        return any(self._project.library.stored(each) == "rows" for each in calls)

    def _counts_up(self, node: Node, loop: Loop) -> bool:
        writes = self._project.variables.writes_in(loop, node) if isinstance(node, Name) else ()
        return any(each.effect == "extend" for each in writes)

    def _fed_by(self, loop: Loop, frame: Frame | None) -> Size:
        """For a loop with no count in its test: the queue that it drains, or the pages that it fetches."""
        tables = loop.module.lane.frameworks
        for call in loop.find(Call):
            if next(loops_around(call), None) is not loop:
                continue
            use = self._project.library.does(call, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT)
            if use and use.subject:
                return self._size(use.subject, frame)
            if taken := self._taken_by(call, frame):
                return self._trace.size(taken)
            if matches(tables.records, chain(call)) or gives_rows(call, self._project):
                return Size(Origin.DATA, place=call, source=Source.PAGES)
        paged = next((each for each in loop.find(Call) if self._asks_for_next_page(each, loop)), None)
        return (
            Size(Origin.DATA, place=paged, source=Source.PAGES)
            if paged
            else self._trace.untraced(unknown(loop, Source.UNCOUNTED))
        )

    def _asks_for_next_page(self, call: Call, loop: Loop) -> bool:
        """Whether a call that leads to a remote reply is given a page or cursor that the loop moves."""
        given = (name for each in (*call.args, *call.named) for name in each.find(Name))
        if not any(matches(_PAGE_NAME, each.id) and self._project.variance.varies(each, loop) for each in given):
            return False
        callee, records = self._project.calls.callee(call), loop.module.lane.frameworks.records
        return callee is not None and any(matches(records, chain(each)) for each in callee.body.find(Call))

    def _taken_by(self, call: Call, frame: Frame | None) -> Value | None:
        """The collection behind a queue's own `take()` method."""
        method = self._project.calls.callee(call) if call.receiver and not call.args else None
        takes = (
            self._project.library.does(each, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT)
            for each in (own_nodes(method) if method else ())
        )
        subject = next((use.subject for use in takes if use), None)
        return Value(subject, (), Frame(call, method, frame)) if subject and method else None
