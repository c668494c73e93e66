"""How often a loop can run: by its source, by what its test counts, or by what it drains or fetches."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches, meant_chains
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Binary, Call, Collection, Function, Loop, Name, Node, Slice, Spread
from scanners.resolve.bodies import own_nodes, results_of
from scanners.resolve.flow import atoms, loops_around
from scanners.resolve.frames import Frame, Value
from scanners.size.batches import gives_rows
from scanners.size.evidence import Origin, Size, Source, largest, unknown

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace


_NEAR = 8  # How far to look from a loop for what feeds it. Beyond, its rounds are unknown.


class Rounds:
    def __init__(self, project: SizeFacts, trace: Trace) -> None:
        self._project = project
        self._trace = trace

    def of(self, loop: Loop, frame: Frame | None) -> Size:
        if loop.source is not None:
            source = loop.source
            length = source.entry("length") if isinstance(source, Collection) else None
            items = self._trace.of(length or source, frame)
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
        return largest(self._trace.of(each, None) for each in results) if results else None

    def _bound_by(self, test: Node, loop: Loop, frame: Frame | None) -> Size | None:
        """The size that one part of a loop's test counts up to, or down from."""
        library = self._project.library
        if any(self._is_refetched(each, loop) for each in test.find(Name)):
            return None  # The length of one page says nothing of how many there are.
        if comparison := library.comparison(test):
            left, op, right = comparison
            if dates := self._of_dates(left, right, loop, frame) or self._of_dates(right, left, loop, frame):
                return dates
            if op not in ("==", "!=") or library.measured(left):
                limits = (each for each in (left, right) if not self._counts_up(each, loop))
                return largest(self._trace.of(each, frame) for each in limits).as_number()
            return None
        if (taken := library.membership(test)) and test is loop.test and getattr(test, "op", "in") == "in":
            return self._trace.of(taken[0], frame)  # Looking for a free name, it may meet every one that is taken.
        if measured := library.measured(test):
            return self._trace.of(measured, frame)
        if isinstance(test, Assign) and test.op == "-":
            return self._trace.of(test.target, frame)
        if use := library.does(test.value if isinstance(test, Assign) else test, Op.IS_EMPTY, Op.TAKE, Op.TAKE_FRONT):
            return self._trace.of(use.subject, frame)
        writes = self._project.variables.writes_in(loop, test)
        is_drained = any(each.effect == "shrink" or isinstance(each.value, Slice) for each in writes)
        return self._trace.of(test, frame) if is_drained else None

    def _of_dates(self, counter: Node, end: Node, loop: Loop, frame: Frame | None) -> Size | None:
        """A loop from one date to another is long if data sets either of them."""
        if not isinstance(counter, Name) or not any(map(self._moves_in_time, self._moves_of(counter, loop))):
            return None
        starts = (each.node for each in self._project.flow.reaching(counter) if not loop.holds(each.node))
        values = (each.value if isinstance(each, Assign) else each for each in starts)
        for date in (part for each in (end, *values) if each for part in _converted(each)):
            size = self._trace.of(date, frame)
            if size.is_sent or size.stored:
                return Size(Origin.DATA, None, loop, Source.DATES, indirect=not size.is_sent, via=size.via)
        return None

    def _moves_of(self, counter: Name, loop: Loop) -> Iterator[Node]:
        """What is assigned to the counter in the loop, and the calls that may change it in place."""
        yield from filter(None, (each.value for each in self._project.variables.writes_in(loop, counter)))
        for use in counter.variable.uses if counter.variable else ():
            call = use.parent and use.parent.parent
            if (
                isinstance(call, Call)
                and call.receiver is use
                and loop.holds(call)
                and call.parent in (loop, loop.body)
            ):
                yield call

    def _moves_in_time(self, move: Node) -> bool:
        durations = move.module.lane.frameworks.durations
        parts = (part for node in move.walk() for part in self._project.flow.values(node))
        return any(self._project.library.does(each, Op.PLUS) or matches(durations, chain(each)) for each in parts)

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
                return self._trace.of(use.subject, frame)
            if taken := self._taken_by(call, frame):
                return self._trace.size(taken)
            if any(matches(tables.records, each) for each in meant_chains(call)) or gives_rows(call, self._project):
                return Size(Origin.DATA, place=call, source=Source.PAGES)
        if paged := next((each for each in loop.find(Call) if self._asks_for_next_page(each, loop, frame)), None):
            return Size(Origin.DATA, place=paged, source=Source.PAGES)
        return self._stepped_through(loop, frame) or self._trace.untraced(unknown(loop, Source.UNCOUNTED))

    def _asks_for_next_page(self, call: Call, loop: Loop, frame: Frame | None) -> bool:
        """Whether a call to the outside is given something that the loop moves, and gives items that it takes in."""
        given = (name for each in (*call.args, *call.named) for name in each.find(Name))
        if self._project.library.use(call) or not any(self._project.variance.varies(each, loop) for each in given):
            return False
        if self._project.calls.callee(call):
            return self._trace.of(call, frame).source in (Source.REPLY, Source.RECORDS)
        added = (
            each.value
            for node in loop.walk()
            for each in self._project.variables.changes(node)
            if each.effect == "extend"
        )
        taken = [*added, *(each.value for each in loop.find(Spread)), *(each.source for each in loop.body.find(Loop))]
        trails = (self._project.provenance.trail(Value(each), _NEAR) for each in taken if each)
        return any(value.node is call and value.steps for trail in trails for value in trail)

    def _stepped_through(self, loop: Loop, frame: Frame | None) -> Size | None:
        """The rows behind a cursor that the loop's test moves on, through calls that are not known."""
        pending = [each.value for each in loop.test.find(Assign) if each.value] if loop.test else []
        for node in islice(pending, _NEAR):
            size = self._trace.of(node, frame)
            if size.is_open:
                return size.loosely()
            calls = (each for each in self._project.flow.values(node) if isinstance(each, Call))
            pending += (each.args[0] for each in calls if each.args)
        return None

    def _taken_by(self, call: Call, frame: Frame | None) -> Value | None:
        """The collection behind a queue's own `take()` method."""
        method = self._project.calls.callee(call) if call.receiver and not call.args else None
        takes = (
            self._project.library.does(each, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT)
            for each in (own_nodes(method) if method else ())
        )
        subject = next((use.subject for use in takes if use), None)
        return Value(subject, (), Frame.entering(call, method, frame)) if subject and method else None


def _converted(date: Node) -> Iterator[Node]:
    """The date, and what it was parsed or cut from: `parse(text)`, `row.created.date()`."""
    yield date
    if isinstance(date, Call):
        for source in filter(None, (*date.args[:1], date.receiver)):
            yield from _converted(source)
