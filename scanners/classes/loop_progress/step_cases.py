"""Supposes that a loop's own step is zero, changes nothing, or misses the end."""

from collections.abc import Hashable, Iterator

from scanners.classes.loop_progress.moves import Moves
from scanners.classes.loop_progress.stall import Case, Stall, Trust
from scanners.classes.loop_progress.terms import Start, Term, add
from scanners.lanes.normal import form_of
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Constant,
    Field,
    Index,
    Name,
    Node,
    Pair,
    Parameter,
    Slice,
)
from scanners.resolve.flow import split
from scanners.resolve.library import number_in
from scanners.resolve.variables import Write
from scanners.verdict.candidate import quote


class StepCases(Moves):
    def __iter__(self) -> Iterator[Case]:
        for write in self._writes:
            yield from self._returning_its_input(write)
            yield from self._zero_steps(write)
        yield from self._missed_ends()

    def _returning_its_input(self, write: Write) -> Iterator[Case]:
        """An assignment whose value can be the one that the variable already has."""
        value, target, same = write.value, write.target, self._variables.same
        if write.effect != "set" or value is None:
            return
        if middle := self._middle(value, target):
            message = (
                f"Once {quote(target)} and {quote(middle[1])} are neighbours, {quote(write.node)} changes nothing."
            )
            stall = Stall(
                "idle-path", write.node, message, f"Move {quote(target)} past the middle, or round the middle up."
            )
            yield Case(
                stall, {form_of(middle[0]): target}, {form_of(middle[1]): add(Start(form_of(target)), 1)}, Trust.STEADY
            )
        if len(self._moves(target)) > 1:
            return
        found: Stall | None = None
        cuts = [each for each in value.find(Slice) if not same(each.owner, target)] if isinstance(value, Binary) else []
        if isinstance(value, Call) and self._library.quirk(value) is Quirk.REPLACES and len(value.args) > 1:
            old, new = (
                [each for each in value.args if not same(each, target)][:2] if len(value.args) > 2 else value.args
            )
            is_fixed = isinstance(old, Constant) and isinstance(new, Constant)
            is_put_back = (
                str(old.value) in str(new.value)
                if isinstance(old, Constant) and isinstance(new, Constant)
                else not isinstance(new, Constant)
            )
            if is_put_back and form_of(old) in map(form_of, (self._loop.test or value).walk()):
                message = f"If {quote(new)} holds {quote(old)}, {quote(value)} puts back what the loop looks for."
                fix = "Replace all of them in one pass, with no loop."
                found = Stall("idle-path", value, message, fix, input=None if is_fixed else new, needs_zero=False)
        elif len(cuts) == 1 and any(map(self._library.measured, (self._loop.test or value).walk())):
            message = f"Only {quote(cuts[0])} shortens {quote(target)}: once it is empty, the loop stalls."
            fix = "Cut to the allowed length in one step."
            found = Stall("idle-path", cuts[0], message, fix, "that the other parts alone can be too long")
        elif (
            isinstance(value, Field)
            and self._is_steady(value)
            and any(same(each, value.owner) or same(each, value) for each in self._starts(target))
        ):
            message = f"{quote(write.node)} gives the same value every round, so the loop gets no further than that."
            found = Stall("idle-path", write.node, message, f"Take the next value from {quote(target)} itself.")
        if found:
            yield Case(found, {form_of(value): target}, trust=Trust.ASIDE)

    def _middle(self, value: Node, low: Node) -> tuple[Node, Node] | None:
        """For `(low + high) // 2` under `low < high`: that expression, and `high`."""
        sides = self._library.comparison(self._loop.test) if self._loop.test else None
        middle = next(self._project.flow.values(value), value)
        halves = [
            each
            for each in middle.find(Binary)
            if (each.op, number_in(each.right)) in (("/", 2), ("//", 2), (">>", 1), (">>>", 1))
        ]
        if not (
            sides
            and halves
            and sides[1] in ("<", "<=")
            and isinstance(sides[2], Name)
            and self._variables.same(sides[0], low)
        ):
            return None
        is_whole = (
            halves[0].op != "/"
            or self._project.types.declared(low).ref is not None
            or getattr(middle, "name", "").lower() in ("floor", "trunc")
        )
        is_rounded_up = any(number_in(each) == 1 and each is not halves[0].right for each in middle.walk())
        return (middle, sides[2]) if is_whole and not is_rounded_up else None

    def _zero_steps(self, write: Write) -> Iterator[Case]:
        target, name = write.target, quote(write.target)
        factor = write.node if getattr(write.node, "op", "") else write.value
        if isinstance(factor, Assign | Binary) and factor.op in ("*", "<<") and self._is_below(target):
            for start in self._starts(target):
                message = f"{name} moves only by {quote(write.node)}: if it starts at zero, the loop never ends."
                stall = Stall("zero-step", write.node, message, f"Start {name} at 1 or more.", input=start)
                yield Case(stall, starts={form_of(target): 0}, trust=Trust.ASIDE)
        elif len(self._moves(target)) <= 2:
            for step in dict.fromkeys(self._steady_parts(write.node, target)):
                message = f"{name} moves only by {quote(step)}: if that is zero or negative, the loop never ends."
                fix = f"Refuse a {quote(step)} that is not positive, before the loop."
                yield Case(
                    Stall("zero-step", write.node, message, fix, input=step), {form_of(step): 0}, trust=Trust.ASIDE
                )

    def _is_below(self, counter: Node) -> bool:
        sides = self._library.comparison(self._loop.test) if self._loop.test else None
        return sides is not None and sides[1] in ("<", "<=") and self._variables.same(sides[0], counter)

    def _steady_parts(self, node: Node | None, target: Node, is_step: bool = False) -> Iterator[Node]:
        """The values that are the same each round, and that the target moves by."""
        quirk, use = self._library.quirk(node), self._library.use(node)
        if node is None or isinstance(node, Constant) or self._variables.same(node, target):
            return
        if is_step and quirk is not Quirk.SPAN and self._is_steady(node):
            spans = [each for each in self._project.flow.values(node) if self._library.quirk(each) is Quirk.SPAN]
            amounts = (each.value if isinstance(each, Pair) else each for span in spans for each in span.children()[1:])
            yield from () if any(map(number_in, amounts)) else [node]
            return
        parts: list[Node | None] = []
        if isinstance(node, Assign):
            yield from self._steady_parts(node.value, target, node.op in ("+", "-"))
        elif isinstance(node, Name) and all(self._loop.holds(each.node) for each in self._project.flow.reaching(node)):
            made = list(self._project.flow.values(node))
            yield from (
                self._steady_parts(made[0], target, is_step) if len(made) == 1 and not made[0].holds(node) else ()
            )
        elif isinstance(node, Binary) and node.op in ("+", "-"):
            parts = [node.left, node.right]
        elif isinstance(node, Slice):
            parts = [node.lower]
        elif isinstance(node, Call) and (
            quirk in (Quirk.SPAN, Quirk.REST, Quirk.SETS_PART, Quirk.IN_PLACE)
            or (use and use.op in (Op.PLUS, Op.MIN, Op.SLICE, Op.TAKE_AT))
            or (use and use.op is Op.ADD and len(node.args) == 2)
        ):
            parts = [*node.args, *(each.value for each in node.named)]
        yield from (each for part in parts for each in self._steady_parts(part, target, True))

    def _missed_ends(self) -> Iterator[Case]:
        """A test for equality that the counter steps over, starts past, or makes on what lies beyond the end."""
        test = self._loop.test
        tests = [each for each, truth in split(test, True) if truth] if test else []
        for each, (left, op, right) in ((each, sides) for each in tests if (sides := self._library.comparison(each))):
            counter = left.key if isinstance(left, Index) else left
            counter = counter.target if isinstance(counter, Assign) else counter
            writes = self._moves(counter)
            step = self._step(writes[0]) if op == "!=" and len(writes) == 1 and self._is_steady(right) else None
            stall = step and (
                self._past_the_end(left, right)
                if isinstance(left, Index)
                else self._stepping_over(writes[0], step, right)
            )
            if stall:
                values: dict[Hashable, Term] = (
                    {form_of(left): None} if isinstance(left, Index) else {form_of(each): True}
                )
                yield Case(stall, values, trust=Trust.ASIDE)

    def _step(self, write: Write) -> Node | None:
        """The step of `x += step`, `x = x + step` or `x = x.plus(step)`."""
        value, use = write.value, self._library.does(write.value, Op.PLUS, Op.ADD)
        if getattr(write.node, "op", "") in ("+", "-"):
            return value
        if isinstance(value, Binary) and value.op in ("+", "-") and self._variables.same(value.left, write.target):
            return value.right
        return use.operand if use and use.subject and self._variables.same(use.subject, write.target) else None

    def _past_the_end(self, read: Index, mark: Node) -> Stall | None:
        appended = (part for each in self._variables.writes_to(read.owner) if each.value for part in each.value.walk())
        if (
            not read.module.lane.reads_past_end
            or not getattr(mark, "value", None)
            or form_of(mark) in map(form_of, appended)
        ):
            return None
        text = quote(read.owner)
        message = f"Past the end of {text}, {quote(read)} is never the mark that ends the loop."
        return Stall(
            "past-the-end", read, message, f"Also stop at the end of {text}.", f"that {text} can lack that mark"
        )

    def _stepping_over(self, write: Write, step: Node, end: Node) -> Stall | None:
        amount, last, starts = number_in(step), number_in(end), self._starts(write.target)
        first = number_in(starts[0]) if starts else None
        fix = "Compare with `<` or `>` instead of `!=`."
        if abs(amount or 0) == 1:
            sides = filter(None, map(self._library.comparison, self._loop.scope.body.walk()))
            is_ordered = any(op not in ("==", "!=") and form_of(end) in map(form_of, (a, b)) for a, op, b in sides)
            is_free = isinstance(end, Name) and any(isinstance(each, Name | Parameter) for each in starts)
            message = f"If {quote(write.target)} starts past {quote(end)}, {quote(write.node)} never makes them equal."
            stall = Stall("inexact-step", write.node, message, fix, "that the range can be given backwards")
            return stall if is_free and not is_ordered else None
        is_fraction = amount is not None and amount != int(amount)
        if not self._is_steady(step) or (
            amount
            and not is_fraction
            and last is not None
            and (last - (first or 0)) % amount == 0
            and first is not None
        ):
            return None
        message = f"{quote(write.node)} can step over {quote(end)}, and the loop ends only on exact equality."
        return Stall(
            "inexact-step",
            write.node,
            message,
            fix,
            input=None if is_fraction else end if amount else step,
            needs_zero=False,
        )
