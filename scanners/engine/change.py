"""Checks a change: analyses what it can affect, and compares what would be shown with the base."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scanners import suppression
from scanners.change import FileChange
from scanners.classes.cycle_walk.walkers import walkers_of_writes
from scanners.cost.facts import Project
from scanners.engine.analysis import Outcome, analyse_dependants, analyse_file, has_loop, tuned_runtime
from scanners.engine.coverage import left_out, untriggered
from scanners.engine.data_users import DataUsers, is_near_data
from scanners.engine.dropped_loads import DroppedLoads
from scanners.engine.focus import Focus
from scanners.engine.gaps import unread_in_change, without_guesses
from scanners.engine.reporting import report_of
from scanners.engine.safeguards import with_lost_safeguards
from scanners.engine.touch import Sides, Touched, sides_of
from scanners.engine.workers import map_shared
from scanners.index.files import Index
from scanners.index.scope import Scope
from scanners.lanes.tree import Class, Function
from scanners.model import CLASSES, SHOWN, Report, Row
from scanners.options import Options, Progress
from scanners.settings import empty_roots
from scanners.snapshot import Snapshot
from scanners.verdict.reasons import Cause
from scanners.verdict.rows import Assessed, Lines
from scanners.verdict.status import STRENGTH

_LEAST_FILES_PER_PROCESS = 40
Site = tuple[str, str, int]  # A fingerprint, a path and a line.
Earlier = tuple[dict[str, Assessed], dict[str, Assessed]]


def check_change(
    head: Snapshot, base: Snapshot, changes: Sequence[FileChange], options: Options, progress: Progress | None
) -> Report:
    index = Index(head, options, scope=Scope(head, options, base, changes))
    project = Project(index)
    former = Project.of(base, options, like=project)
    paths = [path for change in changes if (path := change.path or change.old_path)]
    with tuned_runtime():
        sides = sides_of(changes, project, former)
        notes = list(empty_roots(options.roots, head.paths())) if options.roots else []
        aside = left_out((each.path for each in changes if each.path), index.scope, index.is_generated)
        if not sides.head.ranges:
            report = untriggered([path for path in paths if index.scope.is_production(path)], notes)
            return replace(report, left_out=aside)
        focus = Focus(project, sides.head)
        users = DataUsers(project, former, sides, focus.edited)
        units = focus.units | users.units | _walkers(focus, sides.head, project)
        outcome = _analysed(sides.head, units, project, progress)
        kept = {each.row.fingerprint for each in outcome.results}
        outcome.results = [each for each in outcome.results if not _is_bystander(each, sides.head)]
        before = _in_base(outcome.results, sides, project, former)
        in_base = before.results
        earlier, copies = _by_identity(in_base, kept), _added_copies(outcome.results, in_base, sides.head)
        placed = (_placed(each, ({}, {}) if _place(each) in copies else earlier, sides) for each in outcome.results)
        rows = [each for each in placed if each and not (before.unread and _rests_on_base(each))]
        rows = with_lost_safeguards(rows, units, sides, project, former, outcome.unread)
        if "DB-2" in options.classes:
            rows += DroppedLoads(sides, project, former).rows(rows, outcome.unread)
        rows, no_base = without_guesses(rows, sides, former.index)
        notes += suppression.added(head, base, changes)
        if focus.is_cut_short:
            notes.append(f"Only the nearest {len(focus.units)} functions that depend on this change were analysed.")
        if users.is_cut_short:
            notes.append(f"Only the nearest {len(users.units)} users of the changed queries and fields were analysed.")
        if lost := [each for each in outcome.unread if each.line and each.path not in sides.head.ranges]:
            notes.append(f"Of the functions that depend on this change, {len(lost)} could not be analysed in full.")
        absent = _untriggered_classes(focus.edited, is_near_data(sides.head, focus.edited, project), project)
        outcome.unread = [*no_base, *unread_in_change(outcome.unread, sides, index, former.index)]
        report = report_of(rows, _on_touched_code(outcome, sides.head), paths, project, progress, absent, notes)
        for side in (former, project):
            side.index.survey.save()
        return replace(report, triggered=any(each.state != "n/a" for each in report.coverage), left_out=aside)


def _walkers(focus: Focus, touched: Touched, project: Project) -> dict[Function, None]:
    """The units that recurse with a changed one, and those that walk along a key which changed code writes."""
    modules = list(touched.modules(project))
    regions: list[Function | Class] = [each.main for each in modules]
    regions += (each for module in modules for each in module.classes)
    declared = (node for region in regions for node in region.home.nodes_of(region) if touched.hits(node))
    # Any edit of a function that writes a key may be the one that takes its check away.
    written = [*declared, *(node for unit in focus.edited for node in unit.home.nodes_of(unit))]
    partners = (each for unit in focus.edited for each in project.cycles.recursing_with(unit))
    return dict.fromkeys([*partners, *walkers_of_writes(written, project)])


def _analysed(touched: Touched, units: Iterable[Function], project: Project, progress: Progress | None) -> Outcome:
    by_path: dict[str, list[Function]] = defaultdict(list, {path: [] for path in touched.ranges})
    for unit in units:
        by_path[unit.home.path].append(unit)

    def analyse(path: str) -> tuple[Outcome, dict[str, Exception]]:
        listed = by_path[path]
        found = analyse_file(path, project, listed) if path in touched.ranges else analyse_dependants(listed, project)
        return found, project.index.errors

    def tell(done: int) -> None:
        if progress:
            progress("Checking", done, len(by_path))

    processes = min(project.options.jobs, len(by_path) // _LEAST_FILES_PER_PROCESS)
    outcome = Outcome()
    for each, errors in map_shared(analyse, list(by_path), processes, tell):
        outcome.add(each)
        project.index.errors.update(errors)  # What a worker could not read is missing from the report too.
    return outcome


def _is_bystander(result: Assessed, touched: Touched) -> bool:
    """A database row knows every step from its query to its statement, so one with none in a changed file is old."""
    places = (*result.own, *result.trail, *result.functions)
    return bool(CLASSES[result.row.defect].pack) and not any(each.path in touched.ranges for each in places)


def _rests_on_base(row: Row) -> bool:
    """Whether it is new only for want of a like row in the base, which a partial reading of the base cannot show."""
    return bool(CLASSES[row.defect].pack and row.new and not row.edited)


def _in_base(results: Sequence[Assessed], sides: Sides, project: Project, former: Project) -> Outcome:
    """The base's rows in the changed functions, and in those that hold a row which the head would show."""
    shown = [each for each in results if each.row.status in SHOWN]
    if not shown:
        return Outcome()
    units = [
        unit for module in sides.base.modules(former) for unit in (module.main, *module.units) if sides.base.hits(unit)
    ]
    held: dict[str, set[int]] = defaultdict(set)
    for lines in (lines for each in shown for lines in each.own):
        held[lines.path].update(range(lines.first, lines.last + 1))
    for path, numbers in held.items():
        module, old = project.index.module(path), former.index.module(sides.old_paths.get(path, path))
        if module and old:
            holders = (unit for unit in module.units if not numbers.isdisjoint(range(unit.line, unit.end_line + 1)))
            names = {unit.qualified_name for unit in holders}
            units += [old.main, *(unit for unit in old.units if unit.qualified_name in names)]
    return _analysed(sides.base, dict.fromkeys(units), former, None)


