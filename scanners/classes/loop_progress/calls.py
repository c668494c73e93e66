"""What a call does to a round: a library's by its table, the project's own by its body, a query by the stored rows."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property, reduce
from typing import TypeGuard

from scanners.classes.loop_progress.memory import HEAP, STORE
from scanners.classes.loop_progress.paths import Jump, Moved, regions_in
from scanners.classes.loop_progress.rounds import Round, part_of
from scanners.classes.loop_progress.stall import Trust
from scanners.classes.loop_progress.statements import Statements
from scanners.classes.loop_progress.terms import (
    EMPTY,
    Answer,
    Fresh,
    Item,
    Start,
    Term,
    add,
    compare,
    is_number,
    mentions,
    parts_of,
)
from scanners.lanes.binding import bound_names
from scanners.lanes.normal import form_of, root_of
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Block, Call, Class, Collection, Field, Function, Name, Node, This
from scanners.resolve.bodies import argument_for, yields_of
from scanners.resolve.calls import is_own_call
from scanners.resolve.flow import is_tested
from scanners.resolve.library import Use
from scanners.size.batches import gives_rows

_KEEPS_ELEMENTS = (Op.VIEW, Op.COPY, Op.HOLD, Op.SORT, Op.LIMIT, Op.TEXT, Op.KEYS, Op.ENTRIES, Op.CHUNK, Op.SLICE)


class CallingRound(Round):
    statements: Statements
    moving: set[Hashable]  # The cells that some path changes.
    has_waited = False
    failure: Node | None = None  # The call that the path supposes to throw.

    def runs_code(self, node: Field | Name) -> bool:
        """Whether it is a getter, or a call that needs no parentheses."""
        lane, name = node.module.lane, node.name if isinstance(node, Field) else node.id
        if (isinstance(node, Name) and (node.variable or not lane.implicit_this)) or getattr(
            node.parent, "callee", None
        ) is node:
            return False
        if isinstance(node.parent, Block) and isinstance(node, Field):
            return True
        found = self.project.calls.meaning(node) if self.project.index.may_have_getter(name, lane) else None
        return isinstance(found, Function) and found.role == "getter"

    def call(self, node: Call | Field | Name) -> Term:
        if isinstance(node, Call):
            if self.statements.touch(node):
                return self._of_statement(node)
            if quirk := self.project.library.quirk(node):
                return self._with_quirk(node, quirk)
            if use := self.project.library.use(node):
                return self._of_library(use)
            if node.receiver and (field := self.project.calls.field_read(node)):
                return self.field(self.value(node.receiver), field)
        inputs = _inputs(node)
        values = [self.value(each) for each in inputs]
        if node in self.path.plan.closed or (callee := self._callee(node)) is None:
            return self._of_unknown(node, inputs, values)
        is_outside = node.is_awaited and self.case.trust is not Trust.STEADY and not mentions(tuple(values), Item)
        if is_outside and not (isinstance(node, Call) and gives_rows(node, self.project)):
            return self._upset(node, inputs, values)  # It waits on something that is not the loop's.
        if node in self.path.plan.opened:
            return self._enter(node, callee, dict(zip(inputs, values, strict=True)))
        with self.passing_over(node):
            if self.case.trust is Trust.STEADY:
                self.memory.spoil(STORE)
            return self.memory.fresh(self._upset(node, inputs, values))

    def _callee(self, node: Call | Field | Name) -> Function | None:
        """The project's own function that it runs, or the callback that the loop was given."""
        calls = self.project.calls
        held = (
            self.memory.read(node.callee.variable) if isinstance(node, Call) and isinstance(node.callee, Name) else None
        )
        found = (
            held
            if isinstance(held, Function)
            else calls.callee(node)
            if isinstance(node, Call)
            else calls.meaning(node)
        )
        if (
            not isinstance(found, Function)
            or found.role == "constructor"
            or any(map(found.holds, (self.loop, node, *self.calls)))
        ):
            return None
        return found if any(found.body.children()) and not found.damaged and not yields_of(found) else None

    def _enter(self, node: Call | Field | Name, callee: Function, given: dict[Node, Term]) -> Term:
        passed = {}
        for parameter in callee.parameters:
            argument = argument_for(node, parameter) if isinstance(node, Call) else None
            value = given[argument] if argument in given and argument else self.value(parameter.default)
            for name, steps in bound_names(parameter.target):
                self.memory.cells[name.variable] = passed[name.variable, argument] = reduce(part_of, steps, value)
        receiver = node.receiver if isinstance(node, Call) else getattr(node, "owner", None)
        outer, self.this = self.this, given[receiver] if receiver and not callee.is_lambda else self.this
        self.calls.append(node)
        try:
            self.value(callee.body)
            return None
        except Jump as jump:
            if jump.kind != "return":
                raise
            return jump.value
        except Moved as moved:
            moved.calls.append(node)
            raise
        finally:
            self.calls.pop()
            self.this = outer
            self._lend(
                node, [argument for (cell, argument), value in passed.items() if self.memory.read(cell) != value]
            )

    def _lend(self, call: Node, arguments: Sequence[Node | None]) -> None:
        for each in arguments if call.module.lane.lends_variables else ():
            if isinstance(each, Name | Field):
                self.store(each, self.memory.fresh())

    def _of_unknown(self, node: Call | Field | Name, inputs: Sequence[Node], values: Sequence[Term]) -> Term:
        held = tuple(self.memory.inside(each) for each in values)
        if any(map(self._is_supposed, held)) and (EMPTY in held or _is_the_test(node)):
            raise Moved  # It may be the very call that notices.
        if self.case.trust is Trust.STEADY:
            return Item(node), held, self.memory.read(STORE)
        is_about_item = mentions(held, Item)
        arguments = held[len(held) - len(getattr(node, "args", ())) :]
        is_at_position = bool(arguments) and (
            mentions(held, Answer) or not self._positions.isdisjoint(parts_of(arguments))
        )
        if is_about_item or (is_at_position and node not in self.path.plan.closed):
            self._may_fail(node, held)
            if not isinstance(node.parent, Block) and (not is_about_item or _decides(node)):
                self._lend(node, inputs[len(inputs) - len(arguments) :] if not is_about_item and _decides(node) else ())
                return Answer(node), held
        return self._upset(node, inputs, values)

    def _is_supposed(self, value: Term) -> bool:
        supposed = self.case.values.values() if self.case.has_happened else ()
        return any(value in (each, *each[1:2]) if _is_pair(each) else value == each for each in supposed)

    def _upset(self, node: Call | Field | Name, inputs: Sequence[Node], values: Sequence[Term]) -> Term:
        """Takes the call to change all that it can reach."""
        held = tuple(self.memory.inside(each) for each in values)
        is_about_item = mentions(held, Item)
        for each, value in zip(inputs, values, strict=True):
            is_acted_on = each is getattr(node, "receiver", None) and isinstance(node.parent, Block)
            is_kept = isinstance(each, This) or mentions(value, Item) or value in self._positions
            if (self.case.trust is Trust.NONE or is_acted_on) and not is_kept and not self.exposure.is_fixed(each):
                self.memory.spoil(("inside", value))
        self._lend(node, getattr(node, "args", ()) if self.case.trust is Trust.NONE and not is_about_item else ())
        return self.effect(node, held)

    def _may_fail(self, call: Node, inputs: Sequence[Term]) -> None:
        """A call that fails for one item fails for it again, whatever has become of the client that makes it."""
        given = tuple(each for each in inputs if mentions(each, Item) or not mentions(each, Fresh))
        if (
            self.catching
            and self.case.stall is None
            and self.path.goes((Answer(call), given, "fails"), call, default=False)
        ):
            self.failure = call
            raise Jump("throw")

    def effect(self, call: Call | Field | Name, given: Term) -> Term:
        """What a call that is not looked into may do beyond its own inputs."""
        if isinstance(call, Call) and self.statements.touch(call):
            if self.statements.takes_out(call):
                self.memory.spoil(STORE)
            return self.memory.read(STORE)
        use = self.project.library.use(call)
        self.has_waited |= use is not None and use.op is Op.WAIT
        if use or (isinstance(call, Call) and self.project.calls.field_read(call)):
            return Fresh() if use and use.op in (Op.WAIT, Op.RANDOM) else None
        if self.case.trust is Trust.NONE or (is_own_call(call) and self.case.trust is Trust.ASIDE):
            self.memory.spoil(HEAP)
        target = self.project.calls.target(call) if isinstance(call, Call) and self.statements.asked else None
        if (
            self.case.trust is Trust.NONE
            and not isinstance(target, Class)
            and (mentions(given, Item) or isinstance(target, Function))
        ):
            self.memory.spoil(STORE)
        return None if self.case.trust is Trust.STEADY else self.memory.fresh(given)

    def set_field(self, owner: Term, name: str, value: Term) -> None:
        super().set_field(owner, name, value)
        if mentions(owner, Item) and self.statements.marks([name]):
            self.memory.spoil(STORE)

    def _of_statement(self, call: Call) -> Term:
        """A query gives the same rows until what it is given, or the store, has changed."""
        for taking in (each for each in call.find(Call) if self.project.library.does(each, Op.TAKE, Op.TAKE_FRONT)):
            self.value(taking)
        named = (each for each in call.walk() if isinstance(each, Name | Field) and self._is_given(each, call))
        # An options record that is handed over whole carries the fields that the loop sets in it.
        handed = {form_of(each) for each in call.find(Name)}
        options = (each for each in self._set_fields if form_of(root_of(each)) in handed)
        values = ((self.value(each), each.start == call.start) for each in (*named, *options))
        given = tuple(value if is_handle else self.memory.inside(value) for value, is_handle in values)
        if self.statements.reads(call):
            self.statements.ask(call)
            return Item(call), given, self.memory.read(STORE)
        if mentions(given, Item):
            self._may_fail(call, given)
        elif EMPTY in given:
            return 0  # It changes the rows on an empty list.
        with self.passing_over(next(iter(regions_in(given)), None)):
            self.effect(call, given)
        if self.case.trust is Trust.NONE and call.receiver and not self.statements.asked:
            self.change(call.receiver)  # With no query in the loop, it may be no table at all.
        return Fresh()

    def _is_given(self, node: Name | Field, call: Call) -> bool:
        if isinstance(node, Name):
            return node.variable is not None and not node.variable.is_top_level and not call.holds(node.variable.holder)
        row = getattr(root_of(node), "variable", None)  # In a filter's lambda, the field is a column.
        return any(each.name == node.name for each in self._set_fields) and not (row and call.holds(row.holder))

    def _with_quirk(self, call: Call, quirk: Quirk) -> Term:
        inputs = _inputs(call)
        values = [self.whole(each) for each in inputs]
        if quirk is Quirk.SPAN and len(inputs) == 1 + bool(call.receiver):
            return values[-1]
        if quirk is Quirk.REST and values[1:] == [0]:
            return values[0]
        if quirk is Quirk.IN_PLACE and values[1:] != [0]:
            self.change(inputs[0])
        if quirk is Quirk.SETS_PART and values[1:] != [(Quirk.READS_PART, values[0])]:
            self.change(inputs[0])
        if quirk in (Quirk.ENDS_EMPTY, Quirk.ENDS_NEGATIVE, Quirk.NEXT_MATCH) or (
            quirk is Quirk.DECODES and len(values) < 2
        ):
            return self._of_unknown(call, inputs[:1], values[:1])
        return (quirk, *values) if quirk is not Quirk.IN_PLACE else self.value(inputs[0])

    def _of_library(self, use: Use) -> Term:
        op, subject, operand = use.op, use.subject, use.operand
        if op in (Op.WAIT, Op.RANDOM, Op.THEN) or (op is Op.FIRST and use.api.subject == 0):
            for each in use.inputs:
                self.skip(each) if isinstance(each, Function) else self.value(each)
            return self.effect(use.call, None) or Fresh()
        if subject is None:
            return self.new(use.call)
        if writes := self.project.variables.changes(use.call):
            return self._of_change(use, subject, writes[0].effect == "extend")
        if op in (Op.LENGTH, Op.IS_EMPTY):
            length = self.length(subject, self.value(subject))
            return length if op is Op.LENGTH else compare(length, "==", 0)
        if op is Op.CONTAINS and operand:
            return self.contains(subject, operand)
        if sides := self.project.library.comparison(use.call):
            return compare(self.memory.inside(self.value(sides[0])), sides[1], self.memory.inside(self.value(sides[2])))
        whole, rest = self.whole(subject), [self.whole(each) for each in _inputs(use.call) if each is not subject]
        rest = rest[bool(use.call.receiver) and use.call.receiver is not subject :]
        if (
            isinstance(use.call.parent, Block)
            and op is Op.TEXT
            and not self.exposure.is_fixed(subject)
            and use.call.module.lane.overloads
        ):
            self.change(subject)  # A builder's `replace`, not a text's.
        can_raise = op in (Op.NUMBER, Op.PARSE, Op.GET, Op.POSITION)
        if self._is_supposed(whole) and (can_raise or (whole != EMPTY and _is_the_test(use.call))):
            raise Moved  # It may be the very call that notices.
        if whole == EMPTY and op in (*_KEEPS_ELEMENTS, Op.PURE, Op.FIRST):
            return EMPTY
        if op is Op.MIN and 0 in (whole, *rest):
            return 0
        if op is Op.PLUS and len(rest) == 1:
            return add(whole, rest[0])
        if (op is Op.CONCAT and all(each == EMPTY for each in rest)) or (op is Op.SLICE and rest == [0]):
            return whole
        is_same = op in (Op.COPY, Op.HOLD) or (op is Op.NUMBER and is_number(whole))
        return whole if is_same else part_of(whole, rest[0]) if op is Op.GET and rest else (use.call.name, whole, *rest)

    def _of_change(self, use: Use, subject: Node, is_extending: bool) -> Term:
        before = self.supposed
        values = [self.whole(each) for each in use.operands]
        is_nothing = (is_extending and values == [EMPTY]) or (
            self.supposed > before and 0 in values and form_of(subject) not in self.case.values
        )
        if not is_nothing:
            self.change(subject, tuple(values))
        return self.value(subject) if (use.op in (Op.ADD, Op.EXTEND) and use.api.returns) or is_nothing else Fresh()

    @cached_property
    def _positions(self) -> set[Term]:
        """The numbers by which the loop counts its way through something."""
        counted = (each.target for each in self.loop.find(Assign) if each.op in ("+", "-"))
        return {Start(each.variable) for each in counted if isinstance(each, Name)}

    @cached_property
    def _set_fields(self) -> list[Field]:
        writes = (write for each in self.loop.walk() for write in self.project.variables.changes(each))
        return [each.target for each in writes if isinstance(each.target, Field)]


def _inputs(node: Node) -> list[Node]:
    if not isinstance(node, Call):
        return [node.owner] if isinstance(node, Field) else []
    return [*filter(None, [node.receiver]), *(pair.value for pair in node.named), *node.args]


def _is_pair(term: Term) -> TypeGuard[tuple[Term, ...]]:
    return isinstance(term, tuple) and term[0] is Collection and len(term) == 3


def _is_the_test(call: Node) -> bool:
    """Whether its own result is tested, and not only handed to another call: `join` in `exists(join(a, b))`."""
    return is_tested(call) and call not in getattr(call.parent, "args", ())


def _decides(call: Node) -> bool:
    """Whether the call's result is tested, in place or through a variable."""
    names = bound_names(call.parent.target) if isinstance(call.parent, Assign) else ()
    return is_tested(call) or any(is_tested(use) for name, _ in names if name.variable for use in name.variable.uses)
