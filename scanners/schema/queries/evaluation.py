"""Works out what an expression holds, on demand: through variables, containers, fields and the results of calls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.lanes.binding import Definition, Variable
from scanners.lanes.orm import Form, Orm
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Class,
    Collection,
    Constant,
    Field,
    Function,
    If,
    Import,
    Index,
    Loop,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Slice,
    Spread,
    Switch,
    Template,
    This,
    Try,
)
from scanners.resolve.bodies import results_of, yields_of
from scanners.resolve.flow import runner
from scanners.resolve.names import Symbol, is_field
from scanners.resolve.variables import step_of
from scanners.schema.catalogue import Catalogue
from scanners.schema.presenters import presenters_for
from scanners.schema.queries.allowance import Allowance, OutOfSteps
from scanners.schema.queries.awaiting import awaited
from scanners.schema.queries.branches import Branches
from scanners.schema.queries.changes import Changes
from scanners.schema.queries.containers import Containers, elements, part
from scanners.schema.queries.declared import Declared
from scanners.schema.queries.effects import Effect, Entered
from scanners.schema.queries.memo import Memo
from scanners.schema.queries.messages import Messages, meanings
from scanners.schema.queries.shapes import Shapes
from scanners.schema.queries.switches import unpacked
from scanners.schema.queries.values import (
    OPAQUE,
    Closure,
    Entry,
    Frame,
    Given,
    Holder,
    Instance,
    Literal,
    Opaque,
    Shape,
    Stored,
    Value,
    Values,
    coarse,
    join,
    listing,
    only,
    remade,
    size_of,
    stored_at,
    without_objects,
)
from scanners.schema.tables import Reader, Table
from scanners.usage.facts import UsageFacts

_FEW_VARIANTS = 3  # Frames of one function. In further ones, an argument that holds no rows is known by its type only.
_MOST_VARIANTS = 12  # Beyond these, so is the own object.
_STEPS_FOR_A_VALUE = 20_000
_DEEPEST = 250  # Questions that wait for one another, each with a dozen frames of the stack.


class Evaluation:
    def __init__(self, project: UsageFacts) -> None:
        self.project = project
        self.catalogue = project.shared(Catalogue)
        self.declared = project.shared(Declared)
        self.containers = Containers(self)
        self.branches = Branches(self)
        self.shapes = Shapes(self)
        self.changes = Changes(self)
        self.messages = Messages(self)
        self.allowance = Allowance()
        self._memo = Memo()
        self._frames: dict[object, Frame] = {}
        self._variants = Counter[Function]()
        self._roots: dict[Function, Frame] = {}

    def stored(self, node: Node) -> Stored | None:
        """The query, rows or row that the node may hold, as far as its own function and those that it calls show."""
        try:
            with self.allowance.of(_STEPS_FOR_A_VALUE):
                return next(iter(only(Stored, self.value(node, self.root(runner(node))))), None)
        except OutOfSteps:
            return None

    def reader(self, orm: Orm, near: Node) -> Reader:
        return next(each for each in self.catalogue.readers(near.module.lane) if each.orm is orm)

    def table_in_sql(self, name: str, orm: Orm, near: Node) -> Table:
        naming = (table for reader in self.catalogue.readers(near.module.lane) for table in reader.tables_naming(name))
        declared = (each for each in naming if each.sql_name.lower() == name.lower())
        return next(declared, None) or self.reader(orm, near).named(name)

    def frame(self, function: Function, this: Values, args: Sequence[Values] = (), outer: Frame | None = None) -> Frame:
        self.allowance.take_step(sum(map(size_of, args)))
        key = (function, this, tuple(args), outer)
        if key not in self._frames and self._variants[function] >= _FEW_VARIANTS:
            args = [without_objects(each) for each in args]
            key = (function, this, tuple(args), outer)
        if key not in self._frames and self._variants[function] >= _MOST_VARIANTS:
            drops_data = function.home.lane.passes_records
            key = (function, coarse(this, drops_data), tuple(coarse(each, drops_data) for each in args), outer)
        if key not in self._frames:
            self._variants[function] += 1
            self._frames[key] = Frame(*key)
        return self._frames[key]

    def root(self, function: Function) -> Frame:
        """The function as any caller may run it."""
        if function not in self._roots:
            given: Values = (Given(),)
            outer = None if function.is_unit else self.root(runner(function))
            this = outer.this if outer and not function.owner else (*self._own_object(function), *given)
            self._roots[function] = self.frame(function, this, [given] * len(function.parameters), outer)
        return self._roots[function]

    def _own_object(self, method: Function) -> Values:
        preset = tuple(
            field for each in presenters_for(self.project, method.home.lane) for field in each.preset(method)
        )
        return tuple(
            replace(each, preset=preset) if isinstance(each, Instance) else each for each in self.declared.this(method)
        )

    def value(self, node: Node, frame: Frame) -> Values:
        if type(node) is Constant:
            return (Literal(node.value),)
        return awaited(self.unawaited(node, frame), node)

    def unawaited(self, node: Node, frame: Frame) -> Values:
        self.allowance.take_step()
        if self._memo.depth > _DEEPEST:
            raise OutOfSteps
        return self._memo.get((node, frame), lambda: self._value(node, frame), ())

    def effect(self, node: Call | Field, frame: Frame) -> Effect:
        self.allowance.take_step()
        return self._memo.get((frame, node), lambda: self.messages.effect(node, frame), Effect())

    def given_by(self, effect: Effect, node: Node) -> Values:
        if not effect.entered:
            return join(effect.values)
        return join([*effect.values, *(value for each in effect.entered for value in self.result(each, node))])

    def result(self, entered: Entered, node: Node) -> Values:
        if entered.result is not None:
            return entered.result
        frame, function = entered.frame, entered.function
        returned: Values = self._memo.get(frame, lambda: self._returned(frame), (), circle=function)
        self.allowance.take_step(size_of(returned))
        return remade(returned, node, function)

    def _returned(self, frame: Frame) -> Values:
        function = frame.function
        if yields := [each.value for each in yields_of(function) if each.value]:
            made = (
                elements(self.value(each.value, frame), each) if isinstance(each, Spread) else self.value(each, frame)
                for each in yields
            )
            return listing(join(value for each in made for value in each), function)
        results = results_of(function)
        live = [each for each in results if len(results) == 1 or self.branches.may_run(each, frame)]
        return self.or_declared(
            join(value for each in live for value in self.value(each, frame)) if live else OPAQUE, function
        )

    def or_declared(self, values: Values, node: Function | Parameter | Member | Assign | Cast) -> Values:
        """Adds what the node's type says, where the values say nothing."""
        if values and all(isinstance(each, Opaque | Given | Literal) for each in values):
            return (*self.shapes.opened(self.declared.of(node), node), *values)
        return values

    def _value(self, node: Node, frame: Frame) -> Values:
        match node:
            case Name():
                return self._of_name(node, frame)
            case Call() | Field():
                return self.given_by(self.effect(node, frame), node)
            case This(of_class=True) if models := [each.table for each in only(Stored, frame.this) if each.table]:
                return tuple(replace(stored_at(node, each.orm, Form.MODEL, each), is_class=True) for each in models)
            case Pair():
                return (Holder((Entry(node.name or ELEMENT, self.value(node.value, frame), node.value),), True),)
            case This():
                return frame.this or OPAQUE
            case Index():
                return part(self.value(node.owner, frame), step_of(node.key), node)
            case Collection():
                return self.containers.literal(node, frame)
            case Slice():
                return self.containers.of_slice(node, frame)
            case Loop():
                return self.containers.of_loop(node, frame)
            case Template():
                return self._text(node.parts, frame)
            case Binary():
                return self._of_operation(node.op, node.left, node.right, node, frame)
            case Assign(Field(This()) as target, Node() as right, "or" | "??" as op):  # Its object keeps it.
                owners = (each.made for each in frame.this if isinstance(each, Stored | Instance) and not each.is_class)
                return remade(self._of_operation(op, target, right, node, frame), next(owners, node.module.main))
            case Assign(target, Node() as right, op) if op:
                return self._of_operation(op, target, right, node, frame)
            case Assign() | Cast() | Member():
                return self.or_declared(self.value(node.value, frame) if node.value else OPAQUE, node)
            case If():
                return self._any(
                    [each for each in (node.then, node.otherwise) if each and self.branches.may_run(each, frame)], frame
                )
            case Switch():
                return self._any(node.arms, frame)
            case Try():
                return self.value(node.body, frame)
            case Block():
                return self._any(node.statements[-1:], frame)
            case Function():
                return (Closure(node, None if node.is_unit else frame),)
        return OPAQUE

    def _any(self, nodes: Sequence[Node], frame: Frame) -> Values:
        return join(value for each in nodes for value in self.value(each, frame)) if nodes else OPAQUE

    def _of_operation(self, op: str, left: Node, right: Node, node: Node, frame: Frame) -> Values:
        if op in ("or", "??"):
            return tuple(each for each in self._any([left, right], frame) if each != Literal(None)) or OPAQUE
        if op == "and":
            return self.value(right, frame)
        if op not in ("+", "|", "&", ".", "%"):
            return OPAQUE
        sides = [self.value(left, frame), self.value(right, frame)]
        if any(isinstance(each.value, str) for each in only(Literal, sides[0])):
            return self._text([left, right], frame)
        if queries := [each for each in only(Stored, sides[0]) if each.form is Form.QUERY and op != "+"]:
            return tuple(replace(each, keys=frozenset()) for each in queries)
        return (
            self.containers.joined(sides, node)
            if any(only(Holder, each) or only(Stored, each) for each in sides)
            else OPAQUE
        )

    def _text(self, parts: Sequence[Node], frame: Frame) -> Values:
        known = (
            self.value(each, frame) if isinstance(each, Constant | Template | Binary | Name | Field) else ()
            for each in parts
        )
        pieces = [each[0] if len(each) == 1 and isinstance(each[0], Literal) else Literal("?", False) for each in known]
        return (Literal("".join(str(each.value) for each in pieces)[:2000], all(each.is_whole for each in pieces)),)

    def _of_name(self, name: Name, frame: Frame) -> Values:
        variable = name.variable
        if variable is None or variable.is_top_level:
            if name.id == "yield" and name.module.lane.yields_to_blocks:
                home = self._frame_of(name.scope.unit, frame)
                return next(iter(home.args[len(home.function.parameters) :]), OPAQUE)
            symbol = self.project.names.symbol(name)
            if isinstance(symbol, Member) and symbol.value and name.id.isupper():
                return self.of_symbol(symbol, name)
            if is_field(symbol):
                return self.given_by(self.messages.own_field(name, frame), name)
            return self.of_symbol(symbol, name)
        home = self._frame_of(runner(variable.function, inside=True), frame)
        definitions = self.branches.deciding(self.project.flow.reaching(name), name, home)
        values = join(value for each in definitions for value in self._of_definition(each, name, home))
        return self.changes.applied(values, variable, name, home) if definitions else OPAQUE

    def _frame_of(self, function: Function, frame: Frame | None) -> Frame:
        while frame is not None and frame.function is not function:
            frame = frame.outer
        return frame or self.root(function)

    def of_symbol(self, symbol: Symbol | None, node: Node) -> Values:
        if isinstance(symbol, Class):
            return self.declared.class_value(symbol, node)
        if isinstance(symbol, Variable):
            frame = self.root(symbol.function)
            made = (value for each in symbol.definitions for value in self._of_definition(each, node, frame))
            values: Values = self._memo.get(symbol, lambda: join(made), ())
            # A model is the same wherever it is defined, but each query on it starts where it is named.
            return tuple(
                replace(each, origin=node, last=node)
                if isinstance(each, Stored) and each.form in (Form.MODEL, Form.HANDLE)
                else each
                for each in values or OPAQUE
            )
        if isinstance(symbol, Node):
            return self.value(symbol, self.root(runner(symbol)))
        modules = self.project.names.modules(symbol) if symbol else ()
        if modules and (whole := modules[0].exports.get("default")):  # `module.exports = pool`
            return self.value(whole, self.root(runner(whole)))
        return self.declared.foreign(node)

    def _of_definition(self, definition: Definition, name: Node, frame: Frame) -> Values:
        node, steps = definition.node, definition.steps
        if isinstance(node, Loop):
            values = self._bound_by(node, definition, frame)
        elif isinstance(node, Parameter):
            values = self._of_parameter(node, frame)
        elif definition.source == "import":
            imported = self.project.names.imported(node) if isinstance(node, Import) else None
            return self.of_symbol(imported, name)
        else:
            values = self.declared.class_value(node, name) if isinstance(node, Class) else self.value(node, frame)
        if switch := unpacked(values, steps, node):
            return switch
        for step in steps:
            values = join(self._destructured(values, step, name, node, frame))
        return values

    def _destructured(self, values: Values, step: str | int, name: Node, node: Node, frame: Frame) -> Iterator[Value]:
        for value in values:
            if isinstance(step, str) and step != ELEMENT and isinstance(value, Stored | Instance | Shape):
                yield from self.given_by(self.messages.send((value,), step, name, frame), name)
            else:
                yield from part((value,), step, node)

    def _bound_by(self, loop: Loop, definition: Definition, frame: Frame) -> Values:
        if loop.source is None or definition.source not in ("element", "whole"):
            return OPAQUE
        source = self.value(loop.source, frame)
        self.allowance.take_step(size_of(source))
        if definition.source == "whole":
            return source
        style = loop.module.lane.map_elements
        if style != "values" and any(each.is_map for each in only(Holder, source)):
            return listing(elements(source, loop), loop) if style == "entries" else OPAQUE
        found = elements(source, loop)
        is_unknown = all(isinstance(each, Opaque | Given) for each in found)
        return (*self.declared.typed(loop.type, loop), *found) if is_unknown and loop.type else found

    def _of_parameter(self, parameter: Parameter, frame: Frame) -> Values:
        function = parameter.scope
        chained = self.project.library.does(function.parent, Op.THEN)
        if chained and chained.subject:
            return self.value(chained.subject, self._frame_of(runner(function), frame))
        position = function.parameters.index(parameter)
        if position == 0 and isinstance(call := function.parent, Call) and (handles := self._handed_by(call, frame)):
            return handles
        is_given = function is frame.function and position < len(frame.args)
        return self.or_declared(frame.args[position] if is_given else OPAQUE, parameter)

    def _handed_by(self, call: Call, frame: Frame) -> Values:
        """The handle that a transaction gives to its callback, or the rows of a batch."""
        known = (
            each for one in self.catalogue.readers(call.module.lane) for each in meanings(one.orm, call.name, call)
        )
        if any(each.hands_on for each in known):
            return tuple(only(Stored, self.value(call, self._frame_of(runner(call), frame))))
        orms = [each.orm for each in self.catalogue.readers(call.module.lane) if call.name in each.orm.transactions]
        owners = self.value(call.receiver, self._frame_of(runner(call), frame)) if orms and call.receiver else ()
        inherited = (each for owner in only(Instance, owners) for each in self.declared.inherited(owner.cls, call))
        handles = (each for each in (*only(Stored, owners), *inherited) if each.form is Form.HANDLE)
        return tuple(each for each in handles if each.orm in orms)
