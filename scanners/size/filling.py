"""The size of a collection that the code fills: what each write adds, times how often it runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Call,
    Class,
    Collection,
    Function,
    Index,
    Loop,
    Name,
    Node,
    Slice,
    Spread,
    This,
)
from scanners.resolve.calls import is_own_call
from scanners.resolve.flow import loops_around, runner
from scanners.resolve.frames import Frame, Value
from scanners.resolve.variables import OWN, Access, Write
from scanners.size.evidence import NOTHING, ONE, Origin, Size, Source, largest, unknown

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace

_MOST_WRITES = 64  # Each read of a collection goes over its writes, so without a limit the work is quadratic.


class Filling:
    def __init__(self, project: SizeFacts, trace: Trace) -> None:
        self._project = project
        self._trace = trace
        self._runs: dict[tuple[Function, Node | None, bool], Size] = {}

    def of(self, value: Value) -> Iterator[Size]:
        """The size that each write adds to a variable or field."""
        node = value.node
        access = self._project.variables.access(node) if isinstance(node, Name | This) else None
        if access is None:
            return
        wanted = access.then(*value.steps)
        for number, (target, write) in enumerate(self._project.variables.writes(wanted, node)):
            if number == _MOST_WRITES:
                yield unknown(write.node, Source.TOO_FAR)
                break
            if self._project.provenance.comes_later(target, write, node):
                continue
            if len(target.steps) == len(wanted.steps):
                size = self._grown_by(write, target, value)
                yield replace(size.loosely() if ELEMENT in wanted.steps else size, built=True)
            elif target.steps == (*wanted.steps, ELEMENT) and self._makes_entry(write):
                yield replace(self._grown_by(replace(write, effect="add"), wanted, value), built=True)
        if isinstance(node, Name) and node.variable and not value.steps and not node.variable.is_top_level:
            yield from self._filled_by_callees(node.variable, value.frame)

    def added(
        self, site: Node, added: Node | None, since: Node | None, frame: Frame | None, is_own: bool = False
    ) -> Size:
        """What a site adds, times how often it runs after `since`, where the collection starts afresh.

        `is_own` is for a field of the running object, which starts afresh where that object is made.
        """
        size = self._repeats(site, since, frame, is_own)
        if isinstance(added, Spread) and not size.is_large:
            is_text = self._project.types.declared(added.value).kind in (Kind.STRING, Kind.NUMBER)
            return size if is_text else size.times(self._trace.of(added, frame))
        return size

    def _makes_entry(self, write: Write) -> bool:
        """Whether it adds to an entry of a map, which may make that entry: `groups[key].append(item)`."""
        entry = write.target
        return (
            write.effect in ("add", "extend")
            and isinstance(entry, Index)
            and self._project.types.declared(entry.owner).kind is Kind.MAP
        )

    def _grown_by(self, write: Write, target: Access, value: Value) -> Size:
        is_reset = isinstance(write.value, Loop | Slice) and write.effect == "set"
        if is_reset or not self._project.variance.grows(write):
            return NOTHING
        root = target.root
        holder = root.holder if isinstance(root, Variable) and not root.is_top_level else None
        definitions = root.definitions if isinstance(root, Variable) else ()
        resets = (each.node for each in definitions if each.node is not write.node)
        since = next((each for each in resets if each.start < write.node.start and not getattr(each, "op", "")), holder)
        added = Spread(0, 0, write.value) if write.effect != "add" and write.value else None
        size = self.added(write.node, added, since if holder else None, value.frame, root == OWN)
        for cap in self._project.sizes.caps.bounding_growth(write.node, target):
            size = self._trace.limited(size, cap, value.frame)
        return size

    def _repeats(self, site: Node, since: Node | None, frame: Frame | None, is_own: bool = False) -> Size:
        size = ONE
        for loop in loops_around(site):
            if since is None or not loop.holds(since) or since is loop:
                more = self._trace.rounds.of(loop, frame)
                more = unknown(loop, Source.NOT_FILLED) if more.is_empty else more
                size = size.times(more)
        function = runner(site)
        is_fresh_per_call = since is not None and runner(since, inside=True) is function
        if size.is_large or is_fresh_per_call or function.role == "constructor" or function is function.home.main:
            return size
        if (question := (function, since, is_own)) not in self._runs:
            self._runs[question] = NOTHING
            self._runs[question] = self._runs_of(function, since, frame, is_own)
        runs = self._runs[question]
        if not runs.is_open and self._project.options.assume_reachable:
            return Size(Origin.CALLER, place=site, source=Source.PER_CALL)
        return size.times(runs if runs.is_open else unknown(site, Source.UNCOUNTED))

    def _runs_of(self, function: Function, since: Node | None, frame: Frame | None, is_own: bool) -> Size:
        """How often a function runs while the collection lives. Only an open size is of use."""
        call = function.parent
        if isinstance(call, Call) and function in call.args and not self._project.library.use(call):
            # Handed to a listing, a query or a file, it is run for each file, row or record.
            walked = largest(self._trace.of(each, frame) for each in (call, call.receiver))
            return walked if walked.stored or walked.source in (Source.LISTING, Source.RECORDS) else NOTHING
        callers = [each for each in self._project.calls.callers(function) if runner(each) is not function]
        runs = largest(
            self._repeats(each, self._made_at(each) if is_own else since, None, is_own and is_own_call(each))
            for each in callers
            if self._trace.step()
        )
        kept = (each for each in callers if since is None and not runs.is_open and self._keeps_request_data(each))
        if call := next(kept, None):
            return Size(Origin.DATA, place=call, source=Source.PER_REQUEST, indirect=True)
        return runs

    def _made_at(self, call: Call) -> Node | None:
        """Where the caller constructs the object that it calls."""
        receiver = call.receiver
        definitions = self._project.flow.reaching(receiver) if isinstance(receiver, Name) else ()
        made = definitions[0].node if len(definitions) == 1 else None
        if not (isinstance(made, Assign) and isinstance(made.value, Call)) or made.scope is made.module.main:
            return None
        is_new = made.value.form == "new" or isinstance(self._project.names.symbol(made.value.callee), Class)
        return made if is_new else None

    def _keeps_request_data(self, call: Call) -> bool:
        """Whether a route hands what it was sent to an object that was made before any request."""
        route, holder = runner(call), call.receiver.variable if isinstance(call.receiver, Name) else None
        if holder is None or route.holds(holder.holder) or not call.args:
            return False
        entry = self._project.entries.of(route)
        return entry is not None and entry.side == "request" and self._trace.of(call.args[-1], None).is_sent

    def _filled_by_callees(self, variable: Variable, frame: Frame | None) -> Iterator[Size]:
        """An empty collection that is handed on may be filled there, so it is not small for being empty."""
        made = (each.node for each in variable.definitions)
        starts_empty = any(isinstance(each, Assign) and self._is_empty(each.value) for each in made)
        for use in variable.uses if starts_empty else ():
            call = use.parent
            if not isinstance(call, Call) or use not in call.args or self._project.library.use(call):
                continue
            callee, position = self._project.calls.callee(call), list(call.args).index(use)
            if callee and position < len(callee.parameters):
                writes = self._project.variables.writes_to(callee.parameters[position].target)
                inner = Frame.entering(call, callee, frame)
                for write in (each for each in writes if each.effect in ("add", "extend")):
                    yield self._repeats(call, variable.holder, frame).times(self.added(write.node, None, callee, inner))

    def _is_empty(self, node: Node | None) -> bool:
        use = self._project.library.does(node, Op.COPY)
        return (isinstance(node, Collection) and not node.items) or (use is not None and use.subject is None)
