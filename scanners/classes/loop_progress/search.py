"""Tries the paths round a loop, for one that can be taken for ever."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from scanners.classes.loop_progress.calls import CallingRound
from scanners.classes.loop_progress.memory import STORE, is_shared
from scanners.classes.loop_progress.paths import Jump, Moved, OutOfSteps, Path, Plan, cells_in
from scanners.classes.loop_progress.stall import Case, Trust
from scanners.classes.loop_progress.statements import Statements
from scanners.classes.loop_progress.terms import Item, Start, mentions, parts_of
from scanners.cost.facts import Project
from scanners.lanes.binding import Variable, bound_names
from scanners.lanes.normal import form_of
from scanners.lanes.tree import Assign, Binary, Call, Loop, Name, Template
from scanners.resolve.flow import is_endless, loops_around
from scanners.size.batches import gives_rows

_MOST_STEPS = 30_000  # For one loop and one case.


class Search:
    def __init__(self, loop: Loop, case: Case, project: Project) -> None:
        self._loop, self._case, self._project = loop, case, project
        self._statements = Statements(project)
        self._statements.counts_only_marks = case.trust is not Trust.NONE
        self._changed: set[Hashable] = set()  # By any path.
        self._steps = 0

    def stalls(self) -> Iterator[CallingRound]:
        """Raises `OutOfSteps` if there are too many paths."""
        statements = self._statements
        found: list[CallingRound] = []
        try:
            found += self._explore()
            if statements.has_marked and statements.has_written_else and not statements.counts_only_marks:
                statements.counts_only_marks = True
                found += self._explore()
        except OutOfSteps:
            if not any(map(self._is_meant_to_move, found)):
                raise
        return filter(self._is_meant_to_move, found)

    def _explore(self) -> Iterator[CallingRound]:
        plans, seen = [Plan()], {Plan()}
        while plans:
            path, moved = Path(plans.pop(), self._case.starts), None
            run = CallingRound(self._loop, self._case, path, self._project, self._spend)
            run.statements, run.moving = self._statements, self._changed
            try:
                self._go_round_twice(run)
                yield run
                if self._case.stall:
                    return
            except Moved as error:
                moved = error
            except Jump:
                pass
            self._changed.update(path.memory.cells)
            plans += (each for each in path.onward(moved) if each not in seen)
            seen.update(plans)

    def _spend(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise OutOfSteps

    def _go_round_twice(self, run: CallingRound) -> None:
        loop, path = self._loop, run.path
        self._prime(run)
        self._test(run)
        since = len(path.turns)
        for is_first in (True, False):
            supposed = run.supposed
            run.body(loop)
            run.value(loop.step)
            path.is_closing = True
            self._test(run)
            if is_first:
                path.repeat(since)
        if path.unopened:
            raise Moved(path.unopened[0])
        if self._case.values and run.supposed == supposed:
            raise Moved

    def _test(self, run: CallingRound) -> None:
        if self._loop.test and not is_endless(self._loop) and not run.holds(self._loop.test, self._loop):
            raise Jump("break")

    def _prime(self, run: CallingRound) -> None:
        """Starts with what an earlier round leaves behind: the page that it fetched, and what the case supposes."""
        loop, known = self._loop, set(self._case.values) if self._case.has_happened else set()
        assigns = [each for each in loop.find(Assign) if not each.op and next(loops_around(each), None) is loop]
        for assign in assigns if known else ():
            if assign.value and any(form_of(each) in known for each in assign.value.walk()):
                value = run.value(assign.value)
                if cells_in(value).isdisjoint(form_of(each.target) for each in loop.find(Assign)):
                    run.store(assign.target, value)
                    known.update(name.variable for name, _ in bound_names(assign.target))
        for assign in assigns:
            variable = assign.target.variable if isinstance(assign.target, Name) else None
            is_carried = variable is not None and not all(loop.holds(each.node) for each in variable.definitions)
            if (
                is_carried and assign.value and any(gives_rows(each, self._project) for each in assign.value.find(Call))
            ) or (is_carried and assign.parent is loop.body and not self._case.stall and self._is_settled(assign)):
                run.value(assign)
        for query in filter(None, map(self._statements.query_behind, loop.find(Call))):
            run.store(query, (Item(query),))
        run.memory.changed.clear()

    def _is_settled(self, assign: Assign) -> bool:
        """Whether it builds the same text every round, which it has then held since the first."""
        is_only = len(self._project.variables.writes_in(self._loop, assign.target)) == 1
        is_built = isinstance(assign.value, Template | Binary) and not any(assign.value.find(Call))
        return is_only and is_built and not self._project.variance.varies(assign.value or assign, self._loop)

    def _is_meant_to_move(self, run: CallingRound) -> bool:
        """False for a loop that waits on another thread or process, or that runs until shutdown."""
        exits = tuple(each.test for each in run.path.turns if each.is_exit)
        if not exits or (run.has_waited and self._case.trust is Trust.NONE and not mentions(exits, Item)):
            return False
        if self._case.stall:
            return not (run.has_waited and self._case.trust is Trust.NONE)
        cells = cells_in(exits)
        if mentions(exits, Item):
            return (
                (STORE in self._changed and not run.has_waited)
                or self._statements.has_marked
                or bool((cells - {STORE}) & self._changed)
            )
        starts = [each.cell for each in parts_of(exits) if isinstance(each, Start)]
        is_private = all(isinstance(each, Variable) and not is_shared(each) for each in starts)
        return bool(cells & self._changed) or (bool(starts) and is_private and not is_endless(self._loop))
