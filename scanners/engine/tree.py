"""Scans a whole tree."""

import gc
from collections.abc import Sequence
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.engine.analysis import Outcome, analyse_file, tuned_runtime
from scanners.engine.coverage import left_out
from scanners.engine.reporting import report_of
from scanners.engine.workers import map_shared
from scanners.index.scope import is_under
from scanners.lanes import lane_name
from scanners.model import CLASSES, Report
from scanners.options import Options, Progress
from scanners.snapshot import Snapshot

_LEAST_FILES_PER_PROCESS = 50
_MOST_LOWERED_BYTES = 8_000_000  # Trees and facts take 40 to 70 times their source.
_MOST_REPARSING = 3  # Bytes lowered for each byte analysed.


def scan_tree(snapshot: Snapshot, options: Options, progress: Progress | None) -> Report:
    project = Project.of(snapshot, options)
    wanted = [path for path in snapshot.paths() if not options.only or is_under(path, options.only)]
    with tuned_runtime():
        paths = [path for path in wanted if lane_name(path) and project.index.scope.holds_schema(path)]
        project.index.sources(paths)
        outcome = _analysed(paths, project, progress)
        absent = {} if paths else dict.fromkeys(CLASSES, "no production code in a scanned language")
        report = report_of([each.row for each in outcome.results], outcome, wanted, project, progress, absent)
        project.index.survey.save()
        return replace(report, left_out=left_out(wanted, project.index.scope, project.index.is_generated))


def _analysed(paths: Sequence[str], project: Project, progress: Progress | None) -> Outcome:
    def tell(done: int) -> None:
        if progress:
            progress("Scanning", done, len(paths))

    processes = min(project.options.jobs, len(paths) // _LEAST_FILES_PER_PROCESS)
    if processes:
        project.index.index_words()  # Once, before the workers would each need it.
    outcome = Outcome()
    for each in map_shared(_WithinMemory(project), paths, processes, tell):
        outcome.add(each)
    return outcome


class _WithinMemory:
    """Analyses file after file, and drops the trees from time to time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._done = 0  # The bytes analysed since the last drop.

    def __call__(self, path: str) -> Outcome:
        lowered = self._project.index.lowered_bytes
        # Where every file leads to most others, dropping at once would only have them all parsed again for the next.
        has_paid_off = self._done * _MOST_REPARSING >= lowered or lowered > _MOST_REPARSING * _MOST_LOWERED_BYTES
        if lowered > _MOST_LOWERED_BYTES and has_paid_off:
            self._project.index.forget_trees()
            self._project = Project(self._project.index)
            self._done = 0
            gc.collect()
        self._done += len(self._project.index.source(path) or b"")
        return analyse_file(path, self._project)
