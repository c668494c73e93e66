"""The size of a value that is made from others: by a literal, an operator, a library call, or a loop that fills it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Call,
    Class,
    Collection,
    Constant,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    Spread,
    Template,
    This,
    Unary,
)
from scanners.resolve.flow import loops_around, runner
from scanners.resolve.library import Use, number_in
from scanners.resolve.provenance import Frame, Value, emitted, yields_of
from scanners.resolve.variables import Access, Write
from scanners.size.evidence import NOTHING, ONE, Origin, Size, Source, largest, unknown

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {"+": operator.add, "*": operator.mul}
_SAME_SIZE = (Op.VIEW, Op.COPY, Op.SORT, Op.KEYS, Op.ENTRIES, Op.LENGTH, Op.NUMBER, Op.PAIRWISE, Op.TEXT, Op.ZIP)
_ALL_INPUTS = (Op.CONCAT, Op.CHAIN, Op.RANGE, Op.MAX, Op.PRODUCT, Op.ARRANGE, Op.ADD)
_MOST_HOPS = 2


class Derivation:
    def __init__(self, project: SizeFacts, trace: Trace) -> None:
        self._project = project
        self._trace = trace

    def size_of(self, node: Node | None, frame: Frame | None) -> Size:
        if isinstance(node, Spread):
            return self.size_of(node.value, frame)
        return self._trace.size(Value(node, (), frame)) if node else NOTHING

    def made(self, value: Value) -> Size | None:
        """None if the node makes no value of its own."""
        node, frame = value.node, value.frame
        if isinstance(node, Constant | Template | Class):
            return self._of_constant(node)
        if isinstance(node, Assign) and node.declares and node.value is None and node.type:
            return NOTHING
        if isinstance(node, Collection):
            return NOTHING if value.steps else self._of_literal(node, frame)
        use = self._project.library.use(node)
        if value.steps:
            return self._of_part(value, use)
        if use:
            return self._of_library(use, frame)
        if isinstance(node, Binary) and node.op not in ("and", "or", "??"):
            return self._of_operator(node, frame)
        if isinstance(node, Name):
            counted = [each.node for each in self._project.flow.reaching(node) if each.source == "key"]
            return (
                largest(self._trace.rounds.of(each, frame) for each in counted if isinstance(each, Loop))
                if counted
                else None
            )
        if isinstance(node, Unary):
            return self.size_of(node.value, frame)
        if isinstance(node, Slice):
            return self._sliced(self.size_of(node.owner, frame), node.lower, node.upper, node, frame)
        if isinstance(node, Loop) and node.iteration and node.iteration.walk not in (Walk.FIND, Walk.BEST):
            return self._of_loop(node, frame)
        if isinstance(node, Call) and (callee := self._project.calls.callee(node)) and (emits := yields_of(callee)):
            inner = Frame(node, callee, frame)
            return largest(self._added(each, each.value, callee, inner) for each in emits) if inner.depth < 5 else None
        return None

    def _of_literal(self, node: Collection, frame: Frame | None) -> Size:
        spread = [self.size_of(item, frame) for item in node.items if isinstance(item, Spread)]
        return largest([Size(Origin.CODE, len(node.items) - len(spread), node, Source.LITERAL), *spread])

    def _of_constant(self, node: Constant | Template | Class) -> Size:
        if isinstance(node, Constant) and node.value is None:
            return NOTHING
        number = number_in(node)
        return Size(Origin.CODE, abs(number) if number is not None else None, node, Source.CONSTANT)

    def _of_part(self, value: Value, use: Use | None) -> Size | None:
        if use and use.op is Op.CHUNK and use.operand and len(value.steps) == 1:
            return self.size_of(use.subject, value.frame).at_most(self.size_of(use.operand, value.frame), use.call)
        is_index = use is not None and use.op is Op.ENTRIES and value.steps == (ELEMENT, 0)
        if use and ((use.op is Op.RANGE and len(value.steps) == 1) or (is_index and use.call.name != "items")):
            return self.size_of(use.call, value.frame)  # A position is as large as what it counts.
        if use and use.op in (Op.SPLIT, Op.TEXT, Op.KEYS, Op.RANGE, Op.PRODUCT, Op.ARRANGE):
            return Size(Origin.PER_ELEMENT, place=use.call, source=Source.ELEMENT)
        return NOTHING if use and use.op is Op.COPY and use.subject is None else None

    def _of_operator(self, node: Binary, frame: Frame | None) -> Size:
        left = self.size_of(node.left, frame)
        if node.op in ("-", "/", "//", ">>", "&"):
            return left
        right = self.size_of(node.right, frame)
        size = right if node.op == "%" else largest((left, right))
        if node.op in _ARITHMETIC and size.origin <= Origin.CAPPED and None not in (left.bound, right.bound):
            return replace(size, bound=_ARITHMETIC[node.op](left.bound or 0, right.bound or 0))
        return size

    def _sliced(self, whole: Size, lower: Node | None, upper: Node | None, place: Node, frame: Frame | None) -> Size:
        if upper is None:
            is_tail = isinstance(lower, Unary) and lower.op == "-"
            return whole.at_most(self.size_of(lower, frame), place) if is_tail else whole
        if isinstance(upper, Unary):
            return whole
        if lower is not None and isinstance(upper, Binary) and upper.op == "+" and upper.left.text == lower.text:
            upper = upper.right
        return whole.at_most(self.size_of(upper, frame), place)

    def _of_library(self, use: Use, frame: Frame | None) -> Size | None:
        op, subject = use.op, use.subject
        if op is Op.COPY and subject is None:
            return Size(Origin.CODE, 0, use.call, Source.LITERAL)
        if op is Op.COPY and isinstance(subject, Collection) and (length := subject.entry("length")):
            return self.size_of(length, frame)
        if op in _SAME_SIZE or (op is Op.SUM and isinstance(use.operand, Collection)):
            size = self.size_of(subject, frame)
            return size.at_most(self.size_of(use.capacity, frame), use.capacity) if use.capacity else size
        if op is Op.MIN and len(use.inputs) > 1:
            least, *rest = sorted((self.size_of(each, frame) for each in use.inputs), key=lambda each: each.rank)
            return rest[-1].at_most(least, use.call)
        if op in _ALL_INPUTS:
            is_added = op is Op.ADD
            return largest(self.size_of(each, frame) for each in use.inputs if not is_added or isinstance(each, Spread))
        if op is Op.FLATTEN and subject:
            return largest((self.size_of(subject, frame), self._known(Value(subject, (ELEMENT,), frame))))
        if op in (Op.LIMIT, Op.SAMPLE) and use.operand:
            return self.size_of(subject, frame).at_most(self.size_of(use.operand, frame), use.call)
        if op is Op.SLICE:
            lower, upper = [*use.operands, None, None][:2]
            return self._sliced(self.size_of(subject, frame), lower, upper, use.call, frame)
        if op is Op.TAKE_AT and use.api.returns and len(use.operands) > 1:
            return self.size_of(subject, frame).at_most(self.size_of(use.operands[1], frame), use.call)
        if op is Op.SPLIT:
            return self._of_pieces(use, frame)
        return self.size_of(subject, frame).loosely() if op is Op.CHUNK else None

    def _known(self, value: Value) -> Size:
        size = self._trace.size(value)
        return NOTHING if size.origin is Origin.UNKNOWN else size

    def _of_pieces(self, use: Use, frame: Frame | None) -> Size:
        """A text has as many lines, words or fields as its sender likes; the parts of a path or name are few."""
        separator = use.operand.value if isinstance(use.operand, Constant) else None
        if separator not in (None, "", " ", ",", ";", "\\n", "\\r\\n") or len(use.call.args) > 1:
            return Size(Origin.PER_ELEMENT, place=use.call, source=Source.NAME_PARTS)
        size = self.size_of(use.subject, frame)
        return size if size.origin is Origin.DATA else size.loosely()

    def _of_loop(self, loop: Loop, frame: Frame | None) -> Size:
        assert loop.iteration is not None
        size = self._trace.rounds.of(loop, frame)
        inner = loop.body
        while isinstance(inner, If | Loop):
            if isinstance(inner, Loop):
                more = self._trace.rounds.of(inner, frame)
                size = size if size.is_open and not more.is_open else size.times(more)
            inner = inner.then if isinstance(inner, If) else inner.body
        if loop.iteration.walk is Walk.FLAT_MAP and not size.is_open:
            return size.times(largest(self.size_of(each, frame) for each in emitted(loop)))
        return size

    def of_unknown_call(self, value: Value, call: Call, untraced: Size) -> Size:
        """What a method of a caller's object gives is the caller's too."""
        is_assumed = self._project.options.assume_reachable
        given = [call.receiver, *(call.args if is_assumed else ())]
        for each in (each for each in given if each and not isinstance(each, Constant | Function)):
            size = self._trace.size(Value(each, (ELEMENT,) if isinstance(each, This) else (), value.frame))
            if size.origin is Origin.CALLER:
                return size if is_assumed else size.loosely()
        return untraced

    def grown(self, value: Value) -> Iterator[Size]:
        """The size that each write adds to a variable or field, over all the times that it can run."""
        node = value.node
        access = self._project.variables.access(node) if isinstance(node, Name | This) else None
        if access is None:
            return
        wanted = access.then(*value.steps)
        for target, write in self._project.variables.writes(wanted, node):
            if len(target.steps) == len(wanted.steps):
                size = self._grown_by(write, target, value)
                yield replace(size.loosely() if ELEMENT in wanted.steps else size, built=True)
            elif target.steps == (*wanted.steps, ELEMENT) and self._makes_entry(write):
                yield replace(self._grown_by(replace(write, effect="add"), wanted, value), built=True)
        if isinstance(node, Name) and node.variable and not value.steps and not node.variable.is_top_level:
            yield from self._filled_by_callees(node.variable, value.frame)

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
        resets = (
            (each.node for each in root.definitions if each.node is not write.node)
            if isinstance(root, Variable)
            else ()
        )
        since = next((each for each in resets if each.start < write.node.start and not getattr(each, "op", "")), holder)
        added = Spread(0, 0, write.value) if write.effect != "add" and write.value else None
        size = self._added(write.node, added, since if holder else None, value.frame)
        for cap in self._project.sizes.caps.bounding_growth(write.node, target):
            size = self._trace.limited(size, cap, value.frame)
        return size

    def _added(self, site: Node, added: Node | None, since: Node | None, frame: Frame | None) -> Size:
        """What a site adds, times how often it runs after `since`, where the collection starts afresh."""
        size = self._repeats(site, since, frame, 0)
        if isinstance(added, Spread) and not size.is_open:
            is_text = self._project.types.declared(added.value).kind in (Kind.STRING, Kind.NUMBER)
            return size if is_text else size.times(self.size_of(added, frame))
        return size

    def _repeats(self, site: Node, since: Node | None, frame: Frame | None, hops: int) -> Size:
        size = ONE
        for loop in loops_around(site):
            if since is None or not loop.holds(since) or since is loop:
                more = self._trace.rounds.of(loop, frame)
                more = unknown(loop, Source.NOT_FILLED) if more.is_empty else more
                size = size if size.is_open and not more.is_open else size.times(more)
        function = runner(site)
        is_fresh_per_call = since is not None and runner(since, inside=True) is function
        if size.is_open or is_fresh_per_call or function.role == "constructor" or function is function.home.main:
            return size
        callers = self._project.calls.callers(function)[:6] if hops < _MOST_HOPS else ()
        repeats = largest(
            self._repeats(call, since, None, hops + 1) for call in callers if runner(call) is not function
        )
        kept = (call for call in callers if since is None and self._keeps_request_data(call))
        if not repeats.is_open and (call := next(kept, None)):
            return Size(Origin.DATA, place=call, source=Source.PER_REQUEST, indirect=True)
        if not repeats.is_open and self._project.options.assume_reachable:
            return Size(Origin.CALLER, place=site, source=Source.PER_CALL)
        return size.times(repeats if repeats.is_open else unknown(site, Source.UNCOUNTED))

    def _keeps_request_data(self, call: Call) -> bool:
        """Whether a route hands what it was sent to an object that was made before any request."""
        route, holder = runner(call), call.receiver.variable if isinstance(call.receiver, Name) else None
        if holder is None or route.holds(holder.holder) or not call.args:
            return False
        entry = self._project.entries.of(route)
        return entry is not None and entry.side == "request" and self.size_of(call.args[-1], None).source is Source.SENT

    def _filled_by_callees(self, variable: Variable, frame: Frame | None) -> Iterator[Size]:
        """An empty collection that is handed on may be filled there, so it is not small for being empty."""
        starts_empty = any(
            isinstance(each.node, Assign) and self._is_empty(each.node.value) for each in variable.definitions
        )
        for use in variable.uses if starts_empty else ():
            call = use.parent
            if isinstance(call, Call) and use in call.args and not self._project.library.use(call):
                callee = self._project.calls.callee(call)
                position = list(call.args).index(use)
                parameter = callee.parameters[position] if callee and position < len(callee.parameters) else None
                if callee and isinstance(parameter, Parameter):
                    writes = self._project.variables.writes_to(parameter.target)
                    grows = [each for each in writes if each.effect in ("add", "extend")]
                    inner = Frame(call, callee, frame)
                    yield from (
                        self._repeats(call, variable.holder, frame, 0).times(
                            self._added(each.node, None, callee, inner)
                        )
                        for each in grows
                    )

    def _is_empty(self, node: Node | None) -> bool:
        use = self._project.library.does(node, Op.COPY)
        return (isinstance(node, Collection) and not node.items) or (use is not None and use.subject is None)
