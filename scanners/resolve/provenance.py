"""Where a value comes from, one step at a time. Types and sizes both trace values backward along these steps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from scanners.index.patterns import matches
from scanners.lanes.binding import Definition, Variable
from scanners.lanes.module import word_offsets
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Class,
    Collection,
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
    Slice,
    Spread,
    Step,
    Switch,
    This,
    Try,
)
from scanners.resolve.bodies import argument_for, emitted, results_of, sections_of, yields_of
from scanners.resolve.flow import loops_around, runner
from scanners.resolve.frames import Frame, Value, frame_of
from scanners.resolve.library import Use
from scanners.resolve.names import Symbol, declared_in, extended_type, holder_of, is_field
from scanners.resolve.variables import OWN, Access, Write, step_of

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts

_SAME_ELEMENTS = (Op.VIEW, Op.COPY, Op.SORT, Op.LIMIT, Op.SLICE, Op.SAMPLE, Op.PAIRWISE)
_ONE_ELEMENT = (Op.FIRST, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT, Op.MIN, Op.MAX)


def _widened(value: Value) -> Value:
    """Down a structure that holds its own kind, every level from the second on stands for the second."""
    steps = value.steps
    again = [at for at, step in enumerate(steps) if step == steps[0]]
    return value._replace(steps=steps[again[1] :]) if len(again) > 2 and steps[0] != ELEMENT else value


class Provenance:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._made: dict[Class, list[Node]] = {}

    def upstream(self, value: Value, through_callers: bool = True) -> list[Value]:
        """The values that this one may be. Empty where it is made, or where the trail ends."""
        if isinstance(value.node, Parameter):
            found: Iterable[Value] = self._arguments(value, value.node, through_callers)
        else:
            found = [*self._sources(value), *self._receivers(value, through_callers)]
        return [each if len(each.steps) < 3 else _widened(each) for each in found]

    def trail(self, start: Value, most: int) -> Iterator[Value]:
        """The value and the nearest of those upstream of it."""
        seen, pending = {start}, [start]
        for value in islice(pending, most):
            yield value
            onward = [each for each in self.upstream(value) if each not in seen]
            seen.update(onward)
            pending += onward

    def _sources(self, value: Value) -> Iterable[Value]:
        node = value.node
        match node:
            case Field() | Index() if registered := self._project.registries.values(node):
                return [Value(each, value.steps) for each in registered]
            case Name():
                return self._of_name(value, node)
            case Field():
                return self._of_field(value, node)
            case Call():
                return self._of_call(value, node)
            case Index():
                return [value.at(node.owner, step_of(node.key))]
            case This():
                return self._of_this(value, node)
            case Assign():
                parts = [node.target, node.value] if node.op else [node.value]
                return [value.at(part) for part in parts if part]
            case Member() | Cast():
                return [value.at(node.value)] if node.value else []
            case Collection():
                return self._of_literal(value, node)
            case Loop():
                return self._of_loop(value, node)
            case Binary() if node.op in ("or", "??") or (value.steps and node.op in ("+", "|", "-", "&")):
                return [value.at(node.left), value.at(node.right)]
            case Binary() if node.op == "and":
                return [value.at(node.right)]
            case Slice() if value.steps:
                return [value.at(node.owner)]
            case If():
                return [value.at(branch) for branch in (node.then, node.otherwise) if branch]
            case Switch():
                return [value.at(arm) for arm in node.arms]
            case Try():
                return [value.at(node.body)]
            case Block():
                return [value.at(last) for last in node.statements[-1:]]
        return ()

    def _of_name(self, value: Value, name: Name) -> Iterator[Value]:
        variable = name.variable
        if variable is None or variable.is_top_level:
            yield from self._of_symbol(value, self._project.names.symbol(name))
            return
        for definition in self._project.flow.reaching(name):
            yield from self._of_definition(value, definition)
        yield from self._stored(value, Access(variable), name)

    def _of_symbol(self, value: Value, symbol: Symbol | None) -> Iterator[Value]:
        if isinstance(symbol, Variable):
            for definition in symbol.definitions:
                yield from self._of_definition(value, definition)
            yield from self._stored(value, Access(symbol), symbol.holder)
        elif is_field(symbol) and (owner := declared_in(symbol)):
            yield from self.fields(value.at(value.node, symbol.name), owner)
        elif isinstance(symbol, Function) and symbol.role == "getter":
            yield from self._returned(value, symbol)
        elif isinstance(symbol, Node) and symbol is not value.node:
            yield value.at(symbol)

    def _of_definition(self, value: Value, definition: Definition) -> Iterator[Value]:
        node, part = definition.node, value.at(definition.node, *definition.steps)
        if not isinstance(node, Loop):
            yield part
            if isinstance(node, Assign) and definition.steps == (0,):
                yield from self._given_to_setter(value, node)
        elif definition.source == "accumulator":
            yield from (part.at(each) for each in (node.seed, *emitted(node)) if each)
        elif definition.source == "whole" and node.source:
            yield part.at(node.source)
        elif definition.source == "element" and node.source:
            if part.steps[:1] == (1,) and self._iterates_entries(node.source):
                part = part.inside(node)
            yield part.at(node.source, ELEMENT)

    def _iterates_entries(self, source: Node) -> bool:
        return source.module.lane.map_elements == "entries" and self._project.types.kind(source) is Kind.MAP

    def _given_to_setter(self, value: Value, assign: Assign) -> Iterator[Value]:
        if not self._project.library.does(assign.value, Op.STATE):
            return
        for setter in (each for step, each in getattr(assign.target, "parts", ()) if step == 1):
            for use in setter.variable.uses if isinstance(setter, Name) and setter.variable else ():
                if (chained := self._project.library.does(use.parent, Op.THEN)) and chained.subject:
                    yield value.at(chained.subject)
                elif isinstance(call := use.parent, Call) and call.callee is use and call.args:
                    given = call.args[0]
                    yield from map(value.at, results_of(given) if isinstance(given, Function) else [given])

    def _stored(self, value: Value, access: Access, near: Node) -> Iterator[Value]:
        if value.steps:
            wanted, variables = access.then(*value.steps), self._project.variables
            writes = (each for each in variables.writes(wanted, near) if not self.comes_later(*each, near))
            yield from self._written(value, wanted, writes, skip_whole=True)

    def comes_later(self, target: Access, write: Write, read: Node) -> bool:
        """Whether a variable or its field is changed only after this read, which keeps no hold on it."""
        while isinstance(read.parent, Field | Index) and read.parent.owner is read:
            read = read.parent
        access, user = self._project.variables.access(read), read.parent
        is_walked = isinstance(user, Spread) or (isinstance(user, Loop) and user.source is read)
        is_used_up = is_walked or getattr(user, "callee", None) is read
        if access is None or len(access.steps) < len(target.steps) or not (write.effect == "set" or is_used_up):
            return False
        is_local = isinstance(target.root, Variable) and runner(target.root.holder, inside=True) is runner(read)
        is_after = is_local and runner(write.node) is runner(read) and read.end <= write.node.end
        is_after &= write.effect == "set" or not (user and user.holds(write.node))
        return is_after and not any(loop.holds(write.node) for loop in loops_around(read))

    def _written(
        self, value: Value, wanted: Access, writes: Iterable[tuple[Access, Write]], skip_whole: bool = False
    ) -> Iterator[Value]:
        """What the writes put at the wanted place."""
        for target, write in writes:
            rest = wanted.steps[len(target.steps) :]
            if write.value is None or len(target.steps) > len(wanted.steps) or not target.overlaps(wanted):
                continue
            if write.effect == "set" and (target.steps or not skip_whole):
                yield Value(
                    write.node if getattr(write.node, "target", None) is write.target else write.value,
                    rest,
                    value.frame,
                )
            elif rest and (rest[0] == ELEMENT or isinstance(rest[0], int)):
                if write.effect == "add":
                    yield Value(write.value, rest[1:], value.frame)
                elif write.effect == "extend":
                    yield Value(write.value, rest, value.frame)

    def _of_field(self, value: Value, node: Field) -> Iterable[Value]:
        symbol = None if isinstance(node.owner, This) else self._project.names.symbol(node)
        return self._of_symbol(value, symbol) if symbol else [value.at(node.owner, node.name)]

    def _of_this(self, value: Value, this: This) -> Iterator[Value]:
        holder = holder_of(this)
        if isinstance(holder, Collection):
            yield from map(value.at, (holder, *sections_of(holder)))
            yield from self._stored(value, Access(OWN), this)
        elif holder and value.steps:
            yield from self.fields(value, holder)

    def fields(self, value: Value, owner: Class) -> Iterator[Value]:
        """What the class puts in the field that the value's first step names."""
        name = str(value.steps[0])
        member = self._project.names.member(owner, name)
        if isinstance(member, Function):
            if member.role == "getter":
                yield from self._returned(value.inside(value.node), member)
            return
        if member is not None:
            yield value.inside(member)
        yield from self._written(value, Access(OWN, value.steps), self._project.variables.writes_to_field(owner, name))

    def _arguments(self, value: Value, parameter: Parameter, through_callers: bool) -> Iterator[Value]:
        chained = self._project.library.does(parameter.scope.parent, Op.THEN)
        if chained and chained.subject:
            yield value.at(chained.subject)
        yield from self._state_before(value, parameter)
        frame = frame_of(parameter.scope, value.frame)
        if frame is not None and frame.call is frame.function:
            yield Value(frame.function)
            return
        if frame is not None:
            calls: Sequence[Node] = [frame.call]
        else:
            # What a constructor is given is what its fields hold, so even a declared type may need to look there.
            is_wanted = through_callers or parameter.scope.role == "constructor"
            calls = self._project.calls.callers(parameter.scope) if is_wanted else ()
            yield from (Value(each, value.steps) for each in (self._enqueued(parameter) if through_callers else ()))
        for call in calls:
            given = argument_for(call, parameter) if isinstance(call, Call) else None
            outer = Value(call, value.steps, frame and frame.outer)
            if isinstance(call, Call) and parameter.gathers == "positional":
                for each in call.args[parameter.scope.parameters.index(parameter) :]:
                    if isinstance(each, Spread):
                        yield outer.at(each.value)
                    elif value.is_element:
                        yield outer.inside(each)
            elif isinstance(given, Spread):
                yield outer.at(given.value) if parameter.gathers else outer.at(given.value, ELEMENT)
            elif given is not None and not parameter.gathers:
                yield outer.at(given)
            elif parameter.default is not None:
                yield Value(parameter.default, value.steps)

    def _state_before(self, value: Value, parameter: Parameter) -> Iterator[Value]:
        """`old` in `setRows((old) => ...)`."""
        call = parameter.scope.parent
        setter = call.callee.variable if isinstance(call, Call) and isinstance(call.callee, Name) else None
        for made in (each.node for each in setter.definitions if each.steps == (1,)) if setter else ():
            if isinstance(made, Assign) and self._project.library.does(made.value, Op.STATE):
                yield value.at(made, 0)
                yield from self._given_to_setter(value, made)

    def _enqueued(self, parameter: Parameter) -> Iterator[Node]:
        """The arguments with which a job is put on a queue."""
        job, enqueuers = parameter.scope, parameter.module.lane.frameworks.enqueuers
        for reference in self._project.calls.references(job) if enqueuers and job.owner is None else ():
            parent = reference.node.parent
            call = parent.parent if isinstance(parent, Field) else parent
            if isinstance(call, Call) and not reference.call and matches(enqueuers, call.name):
                given = [each for each in call.args if each is not reference.node][job.parameters.index(parameter) :]
                yield from filter(None, [call.keyword(parameter.name) or next(iter(given), None)])

    def _receivers(self, value: Value, through_callers: bool) -> Iterator[Value]:
        """What a method is called on, where only that tells: it is extended, or filled from outside its class."""
        node = value.node
        is_own = isinstance(node, This) or (isinstance(node, Name) and node.variable is None)
        access = self._project.variables.access(node) if is_own else None
        owner = node.scope.unit.owner if access and access.root == OWN else None
        if access and owner and self._is_filled_outside(owner, (*access.steps, *value.steps)):
            yield from self._called_on(Value(node, (*access.steps, *value.steps), value.frame), through_callers)

    def _is_filled_outside(self, owner: Class, steps: tuple[Step, ...]) -> bool:
        if not steps or steps[0] == ELEMENT or extended_type(owner):
            return owner.form == "extension"
        member = self._project.names.member(owner, str(steps[0]))
        if not isinstance(member, Member) or (member.value and member.name.isupper()):  # No caller fills a constant.
            return False
        writes = self._project.variables.writes_to_field(owner, str(steps[0]))
        setting = (write.node.scope for _, write in writes)
        return all(each.role in ("constructor", "setter") or each.name.startswith("set") for each in setting)

    def _called_on(self, value: Value, through_callers: bool) -> Iterator[Value]:
        pending, seen = [value], {value.node.scope.unit}
        for each in pending:
            method = each.node.scope.unit
            frame = frame_of(method, each.frame)
            if method.role == "constructor" or method.owner is None or not (frame or through_callers):
                continue
            if frame and frame.call is method:
                yield Value(method)
                continue
            for call in [frame.call] if frame else self._project.calls.callers(method):
                receiver = call.receiver if isinstance(call, Call) else getattr(call, "owner", None)
                outer = Value(receiver or call, value.steps, frame and frame.outer)
                if receiver is not None:
                    yield outer
                elif call.scope.unit not in seen:
                    seen.add(call.scope.unit)
                    pending.append(outer)
            if not frame and not self._project.calls.callers(method):  # A library calls it, on whichever was made.
                if method.owner not in self._made:
                    self._made[method.owner] = list(self._instances(method.owner))
                yield from (Value(made, value.steps) for made in self._made[method.owner])

    def _instances(self, owner: Class) -> Iterator[Node]:
        """The places that make an object of the class: each as its variable's last use, with all that was set on it."""
        names, types = self._project.names, self._project.types
        made: list[Node] = []
        for module in self._project.index.modules_with(owner.name, owner.home.lane) if owner.name else ():
            units = dict.fromkeys(map(module.unit_at, word_offsets(module.source, owner.name.encode())))
            nodes = (node for unit in units if unit for node in module.nodes_of(unit))
            made += (
                each for each in nodes if _makes(each, owner.name) and types.stated(each).cls in names.lineage(owner)
            )
        for each in made:
            target = each.parent.target if isinstance(each.parent, Assign) else None
            yield each
            yield from target.variable.uses[-1:] if isinstance(target, Name) and target.variable else ()

    def _of_literal(self, value: Value, node: Collection) -> Iterator[Value]:
        step = value.steps[0] if value.steps else None
        for position, item in enumerate(node.items if value.steps else ()):
            if isinstance(item, Spread):
                yield value.at(item.value)
            elif isinstance(item, Pair):
                if step in (ELEMENT, item.name) or item.name is None:
                    yield value.inside(item.value)
            elif step in (ELEMENT, position):
                yield value.inside(item)

    def _of_loop(self, value: Value, loop: Loop) -> Iterator[Value]:
        if loop.iteration is None or loop.source is None:
            return
        walk = loop.iteration.walk
        if walk is Walk.FOLD:
            yield from (value.at(each) for each in (loop.seed, *emitted(loop)) if each)
        elif walk in (Walk.FIND, Walk.BEST):
            yield value.at(loop.source, ELEMENT)
        elif not value.is_element:
            return
        elif walk is Walk.MAP:
            yield from (value.inside(each.value if isinstance(each, Pair) else each) for each in emitted(loop))
        elif walk is Walk.FLAT_MAP:
            yield from map(value.at, emitted(loop))
        elif walk is Walk.GROUP:
            yield value.inside(loop.source)
        elif walk in (Walk.FILTER, Walk.ORDER, Walk.INDEX):
            yield value.at(loop.source)

    def _of_call(self, value: Value, call: Call) -> Iterator[Value]:
        if use := self._project.library.use(call):
            yield from self._of_library(value, use)
            return
        target = self._project.calls.target(call)
        if call.receiver and (field := self._project.calls.field_read(call)):
            yield value.at(call.receiver, field)
        elif isinstance(target, Function):
            for each in self._project.calls.implementations(target) or [target]:
                yield from self._returned(value, each)
        elif isinstance(target, Member):
            yield value.at(call.callee)
        elif isinstance(target, Class) and value.steps:
            constructor = self._project.calls.callee(call)
            by_position = (
                {} if constructor else dict(zip((each.name for each in target.members), call.args, strict=False))
            )
            given = call.keyword(str(value.steps[0])) or by_position.get(str(value.steps[0]))
            if given and not isinstance(given, Spread):
                yield value.inside(given)
            yield from (value.at(each.value) for each in call.args if isinstance(each, Spread))  # `Order(**fields)`
            frame = Frame.entering(call, constructor, value.frame) if constructor else value.frame
            yield from self.fields(Value(call, value.steps, frame), target)

    def _returned(self, value: Value, function: Function) -> Iterator[Value]:
        frame = Frame.entering(value.node, function, value.frame)
        inner = Value(function, value.steps, frame)
        yield from map(inner.at, results_of(function))
        for emit in yields_of(function) if value.is_element else ():
            if emit.value:
                yield inner.at(emit.value.value) if isinstance(emit.value, Spread) else inner.inside(emit.value)

    def _of_library(self, value: Value, use: Use) -> Iterator[Value]:
        op, subject, steps = use.op, use.subject, value.steps
        if subject is None:
            return
        if op is Op.HOLD or (op is Op.STATE and steps[:1] == (0,)):
            opened = op is Op.STATE or (bool(steps) and steps[0] in subject.module.lane.boxes)
            held = results_of(subject) if isinstance(subject, Function) else [subject]
            yield from (value.inside(each, opened) for each in held)
        elif op is Op.THEN:
            yield from map(value.at, results_of(use.operand) if isinstance(use.operand, Function) else ())
        elif op in (Op.GET, Op.GET_OR_PUT) and use.operand:
            yield value.at(subject, step_of(use.operand))
            yield from (value.at(default) for default in use.operands[1:] if not isinstance(default, Function))
        elif op in _ONE_ELEMENT and use.api.returns is None and (op not in (Op.MIN, Op.MAX) or len(use.inputs) == 1):
            yield value.at(subject, ELEMENT)
        elif op is Op.ADD and use.api.returns:
            yield value.at(subject)
        elif not steps:
            return
        elif op is Op.GATHER:
            yield from (value.inside(each) for at, each in enumerate(use.inputs) if steps[0] in (at, ELEMENT))
        elif op in _SAME_ELEMENTS:
            yield value.at(subject)
        elif op in (Op.CONCAT, Op.CHAIN):
            yield from (
                value.at(each.value, ELEMENT) if isinstance(each, Spread) else value.at(each) for each in use.inputs
            )
        elif op is Op.FLATTEN:
            yield value.at(subject, ELEMENT)
        elif op is Op.CHUNK and len(steps) > 1:
            yield value.inside(subject)
        elif op is Op.ENTRIES and steps[1:2] == (1,):
            yield Value(subject, (ELEMENT, *steps[2:]), value.frame)
        elif op is Op.ZIP and len(steps) > 1 and isinstance(steps[1], int) and steps[1] < len(use.inputs):
            yield Value(use.inputs[steps[1]], (ELEMENT, *steps[2:]), value.frame)


def _makes(node: Node, name: str) -> bool:
    if isinstance(node, Collection):
        return node.type is not None and node.type.name.rpartition(".")[2] == name
    return isinstance(node, Call) and node.name == name
