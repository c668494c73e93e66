"""Links a lowered tree: sets parents and scopes, and ties each name to its variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from scanners.lanes.normal import MIRRORED, orient
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Class,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Import,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Step,
    This,
    Unary,
    Unknown,
)

Source = Literal["parameter", "value", "element", "key", "whole", "accumulator", "import", "declaration"]
_BINDS_NOTHING = frozenset({Field, Call, Pair, Collection, Binary, Unary, If, Exit, This, Unknown})


@dataclass(slots=True, eq=False)
class Definition:
    """One way in which a variable gets a value: `steps` into what `node` supplies."""

    source: Source
    node: Node  # The Parameter, Assign, Loop, Import, Function or Class.
    steps: tuple[Step, ...] = ()


@dataclass(slots=True, eq=False)
class Variable:
    """Top-level variables list only top-level definitions and uses; `Module.mentions` finds the rest."""

    name: str
    holder: Node  # The block, loop or function that it lives in.
    function: Function
    definitions: list[Definition] = field(default_factory=list)
    uses: list[Name] = field(default_factory=list)  # Reads and writes alike.
    sources: frozenset[Source] = frozenset()  # Those of its definitions.

    def define(self, definition: Definition) -> None:
        self.definitions.append(definition)
        self.sources = _with(self.sources, definition.source)

    @property
    def is_top_level(self) -> bool:
        return self.holder is self.function.home.main


@cache
def _with(sources: frozenset[Source], source: Source) -> frozenset[Source]:
    """Cached, so that all variables share a few sets."""
    return sources | {source}


@dataclass(slots=True)
class _Names:
    holder: Node
    function: Function
    outer: _Names | None
    variables: dict[str, Variable]

    def lookup(self, name: str) -> Variable | None:
        names: _Names | None = self
        while names is not None and name not in names.variables:
            names = names.outer
        return names.variables[name] if names else None

    def declare(self, name: str) -> Variable:
        if name not in self.variables:
            self.variables[name] = Variable(name, self.holder, self.function)
        return self.variables[name]

    def of_function(self) -> _Names:
        names = self
        while names.holder is not names.function and names.outer:
            names = names.outer
        return names


def bound_names(target: Node | None, steps: tuple[Step, ...] = ()) -> Iterator[tuple[Name, tuple[Step, ...]]]:
    """The names that a target binds, each with the steps from the whole value to its part."""
    if isinstance(target, Name):
        yield target, steps
    elif isinstance(target, Pattern):
        for step, part in target.parts:
            yield from bound_names(part, steps if step is None else (*steps, step))


def _seen_by(name: Name, names: _Names) -> Variable | None:
    """The innermost variable of that name, unless it is yet to shadow an outer one, as in `let x = x.trim()`."""
    inner = names.lookup(name.id)
    first = inner.definitions[0].node if inner and inner.definitions else None
    if inner is None or first is None or first.end <= name.start or inner.is_top_level:
        return inner
    if isinstance(first, Loop):
        is_early = first.source is not None and first.source.holds(name)
    else:
        is_early = (
            isinstance(first, Assign)
            and first.declares
            and (name.scope is first.scope or name.scope.loop is not None)
            and not first.target.holds(name)
        )
    if not is_early:
        return inner
    outer: _Names | None = names
    while outer and outer.variables.get(name.id) is not inner:
        outer = outer.outer
    return (_seen_by(name, outer.outer) if outer and outer.outer else None) or inner


def _is_method_namesake(name: Name, variable: Variable) -> bool:
    """Whether a call only shares its name with a variable, as in `children = children(node)`."""
    is_called = isinstance(name.parent, Call) and name.parent.callee is name
    given = (each.node.value for each in variable.definitions if isinstance(each.node, Assign))
    return is_called and any(isinstance(each, Call | Collection | Loop) for each in given)


class Linker:
    """Links the nodes under one holder. Units and class members inside are left for their own turn."""

    def __init__(self, main: Function, top_level: dict[str, Variable]) -> None:
        self._main = main
        self._top = _Names(main, main, None, top_level)
        self._lane = main.home.lane
        self._scoping = main.home.lane.scoping
        self._names: list[tuple[Name, _Names]] = []
        self._writes: list[tuple[Name, Definition, _Names]] = []
        self.nodes: list[Node] = []
        self.units: list[Function] = []

    def link_top_level(self, statements: Sequence[Node], parent: Node) -> None:
        self._link([(node, parent, self._top) for node in reversed(statements)], at_top_level=True)

    def link_members(self, members: Sequence[Node], owner: Class) -> None:
        self._link([(node, owner, self._top) for node in reversed(members)], at_top_level=False)

    def link_unit(self, unit: Function) -> None:
        names = _Names(unit, unit, self._top, {})
        self._link([(node, unit, names) for node in reversed((*unit.parameters, unit.body))], at_top_level=False)

    def _link(self, pending: list[tuple[Node, Node, _Names]], at_top_level: bool) -> None:
        comparisons = []
        while pending:
            node, parent, names = pending.pop()
            node.parent, node.scope = parent, names.function
            self.nodes.append(node)
            if type(node) is Name:
                self._names.append((node, names))
            elif type(node) is not Constant:
                if type(node) in _BINDS_NOTHING:
                    children = node.children()
                    if type(node) is Binary and node.op in MIRRORED:
                        comparisons.append(node)
                else:
                    children, names = self._enter(node, names)
                for child in reversed(children):
                    if child is not None:
                        pending.append((child, node, names))
        self._resolve(at_top_level)
        for comparison in comparisons:
            orient(comparison)

    def _resolve(self, at_top_level: bool) -> None:
        for name, definition, names in self._writes:
            if self._lane.implicit_this and self._scoping == "block" and names.lookup(name.id) is None:
                continue  # It sets a field.
            variable = names.lookup(name.id) or names.of_function().declare(name.id)
            if at_top_level or variable.holder is not self._main:
                variable.define(definition)
        for name, names in self._names:
            name.variable = found = _seen_by(name, names)
            if found and self._lane.overloads and _is_method_namesake(name, found):
                name.variable = found = self._top.lookup(name.id)
            if found and (at_top_level or found.holder is not self._main):
                found.uses.append(name)

    def _enter(self, node: Node, names: _Names) -> tuple[Sequence[Node | None], _Names]:
        """Records what the node binds. Gives its children, and the names that they see."""
        if isinstance(node, Assign):
            for name, steps in bound_names(node.target):
                self._bind(name, Definition("value", node, steps), names, node.declares)
        elif isinstance(node, Block):
            if self._scoping == "block" and node.parent is not names.holder:
                names = _Names(node, names.function, names, {})
        elif isinstance(node, Loop):
            return node.children(), self._enter_loop(node, names)
        elif isinstance(node, Parameter):
            self._bind_parameter(node, names)
        elif isinstance(node, Function):
            return self._enter_function(node, names)
        elif isinstance(node, Class):
            if node.name and node.form != "extension" and not isinstance(node.parent, Class):
                names.declare(node.name).define(Definition("declaration", node))
            if names.function is self._main:
                return (*node.decorators, *node.base_calls, *node.definitions), names
            node.lowered = node.lower() if node.lower else ()
        elif isinstance(node, Import) and node.local != "*":
            holder = names if self._scoping == "block" else names.of_function()
            holder.declare(node.local).define(Definition("import", node))
        return node.children(), names

    def _enter_function(self, function: Function, names: _Names) -> tuple[Sequence[Node | None], _Names]:
        if function.declares and not isinstance(function.parent, Class):
            names.declare(function.name).define(Definition("declaration", function))
        if names.function is self._main and function.loop is None:
            self.units.append(function)
            return function.decorators, names
        assert function.lower is not None
        function.details, function.lower = function.lower(), None
        return function.children(), _Names(function, function, names, {})

    def _enter_loop(self, loop: Loop, names: _Names) -> _Names:
        declares = self._scoping == "block" or loop.iteration is not None or names.holder is not names.function
        inner = _Names(loop, names.function, names, {}) if declares else names
        parts: tuple[tuple[Source, Node | None], ...] = (("element", loop.target), ("key", loop.key))
        for source, target in parts:
            for name, steps in bound_names(target):
                self._bind(name, Definition(source, loop, steps), inner, declares and not loop.reuses_variable)
        return inner

    def _bind_parameter(self, parameter: Parameter, names: _Names) -> None:
        function = names.function
        source: Source = "parameter"
        node: Node = parameter
        if (loop := function.loop) and (iteration := loop.iteration):
            position = function.parameters.index(parameter)
            node, source = loop, "key"
            if position == iteration.accumulator:
                source = "accumulator"
            elif position == iteration.element:
                source = "element"
            elif position == iteration.whole:
                source = "whole"
        for name, steps in bound_names(parameter.target):
            names.declare(name.id).define(Definition(source, node, steps))

    def _bind(self, name: Name, definition: Definition, names: _Names, declares: bool) -> None:
        if declares:
            names.declare(name.id).define(definition)
        elif self._scoping == "function" and name.id not in names.function.outer_names:
            names.of_function().declare(name.id).define(definition)
        else:
            self._writes.append((name, definition, names))
