"""Supposes that a round gets nothing to work on: no item is ready, or the page is empty."""

from collections.abc import Iterator

from scanners.classes.loop_progress.moves import Moves
from scanners.classes.loop_progress.stall import Case, Stall, Trust
from scanners.classes.loop_progress.terms import EMPTY
from scanners.lanes.normal import form_of
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Call,
    Constant,
    If,
    Loop,
    Name,
    Node,
)
from scanners.resolve.flow import atoms, conditions
from scanners.resolve.library import number_in
from scanners.resolve.selection import gates
from scanners.size.batches import gives_rows
from scanners.verdict.candidate import quote


class SupplyCases(Moves):
    def __iter__(self) -> Iterator[Case]:
        yield from self._nothing_ready()
        yield from self._empty_pages()

    def _nothing_ready(self) -> Iterator[Case]:
        """Items are taken only once others were, as in a topological sort: suppose that none is ready."""
        tested = (each for each in self._loop.test.find(Name) if self._moves(each)) if self._loop.test else ()
        pending = next(iter(tested), None)
        if pending is None or self._project.types.declared(pending).kind is Kind.NUMBER:
            return
        takes = [
            each.node
            for each in self._moves(pending)
            if each.effect == "shrink" and isinstance(each.node.parent, Assign)
        ]
        returns = [
            each.node
            for each in self._moves(pending)
            if each.value and any(one in takes for one in self._project.flow.values(each.value))
        ]
        passes = [
            each
            for each in self._own
            if isinstance(each, Loop)
            and each.source
            and self._variables.same(self._project.costs.viewed(each.source), pending)
        ]
        tests = [test for each in passes for test in gates(each) or [one.test for one in each.body.find(If)]]
        tests += [each.test for each in self._own if isinstance(each, If) and any(map(each.holds, returns))]
        for test in (atom for each in tests for atom in atoms(each)):
            asked = (
                each
                for part in self._project.flow.values(test)
                for each in part.walk()
                if isinstance(each, Loop | Call)
            )
            if any(
                (isinstance(each, Loop) and any(map(self._is_about_others, each.body.walk())))
                or self._library.quirk(each) is Quirk.SUBSET
                for each in asked
            ):
                message = (
                    f"If {quote(test)} holds back all that is left in {quote(pending)}, no round takes anything out."
                )
                fix = "Refuse what is left after a round that made no progress."
                stall = Stall(
                    "idle-path", test, message, fix, "that items can wait on each other, or on one that is missing"
                )
                put_back = {form_of(each): ("put back",) for each in (*takes, *returns)} if returns else {}
                for truth in (False, True):
                    if not returns or any((test, truth) in conditions(each) for each in returns):
                        yield Case(stall, {form_of(test): truth, **put_back})

    def _is_about_others(self, node: Node) -> bool:
        return bool(self._library.membership(node)) or (
            isinstance(node, Call) and self._project.calls.callee(node) is not None and len(node.args) > 1
        )

    def _empty_pages(self) -> Iterator[Case]:
        """A loop that counts up to a total that it took before: suppose that the rows ran out."""
        if not any(map(self._counts_to_a_total, atoms(self._loop.test or self._loop))):
            return
        values = (each.value for each in self._own if isinstance(each, Assign) and each.value)
        for fetch in (each for each in values if any(gives_rows(call, self._project) for call in each.find(Call))):
            message = f"If {quote(fetch)} runs out of rows before the count is reached, the loop never ends."
            stall = Stall(
                "zero-step",
                fetch,
                message,
                "Leave the loop on an empty page.",
                "that there can be fewer rows than were counted",
            )
            yield Case(stall, {form_of(fetch): EMPTY}, trust=Trust.ASIDE)

    def _counts_to_a_total(self, test: Node) -> bool:
        """`read < total` or `left > 0`"""
        left, op, right = self._library.comparison(test) or (test, "==", test)
        is_counted_down = op == ">" and number_in(right) == 0 and not self._library.measured(left)
        return is_counted_down or (
            op in ("<", "<=", "!=") and self._is_steady(right) and not isinstance(right, Constant)
        )