def _by_identity(results: Iterable[Assessed], kept: set[str]) -> Earlier:
    """The strongest result for each fingerprint, and for each likeness."""
    ordered = sorted(results, key=lambda each: -STRENGTH[each.row.status])[::-1]
    # A row that is still there is not also what another row used to be.
    likenesses = {like: each for each in ordered if each.row.fingerprint not in kept for like in each.likenesses}
    return {each.row.fingerprint: each for each in ordered}, likenesses


def _place(result: Assessed) -> Site:
    return result.row.fingerprint, result.row.path, result.row.line


def _added_copies(results: Sequence[Assessed], in_base: Iterable[Assessed], touched: Touched) -> set[Site]:
    """Where the head has more rows of one fingerprint than the base had, the extra ones on changed lines."""
    surplus = Counter(fingerprint for fingerprint, _, _ in set(map(_place, results)))
    known = Counter(fingerprint for fingerprint, _, _ in set(map(_place, in_base)))
    surplus.subtract(known)
    copies = set()
    for fingerprint, path, line in sorted({_place(each) for each in results if each.row.status in SHOWN}):
        if surplus[fingerprint] > 0 and fingerprint in known and touched.first_in(Lines(path, line, line)):
            surplus[fingerprint] -= 1
            copies.add((fingerprint, path, line))
    return copies


