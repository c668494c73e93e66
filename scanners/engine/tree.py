"""Scans a whole tree."""

from scanners.engine.analysis import Outcome, analyse_file, tuned_runtime
from scanners.engine.reporting import report_of
from scanners.facts.project import Project
from scanners.lanes import lane_name
from scanners.model import CLASSES, Report
from scanners.options import Options, Progress
from scanners.scope import is_under
from scanners.snapshot import Snapshot


def scan_tree(snapshot: Snapshot, options: Options, progress: Progress | None) -> Report:
    project = Project(snapshot, options)
    wanted = [path for path in snapshot.paths() if not options.only or is_under(path, options.only)]
    paths = [path for path in wanted if lane_name(path) and project.scope.holds_schema(path)]
    snapshot.prefetch(paths)
    outcome = Outcome()
    with tuned_runtime():
        for done, path in enumerate(paths, start=1):
            outcome.add(analyse_file(path, project))
            if progress:
                progress("Scanning", done, len(paths))
        absent = {} if paths else dict.fromkeys(CLASSES, "no production code in a scanned language")
        return report_of([each.row for each in outcome.results], outcome, wanted, project, progress, absent)
