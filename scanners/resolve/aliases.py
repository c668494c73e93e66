"""Which objects an expression may stand for, be a part of, or hold. The order of statements is not looked at."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from scanners.lanes.binding import Definition, Variable
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Call,
    Cast,
    Class,
    Collection,
    Emit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Slice,
    Spread,
    Step,
    This,
)
from scanners.resolve.bodies import argument_for, emitted, results_of, yields_of
from scanners.resolve.facts import CodeFacts
from scanners.resolve.fixpoint import Fixpoint
from scanners.resolve.library import Use
from scanners.resolve.variables import OWN, step_of

ANYTHING = "[**]"
"""In place of a step or a field: any part of the object, however deep."""

_MOST_ALIASES = 24  # More are widened, to one for each root.
_ALLOWANCE = 150_000  # Steps for one question: about a second.
_LONGEST_PATH = 4  # A longer one is widened: the path stands for all that lies below it.
_SCALARS = (Kind.STRING, Kind.NUMBER, Kind.BYTES)
_NO_OBJECT = (Op.CONTAINS, Op.LENGTH, Op.IS_EMPTY, Op.NUMBER, Op.TEXT, Op.EQUALS, Op.LESS, Op.PURE)
_ONE_ELEMENT = (Op.FIRST, Op.TAKE, Op.TAKE_FRONT, Op.MIN, Op.MAX, Op.RANDOM, Op.POSITION, Op.REMOVE)
_ADDS = (Op.ADD, Op.ADD_FRONT, Op.INSERT_AT, Op.PUT, Op.GET_OR_PUT)


class TooMuchCode(Exception):
    """A question has used up its allowance, and has no answer."""


class Guess(IntEnum):
    """How an alias is known, where it passes through a call that could not be resolved."""

    NONE = 0
    RECEIVER = 1  # The result may be a part of what the method was called on.
    ARGUMENT = 2  # The result may hold what the call was given.


@dataclass(frozen=True, slots=True)
class Alias:
    """The object that `steps` lead to from `root`; or, with `wraps`, another that holds it at those steps."""

    root: Node | Variable | str  # A parameter, the node that makes the object, a top-level variable, or OWN.
    steps: tuple[str, ...] = ()
    wraps: tuple[str, ...] = ()
    guess: Guess = Guess.NONE
    is_new: bool = False  # The root is an object that nothing held before.

    @property
    def is_wide(self) -> bool:
        return self.steps == (ANYTHING,)

    def widened(self) -> Alias:
        """Stands for the root, all its parts, and all that holds them."""
        return Alias(self.root, (ANYTHING,), (), self.guess or Guess.RECEIVER, self.is_new)

    def part(self, step: Step) -> Iterator[Alias]:
        if self.is_wide:
            yield self
        elif not self.wraps:
            yield replace(self, steps=(*self.steps, step if isinstance(step, str) else ELEMENT)[:_LONGEST_PATH])
        elif same_step(self.wraps[0], str(step)):
            yield replace(self, wraps=self.wraps[1:])
            yield from [self] * (len(self.wraps) == _LONGEST_PATH)

    def held(self, step: Step = ELEMENT) -> Alias:
        if self.is_wide:
            return self
        wraps = (step if isinstance(step, str) else ELEMENT, *self.wraps)
        return replace(self, wraps=wraps if len(wraps) < _LONGEST_PATH else (ELEMENT,) * _LONGEST_PATH)

    def leads_to(self, other: Alias) -> bool:
        """Whether the other is this object or lies inside it."""
        if self.root != other.root or self.guess is other.guess is Guess.ARGUMENT:
            return False
        is_above = len(self.steps) <= len(other.steps) and all(map(same_step, self.steps, other.steps))
        return is_above or self.is_wide or other.is_wide

    def is_same(self, other: Alias) -> bool:
        is_as_deep = len(self.steps) == len(other.steps) or self.is_wide or other.is_wide
        return not (self.wraps or other.wraps) and is_as_deep and self.leads_to(other)


def same_step(one: str, other: str) -> bool:
    return one == other or ELEMENT in (one, other)


def parts(aliases: Iterable[Alias], *steps: Step) -> list[Alias]:
    found = list(aliases)
    for step in steps:
        found = [part for each in found for part in each.part(step)]
    return found


class Aliases:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._known: Fixpoint[Variable | Function, dict[Alias, None]] = Fixpoint(self._grown, {})
        self._so_far: dict[Variable | Function, dict[Alias, None]] = {}
        self._wide: set[Variable | Function] = set()
        self._settled: dict[Node, list[Alias]] = {}
        self._solving = 0
        self.allow_more()

    def allow_more(self) -> None:
        """Starts a question."""
        self._allowance = _ALLOWANCE

    def spend(self, steps: int) -> None:
        self._allowance -= steps
        if self._allowance < 0:
            self.allow_more()
            raise TooMuchCode

    def of(self, node: Node | None) -> list[Alias]:
        """Raises `TooMuchCode`."""
        if node is None or node in self._settled:
            return self._settled[node] if node else []
        found = list(dict.fromkeys(self._of(node)))
        self.spend(1 + len(found))
        found = list(dict.fromkeys(each.widened() for each in found)) if len(found) > _MOST_ALIASES else found
        if not self._solving:
            self._settled[node] = found
        return found

    def _grown(self, key: Variable | Function) -> dict[Alias, None]:
        self._solving += 1
        try:
            found = self._so_far.get(key, {}) | dict.fromkeys(self._solved(key))
        finally:
            self._solving -= 1
        if key in self._wide or len(found) > _MOST_ALIASES:
            self._wide.add(key)
            found = dict.fromkeys(each.widened() for each in found)
        self._so_far[key] = found
        return found

    def in_caller(self, alias: Alias, call: Node, callee: Function) -> Iterator[Alias]:
        """What an alias in the callee stands for at one call, or at one read of a getter."""
        root, receiver = alias.root, call.receiver if isinstance(call, Call) else getattr(call, "owner", None)
        if isinstance(root, Parameter) and root.scope is callee:
            given = self._given(call, root)
        elif root == OWN and callee.role == "constructor" and not isinstance(receiver, This):
            given = [Alias(call, is_new=True)]
        elif root == OWN and receiver is not None:
            given = self.of(receiver)
        elif isinstance(root, Node) and callee.holds(root):
            given = [Alias(call, is_new=alias.is_new)]  # Each call makes its own.
        else:
            yield alias
            return
        self.spend(len(given))
        for each in (one.widened() for one in given) if alias.is_wide else parts(given, *alias.steps):
            for step in reversed(alias.wraps):
                each = each.held(step)
            yield replace(each, guess=max(each.guess, alias.guess))

    def with_callers(self, aliases: Iterable[Alias]) -> list[Alias]:
        """The aliases, and what the project's own calls give for the parameters among them."""
        found = dict.fromkeys(aliases)
        pending = list(found)
        while pending:
            alias = pending.pop()
            if isinstance(alias.root, Parameter):
                function = alias.root.scope
                for call in self._project.calls.callers(function):
                    given = (
                        replace(each, guess=each.guess or Guess.RECEIVER)
                        for each in self.in_caller(alias, call, function)
                    )
                    is_many = len(found) > 4 * _MOST_ALIASES
                    new = [each for one in given if (each := one.widened() if is_many else one) not in found]
                    found.update(dict.fromkeys(new))
                    pending += new
        return list(found)

    def _given(self, call: Node, parameter: Parameter) -> list[Alias]:
        if not isinstance(call, Call):  # A setter is given what is assigned.
            return self.of(call.parent.value) if isinstance(call.parent, Assign) else []
        if parameter.gathers:
            return [each.held() for argument in (*call.args, *call.named) for each in self.of(argument)]
        return self.of(argument_for(call, parameter) or parameter.default)

    def _solved(self, key: Variable | Function) -> Iterator[Alias]:
        if isinstance(key, Function):
            yield from (alias for each in results_of(key) for alias in self.of(each))
            yield from (alias.held() for each in yields_of(key) for alias in self.of(each.value))
            return
        uses: Iterable[Node] = key.uses
        if key.is_top_level:
            yield Alias(key)
            uses = [each for each in key.function.home.mentions(key.name) if getattr(each, "variable", None) is key]
        for definition in key.definitions:
            yield from parts(self._defined(definition), *definition.steps)
        for use in uses:
            yield from self._stored_through(use)

    def _defined(self, definition: Definition) -> list[Alias]:
        node = definition.node
        if isinstance(node, Parameter):
            chained = self._project.library.does(node.scope.parent, Op.THEN)
            return self.of(chained.subject) if chained else [Alias(node)]
        if isinstance(node, Assign):
            return self._copy(node.value) if node.op in ("+", "|") else self.of(node.value)
        if not isinstance(node, Loop):
            return []
        if definition.source == "accumulator":
            return [alias for each in (node.seed, *emitted(node)) for alias in self.of(each)]
        if definition.source == "whole":
            return self.of(node.source)
        elements = parts(self.of(node.source), ELEMENT)
        # A map's loop may bind a pair of key and element; and a comparison takes an element as its second parameter.
        return [*elements, *(each.held() for each in elements if definition.steps[:1] == (1,))]

    def _stored_through(self, node: Node) -> Iterator[Alias]:
        """What the expression that starts at a mention of a variable puts into it."""
        path: list[Step] = []
        while (parent := node.parent) is not None:
            stored: list[Alias] = []
            around = parent.parent
            call = around if isinstance(around, Call) and around.callee is parent else parent
            use = self._project.library.use(call)
            if isinstance(parent, Assign) and parent.target is node and path:
                stored = self.of(parent.value)
            elif use and use.subject is node and use.op in _ADDS:
                stored = [alias.held() for each in use.operands for alias in self.of(each)]
            elif use and use.subject is node and use.op is Op.EXTEND:
                stored = [alias for each in use.operands for alias in self._copy(each)]
            for alias in stored:
                for step in reversed(path):
                    alias = alias.held(step)
                yield alias
            if use and use.subject is node and use.op in (Op.GET, Op.GET_OR_PUT):
                node, path = use.call, [*path, ELEMENT]
            elif call is parent and isinstance(parent, Field | Index) and parent.owner is node:
                node, path = parent, [*path, parent.name if isinstance(parent, Field) else step_of(parent.key)]
            else:
                return

    def _copy(self, node: Node | None) -> list[Alias]:
        """What a new container with the node's elements holds."""
        return [each if each.wraps else next(each.part(ELEMENT)).held() for each in self.of(node)]

    def _of(self, node: Node) -> Iterable[Alias]:
        match node:
            case Name() | Field() if isinstance(symbol := self._project.names.symbol(node), Variable):
                return self._known.of(symbol)
            case Name():
                is_imported = node.variable and all(each.source == "import" for each in node.variable.definitions)
                return [Alias(node.variable)] if node.variable and is_imported else ()
            case This():
                return [Alias(OWN)]
            case Field():
                getter = self.getter(node)
                return [*parts(self.of(node.owner), node.name), *(self._returned(node, getter) if getter else ())]
            case Index():
                return parts(self.of(node.owner), step_of(node.key))
            case Cast() | Assign() | Pair() | Emit():
                return self.of(node.value)
            case Spread():
                return parts(self.of(node.value), ELEMENT)
            case If():
                return [*self.of(node.then), *self.of(node.otherwise)]
            case Binary() if node.op in ("and", "or", "??"):
                return [*self.of(node.left), *self.of(node.right)]
            case Binary() if node.op in ("+", "|", "-", "&", "*"):
                return [Alias(node, is_new=True), *self._copy(node.left), *self._copy(node.right)]
            case Slice():
                return [Alias(node, is_new=True), *self._copy(node.owner)]
            case Collection():
                held = (alias.held(_step_to(each, node)) for each in node.items for alias in self.of(each))
                return held if _is_unpacked(node) else [Alias(node, is_new=True), *held]
            case Loop():
                return self._of_loop(node)
            case Call():
                return self._of_call(node)
        return ()

    def getter(self, read: Field) -> Function | None:
        if not self._project.index.may_have_getter(read.name, read.module.lane):
            return None
        found = self._project.calls.meaning(read)
        return found if isinstance(found, Function) and found.role == "getter" else None

    def _of_loop(self, loop: Loop) -> Iterator[Alias]:
        walk = loop.iteration.walk if loop.iteration else Walk.EACH
        given = [alias for each in emitted(loop) for alias in self.of(each)]
        if walk is Walk.FOLD:
            yield from (*self.of(loop.seed), *given)
        elif walk in (Walk.FIND, Walk.BEST):
            yield from parts(self.of(loop.source), ELEMENT)
        elif loop.method == "sort":
            yield from self.of(loop.source)
        elif walk not in (Walk.EACH, Walk.TEST):
            yield Alias(loop, is_new=True)
            if walk in (Walk.MAP, Walk.FLAT_MAP):
                yield from (each.held() for each in (*given, *(parts(given, ELEMENT) if walk is Walk.FLAT_MAP else ())))
            else:
                yield from (each.held() if walk is Walk.GROUP else each for each in self._copy(loop.source))

    def _of_call(self, call: Call) -> Iterator[Alias]:
        project = self._project
        if use := project.library.use(call):
            yield from self._of_library(use)
            return
        given = [alias for each in (*call.args, *call.named) for alias in self.of(each)]
        callee = project.calls.callee(call)
        if call.form == "new" or isinstance(project.calls.target(call), Class):
            yield from (Alias(call, is_new=True), *(each.held() for each in given))
        elif callee and results_of(callee):
            yield Alias(call)
            yield from self._returned(call, callee)
        else:
            yield Alias(call)
            if callee and yields_of(callee):
                yield from self._returned(call, callee)
            if not project.library.stored(call):  # A query's rows are no part of the session that fetched them.
                own = parts(self.receiver(call), f"{call.name}()")
                yield from (replace(each, guess=each.guess or Guess.RECEIVER) for each in own)
                yield from (replace(each.held(), guess=Guess.ARGUMENT) for each in (*given, *parts(given, ELEMENT)))

    def receiver(self, call: Call) -> list[Alias]:
        """What a method is called on, unless that is only a module."""
        variable = call.receiver.variable if isinstance(call.receiver, Name) else None
        origin = variable.definitions[0].node if variable and variable.definitions else None
        return [] if getattr(origin, "member", "") is None else self.of(call.receiver)

    def _returned(self, call: Node, callee: Function) -> Iterator[Alias]:
        return (each for alias in self._known.of(callee) for each in self.in_caller(alias, call, callee))

    def _of_library(self, use: Use) -> Iterable[Alias]:
        op, subject = use.op, use.subject
        if op in _NO_OBJECT or use.api.returns in _SCALARS:
            return ()
        if op in (Op.GET, Op.GET_OR_PUT) and use.operand:
            defaults = (alias for each in use.operands[1:] for alias in self.of(each))
            return [*parts(self.of(subject), step_of(use.operand)), *defaults]
        if op in _ONE_ELEMENT or (op is Op.TAKE_AT and use.api.returns is None):
            return parts(self.of(subject), ELEMENT)
        made = Alias(use.call, is_new=op not in (Op.HOLD, Op.STATE, Op.THEN, Op.VIEW))
        if op in (Op.HOLD, Op.STATE):
            held = [
                alias
                for each in (results_of(subject) if isinstance(subject, Function) else [subject])
                for alias in self.of(each)
            ]
            return [made, *held, *(each.held() for each in held if op is Op.STATE)]
        is_itself = op in (Op.VIEW, Op.EXTEND, *_ADDS) or use.call.name == "sort"
        elements = [alias for each in use.inputs for alias in self._copy(each)]
        if op in (Op.ENTRIES, Op.ZIP, Op.CHUNK, Op.PRODUCT, Op.ARRANGE):
            elements = [each.held() for each in elements]
        elif op in (Op.FLATTEN, Op.SUM):
            elements += [each.held() for each in parts(elements, ELEMENT, ELEMENT)]
        elif op in (Op.CONCAT, Op.GATHER):
            elements += [alias.held() for each in use.call.args for alias in self.of(each)]
        return [made, *elements, *(self.of(subject) if is_itself else ())]


def _is_unpacked(literal: Collection) -> bool:
    return isinstance(literal.parent, Assign) and isinstance(literal.parent.target, Pattern)


def _step_to(item: Node, literal: Collection) -> str:
    """Positions count only in `a, b = x, y`, since a list's elements can move."""
    if (
        _is_unpacked(literal)
        and literal.kind is not Kind.MAP
        and not any(isinstance(each, Spread) for each in literal.items)
    ):
        return str(literal.items.index(item))
    return (item.name if isinstance(item, Pair) else None) or ELEMENT
