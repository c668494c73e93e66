"""Finds the calls that run a function without naming it: out of a registry, by a built name, or by its file."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scanners.index.patterns import chain, in_bytes
from scanners.index.written import nodes_at
from scanners.lanes.binding import Variable, bound_names
from scanners.lanes.module import Module
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Cast,
    Class,
    Collection,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Template,
    This,
)
from scanners.resolve.facts import CodeFacts
from scanners.resolve.names import declared_in
from scanners.usage.loading import Loading

_BUILT_NAME = r"""["'`](\w*)[#$]?\{[^{}\n]*\}(\w*)["'`]"""
_TELLING_LENGTH = 6  # Fewer fixed letters, such as `get_`, fit the methods of unrelated classes.
_ANY = "*"


@dataclass(frozen=True)
class _Held:
    """An expression whose value is the function, or holds it under these keys, outermost first."""

    node: Node
    keys: tuple[str, ...] = ()
    was_stored: bool = False  # A mere callback is run on behalf of the code that passes it, which names it.


class Dispatch:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._calls: dict[Function, Sequence[Call]] = {}
        self._built: dict[str, Sequence[tuple[str, str, str]]] = {}

    def calls(self, function: Function) -> Sequence[Call]:
        if function not in self._calls:
            self._calls[function] = ()
            self._calls[function] = list(dict.fromkeys(self._search(function)))
        return self._calls[function]

    def parameter_for(self, call: Call, argument: Node) -> Parameter | None:
        """The parameter of the project's own function that takes the argument."""
        callee = self._project.calls.callee(call)
        if callee is None:
            return None
        if isinstance(argument, Pair):
            return next((each for each in callee.parameters if each.name == argument.name), None)
        position = next((at for at, each in enumerate(call.args) if each is argument), len(callee.parameters))
        return callee.parameters[position] if position < len(callee.parameters) else None

    def _search(self, function: Function) -> Iterator[Call]:
        references = self._project.calls.references(function)
        pending = [_Held(function), *(_Held(each.node) for each in references if not each.call)]
        pending += map(_Held, self._decorated(function))
        if function.is_unit and not any(each.call for each in references):
            pending += self._loaded(function)
            yield from self._by_convention(function)
            for lookup in self._by_built_name(function):
                if isinstance(lookup, Call) and lookup.name in function.home.lane.frameworks.callers_by_name:
                    yield _without_name(lookup)
                else:
                    pending.append(_Held(lookup, was_stored=True))
        seen = set[Node]()
        for held in pending:
            parent = held.node.parent
            if held.node in seen or parent is None:
                continue
            seen.add(held.node)
            if isinstance(parent, Call) and parent.callee is held.node:
                yield from [parent] if held.was_stored and not held.keys else ()
            else:
                pending += self._onward(held, parent)

    def _onward(self, held: _Held, parent: Node) -> Iterator[_Held]:
        node, keys = held.node, held.keys
        if isinstance(parent, Cast | Binary) or (isinstance(parent, If) and parent.test is not node):
            yield replace(held, node=parent)
        elif isinstance(parent, Pair) and isinstance(parent.parent, Call):
            yield from self._given(held, parent.parent, parent)
        elif isinstance(parent, Pair) and parent.parent:
            yield _Held(parent.parent, (parent.name or _ANY, *keys), held.was_stored)
        elif isinstance(parent, Collection):
            yield _Held(parent, (_ANY, *keys), held.was_stored)
        elif isinstance(parent, Call):
            yield from self._given(held, parent, node)
        elif isinstance(parent, Assign) and parent.value is node:
            yield from self._assigned(held, parent.target)
        elif isinstance(parent, Member):
            yield from (replace(held, node=each) for each in self._reads_of_field(parent.name, parent))
        elif isinstance(parent, Exit) and parent.kind == "return" and held.was_stored:
            callers = self._project.calls.references(parent.scope)
            yield from (replace(held, node=each.call) for each in callers if each.call)
        elif keys:
            yield from self._taken_out(held, parent)

    def _taken_out(self, held: _Held, parent: Node) -> Iterator[_Held]:
        key, rest = held.keys[0], held.keys[1:]
        if isinstance(parent, Index) and parent.owner is held.node:
            if key == _ANY or getattr(parent.key, "value", key) == key:
                yield _Held(parent, rest, True)
        elif isinstance(parent, Loop) and parent.source is held.node:
            first = parent.body.parameters[:1] if isinstance(parent.body, Function) else ()
            for name, _ in bound_names(parent.target or next((each.target for each in first), None)):
                yield from (_Held(each, rest, True) for each in self._reads(name))
        elif isinstance(parent, Field) and parent.name == key:
            yield _Held(parent, rest, held.was_stored)
        elif isinstance(parent, Field) and (use := self._project.library.use(parent.parent)):
            if use.op in (Op.GET, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT, Op.FIRST):
                yield _Held(use.call, rest, True)
            elif use.op in (Op.VIEW, Op.COPY, Op.ENTRIES):
                yield replace(held, node=use.call)

    def _given(self, held: _Held, call: Call, argument: Node) -> Iterator[_Held]:
        if use := self._project.library.use(call):
            if use.op in (Op.ADD, Op.PUT, Op.GET_OR_PUT) and use.subject and use.subject is not argument:
                yield from self._stored_in(use.subject, (_ANY, *held.keys))
            elif use.op in (Op.VIEW, Op.COPY, Op.ENTRIES):
                yield replace(held, node=call)
        elif call.name in call.module.lane.frameworks.getters_by_name and held.keys:
            yield _Held(call, held.keys[1:], True)
        elif parameter := self.parameter_for(call, argument):
            yield from (replace(held, node=each) for each in self._reads(parameter.target))

    def _assigned(self, held: _Held, target: Node) -> Iterator[_Held]:
        if isinstance(target, Index):
            yield from self._stored_in(target.owner, (_ANY, *held.keys))
        elif isinstance(target, Pattern):
            taken = (name for name, steps in bound_names(target) if steps == held.keys[:1])
            yield from (_Held(each, held.keys[1:], held.was_stored) for name in taken for each in self._reads(name))
        else:
            yield from (replace(held, node=each) for each in self._reads(target))

    def _stored_in(self, container: Node, keys: tuple[str, ...]) -> Iterator[_Held]:
        if isinstance(container, Index):
            return self._stored_in(container.owner, (_ANY, *keys))
        if (use := self._project.library.does(container, Op.GET, Op.GET_OR_PUT)) and use.subject:
            return self._stored_in(use.subject, (_ANY, *keys))
        return (_Held(each, keys, True) for each in self._reads(container))

    def _reads(self, place: Node) -> Sequence[Node]:
        """The other mentions of a variable, or of a field of the own object."""
        if isinstance(place, Name) and place.variable and not place.variable.is_top_level:
            return [each for each in place.variable.uses if each is not place]
        symbol = self._project.names.symbol(place)
        if isinstance(symbol, Variable):
            return [each.node for each in self._project.calls.references(symbol)]
        if isinstance(place, Field) and (isinstance(place.owner, This) or isinstance(symbol, Member)):
            return self._reads_of_field(place.name, place)
        return self._reads_of_field(symbol.name, symbol) if isinstance(symbol, Member) else ()

    def _reads_of_field(self, name: str, inside: Node) -> Sequence[Node]:
        owner = next((each for each in inside.ancestors() if isinstance(each, Class)), None)
        parts = self._project.names.lineage(owner) if owner else ()
        return [each for part in parts for each in part.home.mentions(name) if part.holds(each)]

    def _decorated(self, function: Function) -> Iterator[Node]:
        """Where the project's own decorators hold the function."""
        for mark in function.decorators:
            found = self._project.calls.meaning(mark.callee if isinstance(mark, Call) else mark)
            if isinstance(found, Function):
                inner = [each for each in found.body.find(Function) if each.scope is found]
                for taker in inner if isinstance(mark, Call) else [found]:
                    yield from (each for given in taker.parameters[:1] for each in self._reads(given.target))

    def _loaded(self, function: Function) -> Iterator[_Held]:
        home, loading = function.home, self._project.shared(Loading)
        is_default = home.exports.get("default") is function or (
            "default" in home.exports and self._project.names.symbol(home.exports["default"]) is function
        )
        if function.owner is None and home.lane.frameworks.loaders:
            named = (each.parent for each in loading.values(home) if isinstance(each.parent, Call))
            loads = (each for each in named if each.name in home.lane.frameworks.loaders)
            for call in (*loads, *loading.by_pattern(home)):
                if is_default:
                    yield _Held(call, (), True)
                else:
                    yield _Held(call, (function.name,), True)

    def _by_convention(self, function: Function) -> Iterator[Call]:
        for wanted in filter(None, (each(function) for each in function.home.lane.frameworks.call_chains)):
            for mention in self._project.index.mentions(wanted.rpartition(".")[2], function.home.lane):
                call = next((each for each in mention.ancestors() if not isinstance(each, Field)), None)
                yield from [call] if isinstance(call, Call) and chain(mention).endswith(wanted) else ()

    def _by_built_name(self, function: Function) -> Iterator[Node]:
        """The look-ups and calls by a name with a hole in it that fits the function: `send("merge_#{kind}")`."""
        name = function.name
        for path, start, end in self._built_names(function.home):
            is_fit = name.startswith(start) and name.endswith(end) and len(name) > len(start + end)
            module = self._project.index.module(path) if is_fit else None
            for lookup in (
                each for text in (_texts(module, start, end) if module else ()) for each in self._lookups(text)
            ):
                if len(start + end) >= _TELLING_LENGTH or self._is_near(lookup, function):
                    yield lookup

    def _built_names(self, near: Module) -> Sequence[tuple[str, str, str]]:
        """Each file that builds a name, with the letters before and after the hole."""
        lane = near.lane
        if lane.name not in self._built:
            words = lane.frameworks.getters_by_name | lane.frameworks.callers_by_name
            paths = sorted({path for word in words for path in self._project.index.files_with(word, lane)})
            found = self._project.index.survey.ask(f"holes {_BUILT_NAME}", paths, _holes)
            self._built[lane.name] = [(path, start, end) for path, holes in found.items() for start, end in holes]
        if near.path not in self._built:
            self._built[near.path] = [(near.path, start, end) for start, end in _holes(near.source)]
        return [*self._built[near.path], *self._built[lane.name]]

    def _lookups(self, text: Node) -> Iterator[Node]:
        tables, assign = text.module.lane.frameworks, text.parent
        for name in self._reads(assign.target) if isinstance(assign, Assign) else [text]:
            user = name.parent
            is_call = isinstance(user, Call) and user.name in tables.getters_by_name | tables.callers_by_name
            if user is not None and (is_call or (isinstance(user, Index) and user.key is name)):
                yield user

    def _is_near(self, lookup: Node, function: Function) -> bool:
        asker, owner, names = declared_in(lookup.scope.unit), function.owner, self._project.names
        if asker is None or owner is None:
            return lookup.module is function.home
        is_mixin = not owner.bases and posixpath.dirname(owner.home.path) == posixpath.dirname(asker.home.path)
        return asker in names.lineage(owner) or owner in names.lineage(asker) or is_mixin


def _holes(source: bytes) -> list[list[str]]:
    found = dict.fromkeys(in_bytes(_BUILT_NAME).findall(source))
    return [[start.decode(), end.decode()] for start, end in found if re.search(rb"[A-Za-z]{2}", start + end)]


def _texts(module: Module, start: str, end: str) -> Iterator[Template]:
    for match in in_bytes(_BUILT_NAME).finditer(module.source):
        if match.groups() == (start.encode(), end.encode()):
            yield from (each for each in nodes_at(module, match.start() + 1) if isinstance(each, Template))


def _without_name(call: Call) -> Call:
    """`send(name, a, b)` as the call that it makes."""
    made = Call(call.start, call.end, call.callee, call.args[1:], call.named)
    made.parent, made.scope = call.parent, call.scope
    return made
