"""The size of a parameter: what an entry point is sent, what callers pass, or what a library's users may."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import Assign, Call, Function, Loop, Name, Parameter, Step
from scanners.resolve.bodies import own_nodes
from scanners.resolve.calls import called_as
from scanners.resolve.flow import runner
from scanners.resolve.frames import Value, frame_of
from scanners.size.evidence import Origin, Size, Source, largest, unknown
from scanners.size.origins import part_of_input

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts
    from scanners.size.tracing import Trace


class Parameters:
    def __init__(self, project: SizeFacts, trace: Trace) -> None:
        self._project = project
        self._trace = trace

    def of(self, value: Value, parameter: Parameter) -> Size:
        function, entries = parameter.scope, self._project.entries
        if frame_of(function, value.frame) is not None:
            return self._given(value, parameter, is_bound=True)
        if entries.takes_input(parameter):
            sent = Size(Origin.DATA, place=parameter, source=self._carrier(parameter, value.steps))
            return self.validated_on_entry(part_of_input(sent, value.steps), value, value.steps)
        is_assumed, is_public = self._project.options.assume_reachable, entries.is_public_api(function)
        public = Size(Origin.CALLER, place=parameter, source=Source.PUBLIC, name=function.qualified_name)
        if is_public and (is_assumed or value.steps or parameter.gathers):
            return public if is_assumed else public.loosely()
        size = self._given(value, parameter, is_bound=False)
        if is_public:
            is_called = self._is_called_from_outside(function)
            # What the library's own callers pass shows what the function is for.
            is_passed_data = size.origin is Origin.UNKNOWN or (size.is_open and not size.indirect)
            is_for_data = not is_called or (is_passed_data and function.owner is None)
            is_setting = _only_stores(function)
            return public if is_for_data and not is_setting else public.loosely()
        is_unused = is_assumed and all(runner(call) is function for call in self._project.calls.callers(function))
        return self._trace.untraced(size, parameter) if size.origin is Origin.UNKNOWN or is_unused else size

    def _is_called_from_outside(self, function: Function) -> bool:
        """Whether it has callers besides its own recursion, however many helpers that passes through."""
        pending, seen = [function], {function}
        while pending:
            each = pending.pop()
            if each is not function and self._project.entries.is_public_api(each):
                return True
            callers = dict.fromkeys(map(runner, self._project.calls.callers(each)))
            if each is not function and not callers:
                return True
            pending += (caller for caller in callers if caller not in seen)
            seen.update(callers)
        return False

    def validated_on_entry(self, size: Size, value: Value, steps: Sequence[Step]) -> Size:
        """Applies the form that holds an input, and the schemas that its route is registered with."""
        if size.origin is not Origin.DATA:
            return size
        known, origins = self._project.sizes.caps, self._project.sizes.origins
        form = self._project.types.declared(value.node).place if isinstance(value.node, Name) else None
        if form and (cap := known.declared(Value(form, value.steps))):
            return self._trace.limited(size, cap, None)
        forms = [(each, steps) for each in (origins.form_classes(value) if form is None else ())]
        for each, _ in forms:
            self._trace.meet(each)
        caps = (known.in_schema(*each) for each in (*forms, *self._project.entries.schemas(value.node, steps)))
        cap = next(filter(None, caps), None)
        return self._trace.limited(size, cap, None) if cap else size

    def _carrier(self, parameter: Parameter, steps: Sequence[Step]) -> Source:
        tables, entry = parameter.module.lane.frameworks, self._project.entries.of(parameter.scope)
        if entry is not None and entry.rule in tables.batch_loaders:
            return Source.KEYS
        marks = (*parameter.decorators, *(parameter.type.notes if parameter.type else ()), parameter.default)
        is_in_url = any(matches(tables.url_inputs, chain(each)) for each in marks if each)
        is_number = not steps and self._project.types.stated(parameter).kind is Kind.NUMBER
        return Source.URL if is_in_url and not is_number else Source.SENT

    def _given(self, value: Value, parameter: Parameter, is_bound: bool) -> Size:
        provenance = self._project.provenance
        arguments = provenance.upstream(value)
        if arguments:
            size = largest(self._brought(each, is_bound) for each in arguments)
            if size.is_small and not is_bound and self._project.calls.is_partial(called_as(parameter.scope)):
                size = unknown(parameter, Source.TOO_FAR)  # A caller that was not looked for may pass more.
        elif parameter.gathers == "positional" and (is_bound or self._project.calls.callers(parameter.scope)):
            size = Size(Origin.CODE, place=parameter, source=Source.ARGUMENTS)
        else:
            size = unknown(parameter, Source.NO_CALLER, parameter.name or "this parameter")
        owner = self._project.types.stated(parameter).cls
        if owner and value.steps and size.origin is Origin.UNKNOWN:
            own = largest(map(self._trace.size, provenance.fields(Value(parameter, value.steps), owner)))
            return own if own.is_open else size
        return size

    def _brought(self, argument: Value, is_bound: bool) -> Size:
        size = self._trace.size(argument)
        call = next((each for each in argument.node.ancestors() if isinstance(each, Call | Parameter)), None)
        if is_bound or not isinstance(call, Call) or self._project.library.does(call, Op.THEN):
            return size  # `then` hands a result to its callback, and is no step on the way in.
        return replace(size, via=(call, *size.via))


def _only_stores(function: Function) -> bool:
    """What is set on an object mostly describes it, and is not its workload."""
    nodes = own_nodes(function) if function.owner and function.role != "constructor" else ()
    return any(isinstance(each, Assign) for each in nodes) and not any(isinstance(each, Call | Loop) for each in nodes)