def _placed(result: Assessed, earlier: Earlier, sides: Sides) -> Row | None:
    """The row as the change's author should see it; None if it is none of their business."""
    row, touched = result.row, sides.head
    is_edited = any(touched.first_in(each) for each in result.own)
    is_near = is_edited or any(touched.first_in(each) for each in result.functions)
    if row.status not in SHOWN:
        return replace(row, new=is_edited, edited=is_edited) if is_near else None
    before = _counterpart(result, earlier, is_near)
    added = [each for each in result.accesses if touched.first_in(each)]
    has_grown = before is not None and result.statements > before.statements and (is_near or bool(added))
    # A statement that was already repeated is no newer because its list is now traced further, or its round is shorter.
    was_known = before is not None and (before.row.status in SHOWN or before.row.cause == Cause.MILD.value)
    was_repeated = was_known and bool(result.accesses) and not is_edited
    if before is not None and (STRENGTH[before.row.status] >= STRENGTH[row.status] or was_repeated) and not has_grown:
        return replace(row, new=False, edited=is_edited) if is_near else None
    row = replace(row, new=True, edited=is_edited)
    if touched.first_in(Lines(row.path, row.line, row.end_line)):
        return row
    if added:
        return replace(row, path=added[0].path, line=added[0].first, end_line=added[0].first)
    if is_edited and row.path in touched.ranges and not result.accesses:
        return row
    removed = (sides.in_head(each) for each in (before.trail if before else ()))
    places = (Lines(each.path, line, line) for each in (*result.own, *result.trail) if (line := touched.first_in(each)))
    nearby = (Lines(each.path, line, line) for each in result.functions if (line := touched.first_in(each)))
    cause = next(places, None) or next(filter(None, removed), None) or next(nearby, None)
    if cause is None:
        return row if before is not None and before.row.status not in ("unreviewed", "unconfirmed") else None
    if (cause.path, cause.first) != (row.path, row.line):
        row = replace(row, message=f"This change makes {row.path}:{row.line} a defect: {row.message}")
    return replace(row, path=cause.path, line=cause.first, end_line=cause.first)


def _counterpart(result: Assessed, earlier: Earlier, may_be_edited: bool) -> Assessed | None:
    by_fingerprint, by_likeness = earlier
    alike = [by_likeness[each] for each in result.likenesses if may_be_edited and each in by_likeness]
    likest = max(alike, key=lambda each: STRENGTH[each.row.status], default=None)
    return by_fingerprint.get(result.row.fingerprint, likest)


def _on_touched_code(outcome: Outcome, touched: Touched) -> Outcome:
    def is_changed(place: str) -> bool:
        path, _, line = place.rpartition(":")
        return touched.first_in(Lines(path, int(line), int(line))) is not None

    return Outcome([], outcome.unread, list(filter(is_changed, outcome.queries_in_loops)))


def _untriggered_classes(edited: Sequence[Function], is_near_data: bool, project: Project) -> dict[str, str]:
    is_touched = {
        "loop": any(map(has_loop, edited)),
        "recursion": any(map(project.cycles.recursing_with, edited)),
        "query": is_near_data,
    }
    idle = (each for each in CLASSES.values() if not any(is_touched[trigger] for trigger in each.triggers))
    return {each.id: f"no {each.triggers[0]} touched" for each in idle}
