"""Runs the rules and the verdict over functions and files."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any

from scanners.classes.cycle_walk.recursive_sql import assess_queries
from scanners.cost.facts import Project
from scanners.engine.damage import damage_between_units
from scanners.engine.time_limit import TooSlow, processor_limit
from scanners.index.patterns import in_bytes
from scanners.lanes import SQL, lane_name, load_lane
from scanners.lanes.tables import Api, Op
from scanners.lanes.tree import Call, Function, Loop
from scanners.model import CLASSES, Unread
from scanners.resolve.flow import loops_around
from scanners.schema.queries.allowance import OutOfSteps
from scanners.schema.queries.evaluation import Evaluation
from scanners.snapshot import NotAFile
from scanners.verdict.causes import one_row_each
from scanners.verdict.query_rule import QueryRule
from scanners.verdict.rows import Assessed
from scanners.verdict.rule import Rule

_RULES: dict[str, Rule[Any] | QueryRule[Any]] = {
    each.id: import_module(f"{each.package}.rule").RULE for each in CLASSES.values()
}
_STACK_FRAMES = 4000
_SECONDS_PER_FUNCTION = 60  # A last resort: each search is bounded by its steps, which load cannot change.
STEPS_FOR_QUERIES = 500_000  # For one function. They take some fifteen seconds.
_SELF_REPEATING = (Op.PRODUCT, Op.ARRANGE, Op.PAIRWISE, Op.TAKE_EACH)


@dataclass
class Outcome:
    results: list[Assessed] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    queries_in_loops: list[str] = field(default_factory=list)  # As "path:line".

    def add(self, other: Outcome) -> None:
        self.results += other.results
        self.unread += other.unread
        self.queries_in_loops += other.queries_in_loops


@contextmanager
def tuned_runtime() -> Iterator[None]:
    """Trees are deep and are all kept, so the default stack is too small and cycle collection finds nothing."""
    frames, collects = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(frames, _STACK_FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if collects:
            gc.enable()


@cache
def _loop_pattern(name: str) -> re.Pattern[bytes]:
    lane = load_lane(name)
    generators = [
        each
        for table in (lane.functions, lane.methods)
        for each, api in table.items()
        if isinstance(api, Api) and api.op in _SELF_REPEATING
    ]
    callbacks = sorted({each.rpartition(".")[2] for each in (*lane.iterations, *generators)})
    return in_bytes(rf"{lane.loop_words}|\b(?:{'|'.join(map(re.escape, callbacks))})(?!\w) ?[({{<d]")


def has_loop(unit: Function) -> bool:
    is_written_out = unit.home.matches(_loop_pattern(unit.home.lane.name), unit)
    return is_written_out or any(type(each) is Loop for each in unit.home.nodes_of(unit))


def is_worth_analysing(unit: Function, project: Project) -> bool:
    return has_loop(unit) or project.cycles.may_recurse(unit) or any(project.costs.by_views(unit))


def analyse_units(units: Iterable[Function], project: Project) -> Outcome:
    outcome = Outcome()
    for unit in units:
        try:
            with processor_limit(_SECONDS_PER_FUNCTION):
                _analyse(unit, project, outcome)
        except TooSlow:
            outcome.unread.append(_lost(unit, f"{_named(unit)} took too long to analyse"))
        except RecursionError:
            outcome.unread.append(_lost(unit, f"{_named(unit)} is nested too deeply"))
        except Exception as error:  # One function's fault must not cost the rest of the scan.
            outcome.unread.append(internal_error(unit, error))
    return outcome


def internal_error(unit: Function, error: Exception) -> Unread:
    return _lost(unit, f"internal error in {_named(unit)}: {error!r}")


def _lost(unit: Function, reason: str, fails: bool = True) -> Unread:
    return Unread(unit.home.path, reason, fails, unit.line, unit.end_line)


def analyse_dependants(units: Sequence[Function], project: Project) -> Outcome:
    """Some functions of one unchanged file, with the recursive SQL inside them."""
    outcome, home = analyse_units(units, project), units[0].home
    queries = assess_queries(home.path, home.source, project)
    outcome.results += (each for each in queries if home.unit_at(home.offset_of(each.row.line + 1) - 1) in units)
    return outcome


def _analyse(unit: Function, project: Project, outcome: Outcome) -> None:
    is_repeating = is_worth_analysing(unit, project)
    chosen = [each for each in CLASSES.values() if each.id in project.options.classes]
    results = [row for each in chosen if is_repeating and not each.pack for row in _RULES[each.id].run(unit, project)]
    try:
        with project.shared(Evaluation).allowance.of(STEPS_FOR_QUERIES):
            for rule in (_RULES[each.id] for each in chosen if each.pack):
                results.extend(rule.run(unit, project))  # What was found before the steps ran out is kept.
    except (OutOfSteps, TooSlow):
        outcome.unread.append(_lost(unit, f"{_named(unit)} calls too much code to find all its queries", fails=False))
    outcome.results += one_row_each(results)
    if unit.damaged and is_repeating:
        outcome.unread.append(_lost(unit, f"{_named(unit)} could not be parsed in full", fails=False))
    if any(each.pack for each in chosen) or not is_repeating:
        return
    in_loops = (
        each
        for each in unit.home.nodes_of(unit)
        if type(each) is Call and each.receiver and next(loops_around(each), None)
    )
    lines = {each.line for each in in_loops if project.library.stored(each)}
    outcome.queries_in_loops += [f"{unit.home.path}:{line}" for line in sorted(lines)]


def _named(unit: Function) -> str:
    return f"`{unit.qualified_name}`" if unit.qualified_name else f"the code at line {unit.line}"


def analyse_file(path: str, project: Project, units: Iterable[Function] | None = None) -> Outcome:
    """A file's recursive SQL and, unless only some `units` are asked for, all its functions."""
    source = project.index.source(path)
    outcome = Outcome()
    if source is not None and not project.index.is_generated(path):
        outcome.results += assess_queries(path, source, project)
        module = (
            project.index.module(path) if lane_name(path) != SQL and project.index.scope.is_production(path) else None
        )
        if module is not None:
            outcome.add(analyse_units([module.main, *module.units] if units is None else units, project))
            outcome.unread += damage_between_units(module, _loop_pattern(module.lane.name))
    if error := project.index.errors.get(path):
        outcome.unread.append(Unread(path, str(error), fails=not isinstance(error, NotAFile)))
    return outcome
