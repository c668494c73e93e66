"""Finishes a scan: suppressions, proofs, order, and the lines that give its context."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from scanners import proof, suppression
from scanners.cost.facts import Project
from scanners.engine.analysis import Outcome, analyse_file
from scanners.engine.coverage import class_coverage, count, not_scanned
from scanners.engine.crowds import without_crowds
from scanners.engine.remedies import remedy_of
from scanners.lanes import SQL, lane_name, load_lane
from scanners.model import CLASSES, SEVERITIES, SHOWN, Coverage, Report, Row
from scanners.options import Progress
from scanners.schema.catalogue import Catalogue
from scanners.schema.unmodelled import unmodelled
from scanners.snapshot import Overlay

_N_PLUS_ONE = "N+1 (owner pack database not installed)"
_ORDER = ("finding", "unconfirmed", "suppressed", "unreviewed", "hardening", "refuted")
_CERTAINTY = {"measured": -2, "stated": -1, "name": 1}  # Of equal rows, the one whose size is surest comes first.


def report_of(
    rows: Sequence[Row],
    outcome: Outcome,
    paths: Sequence[str],
    project: Project,
    progress: Progress | None,
    absent: Mapping[str, str],
    notes: Sequence[str] = (),
) -> Report:
    """`paths` are the files looked at; `absent` gives the reason for each class that had nothing to look at."""
    ordered = sorted(suppression.apply(_distinct(rows), project.index.snapshot), key=_gravest_first)
    ordered = sorted(without_crowds(ordered), key=_gravest_first)
    if project.options.proof:
        ordered = _proved(ordered, project, progress)
    unread = tuple(dict.fromkeys(outcome.unread))
    off = {defect: "turned off in the settings" for defect in CLASSES if defect not in project.options.classes}
    lanes = Counter(filter(None, (lane_name(path) for path in paths if project.index.scope.holds_schema(path))))
    coverage = tuple(
        class_coverage(defect, ordered, () if defect in off else unread, off.get(defect) or absent.get(defect, ""))
        for defect in CLASSES
    )
    coverage = tuple(_with_orms(each, lanes, project) if CLASSES[each.defect].pack else each for each in coverage)
    if queries := outcome.queries_in_loops:
        listed = ", ".join(queries[:3]) + (", …" if len(queries) > 3 else "")
        notes = [
            *notes,
            f"{_N_PLUS_ONE}: a query per element on {count(len(queries), 'line')}, not graded: {listed}",
        ]
    return Report(
        tuple(ordered),
        coverage,
        _lanes_line(lanes, paths, project),
        _context_line(lanes, project),
        unread,
        tuple(notes),
    )


def _with_orms(coverage: Coverage, lanes: Counter[str], project: Project) -> Coverage:
    """A database class has checked only the queries of the ORMs that it knows."""
    if coverage.state == "n/a" or not lanes:
        return coverage
    if names := unmodelled(lanes, project.index):
        return replace(coverage, state="unreviewed", detail=f"{coverage.detail}; not read: {', '.join(names)}")
    known = (project.shared(Catalogue).readers(lane) for lane in project.index.lanes if lane.name in lanes)
    return coverage if any(known) else Coverage(coverage.defect, "n/a", "no ORM or driver that the pack knows")


def _distinct(rows: Iterable[Row]) -> list[Row]:
    """One row per site and class, however many loops lead to it; and a fingerprint of its own for each."""
    best: dict[tuple[str, int, str], Row] = {}
    for row in sorted(rows, key=_gravest_first):
        is_on_one_line = CLASSES[row.defect].is_one_per_line and row.status in SHOWN
        best.setdefault((row.path, row.line, row.defect if is_on_one_line else row.fingerprint), row)
    seen = Counter[str]()
    distinct = []
    for _, row in sorted(best.items(), key=lambda each: each[0]):
        seen[row.fingerprint] += row.status in SHOWN
        is_repeat = row.status in SHOWN and seen[row.fingerprint] > 1
        distinct.append(replace(row, fingerprint=f"{row.fingerprint}-{seen[row.fingerprint]}") if is_repeat else row)
    return distinct


def _gravest_first(row: Row) -> tuple[object, ...]:
    return (
        _ORDER.index(row.status),
        row.new is False,
        -SEVERITIES.index(row.severity),
        "recursion" not in CLASSES[row.defect].triggers,  # A walk that fails is worse than a loop that is slow.
        _CERTAINTY.get(row.evidence, 0),
        not row.entry,
        row.path,
        row.line,
        row.defect,
        row.message,
    )


def _proved(rows: list[Row], project: Project, progress: Progress | None) -> list[Row]:
    def rescan(patched: Mapping[str, bytes], row: Row) -> bool:
        fixed = Project.of(Overlay(project.index.snapshot, patched), project.options, like=project)
        paths = {row.path, *(place.path for place in row.related if place.role == "loop")}
        before = sum(each.status in SHOWN and (each.path, each.function) == (row.path, row.function) for each in rows)
        found = {
            (each.row.line, each.row.fingerprint)
            for path in paths
            for each in analyse_file(path, fixed).results
            if each.row.status in SHOWN and (each.row.path, each.row.function) == (row.path, row.function)
        }
        return len(found) >= before or any(row.fingerprint.startswith(fingerprint) for _, fingerprint in found)

    positions = [position for position, row in enumerate(rows) if row.status in SHOWN and row.new is not False]
    proved = dict(
        zip(
            positions,
            proof.prove([rows[each] for each in positions], project, remedy_of, rescan, progress),
            strict=True,
        )
    )
    return [proved.get(position, row) for position, row in enumerate(rows)]


def _lanes_line(lanes: Counter[str], paths: Sequence[str], project: Project) -> str:
    ran = ", ".join(f"{name} ({count(files, 'file')})" for name, files in sorted(lanes.items()))
    pins = (
        f"{analyzer} {pin[1] if pin.re.groups and pin[1] else 'present'}"
        for name in sorted(lanes.keys() - {SQL})
        for analyzer, pattern in load_lane(name).analyzers.items()
        if (pin := re.search(pattern, project.index.manifests))
    )
    analyzers = ", ".join(dict.fromkeys(pins))
    unscanned = not_scanned(path for path in paths if project.index.scope.is_production(path))
    return "; ".join(filter(None, (ran or "no source files", f"{analyzers} → NOT-RUN" if analyzers else "", unscanned)))


def _context_line(lanes: Counter[str], project: Project) -> str:
    limits = (project.index.body_limit(load_lane(name)) for name in sorted(lanes.keys() - {SQL}))
    if project.options.assume_reachable:
        kind = "all code assumed reachable"
    else:
        kind = "application" if project.entries.is_application else "library: its public API is the entry point"
    limit = next(filter(None, limits), "no body limit seen") if kind == "application" else ""
    return " · ".join(filter(None, (kind, limit, f"budget {project.options.budget:,} operations")))
