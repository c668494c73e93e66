"""Traces a collection or a number back to what sets its size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Constant,
    Field,
    Function,
    Loop,
    Member,
    Name,
    Node,
    Parameter,
    Step,
    This,
)
from scanners.resolve.frames import Frame, Value
from scanners.resolve.variables import OWN
from scanners.size.caps import Cap, Caps
from scanners.size.derivation import Derivation
from scanners.size.evidence import NOTHING, Origin, Size, Source, largest, unknown
from scanners.size.filling import Filling
from scanners.size.origins import Origins, part_of_input
from scanners.size.parameters import Parameters
from scanners.size.results import Results
from scanners.size.rounds import Rounds
from scanners.size.stored import StoredRows
from scanners.stated_size import stated_sizes

if TYPE_CHECKING:
    from scanners.size.extents import Extents
    from scanners.size.facts import SizeFacts

# A trace that meets one of these limits gives an unknown size, with the place where it stopped.
_MOST_STEPS = 400
GLANCE = 40  # The steps to spend on a size that can only close a row which is already quiet.
_DEEPEST_TRACE = 160  # What the interpreter's stack allows.
_LONGEST_PATH = 5


class Sizes:
    def __init__(self, project: SizeFacts, extents: Extents | None) -> None:
        self._project = project
        self.extents = extents
        self.caps = Caps(project)
        self.origins = Origins(project)
        self.results = Results(self._for_any_caller)
        self.depth = 0
        self._known: dict[tuple[Value, bool, int], Size] = {}

    def of(
        self, node: Node, frame: Frame | None = None, steps: tuple[Step, ...] = (), effort: int = _MOST_STEPS
    ) -> Size:
        return self._ask(Value(node, steps, frame), False, effort)

    def rounds(self, loop: Loop, frame: Frame | None = None, effort: int = _MOST_STEPS) -> Size:
        """How often the loop can run."""
        return self._ask(Value(loop, (), frame), True, effort)

    def runs(self, site: Node) -> Size:
        """How often the code can run, through the loops around it and around its callers."""
        return Trace(self._project, self, GLANCE).filling.added(site, None, None, None)

    def _ask(self, value: Value, is_loop: bool, effort: int) -> Size:
        # Each question has its own trace, so that an answer never depends on what was asked before.
        if (value, is_loop, effort) not in self._known:
            trace = Trace(self._project, self, effort)
            loop = value.node if is_loop and isinstance(value.node, Loop) else None
            size = trace.rounds.of(loop, value.frame) if loop else trace.size(value)
            if size.is_empty:
                size = trace.untraced(unknown(size.place or value.node, Source.NOT_FILLED), value.node)
            elif size.origin is Origin.UNKNOWN:
                size = trace.untraced(size, value.node).loosely()
            self._known[value, is_loop, effort] = size
        return self._known[value, is_loop, effort]

    def _for_any_caller(self, returned: Value) -> Size | None:
        trace = Trace(self._project, self, _MOST_STEPS, returned.frame and returned.frame.function)
        size = trace.size(returned)
        return None if trace.needs_caller else size


class Trace:
    """One question's search."""

    def __init__(self, project: SizeFacts, sizes: Sizes, effort: int, summarised: Function | None = None) -> None:
        self.project = project
        self.derivation = Derivation(project, self)
        self.filling = Filling(project, self)
        self.rounds = Rounds(project, self)
        self.needs_caller = False  # The function that is being summarised was seen to use what it is given.
        self._parameters = Parameters(project, self)
        self._stored = StoredRows(project, self, sizes.extents)
        self._shared = sizes
        self._summarised = summarised
        self._steps_left = effort
        self._sizes: dict[Value, Size] = {}
        self._unfinished: dict[Value, bool] = {}  # Each with whether the search has come back to it.

    def size(self, value: Value) -> Size:
        if value in self._sizes:
            return self._sizes[value]
        if value in self._unfinished:
            self._unfinished[value] = True
            return NOTHING
        self.meet(value.node)
        if self.needs_caller:
            return NOTHING
        if len(value.steps) > _LONGEST_PATH:
            return unknown(value.node, Source.TOO_DEEP)
        if not isinstance(value.node, Constant) and not self.step():
            return unknown(value.node, Source.TOO_FAR)
        known_before, self._unfinished[value] = len(self._sizes), False
        self._shared.depth += 1
        try:
            size = self._stated(value) or self._capped(value)
        finally:
            self._shared.depth -= 1
        if self._unfinished.pop(value) and size.origin > Origin.CODE:
            while len(self._sizes) > known_before:  # These were worked out while this one counted as nothing.
                self._sizes.popitem()
        self._sizes[value] = size
        return size

    def of(self, node: Node | None, frame: Frame | None) -> Size:
        return self.derivation.size_of(node, frame)

    def meet(self, upstream: Node) -> None:
        self.needs_caller |= upstream is self._summarised

    def step(self) -> bool:
        """Spends one step of the search, if any is left."""
        self._steps_left -= 1
        return self._steps_left >= 0 and self._shared.depth < _DEEPEST_TRACE

    def limited(self, size: Size, cap: Cap, frame: Frame | None) -> Size:
        return size.at_most(self.size(Value(cap.limit, (), frame)), cap.place)

    def untraced(self, size: Size, place: Node | None = None) -> Size:
        if self.project.options.assume_reachable:
            return Size(Origin.CALLER, place=place or size.place, source=Source.ASSUMED)
        return size

    def _stated(self, value: Value) -> Size | None:
        """A size that the project states, in a comment or in its settings. Both name it as it is written."""
        node, options = value.node, self.project.options
        if value.steps or not isinstance(node, Name | Field | Call):
            return None
        if node.module.has_directives:
            source, unit = node.module.source, node.scope.unit
            for name, limit, _ in stated_sizes(source, unit.start, unit.end):
                if limit is not None and name == source[node.start : node.end]:
                    return Size(Origin.CAPPED, limit, node, Source.COMMENT)
        if any(fnmatchcase(node.text, pattern) for pattern in options.small_collections):
            return Size(Origin.CODE, place=node, source=Source.STATED, name="small")
        if any(fnmatchcase(node.text, pattern) for pattern in options.data_collections):
            return Size(Origin.DATA, place=node, source=Source.STATED, name="data")
        return None

    def _capped(self, value: Value) -> Size:
        node, known = value.node, self._shared.caps
        caps: Sequence[Cap | None] = ()
        if isinstance(node, Name | This) and (access := self.project.variables.access(node)):
            caps = known.guarding(node, access.then(*value.steps))
        if isinstance(node, Parameter | Member | Assign | Call | This):
            caps = [*caps, known.declared(value)]
        size = self._uncapped(value)
        if isinstance(node, Name) and node.variable and value.steps and size.origin is Origin.DATA and not size.stored:
            # `var form Form` is filled further down, so the definitions that reach here do not show its type.
            caps = [*caps, *(known.declared(value.at(each.node)) for each in node.variable.definitions[:1])]
        for cap in filter(None, caps):
            size = self.limited(size, cap, value.frame)
        return size

    def _uncapped(self, value: Value) -> Size:
        node, origins = value.node, self._shared.origins
        if setting := origins.setting(value):
            return self.size(setting)
        if named := origins.named(value):
            return self._parameters.validated_on_entry(named[0], value, named[1])
        if isinstance(node, Parameter):
            size = self._parameters.of(value, node)
        elif isinstance(node, Call):
            size = self._of_getter(value, node) or self._of_call(value, node)
        else:
            size = (isinstance(node, Field) and self._of_field(value, node)) or self._of_plain(value)
        size = self._stored.by_schema(value, size)
        return size if size.origin is not Origin.UNKNOWN else origins.held_by_page(value, size)

    def _of_plain(self, value: Value) -> Size:
        node, size = value.node, self._traced(value)
        if size.origin is Origin.UNKNOWN and _is_foreign_constant(node):
            return Size(Origin.CODE, place=node, source=Source.CONSTANT)
        access = self.project.variables.access(node) if isinstance(node, Name | This) else None
        is_unfilled = size.is_empty and size.origin is Origin.CODE
        if access and access.root == OWN and (size.origin is Origin.UNKNOWN or is_unfilled):
            field = node.parent if isinstance(node, This) and node.parent else node
            return self.untraced(unknown(field, Source.NOT_FILLED) if is_unfilled else size, field)
        return size

    def _traced(self, value: Value) -> Size:
        sources = self.project.provenance.upstream(value)
        made = self.derivation.made(value)
        if not sources and made is None:
            return unknown(value.node)
        size = largest(self._each(value, sources, made))
        return size.through(value.node) if isinstance(value.node, Assign | Member) else size

    def _each(self, value: Value, sources: Sequence[Value], made: Size | None) -> Iterator[Size]:
        yield made or NOTHING
        for source in sources:
            frame = source.frame
            is_result = frame is not None and frame.call is value.node and frame.function.role != "constructor"
            summary = self._shared.results.of(source, frame.function) if frame and is_result else None
            yield summary or self.size(source)
        yield from self.filling.of(value)

    def _of_getter(self, value: Value, call: Call) -> Size | None:
        field = self.project.calls.field_read(call)
        if not field or call.receiver is None:
            return None
        owner = self.project.types.declared(call.receiver).cls
        member = self.project.names.member(owner, field) if owner and not value.steps else None
        if related := self._stored.of_member(member):
            return related
        size = self._traced(value)
        return size if size.origin is not Origin.UNKNOWN else self.derivation.of_unknown_call(value, call, size)

    def _of_field(self, value: Value, node: Field) -> Size | None:
        if value.steps:
            return None
        if measured := self.project.library.measured(node):
            return self.size(value.at(measured))
        member = self.project.calls.meaning(node)
        if isinstance(member, Class) and member.form == "enum":
            return Size(Origin.CODE, place=member, source=Source.ENUM)
        return self._stored.of_field(value, node, member)

    def _of_call(self, value: Value, call: Call) -> Size:
        if use := self.project.library.use(call):
            if use.op is Op.VALIDATE and use.operand:
                steps = value.steps[1:] if value.steps[:1] in (("data",), ("value",)) else value.steps
                size = self.size(Value(use.operand, steps, value.frame))
                cap = self._shared.caps.in_schema(use.subject, steps)
                return self.limited(size, cap, value.frame) if cap else size
            if use.op is Op.PARSE and use.subject:
                text = self.of(use.subject, value.frame)
                return part_of_input(text, value.steps) if text.origin is Origin.DATA else _unknown_result(call)
            if (stored := self.project.library.stored(call)) != "row":
                size = self._traced(value)
                if size.origin is not Origin.UNKNOWN or not stored:
                    return size
        own = self._traced(value) if self.project.calls.target(call) else _unknown_result(call)
        if own.is_reply and own.place:  # A function may serve many endpoints, so its call tells them apart.
            own = replace(own.through(own.place), place=call)
        size = self._stored.of_call(value, call, own)
        if size.origin is not Origin.UNKNOWN:
            return size
        passed_on = self.derivation.of_wrapper(value, call) or self.derivation.of_selection(value, call)
        return passed_on or self.derivation.of_unknown_call(value, call, size)


def _unknown_result(call: Call) -> Size:
    return unknown(call, Source.UNKNOWN_CALL, call.name or "this call")


def _is_foreign_constant(node: Node) -> bool:
    """A name in capitals that a library, a class or a file's top level declares."""
    is_shared = isinstance(node, Name) and (node.variable is None or node.variable.is_top_level)
    name = node.name if isinstance(node, Field) else node.id if isinstance(node, Name) and is_shared else ""
    return len(name) > 2 and name.isupper() and name[0].isalpha()
