"""Supposes that a library call does what its lane says it can: misses, reads nothing, or returns its input."""

from collections.abc import Iterator

from scanners.classes.loop_progress.moves import Moves
from scanners.classes.loop_progress.stall import Case, Stall, Trust
from scanners.classes.loop_progress.terms import EMPTY, Term
from scanners.lanes.normal import form_of
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Name,
    Node,
)
from scanners.resolve.flow import atoms, conditions, is_endless, is_tested, loops_around, split
from scanners.resolve.library import number_in
from scanners.verdict.candidate import quote

_ROOT = ("root",)
_FEW_OUTCOMES = 10_000


class LibraryCases(Moves):
    def __iter__(self) -> Iterator[Case]:
        feeding = dict.fromkeys(part for each in self._writes for part in self._sources(each.node))
        yield from (case for each in feeding if isinstance(each, Call) for case in self._of_call(each))

    def _of_call(self, call: Call) -> Iterator[Case]:
        quirk, form, said = self._library.quirk(call), form_of(call), quote(call)
        if quirk in (Quirk.MAY_MISS, Quirk.MAY_MATCH_AT_START):
            yield from self._of_search(call, quirk)
        elif quirk in (Quirk.ENDS_EMPTY, Quirk.ENDS_NEGATIVE) and self._project.calls.target(call) is None:
            message = f"At the end of the input, {said} gives nothing and no test notices: the loop never ends."
            fix = "Leave the loop, or refuse the input, when a read gives nothing."
            stall = Stall("past-the-end", call, message, fix, text=call.receiver or call)
            yield Case(stall, {form: EMPTY if quirk is Quirk.ENDS_EMPTY else -1}, has_happened=True)
        elif quirk is Quirk.DECODES:
            message = f"Only {said} moves the loop on: on input that holds zero there, it never ends."
            stall = Stall(
                "zero-step", call, message, "Refuse a length that is too small.", "that the input can hold zero there"
            )
            yield Case(stall, {form: 0}, trust=Trust.ASIDE)
        elif quirk is Quirk.SPLITS_PATH or self._library.does(call, Op.PARENT_PATH):
            yield from self._climb(call, (Collection, _ROOT, EMPTY) if quirk else _ROOT)
        elif self._library.does(call, Op.RANDOM) and self._has_few_outcomes(call):
            message = "The loop draws until it gets a value that is not taken: once all are, it never ends."
            is_counted = self._loop.test is not None and any(map(self._library.measured, self._loop.test.walk()))
            doubt = "that more can be wanted than there are" if is_counted else ""
            stall = Stall("redraw", call, message, "Draw from the unused values, and handle there being none.", doubt)
            yield Case(stall, {form: ("taken",)}, trust=Trust.ASIDE, has_happened=True)

    def _of_search(self, search: Call, quirk: Quirk) -> Iterator[Case]:
        use, form = self._library.use(search), form_of(search)
        is_function = search.receiver is None or (use is not None and use.subject is not search.receiver)
        text = next(iter(search.args), None) if is_function else search.receiver
        positions: list[Term] = [
            each for each in search.args if isinstance(each, Name) and len(self._moves(each)) == 1 and each is not text
        ]
        is_driving = self._loop.test is None or is_endless(self._loop) or search in self._sources(self._loop.test)
        is_cut = text is not None and len(self._moves(text)) == 1
        for position in positions or [0] * is_cut:
            message = f"{quote(search)} starts on the match that it last found, so it finds that one for ever."
            stall = Stall("idle-path", search, message, "Start the next search past the match.")
            if is_driving and any(isinstance(each, Constant) for part in search.args for each in part.walk()):
                yield Case(stall, {form: position}, trust=Trust.STEADY)
        yield from self._empty_needle(search, text)
        marks = {form_of(each) for each in search.args if isinstance(each, Constant) and isinstance(each.value, str)}
        tests = (
            test for test, _ in (*conditions(search), *split(self._loop.test or search, True)) if not test.holds(search)
        )
        asked = (part for each in tests if not isinstance(each, Binary) or each.op == "in" for part in each.walk())
        appended = (
            (part for each in self._variables.writes_to(text) if each.value for part in each.value.walk())
            if text
            else ()
        )
        if quirk is Quirk.MAY_MISS and marks and marks.isdisjoint(map(form_of, (*asked, *appended))):
            message = f"If {quote(search)} finds nothing, its -1 sends the loop back, and it never ends."
            stall = Stall(
                "unfound", search, message, "Leave the loop, or refuse the text, when it is not found.", text=text
            )
            yield Case(stall, {form: -1}, trust=Trust.ASIDE, has_happened=True)

    def _empty_needle(self, search: Call, text: Node | None) -> Iterator[Case]:
        """A search that goes on from the end of its last match."""
        position = next((each for each in search.args if each is not text and self._moves(each)), None)
        sought = {form_of(each) for each in search.args if each is not text and self._is_steady(each)}
        for length in self._own if position else ():
            if (needle := self._library.measured(length)) and form_of(needle) in sought:
                message = f"If {quote(needle)} is empty, {quote(search)} finds it where it starts, for ever."
                stall = Stall("zero-step", search, message, f"Refuse an empty {quote(needle)}.", input=needle)
                yield Case(stall, {form_of(search): position, form_of(length): 0}, trust=Trust.STEADY)

    def _climb(self, step: Call, value: Term) -> Iterator[Case]:
        """The parent of the root is the root, which differs by platform, and for a relative path."""
        folder = step.args[0] if step.args else step.receiver
        moved_to = (
            value
            for each in self._moves(folder or step)
            for value in self._project.flow.values(each.value or getattr(each.node, "value", step))
        )
        if folder is None or not any(step in (each, getattr(each, "owner", None)) for each in moved_to):
            return
        carriers = {form_of(folder), form_of(step), *(form_of(each.target) for each in self._writes)}
        goals = []
        for left, op, right in filter(None, map(self._library.comparison, self._own)):
            if op not in ("==", "!=") and any(form_of(each) in carriers for each in (*left.walk(), *right.walk())):
                return
            goals += [
                goal
                for side, goal in ((left, right), (right, left))
                if form_of(side) in carriers and (self._is_steady(goal) or self._is_root(goal))
            ]
        named = [
            each
            for each in goals
            if not all(isinstance(one, Constant) or _is_separator(one) for one in self._project.flow.values(each))
        ]
        if not any(self._is_root(each) for each in named):
            message = f"{quote(step)} stays put at a root that the loop does not test for, such as a drive letter."
            fix = f"Stop when the parent of {quote(folder)} is {quote(folder)} itself."
            stall = Stall("climb", step, message, fix, f"that it can start outside {quote(named[0])}" if named else "")
            yield Case(stall, {form_of(step): value}, trust=Trust.STEADY, has_happened=True)

    def _is_root(self, goal: Node) -> bool:
        """Whether the platform is asked for it: `path.parse(folder).root`, `abspath("/")`."""
        steps = (
            [step for each in self._project.flow.reaching(goal) for step in each.steps]
            if isinstance(goal, Name)
            else []
        )
        parts = [part for each in self._project.flow.values(goal) for part in each.walk()]
        given = (each for part in parts if isinstance(part, Call) for each in part.args)
        names = (*steps, *(each.name for each in parts if isinstance(each, Field)))
        return any(each in ("root", "anchor") for each in names) or any(map(_is_separator, given))

    def _has_few_outcomes(self, draw: Call) -> bool:
        wanted = (part for each in self._sources(self._loop.test or draw) for part in self._project.flow.values(each))
        if any(self._library.does(each, Op.MIN) for each in wanted) or len(list(atoms(self._loop.test or draw))) > 2:
            return False
        asks = (part for each in self._tests for part in each.walk())
        if not any(
            self._library.membership(each)
            or self._library.stored(each)
            or (isinstance(each, Call) and is_tested(each) and self._project.calls.callee(each))
            for each in asks
        ):
            return False
        if (
            next(loops_around(draw), None) is not self._loop
            or sum(bool(self._library.does(each, Op.RANDOM)) for each in self._own) > 1
        ):
            return False
        scaled = draw.parent if isinstance(draw.parent, Binary) and draw.parent.op == "*" else draw
        limits = [each for each in (*scaled.children(), *draw.args) if each and each not in (draw, draw.callee)]
        is_from_list = len(draw.args) == 1 and self._project.types.kind(draw.args[0]) is not Kind.NUMBER
        is_measured = any(self._library.measured(part) for each in limits for part in each.walk())
        return (
            is_from_list
            or is_measured
            or 0 < max((number_in(each) or 0 for each in limits), default=0) <= _FEW_OUTCOMES
        )


def _is_separator(node: Node) -> bool:
    return (isinstance(node, Constant) and node.value == "/") or any(
        each.name.lower().startswith("sep") for each in node.find(Field)
    )
