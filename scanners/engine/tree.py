"""Scans a whole tree."""

import gc
from collections.abc import Sequence
from functools import partial

from scanners.engine.analysis import Outcome, analyse_file, tuned_runtime
from scanners.engine.reporting import report_of
from scanners.engine.workers import map_shared
from scanners.facts.project import Project
from scanners.lanes import lane_name
from scanners.model import CLASSES, Report
from scanners.options import Options, Progress
from scanners.scope import is_under
from scanners.snapshot import Snapshot

_LEAST_FILES_PER_PROCESS = 50
_MOST_LOWERED_BYTES = 8_000_000  # Trees and facts take 40 to 70 times their source.


def scan_tree(snapshot: Snapshot, options: Options, progress: Progress | None) -> Report:
    project = Project(snapshot, options)
    wanted = [path for path in snapshot.paths() if not options.only or is_under(path, options.only)]
    paths = [path for path in wanted if lane_name(path) and project.scope.holds_schema(path)]
    snapshot.prefetch(paths)
    with tuned_runtime():
        outcome = _analysed(paths, project, progress)
        absent = {} if paths else dict.fromkeys(CLASSES, "no production code in a scanned language")
        return report_of([each.row for each in outcome.results], outcome, wanted, project, progress, absent)


def _analysed(paths: Sequence[str], project: Project, progress: Progress | None) -> Outcome:
    def tell(done: int) -> None:
        if progress:
            progress("Scanning", done, len(paths))

    processes = min(project.options.jobs, len(paths) // _LEAST_FILES_PER_PROCESS)
    if processes:
        project.index_words()  # Once, before the workers would each need it.
    outcome = Outcome()
    for each in map_shared(partial(_within_memory, project=project), paths, processes, tell):
        outcome.add(each)
    return outcome


def _within_memory(path: str, project: Project) -> Outcome:
    if project.lowered_bytes > _MOST_LOWERED_BYTES:
        project.forget_trees()
        gc.collect()
    return analyse_file(path, project)
