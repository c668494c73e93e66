"""The size of a value that is made from others: by a literal, an operator, a library call or a comprehension."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Op, Walk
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
    Loop,
    Name,
    Node,
    Slice,
    Spread,
    Template,
    This,
    Unary,
)
from scanners.resolve.bodies import emitted, results_of, yields_of
from scanners.resolve.frames import Frame, Value
from scanners.resolve.library import Use, number_in
from scanners.size.evidence import NOTHING, Origin, Size, Source, largest

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {"+": operator.add, "*": operator.mul}
_SAME_SIZE = (Op.VIEW, Op.COPY, Op.SORT, Op.KEYS, Op.ENTRIES, Op.LENGTH, Op.NUMBER, Op.PAIRWISE, Op.TEXT, Op.ZIP)
_ALL_INPUTS = (Op.CONCAT, Op.CHAIN, Op.RANGE, Op.MAX, Op.PRODUCT, Op.ARRANGE, Op.ADD)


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
            inner = Frame.entering(node, callee, frame)
            return largest(self._trace.filling.added(each, each.value, callee, inner) for each in emits)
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
        if lower is not None and isinstance(upper, Binary) and upper.op == "+":
            start, sides = form_of(lower), (upper.left, upper.right)
            upper = next((other for one, other in (sides, sides[::-1]) if form_of(one) == start), upper)
        return whole.at_most(self.size_of(upper, frame), place)

    def _of_library(self, use: Use, frame: Frame | None) -> Size | None:
        op, subject = use.op, use.subject
        if op is Op.COPY and subject is None:
            return Size(Origin.CODE, 0, use.call, Source.LITERAL)
        if op is Op.COPY and isinstance(subject, Collection) and (length := subject.entry("length")):
            return self.size_of(length, frame)
        if op in _SAME_SIZE or (op is Op.SUM and isinstance(use.operand, Collection)):
            size = self.size_of(subject, frame)
            size = size.as_number() if op is Op.NUMBER else size
            return size.at_most(self.size_of(use.capacity, frame), use.capacity) if use.capacity else size
        if op is Op.MIN and len(use.inputs) > 1:
            least, *rest = sorted((self.size_of(each, frame) for each in use.inputs), key=lambda each: each.rank)
            if least.bound == 0 and not any(isinstance(each, Constant) for each in use.inputs):
                least = replace(least, bound=None)  # Only its empty start was seen: nobody caps by what is always 0.
            return rest[-1].at_most(least, use.call)
        if op in _ALL_INPUTS:
            is_added = op is Op.ADD
            size = largest(self.size_of(each, frame) for each in use.inputs if not is_added or isinstance(each, Spread))
            return size.as_number() if op is Op.RANGE else size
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
        if size.source is Source.SENT and (separator in ("\\n", "\\r\\n") or "lines" in use.call.name.lower()):
            return replace(size, source=Source.UPLOAD)
        return size if size.origin is Origin.DATA else size.loosely()

    def _of_loop(self, loop: Loop, frame: Frame | None) -> Size:
        assert loop.iteration is not None
        size = self._trace.rounds.of(loop, frame)
        inner = loop.body
        while isinstance(inner, If | Loop):
            if isinstance(inner, Loop):
                more = self._trace.rounds.of(inner, frame)
                size = size.times(more)
            inner = inner.then if isinstance(inner, If) else inner.body
        if loop.iteration.walk is Walk.FLAT_MAP and not size.is_large:
            return size.times(largest(self.size_of(each, frame) for each in emitted(loop)))
        return size

    def of_wrapper(self, value: Value, call: Call) -> Size | None:
        """A transaction, a cache or a retry gives the rows of the work that it is handed."""
        is_transaction = any(call.name in each.orm.transactions for each in call.module.lane.active if each.orm)
        # Any other callback that takes something more likely runs for each of some items.
        work = (each for each in call.args if isinstance(each, Function) and (is_transaction or not each.parameters))
        batch = (each for each in call.args if isinstance(each, Collection) and is_transaction and value.steps)
        results = [*batch, *(result for each in work for result in results_of(each))]
        size = largest(self._trace.size(value.at(each)) for each in results)
        return size if size.stored else None

    def of_selection(self, value: Value, call: Call) -> Size | None:
        """A document has as many elements as its text makes."""
        pattern, (*_, first) = call.module.lane.frameworks.documents, steps_of(call)
        if not pattern or value.steps or (call is not first and (call.receiver is not first or call.args)):
            return None
        loads = (each for each in self._project.flow.values(first.callee) if matches(pattern, chain(each)))
        return next(
            (self.size_of(each.args[0], value.frame) for each in loads if isinstance(each, Call) and each.args), None
        )

    def of_unknown_call(self, value: Value, call: Call, untraced: Size) -> Size:
        """What a method of a caller's object gives is the caller's too."""
        is_assumed = self._project.options.assume_reachable
        given = [call.receiver, *(call.args if is_assumed else ())]
        for each in (each for each in given if each and not isinstance(each, Constant | Function)):
            size = self._trace.size(Value(each, (ELEMENT,) if isinstance(each, This) else (), value.frame))
            if size.origin is Origin.CALLER:
                return size if is_assumed else size.loosely()
        return untraced
