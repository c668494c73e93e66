"""Traces a collection or a number back to what sets its size."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import reduce
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import ELEMENT, Assign, Call, Class, Field, Loop, Member, Name, Node, Parameter, Step, This
from scanners.resolve.flow import runner
from scanners.resolve.provenance import Frame, Value, frame_of
from scanners.resolve.variables import OWN
from scanners.size.caps import Cap, Caps
from scanners.size.derivation import Derivation
from scanners.size.evidence import NOTHING, Origin, Size, Source, largest, unknown
from scanners.size.origins import Origins, is_trait, part_of_input
from scanners.size.rounds import Rounds
from scanners.stated_size import stated_sizes

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts

_MOST_STEPS = 200
GLANCE = 40  # The steps to spend on a size that can only close a row which is already quiet.
_FARTHEST_DATA = 28  # Further off, the trail has gone through fields that many unrelated objects share.
_DEEPEST_TRACE = 70
_SETTER_NAME = r"^set[A-Z_]"  # What is set on an object mostly describes it, and is not its workload.
_CONSTANT_NAME = re.compile(r"(^|\.)[A-Z][A-Z\d_]{2,}$")


class Sizes:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project
        self.caps = Caps(project)
        self.origins = Origins(project)
        self._known: dict[tuple[Value, bool, int], Size] = {}

    def of(
        self, node: Node, frame: Frame | None = None, steps: tuple[Step, ...] = (), effort: int = _MOST_STEPS
    ) -> Size:
        return self._ask(Value(node, steps, frame), False, effort)

    def rounds(self, loop: Loop, frame: Frame | None = None, effort: int = _MOST_STEPS) -> Size:
        """How often the loop can run."""
        return self._ask(Value(loop, (), frame), True, effort)

    def _ask(self, value: Value, is_loop: bool, effort: int) -> Size:
        # Each question has its own trace, so that an answer never depends on what was asked before.
        if (value, is_loop, effort) not in self._known:
            trace = Trace(self._project, effort)
            loop = value.node if is_loop and isinstance(value.node, Loop) else None
            size = trace.rounds.of(loop, value.frame) if loop else trace.size(value)
            if size.origin is Origin.UNKNOWN:
                size = trace.untraced(size, value.node).loosely()
            unfilled = unknown(size.place or value.node, Source.NOT_FILLED)
            self._known[value, is_loop, effort] = trace.untraced(unfilled, value.node) if size.is_empty else size
        return self._known[value, is_loop, effort]


class Trace:
    """One question's search. A value met again adds nothing, which ends cycles."""

    def __init__(self, project: SizeFacts, effort: int) -> None:
        self.project = project
        self._effort = effort
        self.derivation = Derivation(project, self)
        self.rounds = Rounds(project, self)
        self._caps, self._origins = project.sizes.caps, project.sizes.origins
        self._sizes: dict[Value, Size] = {}
        self._depth = 0

    def size(self, value: Value) -> Size:
        if value not in self._sizes:
            if len(self._sizes) > self._effort or self._depth > _DEEPEST_TRACE:
                return unknown(value.node, Source.TOO_FAR)
            self._sizes[value] = NOTHING
            self._depth += 1
            size = self._stated(value) or self._capped(value)
            is_far = size.origin is Origin.DATA and self._depth > _FARTHEST_DATA
            self._sizes[value] = unknown(value.node, Source.TOO_FAR) if is_far else size
            self._depth -= 1
        return self._sizes[value]

    def limited(self, size: Size, cap: Cap, frame: Frame | None) -> Size:
        return size.at_most(self.size(Value(cap.limit, (), frame)), cap.place)

    def _stated(self, value: Value) -> Size | None:
        """A size that the project states, in a comment or in its settings."""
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
        node = value.node
        caps: Sequence[Cap | None] = ()
        if isinstance(node, Name | This) and (access := self.project.variables.access(node)):
            caps = self._caps.guarding(node, access.then(*value.steps))
        if isinstance(node, Parameter | Member | Assign | Call | This):
            caps = [*caps, self._caps.declared(value)]
        size = self._uncapped(value)
        if isinstance(node, Name) and node.variable and value.steps and size.origin is Origin.DATA and not size.stored:
            # `var form Form` is filled further down, so the definitions that reach here do not show its type.
            caps = [*caps, *(self._caps.declared(value.at(each.node)) for each in node.variable.definitions[:1])]
        for cap in filter(None, caps):
            size = self.limited(size, cap, value.frame)
        return size

    def _uncapped(self, value: Value) -> Size:
        node = value.node
        if setting := self._origins.setting(value):
            return self.size(setting)
        if named := self._origins.named(value):
            return self._validated_on_entry(named[0], value, named[1])
        if isinstance(node, Parameter):
            return self._of_parameter(value, node)
        if isinstance(node, Call):
            return self._of_getter(value, node) or self._or_props(self._of_call(value, node), value)
        if isinstance(node, Field) and not value.steps and (known := self._of_field(value, node)):
            return known
        size = self._traced(value)
        if size.origin is Origin.UNKNOWN and isinstance(node, Name | Field) and _CONSTANT_NAME.search(node.text):
            return Size(Origin.CODE, place=node, source=Source.CONSTANT)
        access = self.project.variables.access(node) if isinstance(node, Name | This) else None
        if (
            access
            and access.root == OWN
            and (size.origin is Origin.UNKNOWN or (size.is_empty and size.origin is Origin.CODE))
        ):
            field = node.parent if isinstance(node, This) and node.parent else node
            return self.untraced(size if size.origin is Origin.UNKNOWN else unknown(field, Source.NOT_FILLED), field)
        return size

    def _or_props(self, size: Size, value: Value) -> Size:
        """A template passes props out of sight. A prop declared as a list of records with ids is likely data."""
        node, types = value.node, self.project.types
        if (
            size.origin is not Origin.UNKNOWN
            or len(value.steps) not in (1, 2)
            or not matches(node.module.lane.frameworks.props, chain(node))
        ):
            return size
        typed = node.parent if isinstance(node.parent, Assign) and node.parent.type else node
        element = reduce(types.part, (*value.steps, ELEMENT), types.stated(typed))
        if self.project.relations.is_record(element):
            return Size(Origin.DATA, place=node, source=Source.PROP, indirect=True)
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
        yield from map(self.size, sources)
        yield from self.derivation.grown(value)

    def _of_getter(self, value: Value, call: Call) -> Size | None:
        field = self.project.calls.field_read(call)
        if not field or call.receiver is None:
            return None
        owner = self.project.types.declared(call.receiver).cls
        member = self.project.names.member(owner, field) if owner and not value.steps else None
        if isinstance(member, Member) and matches(member.module.lane.frameworks.to_many, member.text):
            return self._origins.related_rows(member, member.name, getattr(member.parent, "name", ""))
        size = self._traced(value)
        return size if size.origin is not Origin.UNKNOWN else self.derivation.of_unknown_call(value, call, size)

    def _of_field(self, value: Value, node: Field) -> Size | None:
        if measured := self.project.library.measured(node):
            return self.size(value.at(measured))
        member = self.project.calls.meaning(node)
        if isinstance(member, Class) and member.form == "enum":
            return Size(Origin.CODE, place=member, source=Source.ENUM)
        if isinstance(member, Member) and matches(member.module.lane.frameworks.to_many, member.text):
            return self._origins.related_rows(member, member.name, getattr(member.parent, "name", ""))
        return self._origins.queried(value) or (None if member else self._of_scope(node, node.owner, value))

    def _of_scope(self, step: Field | Call, owner: Node | None, value: Value) -> Size | None:
        """A model's own step in a query keeps the rows that it is given, or starts from them all."""
        if owner is None or value.steps or not self.project.relations.is_scope(step.name, step.module.lane):
            return None
        if isinstance(self.project.names.symbol(owner), Class):
            return Size(Origin.DATA, place=step, source=Source.QUERY, stored=True)
        rows = self.size(value.at(owner))
        return rows if rows.stored and rows.origin is not Origin.PER_ELEMENT else None

    def _of_parameter(self, value: Value, parameter: Parameter) -> Size:
        function, entries = parameter.scope, self.project.entries
        if frame_of(function, value.frame) is not None:
            return self._given(value, parameter, is_bound=True)
        if entries.takes_input(parameter):
            sent = part_of_input(Size(Origin.DATA, place=parameter, source=Source.SENT), value.steps)
            return self._validated_on_entry(sent, value, value.steps)
        is_assumed, is_public = self.project.options.assume_reachable, entries.is_public_api(function)
        public = Size(Origin.CALLER, place=parameter, source=Source.PUBLIC, name=function.qualified_name)
        if is_public and (is_assumed or value.steps or parameter.gathers):
            return public if is_assumed else public.loosely()
        size = self._given(value, parameter, is_bound=False)
        is_called = any(runner(call) is not function for call in self.project.calls.callers(function))
        if is_public:
            # What the library's own callers pass shows what the function is for.
            is_passed_data = size.origin is Origin.UNKNOWN or (size.is_open and not size.indirect)
            is_for_data = not is_called or (is_passed_data and function.owner is None)
            is_setting = function.owner is not None and matches(_SETTER_NAME, function.name)
            return public if is_for_data and not is_setting else public.loosely()
        return (
            self.untraced(size, parameter) if is_assumed and (size.origin is Origin.UNKNOWN or not is_called) else size
        )

    def _given(self, value: Value, parameter: Parameter, is_bound: bool) -> Size:
        provenance = self.project.provenance
        arguments = provenance.upstream(value)
        size = (
            largest(self._brought(each, is_bound) for each in arguments)
            if arguments
            else unknown(parameter, Source.NO_CALLER, parameter.name or "this parameter")
        )
        owner = self.project.types.stated(parameter).cls
        if owner and value.steps and size.origin is Origin.UNKNOWN:
            own = largest(map(self.size, provenance.fields(Value(parameter, value.steps), owner)))
            return own if own.is_open else size
        return size

    def untraced(self, size: Size, place: Node | None = None) -> Size:
        if self.project.options.assume_reachable:
            return Size(Origin.CALLER, place=place or size.place, source=Source.ASSUMED)
        return size

    def _brought(self, argument: Value, is_bound: bool) -> Size:
        size = self.size(argument)
        call = next((each for each in argument.node.ancestors() if isinstance(each, Call | Parameter)), None)
        if is_bound or not isinstance(call, Call) or self.project.library.does(call, Op.THEN):
            return size  # `then` hands a result to its callback, and is no step on the way in.
        return replace(size, via=(call, *size.via))

    def _validated_on_entry(self, size: Size, value: Value, steps: Sequence[Step]) -> Size:
        """Applies the form that holds an input, and the schemas that its route is registered with."""
        if size.origin is Origin.DATA:
            form = self.project.types.declared(value.node).place if isinstance(value.node, Name) else None
            if form and (cap := self._caps.declared(Value(form, value.steps))):
                return self.limited(size, cap, None)
            forms = ((each, steps) for each in (self._origins.form_classes(value) if form is None else ()))
            caps = (self._caps.in_schema(*each) for each in (*forms, *self.project.entries.schemas(value.node, steps)))
            if cap := next(filter(None, caps), None):
                return self.limited(size, cap, None)
        return size

    def _of_call(self, value: Value, call: Call) -> Size:
        if use := self.project.library.use(call):
            if use.op is Op.VALIDATE and use.operand:
                steps = value.steps[1:] if value.steps[:1] in (("data",), ("value",)) else value.steps
                size, cap = self.size(Value(use.operand, steps, value.frame)), self._caps.in_schema(use.subject, steps)
                return self.limited(size, cap, value.frame) if cap else size
            if use.op is Op.PARSE and use.subject:
                text = self.size(Value(use.subject, (), value.frame))
                return part_of_input(text, value.steps) if text.origin is Origin.DATA else unknown(call)
            if (stored := self.project.library.stored(call)) != "row":
                size = self._traced(value)
                if size.origin is not Origin.UNKNOWN or not stored:
                    return size
        own = (
            self._traced(value)
            if self.project.calls.target(call)
            else unknown(call, Source.UNKNOWN_CALL, call.name or "this call")
        )
        size = own if own.origin not in (Origin.UNKNOWN, Origin.CALLER) else self._of_query(value, call) or own
        if size.stored and (not value.steps or (size.place is call and size.source is Source.QUERY)):
            return self._under_limits(size, value, call)
        return size if size.origin is not Origin.UNKNOWN else self.derivation.of_unknown_call(value, call, size)

    def _of_query(self, value: Value, call: Call) -> Size | None:
        tables = call.module.lane.frameworks
        if call.name in tables.query_steps | tables.limits:
            inner = [each for each in (call.receiver, *call.args[:1]) if isinstance(each, Call | Name | Field)]
            sizes = (self.size(value.at(each)) for each in inner[: 1 if call.name in tables.limits else 2])
            rows = [each for each in sizes if each.stored and (value.steps or each.origin is not Origin.PER_ELEMENT)]
            if rows:
                # Rows that are worth a query of their own are taken to be many, whoever they belong to.
                size = min(rows, key=lambda each: each.rank)
                is_narrowed = (
                    size.is_open and not value.steps and call.name != "all" and size.source is not Source.QUERY
                )
                return replace(size, indirect=False) if is_narrowed and not is_trait(size) else size
        return self._origins.queried(value) or self._of_scope(call, call.receiver, value)

    def _under_limits(self, size: Size, value: Value, call: Call) -> Size:
        limits: list[tuple[Node | int | None, Node]] = []
        for step in steps_of(call):
            limits += self._origins.limits(step)
            if step.name in call.module.lane.frameworks.limits and step.args:
                limits.append((step.args[-1], step))
        for limit, place in limits:
            given = (
                Size(Origin.CODE, limit) if not isinstance(limit, Node) else self.size(Value(limit, (), value.frame))
            )
            size = size.at_most(given, place)
        for keys in self._origins.key_lists(call) if size.is_open else ():
            size = replace(self.size(Value(keys, (), value.frame)), stored=True)
        return size
