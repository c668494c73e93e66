"""Recognises the project's own helpers that run a callback per element, such as `mapLimit(items, 4, work)`.

It is asked while a function is being lowered, so it rests on names alone and never on types.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanners.lanes.module import Repetition
from scanners.lanes.tables import RECEIVER, Api, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Cast,
    Collection,
    Field,
    Function,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Slice,
    Spread,
    This,
)
from scanners.resolve.bodies import argument_for
from scanners.resolve.names import Names

_DEPTH_CHANGES = {
    **dict.fromkeys((Op.VIEW, Op.COPY, Op.SLICE, Op.LIMIT, Op.SORT, Op.ENTRIES), 0),
    **dict.fromkeys((Op.GET, Op.TAKE, Op.TAKE_FRONT), 1),
    Op.CHUNK: -1,
}


class _PerElement(NamedTuple):
    callback: Parameter
    source: Parameter
    position: int  # Of the callback's argument that is the element.


class Repeaters:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._known: dict[Function, _PerElement | None] = {}

    def among(self, nodes: Sequence[Node]) -> Iterator[Repetition]:
        for call in nodes:
            if type(call) is Call and len(call.args) + len(call.named) > 1 and _may_hand_over_a_function(call):
                helper = self._names.symbol(call.callee)
                if isinstance(helper, Function) and (found := self._per_element(helper)):
                    source, callback = argument_for(call, found.source), argument_for(call, found.callback)
                    if source and isinstance(callback, Function | Name | Field):
                        yield Repetition(call.end, source.start, callback.start, found.position)

    def _per_element(self, helper: Function) -> _PerElement | None:
        if helper not in self._known:
            self._known[helper] = None
            self._known[helper] = next(_runs_per_element(helper), None)
        return self._known[helper]


def _may_hand_over_a_function(call: Call) -> bool:
    for given in (*call.args, *(pair.value for pair in call.named)):
        if isinstance(given, Function) or (isinstance(given, Field) and isinstance(given.owner, This)):
            return True
        made = given.variable.definitions if isinstance(given, Name) and given.variable else ()
        if any(each.source in ("import", "declaration") for each in made):
            return True
        if any(isinstance(each.node, Assign) and isinstance(each.node.value, Function) for each in made):
            return True
    return False


def _runs_per_element(helper: Function) -> Iterator[_PerElement]:
    for parameter in helper.parameters:
        variable = parameter.target.variable if isinstance(parameter.target, Name) else None
        for call in filter(None, map(_call_of, variable.uses if variable else ())):
            if any(isinstance(each, Loop) for each in call.ancestors() if helper.holds(each)):
                for position, argument in enumerate(call.args):
                    source, depth = _part_of_parameter(argument, set())
                    if source and source.scope is helper and depth == 1:
                        yield _PerElement(parameter, source, position)


def _call_of(use: Name) -> Call | None:
    """`work(item)`; and `work.apply(item)`, where a function is an object with one method."""
    callee = use.parent if isinstance(use.parent, Field) and use.module.lane.overloads else use
    return callee.parent if isinstance(callee.parent, Call) and callee.parent.callee is callee else None


def _part_of_parameter(node: Node | None, seen: set[Node]) -> tuple[Parameter | None, int]:
    """The parameter that a value lies in, and how deep: 0 for all or a slice of it, 1 for one element."""
    whole, change = None, 0
    match node:
        case Name(variable=variable) if variable and variable.definitions and node not in seen:
            seen.add(node)
            first = variable.definitions[0]
            if isinstance(first.node, Parameter):
                return first.node if not first.steps else None, 0
            if isinstance(first.node, Loop) and first.source == "element":
                whole, change = first.node.source, 1
            elif isinstance(first.node, Assign):
                whole = first.node.value
        case Index():
            whole, change = node.owner, 1
        case Slice():
            whole = node.owner
        case Cast(value=inner) | Collection(items=[Spread(value=inner)]) | Binary(op="or" | "??", left=inner):
            whole = inner
        case Call():
            lane = node.module.lane
            listed = (lane.methods if node.receiver else lane.functions).get(node.name)
            api = listed if isinstance(listed, Api) else next(iter(listed or ()), None)
            if api and api.op in _DEPTH_CHANGES:
                whole = node.receiver if api.subject == RECEIVER else next(iter(node.args[api.subject :]), None)
                change = _DEPTH_CHANGES[api.op]
    source, depth = _part_of_parameter(whole, seen) if whole else (None, 0)
    return source, depth + change
