"""Runs the project's own functions and classes: binds arguments, and finds an object's methods and fields."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from scanners.lanes.tree import (
    ELEMENT,
    Block,
    Call,
    Class,
    Field,
    Function,
    Member,
    Name,
    Node,
    Parameter,
    Spread,
    This,
)
from scanners.resolve.flow import conditions, runner
from scanners.resolve.names import holder_of
from scanners.resolve.variables import Write
from scanners.schema.presenters import presenters_for
from scanners.schema.queries.containers import elements
from scanners.schema.queries.effects import Effect, Entered, combined
from scanners.schema.queries.values import (
    OPAQUE,
    Closure,
    Entry,
    Frame,
    Given,
    Holder,
    Instance,
    Literal,
    Stored,
    Value,
    Values,
    essential,
    join,
    only,
    remade,
)
from scanners.schema.readers.declarations import text_of

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation


def is_sent_to_parent(node: Node) -> bool:
    owner = node.receiver if isinstance(node, Call) else getattr(node, "owner", None)
    return isinstance(owner, This) and owner.inherited


def is_called_by_name(node: Node) -> bool:
    """A template, or a framework that is given a name in a declaration, calls the methods that it meets."""
    return node.module.calls_by_name or not isinstance(node, Call | Field | Name)


def _is_set_once(write: Node, name: str) -> bool:
    """Whether the field is set only after a test of that very field, so that later calls give the same object."""
    tested = (each for test, _ in conditions(write) for each in test.walk())
    return any(name == (each.name if isinstance(each, Field) else text_of(each)) for each in tested)


class Objects:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._project = evaluation.project
        self._implementing: dict[Class, list[Class]] = {}

    def runs_unasked(self, method: Function, node: Node) -> bool:
        """Whether naming the method, with no parentheses, runs it."""
        lane = node.module.lane
        bare = is_called_by_name(node) or any(each.orm.bare_calls for each in self._evaluation.catalogue.readers(lane))
        return method.role == "getter" or bare

    def enter(
        self,
        function: Function,
        this: Values,
        node: Node,
        frame: Frame,
        first: Values | None = None,
        outer: Frame | None = None,
    ) -> Effect:
        """`first` is an argument that a framework puts before those of the call."""
        entered = self._evaluation.frame(function, this, self.arguments(function, node, frame, first), outer)
        return Effect(entered=(Entered(entered),))

    def arguments(self, function: Function, node: Node, frame: Frame, first: Values | None = None) -> list[Values]:
        value = self._evaluation.value
        args, named = (node.args, node.named) if isinstance(node, Call) else ((), ())
        block: list[Values] = []  # It comes after the parameters, where `yield` finds it.
        if args and node.module.lane.yields_to_blocks and isinstance(args[-1], Function) and args[-1].end == node.end:
            args, block = args[:-1], [value(args[-1], frame)]
        spread = next((at for at, each in enumerate(args) if isinstance(each, Spread)), len(args))
        placed = [*filter(None, [first]), *(value(each, frame) for each in args[:spread])]
        rest = join(
            v
            for each in args[spread:]
            for v in elements(value(each.value if isinstance(each, Spread) else each, frame), node)
        )
        keywords = {each.name: each.value for each in named if each.name}
        bound: list[Values] = []
        for position, parameter in enumerate(function.parameters):
            if parameter.gathers == "named":
                entries = tuple(Entry(name, value(each, frame), each) for name, each in keywords.items())
                bound.append((Holder((*entries, *([Entry(ELEMENT, rest, node)] if rest else [])), is_map=True),))
            elif parameter.gathers:
                bound.append(
                    (Holder(tuple(Entry(ELEMENT, each, node) for each in (*placed[position:], rest) if each)),)
                )
                del placed[position:]
            elif parameter.name in keywords:
                bound.append(value(keywords.pop(parameter.name), frame))
            elif position < len(placed):
                bound.append(placed[position])
            elif block and parameter.takes_block:
                bound.append(block[0])
            else:
                bound.append(OPAQUE if rest or keywords else self._default(parameter))
        return [*bound, *block]

    def _default(self, parameter: Parameter) -> Values:
        if parameter.default is None:
            return (Literal(None),)
        return self._evaluation.value(parameter.default, self._evaluation.root(runner(parameter)))

    def call(self, callee: Value, call: Call, frame: Frame) -> Effect | None:
        if isinstance(callee, Closure):
            function, outer = callee.function, callee.outer
            this = outer.this if outer else self._evaluation.declared.this(function)
            return self.enter(function, this, call, frame, outer=outer)
        if not (isinstance(callee, Instance) and callee.is_class):
            return None
        constructor = self._project.names.constructor(callee.cls)
        if constructor is None:
            fields = [each.name for each in callee.cls.members]
            given = [*zip(fields, call.args, strict=False), *((each.name or "", each.value) for each in call.named)]
            preset = ((name, essential(self._evaluation.value(each, frame), 2)) for name, each in given)
            return Effect((Instance(callee.cls, call, preset=tuple(each for each in preset if each[1] != OPAQUE)),))
        args = self.arguments(constructor, call, frame)
        made = essential((Instance(callee.cls, call, tuple(args)),))
        return Effect(entered=(Entered(self._evaluation.frame(constructor, made, args), result=made),))

    def by_name(self, call: Call, frame: Frame) -> Effect | None:
        """A method that the receiver's declared type shows, or the only one with its name."""
        calls = self._project.calls
        if is_sent_to_parent(call):  # A library's, since the project's own ancestors were searched.
            return None
        sure = calls.callee(call) if call.receiver else None
        is_the_orms = any(
            call.name in each.orm.methods for each in self._evaluation.catalogue.readers(call.module.lane)
        )
        function = sure or (None if is_the_orms else calls.guess(call))
        presenters = presenters_for(self._project, call.module.lane)
        if function is None or (sure is None and any(each.has_own_object(function) for each in presenters)):
            return None
        if sure and (implemented := self._implemented(sure, call)):
            return implemented
        this = self._evaluation.declared.this(function)
        given = remade(this, self._maker(call)) if only(Stored, this) else this
        return Effect(entered=(self.enter(function, given, call, frame).entered[0]._replace(is_guessed=sure is None),))

    def _implemented(self, method: Function, node: Node) -> Effect | None:
        presenters = presenters_for(self._project, node.module.lane)
        chosen = self._project.calls.target(node) if isinstance(node, Call) and node.module.lane.overloads else None
        method = chosen if isinstance(chosen, Function) and chosen.owner is method.owner else method
        return next(filter(None, (each.in_place_of(method, node) for each in presenters)), None)

    def _maker(self, call: Call) -> Node:
        """What defines the variable that the call's chain starts from."""
        node: Node = call
        while isinstance(node, Call | Field):
            node = node.callee if isinstance(node, Call) else node.owner
        variable = getattr(node, "variable", None)
        return variable.definitions[0].node if variable and variable.definitions else call.module.main

    def of_parent(self, name: str, node: Node, cls: Class | None = None) -> Node | None:
        """The member that `super` means at the node, for an object of the class."""
        holder = holder_of(node)
        if not isinstance(holder, Class):
            return None
        lineage = self._project.names.lineage(cls or holder)
        later = lineage[lineage.index(holder) + 1 :] if holder in lineage else self._project.names.lineage(holder)[1:]
        declared = (each for owner in later for each in (*owner.definitions, *owner.members) if each.name == name)
        return next(declared, None)

    def member(self, owner: Instance | Stored, cls: Class, name: str, node: Node, frame: Frame) -> Effect | None:
        names, is_called = self._project.names, isinstance(node, Call)
        if is_sent_to_parent(node):
            found = self.of_parent(name, node, cls)
        else:
            found = names.member(cls, name) if is_called else names.field(cls, name)
        if isinstance(found, Function) and found.on_class and isinstance(owner, Stored) and not owner.is_class:
            found = next((each for each in names.methods(cls, name) if not each.on_class), None)
        if isinstance(found, Function):
            if implemented := self._implemented(found, node):
                return implemented
            if not (is_called or self.runs_unasked(found, node)):
                return Effect((Closure(found, None),))
            return Effect(entered=tuple(self._methods(found, owner, node, frame)))
        if is_sent_to_parent(node) and found is None:
            return None
        if is_called and isinstance(owner, Instance) and not getattr(found, "value", None):
            heirs = (Instance(each, each) for each in self._heirs(cls))
            methods = [(method, each) for each in heirs if isinstance(method := names.member(each.cls, name), Function)]
            if methods:
                return combined(self.enter(method, (each,), node, frame) for method, each in methods)
        values = self.field(owner, cls, name, found, frame, node)
        if not values:
            return None
        return self._evaluation.messages.invoke(values, node, frame) if isinstance(node, Call) else Effect(values)

    def _heirs(self, cls: Class) -> list[Class]:
        """The classes that implement an interface whose methods are only signatures, and so not in the tree."""
        if cls not in self._implementing:
            names, lane = self._project.names, cls.home.lane
            is_open = cls.form == "interface" and not cls.definitions
            modules = self._project.index.modules_with(cls.name, lane, r"\bimplements\b") if is_open else ()
            classes = (each for module in modules for each in module.classes if each.form == "class")
            self._implementing[cls] = [each for each in classes if cls in names.lineage(each)]
        return self._implementing[cls]

    def _methods(self, found: Function, owner: Instance | Stored, node: Node, frame: Frame) -> Iterator[Entered]:
        calls = self._project.calls
        if isinstance(node, Call) and node.module.lane.overloads and isinstance(chosen := calls.target(node), Function):
            found = chosen if chosen.owner is found.owner else found
        for method in calls.implementations(found) or [found]:
            this: Values = (owner,)
            if method is not found and method.owner:
                this = (Instance(method.owner, method.owner),)
            elif method.role == "static" and not owner.is_class:
                this = (
                    self._evaluation.declared.class_value(owner.cls, node)
                    if isinstance(owner, Instance)
                    else self._evaluation.declared.this(method)
                )
            yield from self.enter(method, this, node, frame).entered

    def field(
        self,
        owner: Instance | Stored,
        cls: Class,
        name: str,
        declared: Node | None,
        frame: Frame,
        read: Node | None = None,
    ) -> Values:
        """What the class, its constructor and its methods put in a field; empty if nothing does."""
        evaluation = self._evaluation
        if isinstance(owner, Instance) and (preset := dict(owner.preset).get(name)):
            return preset
        if isinstance(declared, Class):
            return evaluation.declared.class_value(declared, declared)
        values: list[Value] = []
        if isinstance(declared, Parameter):
            given = self._frame_for(declared.scope, owner, frame).args[declared.scope.parameters.index(declared) :]
            values += evaluation.or_declared(given[0] if given else OPAQUE, declared)
        elif isinstance(declared, Member):
            values += evaluation.value(declared, evaluation.frame(declared.scope, (owner,)))
        writes = [
            (access.steps[1:], write, self._frame_for(runner(write.node), owner, frame))
            for access, write in (() if owner.is_class else self._project.variables.writes_to_field(cls, name))
        ]
        settings = [write for steps, write, _ in writes if not steps and write.effect == "set"]
        seen = self._seen_by(read, settings)
        for steps, write, home in writes:
            if not steps and write in seen and write.value:
                values += remade(
                    evaluation.value(write.value, home),
                    owner.made,
                    home.function if home is not frame or _is_set_once(write.node, name) else write.target,
                )
        return evaluation.changes.filled(join(values), (each for each in writes if each[0] or each[1].effect != "set"))

    def _frame_for(self, method: Function, owner: Instance | Stored, current: Frame) -> Frame:
        if current.function is method:
            return current
        args = (
            owner.args if isinstance(owner, Instance) and self._project.names.constructor(owner.cls) is method else None
        )
        return self._evaluation.frame(method, (owner,), args or [(Given(),)] * len(method.parameters))

    def _seen_by(self, read: Node | None, settings: list[Write]) -> list[Write]:
        """A method that sets its own field before it reads it sees that, and not what other methods put there."""
        if not (isinstance(read, Field) and isinstance(read.owner, This)):
            return settings
        own = [each for each in settings if each.node.end <= read.start and each.node.scope.unit is read.scope.unit]
        own = sorted((each for each in own if not getattr(each.node, "op", "")), key=lambda each: each.node.end)
        sure = (
            at for at, each in enumerate(own) if isinstance(each.node.parent, Block) and each.node.parent.holds(read)
        )
        if (first := max(sure, default=None)) is not None:
            return own[first:]
        apart = [each.has_own_object for each in presenters_for(self._project, read.module.lane)]
        if not any(each(read.scope.unit) for each in apart):
            return own or settings
        return [*(each for each in settings if not any(test(each.node.scope.unit) for test in apart)), *own]
